/* The kinds of session. The numbers are stored, and are those of Session.Kind on the wire. */
#ifndef COMMON_TIMING_SESSION_H
#define COMMON_TIMING_SESSION_H

typedef enum { SESSION_PRACTICE, SESSION_QUALIFYING, SESSION_RACE } session_kind;

static inline const char *session_name(session_kind kind)
{
    return kind == SESSION_RACE ? "race" : kind == SESSION_QUALIFYING ? "qualifying" : "practice";
}

#endif
