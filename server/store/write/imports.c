/* Laps from other servers. One goes to a local driver only by key, and only while its signer is
 * trusted; otherwise it is a guest's. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/car/car.h"
#include "common/track/course.h"
#include "common/track/digest.h"
#include "server/core/base/memory.h"
#include "server/core/base/names.h"
#include "server/store/internal.h"

static bool is_trusted(store *db, const uint8_t *origin, bool is_own)
{
    return is_own || sql_int(db, "SELECT 1 FROM trusted WHERE origin = ?", KEY(origin));
}

static int64_t owner(store *db, const uint8_t *origin, bool trusted, const record_driver *driver)
{
    int64_t local = driver_with_key(db, driver->key);
    return trusted && local ? local : driver_guest(db, origin, driver->key, driver->name);
}

static void settle(store *db, int64_t lap_id)
{
    sql_row row = {sql_query(db,
                             "SELECT origin, driver_key, driver_name, i.eligible, own, board_id, "
                             "driver_id, guest_of IS NULL FROM imports i JOIN laps USING (lap_id) "
                             "JOIN drivers USING (driver_id) WHERE lap_id = ?",
                             INT(lap_id)),
                   0};
    if (!sql_next(db, row.statement))
        return;
    uint8_t origin[RECORD_KEY_BYTES];
    record_driver driver = {0};
    take_bytes(&row, origin, sizeof origin);
    take_bytes(&row, driver.key, sizeof driver.key);
    take_text(&row, driver.name, sizeof driver.name);
    bool eligible = take_int(&row), trusted = is_trusted(db, origin, take_int(&row));
    int64_t board_id = take_int(&row), was_id = take_int(&row);
    /* A local driver keeps the lap through a change of key. */
    int64_t driver_id = trusted && take_int(&row) ? was_id : owner(db, origin, trusted, &driver);
    sql_run(db, "UPDATE laps SET driver_id = ?, eligible = ? WHERE lap_id = ?", INT(driver_id),
            INT(eligible && trusted), INT(lap_id));
    board_recount(db, board_id, was_id);
    if (driver_id != was_id)
        board_recount(db, board_id, driver_id);
}

static void settle_all(store *db, sqlite3_stmt *lap_ids)
{
    while (sql_next(db, lap_ids))
        settle(db, sqlite3_column_int64(lap_ids, 0));
}

void imports_settle_key(store *db, const uint8_t *key)
{
    settle_all(db, sql_query(db, "SELECT lap_id FROM imports WHERE driver_key = ?", KEY(key)));
}

void imports_settle_origin(store *db, const uint8_t *origin)
{
    settle_all(db, sql_query(db, "SELECT lap_id FROM imports WHERE origin = ?", KEY(origin)));
}

typedef struct {
    const record_lap *lap;
    const record_signature *signed_by;
    const uint8_t *proof;
    size_t proof_bytes;
    int64_t board_id;
} import;

/* A lap may be here from a file, or because it was driven here or on another server of the fleet.
 */
static int64_t find_known(store *db, const import *given)
{
    const record_lap *lap = given->lap;
    int64_t lap_id = sql_int(db,
                             "SELECT lap_id FROM imports JOIN laps USING (lap_id) WHERE "
                             "driver_key = ? AND origin = ? AND set_at = ? AND lap_ms = ?",
                             KEY(lap->driver.key), KEY(given->signed_by->origin),
                             INT(lap->set_unix_ms), INT(lap->lap_ms));
    if (lap_id || !(given->signed_by->is_own || db->source.origin))
        return lap_id;
    return sql_int(
        db,
        "SELECT lap_id FROM laps l JOIN drivers USING (driver_id) "
        "LEFT JOIN proofs USING (lap_id) WHERE board_id = ? AND set_at = ? "
        "AND lap_ms = ? AND (key = ?4 OR bytes = ?5) AND (?6 OR room_id) ORDER BY key IS NOT ?4",
        INT(given->board_id), INT(lap->set_unix_ms), INT(lap->lap_ms), KEY(lap->driver.key),
        BLOB(given->proof, given->proof_bytes), INT(given->signed_by->is_own));
}

