#include "server/config/config.h"

#include <stdio.h>

#include "tests/unit/league/rig.h"

static settings *parse(const char *text)
{
    char why[512];
    settings *all = config_parse(text, strlen(text), "etc/a.ini", NULL, why, sizeof why);
    ck_assert_msg(all, "%s", why);
    return all;
}

static void expect_mistake(const char *text, int line, const char *cause)
{
    char why[512] = "", place[32];
    settings *all = config_parse(text, strlen(text), "a.ini", NULL, why, sizeof why);
    bool refused = !all || !config_load_tracks(all, NULL, why, sizeof why);
    settings_release(all);
    snprintf(place, sizeof place, "a.ini:%d: ", line);
    ck_assert_msg(refused && strstr(why, place) == why && strstr(why, cause),
                  "for:\n%s\nwanted %s...%s, got: %s", text, place, cause, why);
}

START_TEST(no_file_gives_a_hot_lap_room_and_a_race_room)
{
    settings *all = parse("");
    ck_assert_uint_eq(all->room_count, 2);
    ck_assert_str_eq(all->rooms[0].name, "hotlap");
    ck_assert(settings_room_is_endless(&all->rooms[0]) && !all->rooms[0].contact);
    ck_assert_str_eq(all->rooms[1].name, "race");
    ck_assert_uint_eq(all->rooms[1].tracks.count, import_shipped_count());
    settings_release(all);
}
END_TEST

START_TEST(the_sample_loads_and_so_does_its_commented_league)
{
    char why[512], text[4096] = "", line[256];
    settings *all = config_read(test_source_path("deploy/chicane.ini"), NULL, why, sizeof why);
    ck_assert_msg(all && config_load_tracks(all, NULL, why, sizeof why), "%s", why);
    settings_release(all);

    FILE *file = fopen(test_source_path("deploy/chicane.ini"), "r");
    bool in_league = false;
    while (fgets(line, sizeof line, file)) {
        in_league |= strncmp(line, "; [room", 7) == 0;
        strncat(text, line + in_league, sizeof text - strlen(text) - 1);
    }
    fclose(file);
    all = parse(text);
    ck_assert_str_eq(settings_find_room(all, "league")->championship, "Winter");
    settings_release(all);
}
END_TEST

START_TEST(a_file_means_the_same_however_it_was_typed)
{
    settings *all = parse("\xEF\xBB\xBF# title\r\n[ Server ]\r\n  Name: League #1 # ours\r\n"
                          "\tMax-Clients=64 ; few\r\n\r\n[ROOM \"Friday night\"] ; main\r"
                          "  tracks = club,\n     my tracks/Spa.csv,\n/srv/a.gpx\n  cars = 8\n"
                          "  sessions = Practice 1h 30 min, qualifying 1.5min; RACE 12 Laps\n"
                          "password = \"a ;b\" ; quoted\nentry = red\n  'a, b',\nentry = O'Blue\n"
                          "contact = NO\nbots =\n[room empty]");
    const settings_room *room = &all->rooms[0];
    ck_assert_str_eq(all->name, "League #1");
    ck_assert_uint_eq(all->max_clients, 64);
    ck_assert_str_eq(room->name, "Friday night");
    ck_assert_uint_eq(room->tracks.count, 3);
    ck_assert_str_eq(room->tracks.items[0], "club");
    ck_assert_str_eq(room->tracks.items[1], "etc/my tracks/Spa.csv");
    ck_assert_str_eq(room->tracks.items[2], "/srv/a.gpx");
    ck_assert_uint_eq(room->cars, 8);
    ck_assert_uint_eq(room->sessions[0].seconds, 5400);
    ck_assert_uint_eq(room->sessions[1].seconds, 90);
    ck_assert_uint_eq(room->sessions[2].laps, 12);
    ck_assert_str_eq(room->password, "a ;b");
    ck_assert_uint_eq(room->entry.count, 3);
    ck_assert_str_eq(room->entry.items[1], "a, b");
    ck_assert(!room->contact && !room->is_public);
    ck_assert_str_eq(all->rooms[1].name, "empty");
    settings_release(all);
}
END_TEST

