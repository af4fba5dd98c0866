/* The season of docs/league.md, with short races. Its standings are worked out again here, from the
 * times that a driver's own game showed and from the manual's rules. */
#include <stdlib.h>

#include "tests/sim/championship/circuits.h"

enum { DRIVERS = 24, TEAMS = 12, ROUNDS = 8, SPRINT = 0, FEATURE = 1, REVERSED = 8 };
enum { POSTPONED = 3, SWAP_ROUND = 5, MOVER = 1, OTHER_MOVER = 20, ABSENTEE = 2, QUITTER = 4 };

typedef struct {
    int laps, total_ms, best_ms, position, team;
    int shown; /* Its row on the screen, which parts cars that are within a millisecond. */
    bool started, classified;
} outcome;

typedef struct {
    int points, places[DRIVERS + 1];
} tally;

static struct {
    sim *world;
    sim_client *clients[DRIVERS];
    char names[DRIVERS][16];
    int teams[DRIVERS], poles[ROUNDS], stewards_points[DRIVERS], grid_drops[DRIVERS];
    outcome races[ROUNDS][2][DRIVERS];
    bool is_postponed;
} season;

static int day_of(int section)
{
    return section == POSTPONED && season.is_postponed ? 28 : 3 * section;
}

static const char *configuration(void)
{
    static char text[4096];
    FILE *out = fmemopen(text, sizeof text, "w");
    fputs("[room league]\nsessions = qualifying 10s, sprint, feature\ncars = 24\nresults = 2s\n"
          "contact = off\nchampionship = Winter\n"
          "[session sprint]\nrun = race 1lap\npoints = 8 7 6 5 4 3 2 1\nfastest_lap = 0\n"
          "[session feature]\nrun = race 2laps\ngrid = reversed 8\n"
          "[championship Winter]\npole = 2\nfastest_lap = 1\ndrop = 1\n",
          out);
    for (int round = 1; round <= ROUNDS; round++)
        fprintf(out, "[round R%d]\nroom = league\ntrack = oval%d\nstart = 2027-01-%02d 20:00 UTC\n",
                round, round, day_of(round));
    for (int team = 0; team < TEAMS; team++) {
        fprintf(out, "[team T%d]\nchampionship = Winter\n", team);
        for (int i = 0; i < DRIVERS; i++)
            if (season.teams[i] == team)
                fprintf(out, "drivers = %s\n", season.names[i]);
    }
    fclose(out);
    return text;
}

static chicane_race *watched(void)
{
    return season.clients[DRIVERS - 1]->race;
}

static void run_until(chicane_session_kind kind, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(season.world, season.clients[DRIVERS - 1], kind, phase, 200000));
    sim_run(season.world, 400);
}

static int driver_of(const chicane_standing *row)
{
    return (int)strtol(row->name + 1, NULL, 10);
}

static bool is_ahead(const outcome *car, const outcome *of)
{
    return car->laps != of->laps           ? car->laps > of->laps
           : car->total_ms != of->total_ms ? car->total_ms < of->total_ms
                                           : car->shown < of->shown;
}

static void order_race(outcome *race)
{
    for (outcome *self = race; self < race + DRIVERS; self++) {
        self->position = 1;
        for (const outcome *other = race; other < race + DRIVERS; other++)
            self->position += other->started && is_ahead(other, self);
    }
}

/* `order` is the drivers as they should line up, but for the stewards. */
static void expect_grid(int *order, int count, outcome *race)
{
    for (int place = count; place-- > 0;) {
        int driver = order[place], drop = season.grid_drops[driver];
        drop = place + drop < count ? drop : count - 1 - place;
        memmove(&order[place], &order[place + 1], (size_t)drop * sizeof *order);
        order[place + drop] = driver;
        season.grid_drops[driver] = 0;
    }
    char expected[256] = "";
    for (int place = 0; place < count; place++) {
        race[order[place]] = (outcome){.started = true, .team = season.teams[order[place]]};
        snprintf(expected + strlen(expected), 8, "%s\n", season.names[order[place]]);
    }
    assert_sql(season.world,
               "select name from entries join drivers using (driver_id) "
               "where race_id = (select max(race_id) from races) order by grid",
               expected);
}

