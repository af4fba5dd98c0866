#include "common/wire/brief.h"

#define CHECKSUM_SHIFT WIRE_SHORT_BITS
#define WAITED_SHIFT (2 * WIRE_SHORT_BITS)
#define EARLY_SHIFT 31 /* Set for a lead of one whole snapshot, and clear for none. */

_Static_assert(WIRE_MOST_WAITED == (1U << (EARLY_SHIFT - WAITED_SHIFT)) - 1, "a wait fits");

static void set_present(Chicane__ServerMessage *message, bool present)
{
    message->has_tick = message->has_checksum = message->has_lead = message->has_waited = present;
}

void brief_fold(Chicane__ServerMessage *message)
{
    bool early = message->lead == WIRE_SNAPSHOT_TICKS;
    if (!message->has_waited || !message->has_checksum || (message->lead != 0 && !early))
        return;
    message->has_brief = true;
    message->brief = message->tick | message->checksum << CHECKSUM_SHIFT |
                     message->waited << WAITED_SHIFT | (uint32_t)early << EARLY_SHIFT;
    set_present(message, false);
}

void brief_unfold(Chicane__ServerMessage *message)
{
    if (!message->has_brief)
        return;
    message->tick = message->brief & WIRE_SHORT_MASK;
    message->checksum = message->brief >> CHECKSUM_SHIFT & WIRE_SHORT_MASK;
    message->waited = message->brief >> WAITED_SHIFT & WIRE_MOST_WAITED;
    message->lead = message->brief >> EARLY_SHIFT ? WIRE_SNAPSHOT_TICKS : 0;
    set_present(message, true);
}
