/* What a member settles when it first stores a record: a lap's number, a random code, or who a name
 * meant. These travel with the record, so that it means the same wherever the log puts it.
 * `what` and `subject` together name one choice within the record. */
#ifndef SERVER_STORE_FLEET_CHOICES_H
#define SERVER_STORE_FLEET_CHOICES_H

#include "server/store/sql.h"

/* Whether the record came with this choice, which is then put in `value`. */
bool choice_recall(store *db, const char *what, const char *subject, void *value, uint8_t bytes);
/* Adds it to a member's own new record. Otherwise it does nothing. */
void choice_note(store *db, const char *what, const char *subject, const void *value,
                 uint8_t bytes);

/* Both: `value` is what would be chosen here and now, and becomes what was chosen first. */
static inline void choice_settle(store *db, const char *what, const char *subject, void *value,
                                 uint8_t bytes)
{
    choice_recall(db, what, subject, value, bytes);
    choice_note(db, what, subject, value, bytes);
}

#endif
