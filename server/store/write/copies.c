/* Finding the lap that a new one copies. Only a few are compared, however many there are. */
#include "common/race/proof.h"
#include "server/store/fleet/choices.h"
#include "server/store/internal.h"

/* How hard to look. A copy drives nearly its original's times, sector by sector, and the laps most
 * worth copying are the best. */
typedef struct {
    uint32_t within_ms;
    int scanned_each_way, nearest, best;
} search;

static const search for_a_best_lap = {
    .within_ms = 5000, .scanned_each_way = 1000, .nearest = 16, .best = 3};
/* Autopilots' laps get a shorter search: there may be thousands, and they rank apart from
 * people's. */
static const search for_a_pilots_best = {.within_ms = 1000, .scanned_each_way = 50, .nearest = 3};
/* A lap that is not its driver's best gets the shortest search. It could rank only if the better
 * ones were voided. */
static const search for_a_slower_lap = {.within_ms = 2, .scanned_each_way = 16, .nearest = 2};

/* Twice as many are chosen as will be compared, since some have lost their proofs. */
static const char suspects[] =
    "WITH peers AS NOT MATERIALIZED (SELECT lap_id, lap_ms, abs(sector1_ms - ?4) +"
    "  abs(sector2_ms - ?5) + abs(sector3_ms - ?6) AS apart_ms FROM laps"
    "  WHERE board_id = ?1 AND autopilot = ?2 AND eligible AND driver_id <> ?7), "
    "nearest AS (SELECT lap_id FROM ("
    "  SELECT * FROM (SELECT * FROM peers WHERE lap_ms BETWEEN ?3 - ?9 AND ?3"
    "   ORDER BY lap_ms DESC LIMIT ?10) UNION ALL"
    "  SELECT * FROM (SELECT * FROM peers WHERE lap_ms BETWEEN ?3 + 1 AND ?3 + ?9"
    "   ORDER BY lap_ms LIMIT ?10)) ORDER BY apart_ms LIMIT 2 * ?11) "
    "SELECT lap_id, bytes FROM ("
    " SELECT * FROM (SELECT lap_id FROM nearest CROSS JOIN proofs USING (lap_id) LIMIT ?11) UNION"
    " SELECT * FROM (SELECT lap_id FROM peers ORDER BY lap_ms LIMIT ?12)) "
    "CROSS JOIN laps USING (lap_id) CROSS JOIN drivers USING (driver_id) "
    "CROSS JOIN proofs USING (lap_id) WHERE ?7 = 0 OR coalesce(key, guest_key) IS NOT ?8";

/* Whether the lap would be its driver's best, as its own room sees the board. Any other audience
 * that can see the lap sees at least the same laps. */
static bool would_rank(store *db, const record_lap *lap, int64_t board_id, int64_t driver_id)
{
    return board_id &&
           !sql_int(db,
                    "SELECT lap_ms <= ? FROM bests WHERE driver_id = ? "
                    "AND board_id = ? AND autopilot = ? AND audience = ?",
                    INT(lap->lap_ms), INT(driver_id), INT(board_id), INT(lap->autopilot),
                    INT(board_rows_for(db, board_id, room_audience(db, &lap->room))));
}

static int64_t find_original(store *db, const record_lap *lap, const lap_place *place,
                             const void *proof, size_t proof_bytes)
{
    /* Pilots with the same settings drive the same lap, and that is no copy. */
    for (int autopilot = 0; proof_bytes && autopilot <= !lap->autopilot; autopilot++) {
        if (!sql_int(db, "SELECT 1 FROM laps WHERE board_id = ? AND autopilot = ? AND eligible",
                     INT(place->board_id), INT(autopilot)))
            continue;
        bool ranks = would_rank(db, lap, place->board_id, place->driver_id) ||
                     would_rank(db, lap, place->event_board_id, place->driver_id);
        search how = !ranks           ? for_a_slower_lap
                     : lap->autopilot ? for_a_pilots_best
                                      : for_a_best_lap;
        /* A lap may resemble its driver's other laps. But it is still compared with their
         * autopilot's, so that those cannot be passed off as a person's. */
        int64_t excused_id = autopilot ? 0 : place->driver_id;
        sqlite3_stmt *rows =
            sql_query(db, suspects, INT(place->board_id), INT(autopilot), INT(lap->lap_ms),
                      INT(lap->sector_ms[0]), INT(lap->sector_ms[1]), INT(lap->sector_ms[2]),
                      INT(excused_id), KEY(lap->driver.key), INT(how.within_ms),
                      INT(how.scanned_each_way), INT(how.nearest), INT(how.best));
        while (sql_next(db, rows)) {
            sql_row row = {rows, 0};
            int64_t lap_id = take_int(&row);
            size_t other_bytes;
            const uint8_t *other = take_blob(&row, &other_bytes);
            if (proof_is_copy(proof, proof_bytes, other, other_bytes))
                return lap_id;
        }
    }
    return 0;
}

/* In a fleet, only the lap's own server looks. */
int64_t lap_original(store *db, const record_lap *lap, const lap_place *place, const void *proof,
                     size_t proof_bytes)
{
    int64_t original = 0;
    if (db->source.hearing != RECORD_IS_OWN)
        choice_recall(db, "original", "", &original, sizeof original);
    else if ((original = find_original(db, lap, place, proof, proof_bytes)))
        choice_note(db, "original", "", &original, sizeof original);
    return original;
}
