/* The words for each of the SDK's codes. */
#include <chicane/race.h>
#include <chicane/reason.h>

#include "common/race/time_text.h"

#define TEXT_OF(table, index, otherwise)                                                           \
    ((unsigned)(index) < sizeof(table) / sizeof *(table) ? (table)[index] : (otherwise))

const char *chicane_status_text(chicane_status status)
{
    static const char *const texts[] = {
        [-CHICANE_OK] = "done",
        [-CHICANE_ERR_MEMORY] = "too little memory, or memory that is not aligned",
        [-CHICANE_ERR_ARGUMENT] = "a value is out of range",
        [-CHICANE_ERR_MALFORMED] = "malformed data",
        [-CHICANE_ERR_STATE] = "not possible now",
        [-CHICANE_ERR_BUSY] = "too many requests are waiting",
        [-CHICANE_ERR_VERSION] = "made with another version of the driving model",
        [-CHICANE_ERR_SYSTEM] = "a socket or file failed",
    };
    return TEXT_OF(texts, 0U - (unsigned)status, "unknown status");
}

const char *chicane_reason_text(chicane_reason reason)
{
    static const char *const texts[] = {
        [CHICANE_REASON_NONE] = "",
        [CHICANE_REASON_LEFT] = "you left",
        [CHICANE_REASON_NO_ANSWER] = "the server does not answer",
        [CHICANE_REASON_TIMED_OUT] = "the connection timed out",
        [CHICANE_REASON_VERSION] = "the server runs another version",
        [CHICANE_REASON_SERVER_KEY_CHANGED] = "the server's key has changed",
        [CHICANE_REASON_SERVER_FULL] = "the server is full",
        [CHICANE_REASON_SERVER_BUSY] = "the server is too busy for another car",
        [CHICANE_REASON_ADDRESS_FULL] = "too many connections from your address",
        [CHICANE_REASON_ROOM_FULL] = "the room is full",
        [CHICANE_REASON_NO_SUCH_ROOM] = "there is no such room",
        [CHICANE_REASON_WRONG_PASSWORD] = "wrong password",
        [CHICANE_REASON_NOT_ENTERED] = "you are not on the entry list",
        [CHICANE_REASON_WRONG_CODE] = "wrong enrolment code",
        [CHICANE_REASON_NAME_TAKEN] = "that name is taken",
        [CHICANE_REASON_BAD_NAME] = "that name is not allowed",
        [CHICANE_REASON_BANNED] = "you are banned",
        [CHICANE_REASON_KICKED] = "an admin removed you",
        [CHICANE_REASON_REPLACED] = "you connected from somewhere else",
        [CHICANE_REASON_SHUTTING_DOWN] = "the server is shutting down",
        [CHICANE_REASON_TOO_FAST] = "too many requests",
        [CHICANE_REASON_TOO_SLOW] = "the link is too slow",
        [CHICANE_REASON_COURSE_TOO_LONG] = "the course is too long for this client",
        [CHICANE_REASON_PROTOCOL] = "a message could not be understood",
    };
    return TEXT_OF(texts, reason, "the server ended the connection");
}

const char *chicane_lap_fault_text(chicane_lap_fault fault)
{
    static const char *const texts[] = {
        [CHICANE_LAP_CLEAN] = "",
        [CHICANE_LAP_OFF_TRACK] = "off the track",
        [CHICANE_LAP_CUT] = "corner cut",
        [CHICANE_LAP_CONTACT] = "contact with a car",
        [CHICANE_LAP_RESET] = "car reset",
        [CHICANE_LAP_WRONG_WAY] = "wrong way",
        [CHICANE_LAP_RUN_UP] = "unclean run-up",
        [CHICANE_LAP_JUMP_START] = "jump start",
        [CHICANE_LAP_TOO_LONG] = "lap too long",
        [CHICANE_LAP_BARRIER] = "hit a barrier",
    };
    return TEXT_OF(texts, fault, "");
}

const char *chicane_session_kind_text(chicane_session_kind kind)
{
    static const char *const texts[] = {"practice", "qualifying", "race"};
    return TEXT_OF(texts, kind, "");
}

void chicane_format_time(uint32_t time_ms, char text[CHICANE_TIME_BYTES])
{
    _Static_assert(CHICANE_TIME_BYTES >= TIME_TEXT_SIZE, "any time fits");
    time_text(time_ms, TIME_MINUTES, text);
}
