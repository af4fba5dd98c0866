#include "server/fleet/postgres.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>

#include "server/core/base/names.h"

#define INSUFFICIENT_PRIVILEGE "42501"

enum { MOST_VALUES = 8 };

/* The connection string goes in as `dbname`, and can change the settings that come before it. */
static const char *const keywords[] = {"connect_timeout",           "target_session_attrs",
                                       "fallback_application_name", "dbname",
                                       "client_encoding",           NULL};
#define SETTINGS(connection)                                                                       \
    ((const char *[]){"3", "read-write", "chicaned", connection, "UTF8", NULL})

bool postgres_fail(postgres *pg, const char *format, ...)
{
    if (pg->why[0])
        return false;
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(pg->why, sizeof pg->why, format, arguments);
    va_end(arguments);
    return false;
}

/* libpq gives a line for each host and attempt, and after it a tab and a guess at the cause. */
static bool fail_to_reach(postgres *pg)
{
    char causes[POSTGRES_WHY_BYTES] = "";
    const char *line = pq.errorMessage(pg->connection);
    for (size_t length; *line; line += length + (line[length] != '\0')) {
        length = strcspn(line, "\n");
        size_t used = strlen(causes);
        if (*line != '\t' && !memmem(causes, used, line, length))
            snprintf(causes + used, sizeof causes - used, "%s%.*s", used ? "; " : "", (int)length,
                     line);
    }
    return postgres_fail(pg, "PostgreSQL: %s", causes);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

bool postgres_connect(postgres *pg, const char *connection)
{
    postgres_close(pg);
    pg->why[0] = '\0';
    pg->connection = pq.connectdbParams(keywords, SETTINGS(connection), true);
    if (pq.status(pg->connection) != CONNECTION_OK || pq.setnonblocking(pg->connection, true) != 0)
        return fail_to_reach(pg);
    pq.setNoticeProcessor(pg->connection, ignore_notice, NULL);
    /* PostgreSQL must soon notice a member that is cut off, which may hold the lock on
     * snapshots. */
    postgres_script(pg, "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2;"
                        "SET tcp_keepalives_count = 3; SET tcp_user_timeout = 15000;"
                        "SET default_transaction_isolation = 'read committed'");
    /* It goes on waiting for a lock after its client has hung up, so every try would leave a
     * process behind, until there was room for nobody. */
    postgres_run(pg, "SELECT set_config('lock_timeout', $1::bigint::text, false)",
                 PG_INT(pg->patience_ms * 4 / 5));
    return postgres_is_well(pg);
}

static void keep_result(postgres *pg, PGresult *result)
{
    pq.clear(pg->result);
    pg->result = result;
}

void postgres_close(postgres *pg)
{
    keep_result(pg, NULL);
    pq.finish(pg->connection);
    pg->connection = NULL;
}

bool postgres_answers(const char *connection)
{
    return pq.pingParams(keywords, SETTINGS(connection), true) == PQPING_OK;
}

int postgres_socket(const postgres *pg)
{
    return pq.socket(pg->connection);
}

/* Returns once the next result can be taken without waiting. */
static bool await_result(postgres *pg)
{
    for (int unsent; (unsent = pq.flush(pg->connection)) || pq.isBusy(pg->connection);) {
        struct pollfd waits[] = {{postgres_socket(pg), unsent ? POLLIN | POLLOUT : POLLIN, 0},
                                 {pg->abort_event, POLLIN, 0}};
        if (unsent < 0)
            return fail_to_reach(pg);
        int ready = poll(waits, 2, pg->patience_ms);
        if (ready == 0)
            return postgres_fail(pg, "PostgreSQL has not answered for %d s",
                                 pg->patience_ms / 1000);
        if (waits[1].revents)
            return postgres_fail(pg, "the server is stopping");
        if (!pq.consumeInput(pg->connection))
            return fail_to_reach(pg);
    }
    return true;
}

static int collect(postgres *pg, bool was_sent)
{
    if (!was_sent)
        fail_to_reach(pg);
    for (PGresult *result;
         postgres_is_well(pg) && await_result(pg) && (result = pq.getResult(pg->connection));) {
        keep_result(pg, result);
        if (pq.resultStatus(result) != PGRES_FATAL_ERROR)
            continue;
        const char *cause = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
        const char *code = pq.resultErrorField(result, PG_DIAG_SQLSTATE);
        if (cause && code && strcmp(code, INSUFFICIENT_PRIVILEGE) == 0)
            postgres_fail(pg, "PostgreSQL: %s: give every member one user, who owns the database",
                          cause);
        else if (cause)
            postgres_fail(pg, "PostgreSQL: %s", cause);
        else
            fail_to_reach(pg);
    }
    return postgres_is_well(pg) ? pq.ntuples(pg->result) : 0;
}

int postgres_send(postgres *pg, const char *text, const postgres_value *values)
{
    if (!postgres_is_well(pg))
        return 0;
    const char *bytes[MOST_VALUES];
    int lengths[MOST_VALUES], is_binary[MOST_VALUES], count = 0;
    for (; count < MOST_VALUES && values[count].bytes; count++) {
        bytes[count] = values[count].bytes;
        lengths[count] = (int)values[count].byte_count;
        is_binary[count] = true;
    }
    return collect(
        pg, pq.sendQueryParams(pg->connection, text, count, NULL, bytes, lengths, is_binary, true));
}

void postgres_script(postgres *pg, const char *text)
{
    if (postgres_is_well(pg))
        collect(pg, pq.sendQuery(pg->connection, text));
}

const void *postgres_take_bytes(postgres_row *row, size_t *byte_count)
{
    *byte_count = (size_t)pq.getlength(row->pg->result, row->row, row->column);
    return pq.getvalue(row->pg->result, row->row, row->column++);
}

const char *postgres_take_text(postgres_row *row)
{
    return postgres_take_bytes(row, &(size_t){0});
}

int64_t postgres_take_int(postgres_row *row)
{
    size_t byte_count;
    const void *bytes = postgres_take_bytes(row, &byte_count);
    uint64_t value = 0;
    if (byte_count == sizeof value)
        memcpy(&value, bytes, sizeof value);
    return (int64_t)be64toh(value);
}

bool postgres_has_news(postgres *pg, int64_t known)
{
    if (postgres_is_well(pg) && !pq.consumeInput(pg->connection))
        fail_to_reach(pg);
    bool has_news = false;
    for (PGnotify *one; postgres_is_well(pg) && (one = pq.notifies(pg->connection));
         pq.freemem(one))
        has_news |= !one->extra[0] || strtoll(one->extra, NULL, 10) > known;
    return has_news;
}
