/* Anything at all arrives at a server where one driver races, who must not notice. */
#include "tests/fuzz/script.h"
#include "tests/support/wired.h"

#include <stdlib.h>
#include <string.h>

/* What a stranger could know: the last cookie sent, and the driver's connection id. */
static void add_what_is_known(wired_datagram *datagram, const uint8_t *cookie, const uint8_t *id)
{
    if (datagram->data[0] == DATAGRAM_HELLO)
        memcpy(datagram->data + offsetof(datagram_hello, cookie), cookie, DATAGRAM_COOKIE_BYTES);
    else if (datagram->data[0] & SEAL_BIT)
        memcpy(datagram->data + SEAL_SERVER_HEADER_BYTES, id, DATAGRAM_ID_BYTES);
}

static void send_junk(wired *net, const script *step, uint8_t *cookie)
{
    const char *addresses[] = {"192.0.2.1", "198.51.100.1", "2001:db8::1", "127.0.0.1"};
    wired_datagram junk = {wired_peer(addresses[step->action % 4], 1),
                           true,
                           step->bytes < WIRE_DATAGRAM_BYTES ? step->bytes : WIRE_DATAGRAM_BYTES,
                           {0}};
    memcpy(junk.data, step->data, junk.bytes);
    if (step->action & 4)
        junk.bytes = WIRE_DATAGRAM_BYTES;
    for (int round = 0; round < (step->action & 8 ? 2 : 1); round++) {
        size_t before = net->outbox_count;
        wired_inject(net, &junk);
        const wired_datagram *answer = net->outbox_count > before ? &net->outbox[before] : NULL;
        if (answer && answer->data[0] == DATAGRAM_COOKIE)
            memcpy(cookie, answer->data + offsetof(datagram_cookie, cookie), DATAGRAM_COOKIE_BYTES);
        if (answer && answer->data[0] != DATAGRAM_CHALLENGE && answer->bytes > junk.bytes)
            abort();
        add_what_is_known(&junk, cookie, net->clients[0]->dialer.id);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static settings *rules;
    if (!rules)
        rules = wired_settings("[room a]\ntracks = club\nsessions = practice\n");
    wired *net = wired_open(settings_hold(rules));
    wired_client *driver = wired_add(net, 1, wired_peer("192.0.2.1", 1));
    wired_join(driver, "", false, 0, 0);
    wired_run(net, 20);
    uint8_t cookie[DATAGRAM_COOKIE_BYTES] = {0};
    for (script step = script_of(data, size, 40); script_next(&step);) {
        send_junk(net, &step, cookie);
        wired_run(net, step.action >> 7);
    }
    wired_run(net, 3);
    const server_counters *counted = server_counted(net->server);
    if (counted->clients != 1 || counted->late_controls > 0 || net->tick - driver->frame.tick > 2)
        abort();
    wired_close(net);
    return 0;
}
