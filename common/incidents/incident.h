/* An incident: what happened, to whom, and whose fault it was. */
#ifndef COMMON_INCIDENTS_INCIDENT_H
#define COMMON_INCIDENTS_INCIDENT_H

#include <stdbool.h>
#include <stdint.h>

/* The values are stored. */
typedef enum { INCIDENT_CONTACT, INCIDENT_SPIN, INCIDENT_REJOIN } incident_kind;

typedef enum {
    REASON_RAN_INTO,
    REASON_BRAKED,
    REASON_SQUEEZED,
    REASON_BLOCKED,
    REASON_DIVED,
    REASON_REJOINED,
    REASON_WRONG_WAY,
    /* Nobody is blamed for the rest. */
    REASON_RACING,
    REASON_LIGHT,
    REASON_NO_TIME,
    REASON_KNOCKED,
    REASON_LOST_CONTROL,
    REASON_SPUN
} incident_reason;

typedef struct {
    uint32_t number; /* From 1, in the order in which a session's incidents began. */
    incident_kind kind;
    incident_reason reason;
    int32_t ticks;        /* From the session's start. */
    uint32_t lap, at_m;   /* Of the first car. */
    uint32_t impact_mm_s; /* The change of speed in the hardest blow. */
    /* The first is the one at fault, if either is. A spin has its one car twice. */
    uint32_t seats[2], lost_ms[2];
} race_incident;

static inline bool incident_is_blamed(incident_reason reason)
{
    return reason < REASON_RACING;
}

/* "contact", "spin" or "rejoin". */
const char *incident_kind_name(incident_kind kind);
/* Where a driver is blamed, it reads on from that driver's name. */
const char *incident_reason_text(incident_reason reason);

#endif