START_TEST(a_list_may_be_quoted_whole_or_pasted_with_no_break_spaces)
{
    settings *all = parse("[room a]\nentry\u00a0=\u00a0\"red, car\u00a07\"");
    ck_assert_uint_eq(all->rooms[0].entry.count, 2);
    ck_assert_str_eq(all->rooms[0].entry.items[1], "car 7");
    settings_release(all);
}
END_TEST

START_TEST(a_long_line_is_read_whole)
{
    char text[4000] = "[room a]\nentry = first";
    for (int i = 0; i < 300; i++)
        sprintf(text + strlen(text), ", car %d", i);
    settings *all = parse(text);
    ck_assert_uint_eq(all->rooms[0].entry.count, 301);
    ck_assert_str_eq(all->rooms[0].entry.items[300], "car 299");
    settings_release(all);
}
END_TEST

START_TEST(a_mistake_is_named_with_its_file_and_line)
{
    expect_mistake("[room a]\n\ntrakcs = club", 3, "did you mean tracks?");
    expect_mistake("[server]\ncars = 3", 2, "belongs in a [room]");
    expect_mistake("cars = 3", 1, "before any section");
    expect_mistake("[server]\n[rooms a]", 2, "unknown section");
    expect_mistake("[room]", 1, "is empty");
    expect_mistake("[room a\ncars = 3", 1, "heading");
    expect_mistake("[room a] cars = 3", 1, "heading");
    expect_mistake("[room a]\ncars 3\nbots = x", 2, "key = value");
    expect_mistake("[room a]\ncars = 33", 2, "from 1 to 32");
    expect_mistake("[room a]\ncars = -1", 2, "from 1 to 32");
    expect_mistake("[room a]\ncars = 4294967298", 2, "from 1 to 32");
    expect_mistake("[room a]\ncontact = maybe", 2, "on or off");
    expect_mistake("[room a]\ngrace = 30", 2, "with its unit");
    expect_mistake("[room a]\nsessions = race 12", 2, "race 12laps");
    expect_mistake("[room a]\nsessions = race", 2, "needs a length");
    expect_mistake("[room a]\nentry = r\xe9"
                   "d",
                   2, "UTF-8");
    expect_mistake("[room a]\n\ntracks = club, nowhere", 3, "nowhere");
    expect_mistake("[room a]\nchampionship = b\nsessions = race 1lap", 2, "no section");
    expect_mistake("[track t]\nwidth = 12", 1, "needs a file");
}
END_TEST

START_TEST(every_conflicting_pair_is_refused)
{
#define RACES "[championship c]\n[event e]\n[room a]\nsessions = race 1lap\n"
#define START "start = 2027-01-08 20:00 UTC\n"
    expect_mistake("[room a]\nsessions = race 12laps 30min", 2, "both laps and a time");
    expect_mistake("[room a]\nsessions = qualifying 3laps", 2, "needs a time");
    expect_mistake("[room a]\nsessions = practice, race 1lap", 2, "practice has a length");
    expect_mistake("[room a]\nsessions = race 1lap, practice", 2, "practice has a length");
    expect_mistake("[room a]\ncars = 4\ncars = 5", 3, "already set on line 2");
    expect_mistake("[room a]\n[room A]", 2, "given twice");
    expect_mistake("[room a]\nbots = 5\ncars = 4", 2, "more than cars");
    expect_mistake("[room a]\n" START, 2, "sessions that end");
    expect_mistake("[room a]\ngrid = reversed", 2, "needs a race");
    expect_mistake("[championship c]\n[room a]\nchampionship = c", 3, "needs a race");
    expect_mistake(RACES "grid = reversed", 5, "session before the race");
    expect_mistake(RACES "repeat = weekly", 5, "needs a start");
    expect_mistake(RACES "late_start = 5min", 5, "needs a start");
    expect_mistake(RACES START "copies = 2", 5, "copies = 1");
    expect_mistake(RACES START "wait = admin", 6, "cannot go with start");
    expect_mistake(RACES START START, 5, "at one time");
    expect_mistake(RACES "championship = c\ncopies = 2", 5, "copies = 1");
    expect_mistake(RACES "event = e\ntracks = club, eight", 5, "exactly one track");
    expect_mistake(RACES "event = e\ntracks = club\n[room b]\ntracks = eight\nevent = e", 9,
                   "another track");
    expect_mistake("[event e]\nopens = 2027-01-08 20:00 UTC\ncloses = 2027-01-08 20:30 +01:00", 3,
                   "after opens");
    expect_mistake("[championship c]\npoints = 1, 2", 2, "must not rise");
}
END_TEST

