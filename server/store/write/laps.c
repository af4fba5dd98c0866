/* Saving a lap, and telling its driver where it stands. */
#include <stdio.h>
#include <string.h>

#include "common/race/lap.h"
#include "server/store/feed/feed.h"
#include "server/store/fleet/choices.h"
#include "server/store/internal.h"

/* Far beyond the car, even downhill: only a fault can average this. */
enum { IMPOSSIBLE_SPEED_M_S = 150 };

bool lap_is_possible(store *db, int64_t board_id, uint32_t lap_ms)
{
    int64_t length_m = sql_int(db,
                               "SELECT length_m FROM boards JOIN courses USING (course_id) "
                               "WHERE board_id = ?",
                               INT(board_id));
    return (int64_t)lap_ms * IMPOSSIBLE_SPEED_M_S > length_m * 1000;
}

/* A driver cannot finish two laps in the same millisecond, so this finds a lap that is being saved
 * for a second time. */
static int64_t lap_find(store *db, int64_t driver_id, const record_lap *lap)
{
    return sql_int(db, "SELECT lap_id FROM laps WHERE driver_id = ? AND set_at = ? AND lap_ms = ?",
                   INT(driver_id), INT(lap->set_unix_ms), INT(lap->lap_ms));
}

/* In a fleet, a lap keeps the number that its own server gave it. It gets a new one only if that is
 * taken, which happens when a member was restored from an old copy and used a number twice. */
static int64_t number_lap(store *db)
{
    int64_t lap_id;
    if (choice_recall(db, "lap", "", &lap_id, sizeof lap_id) &&
        !sql_int(db, "SELECT 1 FROM laps WHERE lap_id = ?", INT(lap_id)))
        return lap_id;
    lap_id = record_number_after(sql_int(db, "SELECT max(lap_id) FROM laps"),
                                 db->source.hearing == RECORD_IS_OWN ? db->source.member
                                                                     : RECORD_NOBODYS_NUMBER);
    choice_note(db, "lap", "", &lap_id, sizeof lap_id);
    return lap_id;
}

int64_t lap_insert(store *db, const record_lap *lap, const lap_place *place)
{
    int64_t lap_id = number_lap(db);
    return sql_insert(
        db,
        "INSERT INTO laps (driver_id, board_id, event_board_id, room_id, session, race_id, "
        "race_lap, set_at, lap_ms, sector1_ms, sector2_ms, sector3_ms, front_wing, rear_wing, "
        "autopilot, valid, eligible, colour, number, lap_id) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        INT(place->driver_id), INT(place->board_id), INT_OR_NULL(place->event_board_id),
        INT_OR_NULL(place->room_id), INT(lap->session), INT_OR_NULL(lap->race_id),
        INT_OR_NULL(lap->race_laps), INT(lap->set_unix_ms), INT(lap->lap_ms),
        INT(lap->sector_ms[0]), INT(lap->sector_ms[1]), INT(lap->sector_ms[2]),
        INT(lap->front_wing), INT(lap->rear_wing), INT(lap->autopilot), INT(lap->valid),
        INT(lap->on_board), INT(lap->driver.livery.colour), INT(lap->driver.livery.number),
        INT(lap_id));
}

void lap_keep_proof(store *db, int64_t lap_id, bool pinned, const void *proof, size_t proof_bytes)
{
    if (proof_bytes)
        sql_run(db, "INSERT INTO proofs (lap_id, pinned, bytes) VALUES (?, ?, ?)", INT(lap_id),
                INT(pinned), BLOB(proof, proof_bytes));
}

static int64_t add_lap(store *db, const record *item, const lap_place *place, char *note)
{
    record_lap lap = item->lap;
    /* A restored backup may lack the lap's race, and then gives its number to another. */
    if (lap.race_id && !sql_int(db, "SELECT 1 FROM races WHERE race_id = ?", INT(lap.race_id)))
        lap.race_id = lap.race_laps = 0;
    if (!lap_is_possible(db, place->board_id, lap.lap_ms)) {
        lap.valid = lap.on_board = false;
        snprintf(note, RECORD_TEXT_SIZE, "no car can lap this track so fast");
    }
    if (lap.on_board) {
        int64_t original = lap_original(db, &lap, place, item->payload, item->payload_bytes);
        if (original) {
            lap.on_board = false;
            snprintf(note, RECORD_TEXT_SIZE, "its controls are a copy of lap %lld",
                     (long long)original);
        }
    }
    board_entry entry = {
        lap_insert(db, &lap, place), place->driver_id, lap.set_unix_ms, lap.lap_ms, lap.autopilot,
        room_audience(db, &lap.room)};
    if (!lap.on_board && (note[0] || lap.faults))
        sql_run(db, "UPDATE laps SET unranked_reason = ? WHERE lap_id = ?",
                TEXT(note[0] ? note : lap_fault_text(lap.faults)), INT(entry.lap_id));
    bool is_best = lap.on_board && board_offer(db, place->board_id, &entry);
    if (lap.on_board && place->event_board_id)
        is_best |= board_offer(db, place->event_board_id, &entry);
    lap_keep_proof(db, entry.lap_id, is_best, item->payload, item->payload_bytes);
    return entry.lap_id;
}

static void describe(store *db, const record_lap *lap, const lap_place *place, answer_lap *saved)
{
    saved->lap_ms = lap->lap_ms;
    memcpy(saved->sector_ms, lap->sector_ms, sizeof saved->sector_ms);
    sql_row row = {sql_query(db, "SELECT valid, eligible FROM laps WHERE lap_id = ? AND NOT voided",
                             INT(saved->lap_id)),
                   0};
    if (sql_next(db, row.statement)) {
        saved->valid = take_int(&row);
        saved->on_board = take_int(&row);
    }
    int64_t board_id = place->event_board_id ? place->event_board_id : place->board_id;
    int64_t audience = board_rows_for(db, board_id, room_audience(db, &lap->room));
    saved->board_size = board_size(db, board_id, audience);
    row = (sql_row){sql_query(db,
                              "SELECT lap_id, lap_ms, rank FROM ranked_rows WHERE driver_id = ? "
                              "AND board_id = ? AND audience = ? AND autopilot = ?",
                              INT(place->driver_id), INT(board_id), INT(audience),
                              INT(lap->autopilot)),
                    0};
    if (sql_next(db, row.statement)) {
        saved->personal_best = take_int(&row) == saved->lap_id;
        saved->best_ms = take_u32(&row);
        saved->rank = take_u32(&row);
        saved->track_record = saved->personal_best && saved->rank == 1;
    }
}

void lap_save(store *db, const record *item)
{
    const record_lap *lap = &item->lap;
    lap_place place = {.board_id = car_board_for(db, lap->course, "", lap->car)};
    if (lap->event[0])
        place.event_board_id = car_board_for(db, lap->course, lap->event, lap->car);
    place.room_id = room_for(db, &lap->room);
    place.driver_id = driver_for(db, &lap->driver);

    record_answer answer = {.kind = ANSWER_LAP, .ticket = item->ticket, .ok = true};
    answer.lap = (answer_lap){.lap_id = lap_find(db, place.driver_id, lap)};
    answer.lap.was_known = answer.lap.lap_id;
    if (!answer.lap.was_known)
        answer.lap.lap_id = add_lap(db, item, &place, answer.message);
    qualifying_save_lap(db, answer.lap.lap_id, lap);
    if (db->source.hearing == RECORD_IS_REPEAT)
        return;
    describe(db, lap, &place, &answer.lap);
    if (!answer.lap.was_known)
        feed_tell_lap(db, &answer.lap);
    store_answer(db, &answer);
}
