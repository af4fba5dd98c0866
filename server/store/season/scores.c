/* Works out a race's points, and keeps the totals that standings are made from. */
#include "server/store/season/season.h"

typedef struct {
    int64_t race_id, round_id, championship_id;
} scored_race;

#define RACE_IDS(race) INT((race)->race_id), INT((race)->round_id), INT((race)->championship_id)
/* Each score, once for its driver and once for its team. */
#define HOLDERS                                                                                    \
    "(SELECT s.*, is_team, iif(is_team, team_id, driver_id) AS holder_id FROM scores s, "          \
    "(SELECT 0 AS is_team UNION ALL SELECT 1) WHERE race_id = ?1 AND holder_id IS NOT NULL)"

/* Keeps the number of rounds that each driver has scored in. It changes when a round gains the
 * driver's first score, or loses their last. */
static void count_rounds(store *db, const scored_race *race, int sign)
{
    sql_run(db,
            "UPDATE ranks SET rounds = rounds + ?4 WHERE championship_id = ?3 AND is_team = 0 AND "
            "(holder_id, class) IN (SELECT driver_id, class FROM scores s CROSS JOIN round_scores "
            "USING (driver_id, class) WHERE race_id = ?1 AND round_id = ?2 AND "
            "championship_id = ?3 AND races = (?4 > 0))",
            RACE_IDS(race), INT(sign));
    sql_run(db,
            "DELETE FROM round_scores WHERE round_id = ?2 AND championship_id = ?3 AND races = 0 "
            "AND driver_id IN (SELECT driver_id FROM scores WHERE race_id = ?1) "
            "AND class IN (SELECT class FROM scores WHERE race_id = ?1)",
            RACE_IDS(race));
}

/* Adds the race's scores to the totals, or with a `sign` of -1 takes them off. */
static void tally(store *db, const scored_race *race, int sign)
{
    static const char *const steps[] = {
        "INSERT INTO tallies (championship_id, is_team, holder_id, class, place, races, "
        "autopilot_races, points) SELECT ?3, is_team, holder_id, class, place, ?4, ?4 * autopilot, "
        "?4 * points FROM " HOLDERS " WHERE 1 ON CONFLICT DO UPDATE SET "
        "races = races + excluded.races, points = points + excluded.points, "
        "autopilot_races = autopilot_races + excluded.autopilot_races",

        "INSERT INTO round_scores (championship_id, driver_id, class, round_id, races, points) "
        "SELECT ?3, driver_id, class, ?2, ?4, ?4 * points FROM scores WHERE race_id = ?1 "
        "ON CONFLICT DO UPDATE SET races = races + excluded.races, "
        "points = points + excluded.points",

        "INSERT INTO ranks (championship_id, is_team, holder_id, class) "
        "SELECT ?3, is_team, holder_id, class FROM " HOLDERS " WHERE ?4 "
        "ON CONFLICT DO UPDATE SET is_stale = 1"};
    if (!sql_int(db, "SELECT 1 FROM scores WHERE race_id = ?", INT(race->race_id)))
        return;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        sql_run(db, steps[i], RACE_IDS(race), INT(sign));
    count_rounds(db, race, sign);
}

static void score_places(store *db, const scored_race *race)
{
    sql_run(db,
            "INSERT OR IGNORE INTO scores (race_id, driver_id, class, team_id, grid, place, pole, "
            "autopilot, points) SELECT race_id, driver_id, "
            "iif((SELECT has_classes FROM races WHERE race_id = ?1), car, ''), team_id, grid, "
            "iif(classified, class_position, 99), 0, autopilot, iif(classified AND laps, "
            "coalesce(p.points ->> (class_position - 1), 0) + "
            "fastest_lap * coalesce(p.fastest_lap_points, 0), 0) "
            "FROM entries LEFT JOIN (SELECT p.* FROM races a JOIN scales p "
            " ON p.championship_id = a.championship_id AND p.session IN ('', a.session) "
            " WHERE race_id = ?1 ORDER BY p.session DESC LIMIT 1) p "
            "WHERE race_id = ?1 AND driver_id IS NOT NULL ORDER BY position",
            INT(race->race_id));
}

/* Pole goes with the first race that stands after a qualifying session. */
static void score_pole(store *db, const scored_race *race)
{
    sql_run(
        db,
        "INSERT INTO scores (race_id, driver_id, class, team_id, place, pole, autopilot, points) "
        "SELECT ?1, q.driver_id, iif(a.has_classes, q.car, ''), l.team_id, 100, 1, q.autopilot, "
        "p.pole_points "
        "FROM races a CROSS JOIN qualifiers q ON q.round_id = ?2 AND q.slot = ("
        " SELECT max(slot) FROM qualifiers WHERE round_id = ?2 AND slot < a.slot) "
        "CROSS JOIN drivers d ON d.driver_id = q.driver_id "
        "CROSS JOIN scales p ON p.championship_id = ?3 AND p.session = '' "
        "LEFT JOIN lineups l ON l.championship_id = ?3 AND l.folded = d.folded "
        "WHERE a.race_id = ?1 AND q.class_position = 1 AND q.best_lap_ms IS NOT NULL "
        "AND (p.pole_points OR q.driver_id IN (SELECT driver_id FROM scores WHERE race_id = ?1)) "
        "AND NOT EXISTS (SELECT 1 FROM races b WHERE b.round_id = ?2 AND b.slot > q.slot "
        " AND b.slot < a.slot AND b.state <> 'abandoned') "
        "AND NOT EXISTS (SELECT 1 FROM races b CROSS JOIN scores s USING (race_id) "
        " WHERE b.round_id = ?2 AND s.pole AND b.slot > a.slot AND NOT EXISTS ("
        " SELECT 1 FROM qualifiers WHERE round_id = ?2 AND slot BETWEEN a.slot AND b.slot) "
        " AND b.state = 'final') "
        "ON CONFLICT DO UPDATE SET pole = 1, points = points + excluded.points",
        RACE_IDS(race));
}

