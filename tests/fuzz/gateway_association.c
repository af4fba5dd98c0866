/* A browser's SCTP calls the server's, and then changes its packets or makes up its own. They keep
 * the tag that the server expects, as any browser with a channel could. */
#include <stdlib.h>
#include <string.h>

#include "common/wire/wire.h"
#include "server/gateway/sctp.h"
#include "tests/fuzz/script.h"
#include "tests/gateway/association.h"
#include "tests/support/require.h"

enum { HEADER_BYTES = 12, SEQUENCE_AT = 16, MOST_STEPS = 40 };
enum { CARRY, CHANGE, REPLACE, SPEAK, WAIT, ACTIONS };

/* Only its last packet is kept. */
typedef struct {
    uint8_t packet[2 * LAYER_PACKET_BYTES];
    size_t packet_bytes;
} end;

static void keep_packet(void *context, const uint8_t *packet, size_t bytes)
{
    end *from = context;
    from->packet_bytes = bytes < LAYER_PACKET_BYTES ? bytes : LAYER_PACKET_BYTES;
    memcpy(from->packet, packet, from->packet_bytes);
}

static void check_message(void *context, const uint8_t *message, size_t bytes)
{
    (void)context, (void)message;
    require(bytes > 0 && bytes <= WIRE_DATAGRAM_BYTES, "a message is one datagram");
}

/* In memory of its own size, so that reading past its end is caught. */
static bool carry(const end *from, sctp_callee *to)
{
    uint8_t *copy = malloc(from->packet_bytes);
    require(copy, "memory for a packet");
    memcpy(copy, from->packet, from->packet_bytes);
    bool lives = sctp_callee_receive(to, copy, from->packet_bytes);
    free(copy);
    return lives;
}

static void tamper(end *browser, const script *step)
{
    uint8_t *chunks = browser->packet + HEADER_BYTES, sequence[sizeof(uint32_t)];
    if (step->action % ACTIONS == CHANGE) {
        for (size_t i = 0; i + 1 < step->bytes; i += 2)
            chunks[step->data[i]] ^= step->data[i + 1];
        return;
    }
    /* A sequence number is counted from the one that it replaces. */
    memcpy(sequence, browser->packet + SEQUENCE_AT, sizeof sequence);
    memcpy(chunks, step->data, step->bytes);
    for (size_t i = 0; i < sizeof sequence; i++)
        browser->packet[SEQUENCE_AT + i] += sequence[i];
    browser->packet_bytes = HEADER_BYTES + step->bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool is_started;
    if (!is_started)
        associations_start();
    is_started = true;
    end server = {0}, browser = {0};
    sctp_callee called;
    sctp_callee_init(&called, (layer_hooks){&server, keep_packet, check_message}, UINT32_MAX - 2);
    association *caller = association_create((layer_hooks){&browser, keep_packet, check_message});
    require(caller, "an earlier association has left nothing behind");
    bool lives = true;
    for (script step = script_of(data, size, MOST_STEPS); lives && script_next(&step);) {
        unsigned action = step.action % ACTIONS;
        if (action == CARRY) {
            lives = carry(&browser, &called);
            association_receive(caller, server.packet, server.packet_bytes);
        } else if (action == SPEAK && step.action & 0x80) {
            sctp_callee_send(&called, step.data, step.bytes);
        } else if (action == SPEAK) {
            association_send(caller, step.data, step.bytes);
        } else if (action == WAIT) {
            sctp_callee_tend(&called);
            associations_advance(10 * (uint32_t)step.action);
        } else {
            tamper(&browser, &step);
            lives = carry(&browser, &called);
        }
    }
    association_destroy(caller);
    associations_advance(1000);
    return 0;
}
