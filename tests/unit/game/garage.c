/* Choosing a car and rules, and ordering a stop while driving. */
#include "tests/support/suite.h"
#include "tests/unit/game/player.h"
#include <chicane/pilot.h>

static const SDL_Point sizes[] = {{960, 540}, {375, 667}, {667, 375}};

static void look(game *self)
{
    player_frame(self);
    player_check_layout(self);
}

static game *start_race(SDL_Point size, chicane_car_kind kind)
{
    player_move_in();
    game *self = player_launch((options){.width = size.x, .height = size.y, .car = (int)kind + 1});
    self->chosen.tyre_wear = self->chosen.fuel = 4;
    self->chosen.pit_stops = 1;
    self->chosen.rivals = 0;
    self->chosen.number = 44;
    self->lessons = (coach){.steered = true, .card_read = true};
    player_click(self, "Race offline");
    player_click(self, "Rules");
    player_click(self, "Classes");
    player_click(self, "Slipstream");
    player_click(self, "Damage");
    look(self);
    player_click(self, "Back");
    player_click(self, "Start");
    return self;
}

static void press(game *self, SDL_Scancode key)
{
    player_tap(key);
    player_frame(self);
}

static void drive_until(game *self, chicane_pit_phase phase)
{
    chicane_race *race = self->playing.race;
    chicane_condition now;
    for (int tick = 0; tick < 20000; tick++) {
        chicane_practice_step(self->playing.practice, 1);
        ck_assert(chicane_race_condition(race, chicane_race_own_car(race), &now));
        if (now.pit == phase)
            break;
    }
    ck_assert_int_eq(now.pit, phase);
    look(self);
}

START_TEST(a_finger_orders_a_stop_which_the_hud_and_standings_follow)
{
    for (chicane_car_kind kind = 0; kind < CHICANE_CAR_KINDS; kind++) {
        game *self = start_race(sizes[kind], kind);
        chicane_race *race = self->playing.race;
        ck_assert_int_eq(chicane_race_car_kind(race, chicane_race_own_car(race)), kind);
        ck_assert(player_sees(self, "stops owed") && player_sees(self, "wings"));
        ck_assert(player_sees(self, chicane_car_kind_name(kind)));
        player_click(self, "Pit");
        self->controls.in_hand = INPUT_TOUCH;
        look(self);
        for (int tap = 0; tap < 4 && self->pit.order.tyres != CHICANE_HARD; tap++)
            player_click(self, "Tyres");
        ck_assert_int_eq(chicane_race_pit_order(race).call, CHICANE_STAY_OUT);
        player_click(self, "Confirm");
        ck_assert(player_sees(self, "CALLED IN") && !player_sees(self, "Confirm"));
        chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
        drive_until(self, CHICANE_PIT_ARRIVING);
        ck_assert(player_sees(self, "PIT LIMITER"));
        drive_until(self, CHICANE_PIT_STOPPED);
        ck_assert(player_sees(self, "STOPPED"));
        drive_until(self, CHICANE_ON_TRACK);
        ck_assert(player_sees(self, "hard") && !player_sees(self, "stops owed"));
        player_key(SDL_SCANCODE_TAB, true);
        player_frame(self);
        look(self);
        ck_assert(player_sees(self, "CLASS") && player_sees(self, "1: "));
        player_quit(self);
    }
}
END_TEST

START_TEST(keys_change_an_order_and_take_it_back_without_pausing)
{
    game *self = start_race(sizes[0], CHICANE_TOURING);
    chicane_race *race = self->playing.race;
    chicane_pit_order advice = chicane_race_pit_advice(race);
    press(self, SDL_SCANCODE_P);
    for (int row = 0; row < 3; row++)
        press(self, SDL_SCANCODE_N);
    press(self, SDL_SCANCODE_M);
    look(self);
    ck_assert_int_eq(self->showing, SCREEN_RACE);
    press(self, SDL_SCANCODE_P);
    chicane_pit_order given = chicane_race_pit_order(race);
    ck_assert(given.call == CHICANE_PIT_STOP && given.repair != advice.repair);
    ck_assert(given.tyres == advice.tyres && given.fuel_percent == advice.fuel_percent);
    press(self, SDL_SCANCODE_P);
    press(self, SDL_SCANCODE_M);
    press(self, SDL_SCANCODE_P);
    ck_assert_int_eq(chicane_race_pit_order(race).call, CHICANE_STAY_OUT);
    player_quit(self);
}
END_TEST

START_TEST(another_car_has_no_targets_and_without_rules_no_pits)
{
    player_move_in();
    game *self = player_launch((options){.car = CHICANE_PROTOTYPE + 1, .track = "airfield"});
    press(self, SDL_SCANCODE_P);
    ck_assert_int_eq(chicane_race_car_kind(self->playing.race, self->followed), CHICANE_PROTOTYPE);
    ck_assert(!player_sees(self, "Confirm") && !player_sees(self, "Bronze"));
    player_quit(self);
}
END_TEST

SUITE(garage, a_finger_orders_a_stop_which_the_hud_and_standings_follow,
      keys_change_an_order_and_take_it_back_without_pausing,
      another_car_has_no_targets_and_without_rules_no_pits)
