/* libpq brings some twenty other libraries with it, so only a member of a fleet loads it. */
#ifndef SERVER_FLEET_PQ_H
#define SERVER_FLEET_PQ_H

#include <libpq-fe.h>

/* clang-format off */
#define LIBPQ_CALLS(X)                                                                             \
    X(conninfoParse) X(conninfoFree) X(connectdbParams) X(pingParams) X(status) X(finish)          \
    X(errorMessage) X(setNoticeProcessor) X(setnonblocking) X(socket) X(sendQuery)                 \
    X(sendQueryParams) X(flush) X(consumeInput) X(isBusy) X(getResult) X(notifies) X(freemem)      \
    X(resultStatus) X(resultErrorField) X(ntuples) X(getvalue) X(getlength) X(clear)
/* clang-format on */

/* Filled in by pq_load. */
extern struct libpq {
#define X(name) typeof(PQ##name) *(name);
    LIBPQ_CALLS(X)
#undef X
} pq;

/* On any thread. Returns NULL, or why it failed. */
const char *pq_load(void);

#endif
