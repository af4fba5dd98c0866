/* A steward's look at a replay. */
#include "tests/support/suite.h"
#include "tests/unit/game/player.h"
#include "tests/unit/game/shunt_file.h"

START_TEST(a_link_leads_to_an_incident_that_can_be_stepped_through)
{
    player_move_in();
    char path[] = "race.chicane";
    uint32_t at_ms = record_a_shunt(path);
    game *self = player_launch((options){.replay = path});
    chicane_replay *replay = self->playing.replay;
    chicane_replay_set_speed(replay, 0);
    chicane_replay_seek(replay, at_ms);
    game_take_race(self); /* The page seeks before the first frame. */
    chicane_replay_find_incidents(replay, UINT32_MAX);
    player_frame(self);
    ck_assert_uint_eq(chicane_replay_incident(replay, 0)->at_ms, at_ms);
    ck_assert_ptr_nonnull(player_sees(self, "red ran into the car ahead"));
    ck_assert_str_eq(chicane_race_car_standing(self->playing.race, self->followed)->name, "red");

    uint32_t tick = chicane_race_tick(self->playing.race);
    static const char *const steps[] = {".", ".", ".", ","};
    for (size_t i = 0; i < SDL_arraysize(steps); i++)
        player_type(steps[i]);
    player_frame(self);
    ck_assert_uint_eq(chicane_race_tick(self->playing.race), tick + 2);

    player_type("0");
    player_frame(self);
    ck_assert_ptr_null(player_sees(self, "red ran into"));
    player_type("n");
    player_type("f");
    player_frame(self);
    ck_assert_ptr_nonnull(player_sees(self, "red ran into"));
    ck_assert_ptr_nonnull(player_sees(self, "WASD turn"));
    player_quit(self);
}
END_TEST

START_TEST(a_replay_names_its_driver_and_keeps_clear_of_the_standings)
{
    static const SDL_Point sizes[] = {{480, 360}, {667, 375}, {375, 667}};
    player_move_in();
    char path[] = "race.chicane";
    record_a_shunt(path);
    for (size_t i = 0; i < SDL_arraysize(sizes); i++) {
        game *self =
            player_launch((options){.replay = path, .width = sizes[i].x, .height = sizes[i].y});
        const chicane_shape *speed = player_sees(self, "x1");
        ck_assert(speed && player_sees(self, "Space pause"));
        ck_assert_str_eq(speed[1].text,
                         chicane_race_car_standing(self->playing.race, self->followed)->name);
        player_key(SDL_SCANCODE_TAB, true);
        player_frame(self);
        player_frame(self);
        ck_assert(player_sees(self, "STANDINGS") && player_sees(self, "Menu"));
        ck_assert(!player_sees(self, "Space pause") && !player_sees(self, "x1"));
        player_check_layout(self);
        player_quit(self);
    }
}
END_TEST

SUITE(review, a_replay_names_its_driver_and_keeps_clear_of_the_standings,
      a_link_leads_to_an_incident_that_can_be_stepped_through)
