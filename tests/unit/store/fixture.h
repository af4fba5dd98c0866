/* A store with one track, and short ways to write to it and to look into it. */
#ifndef TESTS_UNIT_STORE_FIXTURE_H
#define TESTS_UNIT_STORE_FIXTURE_H

#include "server/store/files/state.h"
#include "server/store/read/listing.h"
#include "tests/support/courses.h"
#include "tests/support/suite.h"

/* Each test runs in a process of its own, and what it opened is closed when that ends. */
extern store *db;
extern test_course *oval; /* 1,228 m, stored as "oval". */
extern char folder[PATH_MAX];
extern record_answer last_answer, last_driver_answer;
extern char last_payload[32768];

void make_folder(void);
void open_in_memory(void);
/* In `folder`, which is made on the first call. */
void open_on_disk(void);
void close_store(void);

/* The bytes are the caller's to free. */
uint8_t *read_whole(const char *path, size_t *size);
void write_whole(const char *path, const void *bytes, size_t size);

/* Copies a file of the source tree into `folder`, under that name. */
void bring(const char *from, const char *file);
/* Damages a table or an index of `db`, which is on the disk, as another program would. */
void zero_first_page_of(const char *name);

/* A driver's key is the digest of the name first used. */
record_driver driver_called(const char *name);
/* A driver whose key is that of `person`. */
record_driver driver_as(const char *name, const char *person);
/* Valid and on the board, in the room "hotlap", a second later than the one before. */
record lap_by(const char *name, uint32_t lap_ms);
/* Ten seconds of steering that depends on the seed. The next call overwrites it. */
void give_proof(record *lap, uint32_t seed);

answer_hook keep_answer;
void must_apply(const record *item);
answer_lap save(record lap);
/* A steward's command, from words with spaces between. The next call overwrites its payload. */
record command_of(const char *line);
/* Runs one. Returns the reply, "refused: " first if it failed. */
const char *command(const char *line);

/* The rows as "a|b c|d". The text lasts until the next call. */
const char *query(const char *sql);
const char *listed(listing_kind kind, listing_filter filter, const char *column);

#define assert_rows(sql, expected) ck_assert_str_eq(query(sql), expected)
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        ck_assert_msg(strstr(whole, part), "\"%s\" lacks \"%s\"", whole, part);                    \
    } while (0)

#endif