static int read_order(int order[DRIVERS])
{
    int count = (int)chicane_race_standing_count(watched());
    for (int place = 0; place < count; place++)
        order[place] = driver_of(chicane_race_standing(watched(), (unsigned)place));
    return count;
}

static void read_race(outcome *race)
{
    for (unsigned i = 0; i < chicane_race_standing_count(watched()); i++) {
        const chicane_standing *row = chicane_race_standing(watched(), i);
        outcome *car = &race[driver_of(row)];
        car->laps = row->laps;
        car->shown = row->position;
        car->total_ms = (int)row->total_ms;
        car->best_ms = (int)row->best_lap_ms;
        car->classified = row->status == CHICANE_FINISHED;
    }
    order_race(race);
}

static int points_of(int round, int kind, int driver)
{
    static const int scales[2][DRIVERS + 1] = {{0, 8, 7, 6, 5, 4, 3, 2, 1},
                                               {0, 25, 18, 15, 12, 10, 8, 6, 4, 2, 1}};
    const outcome *race = season.races[round][kind], *self = &race[driver];
    bool is_fastest = kind == FEATURE && self->best_ms;
    for (const outcome *other = race; other < race + DRIVERS; other++)
        is_fastest &= !other->best_ms || other->best_ms > self->best_ms ||
                      (other->best_ms == self->best_ms && other->position >= self->position);
    return (self->classified ? scales[kind][self->position] + is_fastest : 0) +
           (kind == SPRINT && season.poles[round] == driver ? 2 : 0);
}

static void add_up(int rounds, tally drivers[DRIVERS], tally teams[TEAMS])
{
    for (int driver = 0; driver < DRIVERS; driver++) {
        int worst = 1000;
        for (int round = 0; round < rounds; round++) {
            int weekend = 0;
            for (int kind = SPRINT; kind <= FEATURE; kind++) {
                const outcome *car = &season.races[round][kind][driver];
                weekend += points_of(round, kind, driver);
                teams[car->team].points += points_of(round, kind, driver);
                drivers[driver].places[car->position] += car->classified;
                teams[car->team].places[car->position] += car->classified;
            }
            drivers[driver].points += weekend;
            worst = weekend < worst ? weekend : worst;
        }
        drivers[driver].points += season.stewards_points[driver] - (rounds > 1 ? worst : 0);
    }
}

static int position_of(const tally *all, int count, const tally *self)
{
    int position = 1;
    for (const tally *other = all; other < all + count; other++) {
        int lead = other->points - self->points;
        for (int place = 1; !lead && place <= DRIVERS; place++)
            lead = other->places[place] - self->places[place];
        position += lead > 0;
    }
    return position;
}

static void expect_table(const char *view, const char *column, char letter, const tally *all,
                         int count)
{
    char sql[160], expected[512] = "";
    for (int i = 0; i < count; i++)
        snprintf(expected + strlen(expected), 20, "%c%d|%d|%d\n", letter, i,
                 position_of(all, count, &all[i]), all[i].points);
    snprintf(sql, sizeof sql, "select %s, position, points from %s order by substr(%s, 2) + 0",
             column, view, column);
    assert_sql(season.world, sql, expected);
}

static void expect_standings(int rounds, bool is_on_screen)
{
    tally drivers[DRIVERS] = {0}, teams[TEAMS] = {0};
    add_up(rounds, drivers, teams);
    expect_table("standings", "driver", 'd', drivers, DRIVERS);
    expect_table("team_standings", "team", 'T', teams, TEAMS);
    for (unsigned i = 0; is_on_screen && i < chicane_race_standing_count(watched()); i++) {
        const chicane_standing *row = chicane_race_standing(watched(), i);
        const chicane_score *score = chicane_race_score(watched(), row->car);
        ck_assert_ptr_nonnull(score);
        ck_assert_int_eq(score->points, points_of(rounds - 1, FEATURE, driver_of(row)));
        ck_assert_int_eq(score->total, drivers[driver_of(row)].points);
        ck_assert_int_eq(score->position, position_of(drivers, DRIVERS, &drivers[driver_of(row)]));
    }
}

