/* By its first byte, an input is a STUN check, a change to some stage of the DTLS handshake, or the
 * chunks of an SCTP packet from a browser that has opened its channel. */
#include <string.h>
#include <usrsctp.h>

#include "server/gateway/stun.h"
#include "tests/gateway/pair.h"
#include "tests/support/require.h"

enum { SCTP_HEADER_BYTES = 12, SCTP_CHECKSUM_AT = 8, SCTP_SEQUENCE_AT = 16, HANDSHAKE_ROUNDS = 5 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_path(const uint8_t *data, size_t size)
{
    stun_request request;
    uint8_t answer[STUN_ANSWER_BYTES];
    if (!stun_read(data, size, &request))
        return;
    require((const uint8_t *)request.user + request.user_bytes < data + size, "a user within it");
    stun_is_signed(&request, "sesame");
    stun_answer(&request, &(server_peer){0}, "sesame", answer);
}

/* The input's bytes change those of the browser's own next packet, so that they get far. */
static void spoil_handshake(channel_pair *pair, size_t rounds, const uint8_t *data, size_t size)
{
    while (rounds-- > 0)
        pair_carry(pair);
    pair_end *down = &pair->server_end, *up = &pair->browser_end;
    for (size_t i = 0; i < down->packet_count; i++)
        test_peer_receive(&pair->browser, down->packets[i].data, down->packets[i].bytes);
    down->packet_count = 0;
    for (size_t i = 0; i + 1 < size && up->packet_count > 0; i += 2)
        up->packets[0].data[data[i] % up->packets[0].bytes] ^= data[i + 1];
    pair_settle(pair);
    if (!pair->has_ended)
        data_channel_receive(pair->server, data, size);
}

/* They get the ports, tag and checksum that the association expects. Where the first would have a
 * sequence number, that is counted from the last real one. */
static void send_chunks(channel_pair *pair, const uint8_t *data, size_t size)
{
    pair_settle(pair);
    association_send(pair->browser.messages, (const uint8_t *)"real", 4);
    uint8_t real[sizeof pair->browser.last_start];
    memcpy(real, pair->browser.last_start, sizeof real);
    pair_settle(pair);
    uint8_t packet[LAYER_PACKET_BYTES] = {0};
    memcpy(packet, real, SCTP_CHECKSUM_AT);
    memcpy(packet + SCTP_HEADER_BYTES, data, size);
    for (size_t i = SCTP_SEQUENCE_AT; i < SCTP_SEQUENCE_AT + sizeof(uint32_t); i++)
        packet[i] = (uint8_t)(packet[i] + real[i]);
    uint32_t checksum = usrsctp_crc32c(packet, SCTP_HEADER_BYTES + size);
    memcpy(packet + SCTP_CHECKSUM_AT, &checksum, sizeof checksum);
    gnutls_record_send(pair->browser.session, packet, SCTP_HEADER_BYTES + size);
    pair_settle(pair);
    data_channel_send(pair->server, packet, SCTP_HEADER_BYTES);
    associations_advance(1000);
    pair_settle(pair);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_path(data, size);
    if (size < 2 || size > WIRE_DATAGRAM_BYTES || data[0] == 0)
        return 0;
    channel_pair *pair = pair_open();
    if (data[0] <= HANDSHAKE_ROUNDS)
        spoil_handshake(pair, data[0] - 1U, data + 1, size - 1);
    else
        send_chunks(pair, data + 1, size - 1);
    pair_close(pair);
    return 0;
}
