#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/store/spool/fields.h"
#include "server/store/spool/spool.h"
#include "tests/unit/store/fixture.h"

static char why[PATH_MAX + 512];

static char *encoded(const record_queue *records, spool_detail detail, size_t *size)
{
    char *bytes;
    FILE *file = open_memstream(&bytes, size);
    spool_encode(file, records, detail);
    fclose(file);
    return bytes;
}

/* The expected values are what release 1.0 itself stored from this spool. */
START_TEST(a_spool_left_by_the_first_release_is_saved)
{
    if (sizeof(void *) != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return; /* That release's spool was in its machine's layout. */
    make_folder();
    bring("tests/fixtures/1.0/chicane.db", STATE_DATABASE);
    bring("tests/fixtures/1.0/unsaved.spool", SPOOL_FILE);
    db = store_open(folder, STORE_OWN, why, sizeof why);
    ck_assert_msg(db, "%s", why);
    assert_rows("SELECT driver, lap_ms, sector1_ms, race_lap, has_proof, room FROM lap_times "
                "WHERE race_id = 2 ORDER BY lap_id",
                "late-1|12108|5686|1|1|league late-2|13044|6518|1|1|league "
                "late-1|9474|3151|2|1|league late-2|9654|3212|2|1|league");
    assert_rows("SELECT driver, total_ms, grid, status, championship FROM race_results "
                "WHERE race_id = 2",
                "late-1|21582|1|finished|cup robot 2|22143|3|finished|cup "
                "late-2|22698|2|finished|cup robot 3|23113|4|finished|cup");
    assert_rows("SELECT race_id, length(bytes) FROM replays WHERE race_id > 1 ORDER BY 1, part",
                "2|1787 2|2204 2|2039 3|462");
    assert_rows("SELECT state FROM races WHERE race_id = 3", "abandoned");
    assert_rows("SELECT label FROM bans WHERE reason = 'spam'", "198.51.100.0/24");
    assert_rows("SELECT detail FROM stewards_log WHERE log_id = 5", "until lifted: spam");
}
END_TEST

static void fill_fields(const spool_field *field, void *body)
{
    for (; field->name; field++)
        memset((uint8_t *)body + field->offset, 0xff, field->size);
}

START_TEST(every_kind_of_record_comes_back_as_it_was)
{
    static uint8_t payload[4096];
    record_queue written = {.most_bytes = SIZE_MAX}, read = written;
    for (const spool_kind *kind = spool_kinds; kind->name; kind++) {
        record item;
        memset(&item, 0, sizeof item);
        memset(payload, 0, sizeof payload);
        item.kind = kind->kind;
        item.payload = payload;
        item.payload_bytes = kind->element_fields ? 3 * kind->element_bytes : 5;
        fill_fields(kind->fields, &item.lap);
        payload[1] = !kind->element_fields;
        if (kind->element_fields)
            fill_fields(kind->element_fields, payload + kind->element_bytes);
        queue_add(&written, &item);
    }
    ck_assert_msg(written.count == RECORD_QUERY_BOARD, "a kind is missing from spool/fields.c");
    size_t size;
    char *bytes = encoded(&written, SPOOL_WITH_COMMANDS, &size);
    ck_assert_pstr_eq(spool_decode((uint8_t *)bytes, size, &read), NULL);
    ck_assert_uint_eq(read.count, written.count);
    for (queue_node *a = written.first, *b = read.first; a; a = a->next, b = b->next) {
        ck_assert(a->item.kind == b->item.kind && a->item.payload_bytes == b->item.payload_bytes);
        ck_assert_mem_eq(&a->item.lap, &b->item.lap, sizeof(record) - offsetof(record, lap));
        ck_assert_mem_eq(a->payload, b->payload, a->item.payload_bytes);
    }
    for (size_t at = 0; at < size; at += 7) {
        ck_assert_ptr_nonnull(spool_decode((uint8_t *)bytes, at, &read));
        bytes[at] ^= 2;
        ck_assert_ptr_nonnull(spool_decode((uint8_t *)bytes, size, &read));
        bytes[at] ^= 2;
    }
    free(bytes);
    queue_clear(&written);
    queue_clear(&read);
}
END_TEST

/* Only gcc can tell a struct's padding from its fields. */
#if __has_builtin(__builtin_clear_padding)
#define assert_all_kept(type, fields)                                                              \
    do {                                                                                           \
        type all, kept;                                                                            \
        memset(&all, 0xff, sizeof all);                                                            \
        __builtin_clear_padding(&all);                                                             \
        memset(&kept, 0, sizeof kept);                                                             \
        fill_fields(fields, &kept);                                                                \
        ck_assert_msg(memcmp(&all, &kept, sizeof all) == 0,                                        \
                      "spool/fields.c lacks some of " #type);                                      \
    } while (0)

START_TEST(no_field_of_a_record_is_left_out)
{
    const spool_kind *of[RECORD_QUERY_BOARD];
    for (const spool_kind *kind = spool_kinds; kind->name; kind++)
        of[kind->kind] = kind;
    assert_all_kept(record_lap, of[RECORD_LAP]->fields);
    assert_all_kept(record_race_start, of[RECORD_RACE_START]->fields);
    assert_all_kept(record_entrant, of[RECORD_RACE_START]->element_fields);
    assert_all_kept(record_round, of[RECORD_ROUND]->fields);
    assert_all_kept(record_session, of[RECORD_SESSION]->fields);
    assert_all_kept(record_race_entry, of[RECORD_RACE_ENTRY]->fields);
    assert_all_kept(record_race_end, of[RECORD_RACE_END]->fields);
    assert_all_kept(record_replay, of[RECORD_REPLAY]->fields);
    assert_all_kept(record_driver, of[RECORD_ENROLLED]->fields);
    assert_all_kept(record_ban, of[RECORD_BAN]->fields);
    assert_all_kept(record_mute, of[RECORD_MUTE]->fields);
    assert_all_kept(record_log, of[RECORD_LOG]->fields);
    assert_all_kept(record_room, of[RECORD_ROOM]->fields);
    assert_all_kept(record_championship, of[RECORD_CHAMPIONSHIP]->fields);
    assert_all_kept(record_lineup, of[RECORD_CHAMPIONSHIP]->element_fields);
    assert_all_kept(record_scale, of[RECORD_SCALE]->fields);
    assert_all_kept(record_fixture, of[RECORD_CALENDAR]->element_fields);
    assert_all_kept(record_sign_up, of[RECORD_SIGN_UP]->fields);
    assert_all_kept(record_event, of[RECORD_EVENT]->fields);
    assert_all_kept(record_pit_stop, of[RECORD_PIT_STOP]->fields);
    assert_all_kept(record_incident, of[RECORD_INCIDENT]->fields);
    assert_all_kept(record_protest, of[RECORD_PROTEST]->fields);
    assert_all_kept(record_track, of[RECORD_TRACK]->fields);
    assert_all_kept(record_mark, of[RECORD_MARK]->fields);
}
END_TEST

SUITE(spool_fields, no_field_of_a_record_is_left_out)
#endif

START_TEST(a_spooled_record_that_is_refused_holds_up_no_other)
{
    open_on_disk();
    record_queue records = {.most_bytes = SIZE_MAX};
    for (uint32_t i = 0; i < 600; i++) {
        record lap = lap_by("red", 30000 + i);
        lap.lap.course[0] ^= i % 100 == 55;
        queue_add(&records, &lap);
    }
    spool_detail detail;
    ck_assert(spool_write(folder, &records, &detail) && detail == SPOOL_WHOLE);
    queue_clear(&records);
    close_store();
    open_on_disk();
    assert_rows("SELECT count(*) FROM laps", "594");
}
END_TEST

SUITE(spool, a_spool_left_by_the_first_release_is_saved, every_kind_of_record_comes_back_as_it_was,
      a_spooled_record_that_is_refused_holds_up_no_other)
