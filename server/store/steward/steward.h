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
} steward;

typedef void steward_action(steward *self);

steward_action steward_penalty, steward_disqualify, steward_reinstate, steward_void, steward_unvoid,
    steward_final, steward_reopen, steward_abandon;
steward_action steward_confirm, steward_overturn;
steward_action steward_rename, steward_rekey, steward_enrol, steward_unenrol, steward_trust,
    steward_distrust;

void steward_say(steward *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The line's detail is `what` (may be empty), then the words from `first_reason_word` on. */
void steward_log(steward *self, const char *subject, const char *what, size_t first_reason_word,
                 int64_t race_id, int64_t lap_id);

#endif