/* Only a round with a result has a number. When one gains or loses its only result, the later
 * rounds are renumbered. */
static void number_round(store *db, const scored_race *race)
{
    bool is_held = sql_int(db,
                           "SELECT 1 FROM races WHERE round_id = ?2 AND +championship_id = ?3 "
                           "AND state IN ('provisional', 'final')",
                           RACE_IDS(race));
    if (!sql_run(db,
                 is_held ? "INSERT OR IGNORE INTO held_rounds (championship_id, round_id, "
                           "first_race_id, round) SELECT ?3, ?2, first, 1 + coalesce(("
                           "SELECT round FROM held_rounds WHERE championship_id = ?3 AND "
                           "first_race_id < first ORDER BY first_race_id DESC), 0) "
                           "FROM (SELECT min(+race_id) AS first FROM races WHERE round_id = ?2)"
                         : "DELETE FROM held_rounds WHERE round_id = ?2 AND championship_id = ?3",
                 RACE_IDS(race)))
        return;
    sql_run(db,
            "UPDATE held_rounds SET round = round + ?4 WHERE championship_id = ?3 AND "
            "first_race_id > (SELECT min(+race_id) FROM races WHERE round_id = ?2)",
            RACE_IDS(race), INT(is_held ? 1 : -1));
}

static scored_race find_race(store *db, int64_t race_id)
{
    return (scored_race){
        race_id, sql_int(db, "SELECT round_id FROM races WHERE race_id = ?", INT(race_id)),
        sql_int(db, "SELECT championship_id FROM races WHERE race_id = ?", INT(race_id))};
}

static void score_by_scale(store *db, int64_t race_id)
{
    scored_race race = find_race(db, race_id);
    score_places(db, &race);
    score_pole(db, &race);
}

void race_take_scores(store *db, int64_t race_id, race_scorer *add_scores)
{
    scored_race race = find_race(db, race_id);
    tally(db, &race, -1);
    sql_run(db, "DELETE FROM scores WHERE race_id = ?", INT(race_id));
    if (sql_int(db, "SELECT state IN ('provisional', 'final') FROM races WHERE race_id = ?",
                INT(race_id))) {
        add_scores(db, race_id);
        tally(db, &race, 1);
    }
    number_round(db, &race);
    sql_run(db,
            "UPDATE held_rounds SET score_count = (SELECT count(*) FROM races CROSS JOIN scores "
            "USING (race_id) WHERE round_id = ?2 AND +championship_id = ?3) "
            "WHERE round_id = ?2 AND championship_id = ?3",
            RACE_IDS(&race));
    season_unsettle(db, race.championship_id);
}

/* The whole round, because pole may pass from one of its races to another. */
void race_rescore(store *db, int64_t race_id)
{
    scored_race race = find_race(db, race_id);
    if (race.championship_id)
        round_rescore(db, race.round_id);
}

void round_rescore(store *db, int64_t round_id)
{
    sqlite3_stmt *races = sql_query(db,
                                    "SELECT race_id FROM races WHERE round_id = ? AND "
                                    "+championship_id AND state IN ('provisional', 'abandoned')",
                                    INT(round_id));
    while (sql_next(db, races))
        race_take_scores(db, sqlite3_column_int64(races, 0), score_by_scale);
}

void race_set_team(store *db, int64_t race_id, int64_t driver_id, int64_t team_id)
{
    static const char *const changes[] = {
        "UPDATE entries SET team_id = ? WHERE race_id = ? AND +driver_id = ?",
        "UPDATE scores SET team_id = ? WHERE race_id = ? AND driver_id = ?"};
    scored_race race = find_race(db, race_id);
    tally(db, &race, -1);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        sql_run(db, changes[i], INT_OR_NULL(team_id), INT(race_id), INT(driver_id));
    tally(db, &race, 1);
    season_unsettle(db, race.championship_id);
}

void races_score_all(store *db)
{
    sqlite3_stmt *races = sql_query(db, "SELECT race_id FROM races WHERE +championship_id AND "
                                        "state IN ('provisional', 'final') ORDER BY race_id");
    while (sql_next(db, races))
        race_take_scores(db, sqlite3_column_int64(races, 0), score_by_scale);
    seasons_settle(db);
}