START_TEST(a_start_is_in_its_own_zone_whatever_the_hosts)
{
    setenv("TZ", "Asia/Tokyo", 1);
    settings *all = parse(RACES "start = 2027-01-08 20:00 America/New_York,\n"
                                "2027-07-08T20:00:00 America/New_York, 2027-08-01 12:00 +05:30");
    ck_assert_int_eq(all->rooms[0].starts_unix_s[0], 1799456400); /* 01:00 UTC */
    ck_assert_int_eq(all->rooms[0].starts_unix_s[1], 1815091200); /* 00:00 UTC */
    ck_assert_int_eq(all->rooms[0].starts_unix_s[2], 1817101800); /* 06:30 UTC */
    ck_assert_str_eq(getenv("TZ"), "Asia/Tokyo");
    settings_release(all);

    expect_mistake(RACES "start = 2027-01-08 20:00", 5, "no time zone");
    expect_mistake(RACES "start = 2027-01-08 20:00 Europe/Londn", 5, "unknown time zone");
    expect_mistake(RACES "start = 2027-01-08 8:00 pm Europe/London", 5, "unknown time zone");
    expect_mistake(RACES "start = 01/02/2027 20:00 UTC", 5, "not a date");
    expect_mistake(RACES "start = 2027-02-30 20:00 UTC", 5, "not a day");
}
END_TEST

START_TEST(a_weekly_start_keeps_its_hour_when_the_clocks_change)
{
    settings *all = parse(RACES "start = 2027-03-26 20:00 Europe/London\nrepeat = weekly");
    const int64_t *starts = all->rooms[0].starts_unix_s;
    ck_assert_int_eq(starts[1] - starts[0], 7 * 86400 - 3600);
    ck_assert_int_eq(starts[2] - starts[1], 7 * 86400);
    ck_assert_int_eq(starts[32] - starts[31], 7 * 86400 + 3600);
    settings_release(all);
    expect_mistake(RACES "start = 2027-03-28 01:30 Europe/London", 5, "skipped");
    expect_mistake(RACES "start = 2027-10-31 01:30 Europe/London", 5, "comes twice");
}
END_TEST

#define SPRINT "[session sprint]\nrun = race 5laps\n"
#define SPA "[round Spa]\ntrack = club\nstart = 2027-01-24 20:00 UTC\n"
#define ROUNDS_ROOM "[room a]\nsessions = race 1lap\n"

START_TEST(the_manuals_season_loads)
{
    static char manual[65536];
    FILE *file = fopen(test_source_path("docs/league.md"), "r");
    ck_assert_uint_gt(fread(manual, 1, sizeof manual - 1, file), 0);
    fclose(file);
    char *text = strstr(strstr(manual, "## A whole season"), "[server]"), why[512];
    *strstr(text, "```") = '\0';
    settings *all = parse(text);
    ck_assert_msg(config_load_tracks(all, NULL, why, sizeof why), "%s", why);
    ck_assert_uint_eq(all->rooms[0].start_count, 8);
    ck_assert_uint_eq(all->team_count, 12);
    settings_release(all);
}
END_TEST

