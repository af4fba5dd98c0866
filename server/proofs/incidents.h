/* The incidents of any race's replay. */
#ifndef SERVER_PROOFS_INCIDENTS_H
#define SERVER_PROOFS_INCIDENTS_H

#include <jansson.h>

#include "server/proofs/audit.h"

/* Rows with the first columns of the `incidents` view, in the order in which they began. NULL, with
 * the auditor's `why`, if the replay is missing or does not play. */
json_t *incidents_of_replay(auditor *audit, const store_race *race);

#endif
