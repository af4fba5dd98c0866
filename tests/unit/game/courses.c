/* The courses that the game keeps, how --track finds one, and personal bests. */
#include "tests/support/courses.h"
#include "client-sdk/pc/course_finder.h"
#include "client-sdk/pc/targets.h"
#include "host/files.h"
#include "tests/support/suite.h"
#include "tests/unit/game/player.h"
#include <chicane/pilot.h>

static course_list list;
static char why[GAME_WHY_BYTES];

static void export_oval(const char *path, const char *name, int straight_m)
{
    static uint8_t file[CHICANE_MAX_COURSE_FILE_BYTES];
    test_course *oval = test_course_oval(straight_m, 40);
    chicane_course made = {name, oval->course.wire, oval->course.wire_bytes};
    size_t bytes = chicane_course_write(&made, CHICANE_SCENERY_DESERT, file, sizeof file);
    ck_assert_int_eq(host_file_replace(path, file, bytes), 0);
    test_course_free(oval);
}

static int find(const char *wanted)
{
    return course_find(&list, wanted, why, sizeof why);
}

static void restart(void)
{
    courses_release(&list);
    courses_load(&list);
}

START_TEST(a_course_file_is_kept_once_and_then_found_by_its_name)
{
    player_move_in();
    restart();
    int built_in = list.count;
    export_oval("one.course", "../Spa", 150);
    export_oval("two.course", "../spa", 160);
    ck_assert_int_eq(find("one.course"), built_in);
    ck_assert_int_eq(find("two.course"), built_in + 1);
    restart();
    ck_assert_int_eq(find("one.course"), built_in);
    ck_assert_int_eq(list.count, built_in + 2);
    ck_assert_int_eq(find("../SPA"), built_in + 1);
    ck_assert_int_eq(list.known[built_in].scenery, CHICANE_SCENERY_DESERT);
    char label[CHICANE_TITLE_BYTES];
    courses_label(&list, built_in + 1, label);
    ck_assert_str_eq(label, "../spa (2)");
    ck_assert_int_eq(courses_keep(&list, &list.known[1].course, CHICANE_SCENERY_COUNTRY), 1);
}
END_TEST

START_TEST(a_track_file_that_is_not_here_means_the_course_of_its_name)
{
    player_move_in();
    restart();
    ck_assert_int_eq(find("tracks/Spa.csv"), -1);
    ck_assert_ptr_nonnull(strstr(why, "race there online once"));
    export_oval("Spa.course", "Spa", 150);
    int index = find("Spa.csv");
    ck_assert_int_eq(index, list.count - 1);
    ck_assert_int_eq(find("tracks/spa.csv"), index);
}
END_TEST

START_TEST(a_damaged_file_is_named_and_costs_no_other_course)
{
    player_move_in();
    restart();
    ck_assert_int_eq(host_file_replace("bad.course", "CHICANEC", 8), 0);
    ck_assert_int_eq(find("bad.course"), -1);
    ck_assert_str_eq(why, "bad.course is damaged, or is not a course file: export it again");
    export_oval("one.course", "one", 150);
    export_oval("two.course", "two", 160);
    ck_assert_int_lt(find("one.course"), find("two.course"));
    ck_assert_int_eq(host_file_replace("chicane/courses/1.course", "x", 1), 0);
    restart();
    ck_assert_int_eq(find("one"), -1);
    ck_assert_int_eq(find("two"), list.count - 1);
}
END_TEST

START_TEST(a_full_list_gives_its_last_place_to_the_newest)
{
    player_move_in();
    restart();
    chicane_course made = list.known[0].course;
    char name[16];
    made.name = name;
    for (int i = list.count; i < COURSES_MAX + 2; i++) {
        snprintf(name, sizeof name, "%d", i);
        ck_assert_int_eq(courses_keep(&list, &made, CHICANE_SCENERY_CITY), SDL_min(i, 199));
    }
    restart();
    ck_assert_int_eq(find("201"), 199);
    ck_assert_int_eq(find("198"), 198);
}
END_TEST

START_TEST(two_copies_of_the_game_lose_neither_a_course_nor_a_best)
{
    static course_list other;
    player_move_in();
    restart();
    courses_load(&other);
    export_oval("one.course", "one", 150);
    export_oval("two.course", "two", 160);
    ck_assert_int_ge(find("one.course"), 0);
    ck_assert_int_ge(course_find(&other, "two.course", why, sizeof why), 0);
    ck_assert(courses_note_lap(&list, 0, 30000));
    ck_assert(!courses_note_lap(&other, 0, 31000));
    restart();
    ck_assert(find("one") >= 0 && find("two") >= 0);
    ck_assert_uint_eq(list.known[0].best_ms, 30000);
}
END_TEST

START_TEST(targets_are_shares_of_the_pilots_lap)
{
    /* 83.456 s times 1.4 is 116.838 s. */
    ck_assert_str_eq(target_at(0, 83456).time, "1:56.8");
    ck_assert_int_eq(targets_met(116801, 83456), 0);
    ck_assert_int_eq(targets_met(116800, 83456), 1);
    ck_assert_int_eq(targets_met(83400, 83456), TARGETS);
    ck_assert_int_eq(targets_met(0, 83456), 0);
}
END_TEST

static void drive_a_lap(game *self)
{
    chicane_race *race = self->playing.race;
    const chicane_standing *own = chicane_race_car_standing(race, chicane_race_own_car(race));
    for (unsigned laps = own->laps; own->laps == laps;)
        chicane_practice_step(self->playing.practice, 1);
    player_frame(self);
}

START_TEST(only_a_clean_lap_by_the_player_is_a_personal_best)
{
    player_move_in();
    export_oval("oval.course", "oval", 150);
    game *self = player_launch((options){.track = "oval.course", .autopilot = true});
    self->chosen.rivals = self->chosen.laps = 0;
    offline_start(self);
    drive_a_lap(self);
    ck_assert_uint_eq(self->courses.known[self->course].best_ms, 0);

    self->given.autopilot = false;
    offline_start(self);
    self->aids = (chicane_aids){.enabled = CHICANE_ALL_AIDS, .input.throttle = CHICANE_FULL_PEDAL};
    drive_a_lap(self);
    ck_assert_uint_eq(self->courses.known[self->course].best_ms, 0);

    /* The game does not know of this pilot, so it stands in for a good player. */
    offline_start(self);
    chicane_pilot_engage(self->playing.race, 80, 0);
    drive_a_lap(self);
    ck_assert_str_eq(self->hud.detail.text, "Personal best: Gold time beaten");
    char time[CHICANE_TIME_BYTES];
    chicane_format_time(chicane_race_standing(self->playing.race, 0)->last_lap_ms, time);
    player_quit(self);

    self = player_launch((options){0});
    player_click(self, "Race offline");
    player_click(self, "<");
    player_frame(self);
    ck_assert(player_sees(self, "oval") && player_sees(self, time));
    player_quit(self);
}
END_TEST

SUITE(courses, a_course_file_is_kept_once_and_then_found_by_its_name,
      a_track_file_that_is_not_here_means_the_course_of_its_name,
      a_damaged_file_is_named_and_costs_no_other_course,
      a_full_list_gives_its_last_place_to_the_newest,
      two_copies_of_the_game_lose_neither_a_course_nor_a_best, targets_are_shares_of_the_pilots_lap,
      only_a_clean_lap_by_the_player_is_a_personal_best)
