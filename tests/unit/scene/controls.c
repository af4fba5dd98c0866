/* The game's bindings, on SDL's virtual devices, and the file that remembers them. */
#include "client-sdk/pc/settings.h"
#include "tests/support/suite.h"
#include <unistd.h>

static settings chosen;
static input controls;

static void pump(void)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        input_event(&controls, &event);
    input_poll(&controls);
}

static SDL_Joystick *plug_in(SDL_JoystickType type)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ck_assert_int_eq(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    settings_load(&chosen, "/nonexistent");
    controls = (input){.bindings = chosen.bindings};
    SDL_Joystick *stick = SDL_JoystickOpen(SDL_JoystickAttachVirtual(type, 6, 15, 0));
    ck_assert_ptr_nonnull(stick);
    pump();
    return stick;
}

static void unplug(void)
{
    input_close(&controls);
    SDL_Quit();
}

static chicane_input move(SDL_Joystick *stick, int axis, Sint16 reading)
{
    SDL_JoystickSetVirtualAxis(stick, axis, reading);
    pump();
    return input_driving(&controls, true);
}

static void press(SDL_Scancode key, Uint32 type)
{
    input_event(&controls, &(SDL_Event){.key = {.type = type, .keysym.scancode = key}});
}

START_TEST(a_pad_works_with_no_setting_up)
{
    SDL_Joystick *pad = plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER);
    ck_assert_int_eq(move(pad, SDL_CONTROLLER_AXIS_LEFTX, 2000).steer, 0);
    ck_assert_int_eq(move(pad, SDL_CONTROLLER_AXIS_LEFTX, -32768).steer, -CHICANE_FULL_LOCK);
    ck_assert_int_eq(move(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767).throttle,
                     CHICANE_FULL_PEDAL);
    unplug();
}
END_TEST

START_TEST(a_wheel_and_a_reversed_pedal_are_learnt_by_moving_them)
{
    SDL_Joystick *wheel = plug_in(SDL_JOYSTICK_TYPE_WHEEL);
    move(wheel, 2, 32767);
    input_capture(&controls, ACTION_THROTTLE);
    move(wheel, 2, -32768);
    ck_assert_int_eq(move(wheel, 2, 32767).throttle, 0);
    ck_assert(!controls.capturing);
    ck_assert_int_le(abs(move(wheel, 2, 0).throttle - 127), 3);

    input_capture(&controls, ACTION_RIGHT);
    move(wheel, 0, 16000);
    move(wheel, 0, 0);
    ck_assert_int_le(abs(move(wheel, 0, 4000).steer - 128), 3);
    ck_assert_int_eq(move(wheel, 0, 30000).steer, CHICANE_FULL_LOCK);
    unplug();
}
END_TEST

START_TEST(a_key_serves_one_action_and_a_brief_tap_counts)
{
    plug_in(SDL_JOYSTICK_TYPE_WHEEL);
    input_capture(&controls, ACTION_BRAKE);
    press(SDL_SCANCODE_W, SDL_KEYDOWN);
    press(SDL_SCANCODE_W, SDL_KEYUP);
    press(SDL_SCANCODE_W, SDL_KEYDOWN);
    press(SDL_SCANCODE_W, SDL_KEYUP);
    input_poll(&controls);
    ck_assert_int_eq(input_driving(&controls, true).brake, CHICANE_FULL_PEDAL);
    ck_assert_int_eq(input_driving(&controls, true).throttle, 0);
    input_poll(&controls);
    ck_assert_int_eq(input_driving(&controls, true).brake, 0);
    unplug();
}
END_TEST

static void check_round_trip(const char *path)
{
    settings read;
    ck_assert_int_eq(settings_save(&chosen, path), 0);
    settings_load(&read, path);
    ck_assert_str_eq(read.name, chosen.name);
    ck_assert_int_eq(read.rear_wing, chosen.rear_wing);
    ck_assert_mem_eq(read.recent, chosen.recent, sizeof read.recent);
    ck_assert_mem_eq(read.bindings, chosen.bindings, sizeof read.bindings);
}

