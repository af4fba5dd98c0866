#include "common/incidents/incident.h"

const char *incident_kind_name(incident_kind kind)
{
    static const char *const names[] = {"contact", "spin", "rejoin"};
    return names[kind];
}

const char *incident_reason_text(incident_reason reason)
{
    static const char *const texts[] = {
        [REASON_RAN_INTO] = "ran into the car ahead",
        [REASON_BRAKED] = "braked hard without cause",
        [REASON_SQUEEZED] = "closed on a car that was alongside",
        [REASON_BLOCKED] = "moved across a faster car too late",
        [REASON_DIVED] = "dived in from too far back",
        [REASON_REJOINED] = "rejoined the track unsafely",
        [REASON_WRONG_WAY] = "drove the wrong way",
        [REASON_RACING] = "racing incident: neither driver was clearly at fault",
        [REASON_LIGHT] = "a light touch that cost nothing",
        [REASON_NO_TIME] = "racing incident: the car behind had no time to react",
        [REASON_KNOCKED] = "racing incident: a car had just been hit by another",
        [REASON_LOST_CONTROL] = "racing incident: a car was out of control",
        [REASON_SPUN] = "spun without being hit"};
    return texts[reason];
}
