/* The menus, by key and by pointer, on a desktop and on a phone. */
#include "tests/support/suite.h"
#include "tests/unit/game/player.h"
#include <chicane/pilot.h>

static const SDL_Point sizes[] = {{640, 480}, {375, 667}, {667, 375}, {320, 240}};

static bool azerty;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
SDL_Keycode __real_SDL_GetKeyFromScancode(SDL_Scancode key);
SDL_Keycode __wrap_SDL_GetKeyFromScancode(SDL_Scancode key);

SDL_Keycode __wrap_SDL_GetKeyFromScancode(SDL_Scancode key)
{
    static const SDL_Keycode french[SDL_NUM_SCANCODES] = {
        [SDL_SCANCODE_W] = 'z', [SDL_SCANCODE_A] = 'q', [SDL_SCANCODE_NONUSBACKSLASH] = '<'};
    return azerty && french[key] ? french[key] : __real_SDL_GetKeyFromScancode(key);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void go(game *self, const char *label, screen expected)
{
    player_click(self, label);
    ck_assert_msg(self->showing == expected, "\"%s\" led to screen %d", label, self->showing);
    player_check_layout(self);
}

START_TEST(a_pointer_alone_reaches_every_offline_screen_and_each_fits)
{
    for (size_t i = 0; i < SDL_arraysize(sizes); i++) {
        player_move_in();
        game *self = player_launch((options){.width = sizes[i].x, .height = sizes[i].y});
        player_check_layout(self);
        go(self, "Driver", SCREEN_DRIVER);
        go(self, "Export the key", SCREEN_DRIVER);
        go(self, "Back", SCREEN_MAIN);
        go(self, "Car", SCREEN_CAR);
        go(self, "Rescue", SCREEN_CAR);
        ck_assert(!(settings_aids(&self->chosen) & CHICANE_AID_RESCUE));
        go(self, "Back", SCREEN_MAIN);
        go(self, "Options", SCREEN_OPTIONS);
        go(self, "Controls", SCREEN_CONTROLS);
        go(self, "Racing line", SCREEN_CONTROLS);
        ck_assert(self->controls.capturing);
        go(self, "Racing line", SCREEN_CONTROLS);
        ck_assert(!self->controls.capturing);
        go(self, "Back", SCREEN_OPTIONS);
        go(self, "Back", SCREEN_MAIN);
        go(self, "Race offline", SCREEN_OFFLINE);
        ck_assert(player_sees(self, "Bronze") && player_sees(self, "Pilot"));
        self->chosen.rivals = 0;
        go(self, "Start", SCREEN_RACE);
        self->lessons.card_read = true;
        player_frame(self);
        player_check_layout(self);
        go(self, "Menu", SCREEN_PAUSE);
        player_click(self, "Leave");
        player_frame(self);
        player_click(self, "Quit");
        ck_assert(self->quitting);
        player_quit(self);
    }
}
END_TEST

START_TEST(arrows_change_a_number_and_a_drag_scrolls_without_choosing)
{
    player_move_in();
    game *self = player_launch((options){.width = 667, .height = 375});
    player_click(self, "Car");
    player_click(self, ">");
    player_click(self, ">");
    player_click(self, "<");
    player_click(self, "Front wing");
    ck_assert_int_eq(self->chosen.front_wing, CHICANE_DEFAULT_WING + 1);
    player_click(self, "Back");
    player_click(self, "Options");
    player_click(self, "Controls");
    ck_assert(player_sees(self, "Steer left") && !player_sees(self, "Chat"));
    player_point(self, SDL_MOUSEBUTTONDOWN, (SDL_Point){100, 220});
    for (int y = 210; y >= 30; y -= 10)
        player_point(self, SDL_MOUSEMOTION, (SDL_Point){100, y});
    player_point(self, SDL_MOUSEBUTTONUP, (SDL_Point){100, 60});
    player_frame(self);
    ck_assert(!player_sees(self, "Steer left") && player_sees(self, "Chat"));
    ck_assert(!self->controls.capturing);
    player_quit(self);
}
END_TEST

START_TEST(keys_pressed_within_one_frame_all_act_in_order)
{
    player_move_in();
    game *self = player_launch((options){.name = "red", .width = 667, .height = 375});
    static const SDL_Scancode to_the_name[] = {SDL_SCANCODE_DOWN, SDL_SCANCODE_DOWN,
                                               SDL_SCANCODE_RETURN, SDL_SCANCODE_BACKSPACE};
    for (size_t i = 0; i < SDL_arraysize(to_the_name); i++)
        player_tap(to_the_name[i]);
    player_type("n");
    player_type("é");
    player_tap(SDL_SCANCODE_ESCAPE);
    player_frame(self);
    ck_assert_int_eq(self->showing, SCREEN_MAIN);
    player_quit(self);

    self = player_launch((options){0});
    ck_assert_str_eq(self->name, "rené");
    player_point(self, SDL_MOUSEMOTION, (SDL_Point){100, 200}); /* Where it happened to lie. */
    player_tap(SDL_SCANCODE_UP);
    player_tap(SDL_SCANCODE_RETURN);
    player_frame(self);
    ck_assert(self->quitting);
    player_quit(self);
}
END_TEST

START_TEST(a_held_keys_repeats_do_not_delay_the_steering)
{
    player_move_in();
    game *self = player_launch((options){.track = "club"});
    player_key(SDL_SCANCODE_W, true);
    for (int repeat = 0; repeat < 200; repeat++)
        player_type("w");
    player_key(SDL_SCANCODE_LEFT, true);
    player_frame(self);
    ck_assert(self->aids.input.left);
    ck_assert_int_eq(self->aids.input.throttle, CHICANE_FULL_PEDAL);
    player_quit(self);
}
END_TEST

START_TEST(a_newcomer_sees_the_controls_until_they_are_used)
{
    player_move_in();
    game *self = player_launch((options){.track = "club"});
    ck_assert(player_sees(self, "Throttle") && player_sees(self, "Left / Right"));
    player_tap(SDL_SCANCODE_UP);
    player_frame(self);
    self->lessons.accelerated_us -= 2000000;
    player_frame(self);
    ck_assert(!player_sees(self, "Throttle") && player_sees(self, "Left / Right to steer"));
    player_tap(SDL_SCANCODE_D);
    player_frame(self);
    ck_assert(!player_sees(self, "Left / Right"));
    player_quit(self);
}
END_TEST

START_TEST(one_press_turns_the_line_on_for_good_and_an_option_for_one_run)
{
    player_move_in();
    game *self = player_launch((options){.track = "eight", .racing_line = true});
    ck_assert(self->chosen.racing_line);
    player_quit(self);
    self = player_launch((options){.track = "club"});
    ck_assert(!self->chosen.racing_line);
    player_tap(SDL_SCANCODE_L);
    player_type("l");
    player_frame(self);
    player_frame(self);
    player_quit(self);
    self = player_launch((options){0});
    ck_assert(self->chosen.racing_line);
    ck_assert_int_eq(self->chosen.track, 0);
    player_quit(self);
}
END_TEST

START_TEST(a_key_with_no_name_is_bound_shown_and_kept)
{
    player_move_in();
    game *self = player_launch((options){0});
    player_click(self, "Options");
    player_click(self, "Controls");
    player_click(self, "Brake");
    player_tap(SDL_SCANCODE_NONUSBACKSLASH);
    player_frame(self);
    ck_assert(player_sees(self, "Key 100, S"));
    player_quit(self);
    self = player_launch((options){0});
    ck_assert_int_eq(self->chosen.bindings[ACTION_BRAKE].keys[0], SDL_SCANCODE_NONUSBACKSLASH);
    player_quit(self);
}
END_TEST

START_TEST(hints_name_what_is_written_on_the_players_keys)
{
    player_move_in();
    azerty = true;
    game *self = player_launch((options){.track = "club"});
    input_bind_key(self->chosen.bindings, ACTION_BRAKE, 0, SDL_SCANCODE_NONUSBACKSLASH);
    input_bind_key(self->chosen.bindings, ACTION_LEFT, 0, SDL_SCANCODE_A);
    player_frame(self);
    ck_assert(player_sees(self, "Q / Right") && player_sees(self, "<"));
    self->controls.in_hand = INPUT_PAD;
    player_frame(self);
    ck_assert(player_sees(self, "Left stick") && player_sees(self, "Right trigger"));
    player_tap(SDL_SCANCODE_ESCAPE);
    player_frame(self);
    player_click(self, "Options");
    player_click(self, "Controls");
    ck_assert(player_sees(self, "Up, Z, "));
    player_quit(self);
    azerty = false;
}
END_TEST

START_TEST(a_pointer_races_again_from_the_results)
{
    player_move_in();
    game *self = player_launch((options){.track = "club", .width = 375, .height = 667});
    chicane_pilot_engage(self->playing.race, CHICANE_MAX_SKILL, 0);
    chicane_practice_step(self->playing.practice, 150 * CHICANE_TICKS_PER_S);
    player_frame(self);
    player_frame(self);
    ck_assert(player_sees(self, "RESULTS"));
    player_check_layout(self);
    player_click(self, "Race again");
    ck_assert(!player_sees(self, "RESULTS") && player_sees(self, "LAP 1/3"));
    player_quit(self);
}
END_TEST

SUITE(menus, hints_name_what_is_written_on_the_players_keys, a_pointer_races_again_from_the_results,
      a_pointer_alone_reaches_every_offline_screen_and_each_fits,
      arrows_change_a_number_and_a_drag_scrolls_without_choosing,
      keys_pressed_within_one_frame_all_act_in_order, a_held_keys_repeats_do_not_delay_the_steering,
      a_newcomer_sees_the_controls_until_they_are_used,
      one_press_turns_the_line_on_for_good_and_an_option_for_one_run,
      a_key_with_no_name_is_bound_shown_and_kept)
