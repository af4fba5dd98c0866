/* Two clients that hold keys say anything: whole messages, controls or requests. A third races
 * properly, and must keep its place. */
#include "tests/fuzz/script.h"
#include "tests/support/wired.h"

#include <stdlib.h>
#include <string.h>

static void say_controls(wired *net, wired_client *client, const script *step)
{
    if (step->bytes < 1 || step->bytes > INPUTS_MAX_BYTES)
        return;
    Chicane__ClientMessage message = CHICANE__CLIENT_MESSAGE__INIT;
    message.has_tick = message.has_controls = true;
    message.tick = (net->tick + step->data[0] - 128) & WIRE_SHORT_MASK;
    message.controls = (ProtobufCBinaryData){step->bytes - 1, (uint8_t *)step->data + 1};
    uint8_t packed[WIRE_MESSAGE_BYTES];
    wired_say(net, client, packed, chicane__client_message__pack(&message, packed));
}

static void act(wired *net, wired_client *client, const script *step)
{
    uint8_t *place;
    switch (step->action / 2 % 8) {
    case 0:
    case 1:
        wired_say(net, client, step->data, step->bytes);
        break;
    case 2:
        say_controls(net, client, step);
        break;
    case 3:
        wired_join(client, step->bytes % 2 ? "a" : "b", step->bytes & 2, (uint32_t)step->bytes / 4,
                   0);
        break;
    case 4:
        client->paused = !client->paused;
        client->peer.port += 2 * (step->bytes % 2);
        break;
    default:
        if ((place = channel_queue(&client->uplink.requests, (uint32_t)step->bytes)))
            memcpy(place, step->data, step->bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static settings *rules;
    if (!rules) {
        rules = wired_settings("[room a]\ntracks = club\nsessions = practice\ncontact = on\n"
                               "[room b]\ntracks = club\nsessions = qualifying 10s, race 1laps\n");
    }
    wired *net = wired_open(settings_hold(rules));
    for (uint16_t i = 0; i < 3; i++)
        wired_join(wired_add(net, i, wired_peer(i < 2 ? "192.0.2.1" : "192.0.2.2", i)), "", false,
                   0, 0);
    wired_run(net, 20);
    for (script step = script_of(data, size, 40); script_next(&step);) {
        act(net, net->clients[step.action % 2], &step);
        wired_run(net, step.action >> 4);
    }
    wired_run(net, 3);
    const wired_client *proper = net->clients[2];
    if (proper->closing || proper->malformed || net->tick - proper->frame.tick > 2)
        abort();
    wired_close(net);
    return 0;
}
