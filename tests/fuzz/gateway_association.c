/* Two SCTP associations meet, and one of them changes its packets or makes up its own. They keep
 * the ports, tag and checksum that the other expects, as any browser with a channel could. */
#include <string.h>
#include <usrsctp.h>

#include "common/wire/wire.h"
#include "server/gateway/association.h"
#include "tests/fuzz/script.h"
#include "tests/support/require.h"

enum { HEADER_BYTES = 12, CHECKSUM_AT = 8, SEQUENCE_AT = 16, MOST_STEPS = 40 };
enum { CARRY, CHANGE, REPLACE, SPEAK, WAIT, ACTIONS };

/* Only its last packet is kept. */
typedef struct {
    association *messages;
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

static bool carry(const end *from, const end *to)
{
    end copy = *from;
    memset(copy.packet + CHECKSUM_AT, 0, sizeof(uint32_t));
    uint32_t checksum = usrsctp_crc32c(copy.packet, copy.packet_bytes);
    memcpy(copy.packet + CHECKSUM_AT, &checksum, sizeof checksum);
    return association_receive(to->messages, copy.packet, copy.packet_bytes);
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
    server.messages = association_create((layer_hooks){&server, keep_packet, check_message});
    browser.messages = association_create((layer_hooks){&browser, keep_packet, check_message});
    require(server.messages && browser.messages, "an earlier association has left nothing behind");
    bool lives = true;
    for (script step = script_of(data, size, MOST_STEPS); lives && script_next(&step);) {
        unsigned action = step.action % ACTIONS;
        if (action == CARRY) {
            end sent = browser;
            carry(&server, &browser);
            lives = carry(&sent, &server);
        } else if (action == SPEAK) {
            association_send(step.action & 0x80 ? server.messages : browser.messages, step.data,
                             step.bytes);
        } else if (action == WAIT) {
            associations_advance(10 * (uint32_t)step.action);
        } else {
            tamper(&browser, &step);
            lives = carry(&browser, &server);
        }
    }
    association_destroy(server.messages);
    association_destroy(browser.messages);
    associations_advance(1000);
    return 0;
}