START_TEST(a_seasons_sections_may_come_in_any_order)
{
    settings *all = parse("[team Ants]\ndrivers = red\ncolour = Orange\n" SPA
                          "[round Monza]\ntrack = airfield\nstart = 2027-01-10 20:00 UTC\n"
                          "[room a]\nsessions = qualifying 1min, SPRINT, race\ngrid = reversed\n"
                          "championship = cup\ncars = 24\naids = gears\n" SPRINT
                          "[session race]\nrun = race 9laps\ngrid = reversed 8\n"
                          "[championship Cup]\nsign-ups = on\n");
    const settings_room *room = all->rooms;
    ck_assert_str_eq(room->sessions[1].name, "sprint");
    ck_assert_uint_eq(room->sessions[1].grid.reversed, 32);
    ck_assert_uint_eq(room->sessions[2].grid.reversed, 8);
    ck_assert_uint_eq(room->sessions[2].laps, 9);
    ck_assert_str_eq(settings_name_of_round(room, 0), "Monza");
    ck_assert_str_eq(room->tracks.items[0], "airfield");
    ck_assert_uint_eq(room->banned_aids & 31, 30);
    ck_assert_uint_eq(all->championships[0].places, 24);
    ck_assert_uint_eq(settings_team_of(all, "Cup", "RED")->rgb, 0xff7c10);
    settings_release(all);
}
END_TEST

START_TEST(a_seasons_mistakes_are_named_with_their_lines)
{
    expect_mistake("[room a]\nsessions = sprnt\n" SPRINT, 2, "unless that has a [session]");
    expect_mistake("[session s]\npoints = 1", 1, "needs a run");
    expect_mistake("[session s]\nrun = practice", 2, "needs a length");
    expect_mistake("[session s]\nrun = qualifying 1min\npoints = 1", 3, "is for a race");
    expect_mistake(SPRINT "grid = reversed 33", 3, "reversed 8");
    expect_mistake(SPRINT "grid = reversed 8 cars", 3, "reversed 8");
    expect_mistake(SPRINT "grid = reversed\n[room a]\nsessions = sprint", 5, "session before it");
    expect_mistake(SPRINT "grid = qualifying\n[room a]\n"
                          "sessions = qualifying 1min, race 1lap, race 1lap, sprint",
                   5, "no race in between");
    expect_mistake(ROUNDS_ROOM "tracks = club\n" SPA, 4, "its own tracks");
    expect_mistake(ROUNDS_ROOM "wait = admin\n" SPA, 3, "cannot go with start");
    expect_mistake("[room a]\n" SPA, 1, "sessions that end");
    expect_mistake(ROUNDS_ROOM SPA SPA, 6, "given twice");
    expect_mistake(ROUNDS_ROOM SPA "room = b", 3, "no section [room b]");
    expect_mistake(ROUNDS_ROOM "[room b]\n" SPA, 4, "needs a room");
    expect_mistake(ROUNDS_ROOM "[round X]\ntrack = club", 3, "needs a start");
    expect_mistake(ROUNDS_ROOM "[round X]\ntrack = club\nstart = postponed", 3, "has a date");
    expect_mistake(ROUNDS_ROOM SPA "[round X]\ntrack = club\nstart = 2027-01-24 21:00 Europe/Paris",
                   6, "start at one time");
    expect_mistake(ROUNDS_ROOM SPA "[round X]\ntrack = nowhere\nstart = postponed", 7, "nowhere");
    expect_mistake("[team A]\ndrivers = red", 1, "needs a championship");
    expect_mistake("[championship C]\n[team A]\ndrivers = red\n[team B]\ndrivers = Red", 4,
                   "in both A and B");
    expect_mistake("[team A]\ncolour = #12345", 2, "like #ff7c10");
    expect_mistake("[championship C]\nplaces = 5", 2, "needs sign_ups");
    expect_mistake("[championship C]\nsign_ups = on", 1, "needs a room");
    expect_mistake("[room a]\naids = abs", 2, "some of gears");
}
END_TEST