START_TEST(settings_come_back_as_they_were_saved)
{
    char path[] = "/tmp/chicane-settings-XXXXXX";
    close(mkstemp(path));
    settings_load(&chosen, path);
    SDL_strlcpy(chosen.name, "red ; \"é\" = #1", sizeof chosen.name);
    chosen.rear_wing = 33;
    static const char *const visits[] = {"a", "b", "[::1]:7", "a", "c", "d"};
    for (size_t i = 0; i < SDL_arraysize(visits); i++)
        settings_remember_server(&chosen, visits[i]);
    ck_assert_str_eq(chosen.recent[2], "a");
    ck_assert_str_eq(chosen.recent[3], "[::1]:7");
    chosen.bindings[ACTION_BRAKE].part = (device_part){PART_AXIS, 3, 32767, -32768, {{1, 2, 3}}};
    static const SDL_Scancode awkward[] = {SDL_SCANCODE_SEMICOLON, SDL_SCANCODE_EQUALS,
                                           SDL_SCANCODE_LEFTBRACKET, SDL_SCANCODE_KP_ENTER,
                                           SDL_SCANCODE_SPACE};
    for (size_t i = 0; i < SDL_arraysize(awkward); i++)
        chosen.bindings[i].keys[0] = awkward[i];
    check_round_trip(path);
    unlink(path);
}
END_TEST

START_TEST(every_key_that_can_be_bound_is_saved)
{
    char path[] = "/tmp/chicane-settings-XXXXXX";
    close(mkstemp(path));
    settings_load(&chosen, path);
    for (int key = 1; key < SDL_NUM_SCANCODES; key++) {
        input_bind_key(chosen.bindings, key / 2 % ACTIONS, key % 2, (SDL_Scancode)key);
        if (key % ACTIONS == 0 || key == SDL_NUM_SCANCODES - 1)
            check_round_trip(path);
    }
    unlink(path);
}
END_TEST

static void load_text(const char *text)
{
    char path[] = "/tmp/chicane-settings-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(text, file);
    fclose(file);
    settings_load(&chosen, path);
    unlink(path);
}

START_TEST(an_older_file_keeps_a_key_that_a_new_action_has_by_default)
{
    load_text("[brake]\nkey = L\n");
    ck_assert_int_eq(chosen.bindings[ACTION_BRAKE].keys[0], SDL_SCANCODE_L);
    ck_assert_int_eq(chosen.bindings[ACTION_LINE].keys[0], SDL_SCANCODE_UNKNOWN);
}
END_TEST

START_TEST(quotes_comments_and_old_line_ends_change_nothing)
{
    load_text("[game]\rname =\xC2\xA0\"red #1\" # mine\rrear_wing = \"7\"\rserver = \"a:1\"\r");
    ck_assert_str_eq(chosen.name, "red #1");
    ck_assert_int_eq(chosen.rear_wing, 7);
    ck_assert_str_eq(chosen.recent[0], "a:1");
}
END_TEST

START_TEST(a_bad_line_loses_only_itself)
{
    load_text("\xEF\xBB\xBF[Game]\r\nfront_wing = 99\r\nnonsense\r\n  Rear_Wing=7\r\nname=red\r\n");
    ck_assert_int_eq(chosen.front_wing, CHICANE_DEFAULT_WING);
    ck_assert_int_eq(chosen.rear_wing, 7);
    ck_assert_str_eq(chosen.name, "red");
}
END_TEST

SUITE(controls, a_pad_works_with_no_setting_up,
      a_wheel_and_a_reversed_pedal_are_learnt_by_moving_them,
      a_key_serves_one_action_and_a_brief_tap_counts, settings_come_back_as_they_were_saved,
      every_key_that_can_be_bound_is_saved, quotes_comments_and_old_line_ends_change_nothing,
      an_older_file_keeps_a_key_that_a_new_action_has_by_default, a_bad_line_loses_only_itself)
