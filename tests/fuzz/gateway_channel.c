/* By its first byte, an input is a STUN check, or a change to some stage of the DTLS handshake. */
#include "server/gateway/stun.h"
#include "tests/gateway/pair.h"
#include "tests/support/require.h"

enum { HANDSHAKE_ROUNDS = 7 };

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_path(data, size);
    if (size < 2 || size > WIRE_DATAGRAM_BYTES || data[0] == 0)
        return 0;
    channel_pair *pair = pair_open();
    spoil_handshake(pair, (data[0] - 1U) % HANDSHAKE_ROUNDS, data + 1, size - 1);
    pair_close(pair);
    return 0;
}
