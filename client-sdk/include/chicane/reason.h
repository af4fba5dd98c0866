/* Why a join was refused or a connection ended. */
#ifndef CHICANE_REASON_H
#define CHICANE_REASON_H

#include <chicane/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    CHICANE_REASON_NONE,
    CHICANE_REASON_LEFT,      /* You did. */
    CHICANE_REASON_NO_ANSWER, /* Nothing ever came back. */
    CHICANE_REASON_TIMED_OUT,
    CHICANE_REASON_VERSION,
    CHICANE_REASON_SERVER_KEY_CHANGED,
    CHICANE_REASON_SERVER_FULL,
    CHICANE_REASON_SERVER_BUSY, /* It has no processor time for another car. */
    CHICANE_REASON_ADDRESS_FULL,
    CHICANE_REASON_ROOM_FULL,
    CHICANE_REASON_NO_SUCH_ROOM,
    CHICANE_REASON_WRONG_PASSWORD,
    CHICANE_REASON_NOT_ENTERED, /* The room has an entry list. */
    CHICANE_REASON_WRONG_CODE,
    CHICANE_REASON_NAME_TAKEN,
    CHICANE_REASON_BAD_NAME,
    CHICANE_REASON_BANNED,
    CHICANE_REASON_KICKED,
    CHICANE_REASON_REPLACED, /* The same key connected from elsewhere. */
    CHICANE_REASON_SHUTTING_DOWN,
    CHICANE_REASON_TOO_FAST,        /* Too many requests or failed attempts. */
    CHICANE_REASON_TOO_SLOW,        /* The link could not carry what had to be sent. */
    CHICANE_REASON_COURSE_TOO_LONG, /* For the memory that this client was given. */
    CHICANE_REASON_PROTOCOL,        /* One end sent what the other cannot use. */
    CHICANE_REASON_OTHER
} chicane_reason;

/* A short phrase in ASCII, such as "the room is full". */
const char *chicane_reason_text(chicane_reason reason);

#ifdef __cplusplus
}
#endif

#endif