START_TEST(race_control_only_advises_wherever_there_is_an_entry_list)
{
    settings *all = parse("[room open]\n[room listed]\nentry = red\n"
                          "[room signed]\nsessions = race 2laps\nchampionship = C\n"
                          "[championship C]\nsign_ups = on");
    ck_assert(settings_room_is_automatic(&all->rooms[0]));
    ck_assert(!settings_room_is_automatic(&all->rooms[1]));
    ck_assert(!settings_room_is_automatic(&all->rooms[2]));
    settings_release(all);
}
END_TEST

static const char *mistake_in(const char *ini)
{
    static char why[512];
    settings *read = config_parse(ini, strlen(ini), "x.ini", NULL, why, sizeof why);
    settings_release(read);
    return read ? "" : why;
}

START_TEST(a_value_that_reads_as_a_comment_opens_nothing)
{
    const char *open[] = {"[room a]\npassword = ##pit-lane",
                          "[room a]\npassword = ;semi\ncars = 4",
                          "[room a]\npassword=# x\n[room b]",
                          "[room a]\npassword = #",
                          "[room a]\nentry = ;red;blue",
                          "[room a]\nentry = , # red",
                          "[room a]\npublic = ; off",
                          "[room a]\nleast_safety = ;60",
                          "[championship a]\nsign_ups = # on",
                          "[server]\nlisten = ;127.0.0.1:7450",
                          "[event a]\ncloses = # 2027-01-08 20:00 UTC"};
    for (size_t i = 0; i < sizeof open / sizeof *open; i++)
        ck_assert_msg(strstr(mistake_in(open[i]), "x.ini:2: "), "%s", open[i]);
    ck_assert_ptr_nonnull(strstr(mistake_in("[room a]\nentry =\n  # red"), "x.ini:3: entry has"));
    ck_assert_ptr_nonnull(strstr(mistake_in("[room a]\npassword =\n  ##pit"), "x.ini:3: password"));
    const char *good[] = {"[room a]\npassword = \"##pit-lane\" ; quoted", "[room a]\npassword = #1",
                          "[room a]\npassword =\n; none", "[room a]\ncars = ; the default",
                          "[room a]\nentry = ; our drivers\n  # amber,\n  red,\n  blue"};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        ck_assert_str_eq(mistake_in(good[i]), "");
}
END_TEST

START_TEST(a_key_after_a_stray_comma_is_not_taken_for_a_name)
{
    settings *read = parse("[room a]\nentry = red,\nPassword : sesame");
    ck_assert_pstr_eq(read->rooms[0].password, "sesame");
    ck_assert_uint_eq(read->rooms[0].entry.count, 1);
    settings_release(read);
}
END_TEST

SUITE(config, a_value_that_reads_as_a_comment_opens_nothing,
      a_key_after_a_stray_comma_is_not_taken_for_a_name, the_manuals_season_loads,
      race_control_only_advises_wherever_there_is_an_entry_list,
      a_seasons_sections_may_come_in_any_order, a_seasons_mistakes_are_named_with_their_lines,
      no_file_gives_a_hot_lap_room_and_a_race_room,
      the_sample_loads_and_so_does_its_commented_league, a_file_means_the_same_however_it_was_typed,
      a_list_may_be_quoted_whole_or_pasted_with_no_break_spaces, a_long_line_is_read_whole,
      a_mistake_is_named_with_its_file_and_line, every_conflicting_pair_is_refused,
      a_start_is_in_its_own_zone_whatever_the_hosts,
      a_weekly_start_keeps_its_hour_when_the_clocks_change)