static void run_round(int round, int section)
{
    circuits_go_to(season.world, day_of(section), 20);
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    int order[DRIVERS] = {0}, count = read_order(order);
    season.poles[round] = order[0];
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    expect_grid(order, count, season.races[round][SPRINT]);
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
    read_race(season.races[round][SPRINT]);
    read_order(order);
    for (int place = 0; place < REVERSED / 2; place++) {
        int driver = order[place];
        order[place] = order[REVERSED - 1 - place];
        order[REVERSED - 1 - place] = driver;
    }
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    expect_grid(order, count, season.races[round][FEATURE]);
    if (round == 3)
        chicane_client_disconnect(season.clients[QUITTER]->sdk);
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
    read_race(season.races[round][FEATURE]);
    expect_standings(round + 1, true);
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
}

static int winner_of(const outcome *race)
{
    int driver = 0;
    while (race[driver].position != 1)
        driver++;
    return driver;
}

static void steward(const char *before, int driver, const char *after)
{
    char line[96];
    snprintf(line, sizeof line, "%s %s %s", before, season.names[driver], after);
    must(season.world, line);
}

/* What happens in the week after a round. */
static void between_rounds(int round)
{
    int winner = winner_of(season.races[round][FEATURE]);
    if (round == 0) {
        steward("penalty 2", winner, "30 caused a collision");
        season.races[0][FEATURE][winner].total_ms += 30000;
        order_race(season.races[0][FEATURE]);
        steward("grid-drop Winter", season.poles[0], "5 caused a collision");
        season.grid_drops[season.poles[0]] = 5;
    } else if (round == 1) {
        season.is_postponed = true;
        chicane_client_disconnect(season.clients[ABSENTEE]->sdk);
    } else if (round == 2) {
        sim_restart(season.clients[ABSENTEE]);
        steward("points Winter", winner, "-10 ignored flags");
        season.stewards_points[winner] -= 10;
    } else if (round == 3) {
        sim_restart(season.clients[QUITTER]);
    } else if (round == SWAP_ROUND - 1) {
        season.teams[MOVER] = OTHER_MOVER / 2;
        season.teams[OTHER_MOVER] = MOVER / 2;
    }
    sim_reload(season.world, configuration());
    sim_run(season.world, 2000);
}

START_TEST(a_whole_season_gives_the_standings_that_its_rules_add_up_to)
{
    for (int i = 0; i < DRIVERS; i++) {
        snprintf(season.names[i], sizeof season.names[i], "d%d", i);
        season.teams[i] = i / 2;
    }
    sim *world = season.world = circuits_create(configuration());
    for (unsigned i = 0; i < DRIVERS; i++)
        season.clients[i] = sim_add(
            world,
            &(sim_driver){.join.name = season.names[i], .skill = 100 - i, .frame_us = 50000});
    ck_assert(sim_run_until_settled(world, 10000));
    static const int sections[ROUNDS] = {1, 2, 4, 5, 6, 7, 8, POSTPONED};
    for (int round = 0; round < ROUNDS; round++) {
        run_round(round, sections[round]);
        between_rounds(round);
        expect_standings(round + 1, false);
    }
    assert_sql(world, "select round, name, track, state from calendar",
               "1|R1|oval1|raced\n2|R2|oval2|raced\n3|R4|oval4|raced\n4|R5|oval5|raced\n"
               "5|R6|oval6|raced\n6|R7|oval7|raced\n7|R8|oval8|raced\n8|R3|oval3|raced\n");
    assert_sql(world, "select count(distinct round), count(distinct race_id) from race_points",
               "8|16\n");
    assert_sql(world, "select count(distinct team) from race_points where driver = 'd1'", "2\n");
    assert_sql(world, "select races, dropped_points from standings where driver = 'd2'", "14|0\n");
    ck_assert_int_gt(sim_sql_number(world, "select sum(dropped_points) from standings"), 0);
    sim_destroy(world);
}
END_TEST

SUITE(whole_season, a_whole_season_gives_the_standings_that_its_rules_add_up_to)
