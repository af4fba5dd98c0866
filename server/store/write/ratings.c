/* Ratings. Skill is Glicko (Glickman, 1999), with a race as a rating period in which each driver
 * plays every other of their class. Triggers note the earliest race whose result or blame has
 * changed, and all from there on is rated again, a stretch at a time, so that saving never waits
 * long for it. */
#include <math.h>

#include "server/store/internal.h"

#define FIRST_SKILL 1500.0
#define FIRST_VARIANCE (350.0 * 350.0)
#define DRIFT_VARIANCE (20.0 * 20.0) /* From one race to the next, since drivers improve. */
#define LOGIT_PER_POINT (M_LN10 / 400)

/* One blame in this distance rates 50. Everyone starts as if they had driven just that. */
#define EVEN_DISTANCE_M 50000

#define RACES_AT_ONCE 128

typedef struct {
    int64_t driver_id, races, distance_m, blames;
    double skill, variance;
    int64_t car; /* Equal within a class. */
} rated;

static void read_before(store *db, int64_t audience, int64_t race_id, rated *driver)
{
    sqlite3_stmt *last =
        sql_query(db,
                  "SELECT races, distance_m, blames, skill_millionths, variance_millionths "
                  "FROM rating_steps WHERE audience = ? AND driver_id = ? AND race_id < ? "
                  "ORDER BY race_id DESC",
                  INT(audience), INT(driver->driver_id), INT(race_id));
    if (!sql_next(db, last))
        return;
    sql_row row = {last, 0};
    driver->races += take_int(&row);
    driver->distance_m += take_int(&row);
    driver->blames += take_int(&row);
    driver->skill = (double)take_int(&row) / 1e6;
    driver->variance = fmin((double)take_int(&row) / 1e6 + DRIFT_VARIANCE, FIRST_VARIANCE);
}

/* The people in a race, the best placed first. Distance driven alone shows no care for others. */
static size_t read_field(store *db, int64_t audience, int64_t race_id, rated field[FIELD_SEATS])
{
    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT driver_id, laps * length_m * (SELECT count(*) > 1 FROM entries WHERE race_id = ?1),"
        " (SELECT count(*) FROM race_incidents WHERE race_id = ?1 AND fault_grid = e.grid),"
        " dense_rank() OVER (ORDER BY e.car) "
        "FROM entries e JOIN races USING (race_id) JOIN boards USING (board_id) "
        "JOIN courses USING (course_id) WHERE race_id = ?1 AND driver_id ORDER BY position",
        INT(race_id));
    size_t count = 0;
    for (; count < FIELD_SEATS && sql_next(db, rows); count++) {
        sql_row row = {rows, 0};
        field[count] = (rated){.races = 1, .skill = FIRST_SKILL, .variance = FIRST_VARIANCE};
        field[count].driver_id = take_int(&row);
        field[count].distance_m = take_int(&row);
        field[count].blames = take_int(&row);
        field[count].car = take_int(&row);
        read_before(db, audience, race_id, &field[count]);
    }
    return count;
}

static rated after_race(const rated *field, size_t count, size_t place)
{
    rated driver = field[place];
    double precision = 1 / driver.variance, surprise = 0;
    for (size_t other = 0; other < count; other++) {
        if (other == place || field[other].car != driver.car)
            continue;
        double doubt = 3 * field[other].variance * pow(LOGIT_PER_POINT / M_PI, 2);
        double slope = LOGIT_PER_POINT / sqrt(1 + doubt);
        double expected = 1 / (1 + exp(slope * (field[other].skill - driver.skill)));
        precision += slope * slope * expected * (1 - expected);
        surprise += slope * ((place < other) - expected);
    }
    driver.variance = 1 / precision;
    driver.skill += surprise * driver.variance;
    return driver;
}

static int64_t safety_of(const rated *driver)
{
    int64_t distance_m = driver->distance_m + EVEN_DISTANCE_M;
    int64_t safety = 100 * distance_m / (distance_m + (driver->blames + 1) * EVEN_DISTANCE_M);
    return safety > 1 ? safety : 1;
}

static void rate_race(store *db, int64_t audience, int64_t race_id)
{
    rated field[FIELD_SEATS];
    size_t count = read_field(db, audience, race_id, field);
    for (size_t place = 0; place < count; place++) {
        rated driver = after_race(field, count, place);
        sql_run(db,
                "REPLACE INTO rating_steps (audience, driver_id, race_id, races, distance_m, "
                "blames, skill_millionths, variance_millionths, safety) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                INT(audience), INT(driver.driver_id), INT(race_id), INT(driver.races),
                INT(driver.distance_m), INT(driver.blames), INT(llround(driver.skill * 1e6)),
                INT(llround(driver.variance * 1e6)), INT(safety_of(&driver)));
    }
}

/* The core keeps each driver's safety, so that a join need not wait for it. */
static void pass_on_safety(store *db, int64_t from_race_id, int64_t last_race_id)
{
    sqlite3_stmt *drivers = sql_query(
        db,
        "SELECT DISTINCT driver_id, (SELECT safety FROM rating_steps s WHERE audience = 0 "
        "AND s.driver_id = e.driver_id ORDER BY race_id DESC) "
        "FROM entries e NOT INDEXED WHERE race_id BETWEEN ? AND ? AND driver_id",
        INT(from_race_id), INT(last_race_id));
    while (sql_next(db, drivers)) {
        sql_row row = {drivers, 0};
        int64_t driver_id = take_int(&row), safety = take_int(&row);
        if (!sql_run(db, "UPDATE drivers SET safety = ?1 WHERE driver_id = ?2 AND safety <> ?1",
                     INT(safety), INT(driver_id)))
            continue;
        answer_driver same;
        driver_read(db, driver_id, &same);
        driver_announce(db, driver_id, &same);
    }
}

void ratings_refresh(store *db)
{
    int64_t from_race_id = sql_int(db, "SELECT from_race_id FROM stale_ratings");
    if (!from_race_id)
        return;
    int64_t next_race_id = sql_int(
        db, "SELECT race_id FROM races WHERE race_id >= ? ORDER BY race_id LIMIT 1 OFFSET ?",
        INT(from_race_id), INT(RACES_AT_ONCE));
    int64_t last_race_id = next_race_id ? next_race_id - 1 : INT64_MAX;
    sql_run(db, "UPDATE stale_ratings SET from_race_id = ?", INT_OR_NULL(next_race_id));
    sql_run(db, "DELETE FROM rating_steps WHERE race_id BETWEEN ? AND ?", INT(from_race_id),
            INT(last_race_id));
    sqlite3_stmt *races =
        sql_query(db,
                  "SELECT race_id, private FROM races JOIN rooms USING (room_id) "
                  "WHERE race_id BETWEEN ? AND ? AND state IN ('provisional', 'final') "
                  "ORDER BY race_id",
                  INT(from_race_id), INT(last_race_id));
    while (sql_next(db, races)) {
        sql_row row = {races, 0};
        int64_t race_id = take_int(&row);
        rate_race(db, AUDIENCE_ADMINS, race_id);
        if (!take_int(&row))
            rate_race(db, AUDIENCE_PUBLIC, race_id);
    }
    pass_on_safety(db, from_race_id, last_race_id);
}

bool ratings_are_stale(store *db)
{
    return sql_int(db, "SELECT from_race_id FROM stale_ratings") != 0;
}
