/* Someone on the path loses, repeats, cuts and changes the datagrams of a handshake, either way.
 * Whatever they do, a client that gets in has the server's real key, and only one connection. */
#include "tests/fuzz/script.h"
#include "tests/support/wired.h"

#include <stdlib.h>
#include <string.h>

static script step;
static wired_datagram kept[2];

static bool meddle(wired *net, const wired_datagram *real)
{
    if (!script_next(&step))
        return true;
    if (step.action & 1)
        kept[real->to_server] = *real;
    wired_datagram forged = step.action & 2 ? kept[real->to_server] : *real;
    forged.to_server = real->to_server;
    for (size_t i = 0; i < step.bytes && i < sizeof forged.data; i++)
        forged.data[i] ^= step.data[i];
    if (step.action & 4)
        forged.bytes = step.bytes < sizeof forged.data ? step.bytes : sizeof forged.data;
    forged.peer.port ^= step.action >> 3 & 1;
    net->tap = NULL;
    wired_inject(net, &forged);
    net->tap = meddle;
    return step.action & 16;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static settings *rules;
    if (!rules)
        rules = wired_settings("[room a]\ntracks = club\n");
    step = script_of(data, size, 24);
    memset(kept, 0, sizeof kept);
    wired *net = wired_open(settings_hold(rules));
    net->tap = meddle;
    const dialer *client = &wired_add(net, 1, wired_peer("192.0.2.1", 1))->dialer;
    wired_run(net, 120);

    identity_pair real;
    identity_noise_pair((uint8_t[IDENTITY_SEED_BYTES]){1}, &real);
    if (server_counted(net->server)->handshakes > 1 ||
        (client->state == DIALER_OPEN &&
         memcmp(client->server_key, real.public_key, sizeof real.public_key) != 0))
        abort();
    wired_close(net);
    return 0;
}
