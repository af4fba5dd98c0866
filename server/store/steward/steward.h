/* What command.c hands to each stewarding command. They run inside a transaction and fail with
 * sql_refuse. */
#ifndef SERVER_STORE_STEWARD_STEWARD_H
#define SERVER_STORE_STEWARD_STEWARD_H

#include "server/store/internal.h"

typedef struct {
    store *db;
    const record_log *by;
    const char *action;
    const char *const *words; /* After the action. */
    size_t word_count;
    char message[RECORD_TEXT_SIZE];
    json_t *data;
    char public_reason[RECORD_TEXT_SIZE / 2]; /* The start of it, after steward_publish. */
} steward;

typedef void steward_action(steward *self);

steward_action steward_penalty, steward_disqualify, steward_reinstate, steward_void, steward_unvoid,
    steward_final, steward_reopen, steward_abandon;
steward_action steward_dismiss;
steward_action steward_confirm, steward_overturn;
steward_action steward_rename, steward_rekey, steward_enrol, steward_unenrol, steward_trust,
    steward_distrust;
steward_action steward_points, steward_grid_drop, steward_warn, steward_accept, steward_decline;

void steward_say(steward *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The line's detail is `what` (may be empty), then the words from `first_reason_word` on. */
void steward_log(steward *self, const char *subject, const char *what, size_t first_reason_word,
                 int64_t race_id, int64_t lap_id);
/* Makes the line that was just logged a decision that anyone may read, with its reason as far as a
 * word that starts with two slashes. With championship 0 it takes its race's, if there is one. */
void steward_publish(steward *self, const char *what, size_t first_reason_word,
                     int64_t championship_id);

/* Refuses, and returns false, if the race's results are final. */
bool race_require_open(store *db, int64_t race_id);
/* Where a car stands by all that has been raced and decided so far. */
classify_place race_place_of(store *db, int64_t race_id, int64_t grid);

#endif
