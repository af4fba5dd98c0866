/* One connection to PostgreSQL, for one thread. As with the store, the first failure sticks and
 * makes every later call do nothing, until it is connected again. */
#ifndef SERVER_FLEET_POSTGRES_H
#define SERVER_FLEET_POSTGRES_H

#include <endian.h>
#include <string.h>

#include "server/core/records.h"
#include "server/fleet/pq.h"

enum { POSTGRES_WHY_BYTES = 512 };

typedef struct {
    PGconn *connection;
    int abort_event;              /* Once it is readable, every wait fails. -1 for none. */
    int patience_ms;              /* How long PostgreSQL may be silent while it is waited for. */
    char why[POSTGRES_WHY_BYTES]; /* Empty until something fails. */
    PGresult *result;             /* Of the last statement. */
} postgres;

/* It blocks, and finds the primary if the string lists several hosts. */
bool postgres_connect(postgres *pg, const char *connection);
void postgres_close(postgres *pg);
/* Whether a server is there, so that a failure to connect will not pass by waiting. */
bool postgres_answers(const char *connection);

static inline bool postgres_is_well(const postgres *pg)
{
    return pg->connection && !pg->why[0];
}
/* Returns false. */
bool postgres_fail(postgres *pg, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct {
    const void *bytes;
    size_t byte_count;
} postgres_value;
#define PG_INT(value) ((postgres_value){&(uint64_t){htobe64((uint64_t)(value))}, 8})
#define PG_TEXT(text) ((postgres_value){text, strlen(text)})
#define PG_BYTES(bytes, count) ((postgres_value){bytes, count})

/* Values go both ways in binary, so every number must be a bigint. Returns how many rows came.
 * The list starts with a blank, which is skipped, so that there may be no values. */
#define postgres_run(pg, text, ...)                                                                \
    postgres_send(pg, text, (const postgres_value[]){{0}, ##__VA_ARGS__, {0}} + 1)
int postgres_send(postgres *pg, const char *text, const postgres_value *values);
/* Several statements, as one transaction. */
void postgres_script(postgres *pg, const char *text);

/* A row of the last result, whose columns are taken from left to right. Null is 0 or empty. */
typedef struct {
    const postgres *pg;
    int row, column;
} postgres_row;
int64_t postgres_take_int(postgres_row *row);
const char *postgres_take_text(postgres_row *row);
const void *postgres_take_bytes(postgres_row *row, size_t *byte_count);

/* For poll. */
int postgres_socket(const postgres *pg);
/* Takes the notifications that have come. Returns whether any was other than a number up to
 * `known`.
 */
bool postgres_has_news(postgres *pg, int64_t known);

#endif
