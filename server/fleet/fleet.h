/* A daemon's link to its fleet. Threads of its own talk to PostgreSQL, so nothing else waits for
 * that. server/store/fleet/member.h explains how the members come to agree. */
#ifndef SERVER_FLEET_FLEET_H
#define SERVER_FLEET_FLEET_H

#include <jansson.h>

#include "server/store/write/writer.h"

typedef struct fleet fleet;

typedef struct {
    const char *connection; /* A libpq connection string. It may hold a password. */
    const char *name;       /* This server's. */
    const char *state_dir;
    /* Called on any thread, with a syslog priority. */
    void (*log)(int priority, const char *line);
} fleet_setup;

/* NULL if libpq can read the string; otherwise what is wrong, in words that quote none of it. */
const char *fleet_connection_fault(const char *connection);

/* At the start, on the owner's store. It does nothing for a member, or for a single server with no
 * `connection`. Otherwise it founds or joins the fleet, waiting for PostgreSQL if need be; or it
 * leaves. */
bool fleet_prepare(const fleet_setup *setup, store *db, char *why, size_t why_bytes);

/* Copies the setup's texts. NULL on failure. */
fleet *fleet_start(const fleet_setup *setup, writer *saving, char *why, size_t why_bytes);
/* The writer has committed something, which may be for the others. */
void fleet_wake(fleet *self);
/* Before writer_stop: the fleet gives the writer nothing more. */
void fleet_release_writer(fleet *self);
/* After writer_stop: sends what is left, trying for at most `timeout_ms`. */
void fleet_stop(fleet *self, uint32_t timeout_ms);

/* The rest may be called on any thread. */

typedef struct {
    bool is_connected;
    uint64_t lag_ms;   /* How long it is since this server was in step with the log; 0 if it is. */
    uint64_t unsent;   /* Its own batches that the log does not have yet. */
    uint64_t behind;   /* The log's batches that it has yet to apply, as far as it knows. */
    uint64_t rebuilds; /* Times that it has had to load a snapshot, since the start. */
    char
        fault[RECORD_TEXT_SIZE]; /* Empty while all is well. It may name hosts, so not for pages. */
} fleet_health;
void fleet_health_read(fleet *self, fleet_health *health);

enum { FLEET_NOTICE_BYTES = 65536 };
/* What the others are told of this server from now on. Takes over `notice`, a JSON object; one that
 * is longer than FLEET_NOTICE_BYTES as text is not sent. */
void fleet_announce(fleet *self, json_t *notice);
/* A new array of the members as last read, this one too, in order of name. Each has `name`,
 * `number`, `is_self`, `silent_ms` (since PostgreSQL last heard from it; it goes on rising while
 * this server is cut off), `behind` (batches) and `notice` (or null). A member that has stopped
 * cleanly has a null notice. */
json_t *fleet_members(fleet *self);

#endif