static int64_t add_import(store *db, const import *given, char *note)
{
    const record_signature *by = given->signed_by;
    record_lap kept = *given->lap;
    kept.race_id = kept.race_laps = 0;
    kept.on_board = false;
    lap_place place = {.board_id = given->board_id};
    place.driver_id = owner(db, by->origin, is_trusted(db, by->origin, by->is_own), &kept.driver);
    int64_t original = lap_original(db, &kept, &place, given->proof, given->proof_bytes);
    if (original)
        snprintf(note, RECORD_TEXT_SIZE, "its controls are a copy of lap %lld",
                 (long long)original);
    bool eligible = given->lap->on_board && kept.valid && !original &&
                    lap_is_possible(db, given->board_id, kept.lap_ms);
    int64_t lap_id = lap_insert(db, &kept, &place);
    lap_keep_proof(db, lap_id, true, given->proof, given->proof_bytes);
    sql_run(
        db,
        "INSERT INTO imports (lap_id, origin, signature, driver_key, driver_name, eligible, own) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        INT(lap_id), KEY(by->origin), BLOB(by->signature, sizeof by->signature),
        KEY(kept.driver.key), TEXT(kept.driver.name), INT(eligible), INT(by->is_own));
    settle(db, lap_id);
    return lap_id;
}

static void explain(store *db, const import *given, record_answer *answer)
{
    char origin[2 * RECORD_KEY_BYTES + 1];
    sodium_bin2hex(origin, sizeof origin, given->signed_by->origin, RECORD_KEY_BYTES);
    if (sql_int(db,
                "SELECT i.eligible AND NOT voided FROM imports i JOIN laps USING (lap_id) "
                "WHERE lap_id = ?",
                INT(answer->lap.lap_id)))
        snprintf(answer->message, sizeof answer->message,
                 "its server is not trusted; to trust it: chicanectl trust %s", origin);
    else
        snprintf(answer->message, sizeof answer->message, "it may not stand on a board");
}

void import_save(store *db, const record *item)
{
    if (item->payload_bytes < sizeof(record_signature)) {
        sql_refuse(db, "it has no signature");
        return;
    }
import given = {& item->lap, item->payload, (const uint8_t *) item->payload + sizeof(record_signature), item->payload_bytes - sizeof(record_signature), car_board_for(db, item->lap.course, "", item->lap.car) };
    record_answer answer = {
        .kind = ANSWER_LAP, .ok = true, .lap = {.lap_id = find_known(db, &given)}};
    answer.lap.was_known = answer.lap.lap_id;
    if (!answer.lap.was_known)
        answer.lap.lap_id = add_import(db, &given, answer.message);
    answer.lap.on_board = sql_int(db, "SELECT eligible AND NOT voided FROM laps WHERE lap_id = ?",
                                  INT(answer.lap.lap_id));
    if (!answer.lap.on_board && !answer.message[0])
        explain(db, &given, &answer);
    store_answer(db, &answer);
}

static void keep_outcome(void *context, const record_answer *answer)
{
    store_imported *outcome = context;
    if (answer->kind != ANSWER_LAP)
        return;
    *outcome =
        (store_imported){answer->lap.lap_id, !answer->lap.was_known, answer->lap.on_board, ""};
    memcpy(outcome->note, answer->message, sizeof outcome->note);
}

bool store_import_lap(store *db, const store_lap *lap, const uint8_t *own_origin,
                      store_imported *outcome)
{
    *outcome = (store_imported){0};
    db->failure = SQLITE_OK;
    if (lap->model != MODEL_VERSION)
        return sql_refuse(db, "it was driven with another version of the car");
    course decoded;
    const char *fault;
    if (!course_decode(&decoded, lap->course, lap->course_bytes, &fault))
        return sql_refuse(db, "its course is damaged: %s", fault);
    record its_course = {.kind = RECORD_COURSE,
                         .payload = lap->course,
                         .payload_bytes = lap->course_bytes,
                         .track = {.length_m = (uint32_t)decoded.length_m_q16 >> 16}};
    text_copy_printable(its_course.track.name, sizeof its_course.track.name, lap->track);
    course_digest(lap->course, lap->course_bytes, its_course.track.course);

    record its_lap = {.kind = RECORD_IMPORT,
                      .payload_bytes = sizeof(record_signature) + lap->proof_bytes,
                      .lap = lap->lap};
    its_lap.lap.on_board &= !lap->voided;
    memcpy(its_lap.lap.course, its_course.track.course, sizeof its_lap.lap.course);
    record_signature *by = memory_zeroed(its_lap.payload_bytes);
    memcpy(by->origin, lap->origin, sizeof by->origin);
    memcpy(by->signature, lap->signature, sizeof by->signature);
    by->is_own = own_origin && memcmp(own_origin, lap->origin, RECORD_KEY_BYTES) == 0;
    if (lap->proof_bytes)
        memcpy(by + 1, lap->proof, lap->proof_bytes);
    its_lap.payload = by;

    answer_list answers = {0};
    bool stored =
        store_apply_all(db, (const record *[]){&its_course, &its_lap}, 2, &answers, &(size_t){0});
    answers_deliver(&answers, keep_outcome, outcome);
    free(by);
    return stored;
}
