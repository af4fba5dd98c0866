#include <chicane/cable.h>
#include <string.h>

#include "client-sdk/bridge/dialogue.h"

#define SILENCE_US 2000000
/* While the bridge is silent, each speed is tried for long enough to call it twice. */
#define TRY_SPEED_US (2 * DIALOGUE_CALL_EVERY_US)
/* Ten bits a byte, less a tenth for framing and the bridge's own frames. */
#define BITS_PER_USEFUL_BYTE 11

static const uint32_t bauds[] = {DIALOGUE_BAUDS};

struct chicane_cable {
    chicane_serial_port port;
    chicane_cable_status status;
    uint32_t connection;
    unsigned speed;
    bool started, call_due;
    bool client_connected; /* The client has heard the server on this connection. */
    uint32_t heard_us, called_us, speed_set_us;
    serial_reader reader;
    uint8_t message[CHICANE_MESSAGE_BYTES];
    uint8_t line[SERIAL_MAX_LINE_BYTES];
};

_Static_assert(CHICANE_MESSAGE_BYTES <= SERIAL_MAX_PAYLOAD_BYTES, "a frame holds any message");
_Static_assert(sizeof(chicane_cable) <= CHICANE_CABLE_BYTES, "the stated size holds a cable");

chicane_status chicane_cable_init(void *memory, size_t memory_bytes,
                                  const chicane_serial_port *port, chicane_cable **cable)
{
    if (!memory || memory_bytes < sizeof **cable || (uintptr_t)memory % 8 != 0)
        return CHICANE_ERR_MEMORY;
    *cable = memset(memory, 0, sizeof **cable);
    (*cable)->port = *port;
    return CHICANE_OK;
}

const chicane_cable_status *chicane_cable_report(const chicane_cable *cable)
{
    return &cable->status;
}

void chicane_cable_redial(chicane_cable *cable)
{
    cable->connection = DIALOGUE_NO_CONNECTION;
    cable->call_due = true;
    cable->client_connected = false;
    if (cable->status.state == CHICANE_CABLE_CONNECTED)
        cable->status.state = CHICANE_CABLE_CONNECTING;
}

static void lose_connection(chicane_cable *cable, chicane_client *client, chicane_reason reason)
{
    chicane_cable_redial(cable);
    if (client)
        chicane_client_link_closed(client, reason, NULL, true);
}

/* A driver who was sent away, or left, stays away until the game redials. */
static bool wants_connection(const chicane_client *client)
{
    if (!client || chicane_client_state(client) != CHICANE_DISCONNECTED)
        return client != NULL;
    chicane_reason reason = chicane_client_reason(client);
    return reason == CHICANE_REASON_TIMED_OUT || reason == CHICANE_REASON_SHUTTING_DOWN;
}

static void take_status(chicane_cable *cable, chicane_client *client, const dialogue_note *note)
{
    chicane_cable_status *status = &cable->status;
    bool wanted = wants_connection(client);
    status->reason = note->version == DIALOGUE_VERSION ? note->reason : CHICANE_REASON_VERSION;
    memcpy(status->driver, note->driver, sizeof status->driver);
    memcpy(status->server, note->server, sizeof status->server);

    if (cable->connection != DIALOGUE_NO_CONNECTION && cable->connection != note->connection)
        lose_connection(cable, wanted ? client : NULL, CHICANE_REASON_TIMED_OUT);
    bool offered = note->connection != DIALOGUE_NO_CONNECTION && !note->taken;
    if (offered && wanted && cable->connection == DIALOGUE_NO_CONNECTION) {
        cable->connection = note->connection;
        cable->call_due = true;
        chicane_client_link_opened(client);
    }
    if (offered || cable->connection != DIALOGUE_NO_CONNECTION)
        status->state = CHICANE_CABLE_CONNECTED;
    else
        status->state = status->reason ? CHICANE_CABLE_FAILED : CHICANE_CABLE_CONNECTING;
}

static void take_frame(chicane_cable *cable, chicane_client *client, const serial_frame *frame,
                       uint32_t now_us)
{
    dialogue_note note;
    if (frame->kind == DIALOGUE_STATUS && dialogue_read(frame, &note)) {
        take_status(cable, client, &note);
    } else if (frame->kind == DIALOGUE_MESSAGE && cable->connection != DIALOGUE_NO_CONNECTION) {
        cable->status.state = CHICANE_CABLE_CONNECTED;
        if (client)
            chicane_client_receive(client, frame->payload, frame->payload_bytes, now_us);
    } else {
        return;
    }
    cable->heard_us = now_us;
}

static void set_speed(chicane_cable *cable, unsigned speed, uint32_t now_us)
{
    cable->speed = speed % (sizeof bauds / sizeof *bauds);
    cable->speed_set_us = now_us;
    cable->status.baud = bauds[cable->speed];
    cable->status.bytes_per_s = cable->status.baud / BITS_PER_USEFUL_BYTE;
    cable->port.open(cable->status.baud);
    cable->call_due = true;
}

void chicane_cable_receive(chicane_cable *cable, chicane_client *client, uint32_t now_us)
{
    if (!cable->started)
        set_speed(cable, 0, now_us);
    cable->started = true;

    for (size_t count; (count = cable->port.read(cable->line, sizeof cable->line)) > 0;) {
        const uint8_t *next = cable->line;
        serial_frame frame;
        while (serial_read(&cable->reader, &next, cable->line + count, &frame))
            take_frame(cable, client, &frame, now_us);
    }
    cable->status.damaged_frames = cable->reader.damaged_frames;

    if (cable->status.state != CHICANE_CABLE_SILENT && now_us - cable->heard_us > SILENCE_US) {
        cable->status.state = CHICANE_CABLE_SILENT;
        cable->speed_set_us = now_us;
    }
    if (cable->status.state == CHICANE_CABLE_SILENT && now_us - cable->speed_set_us > TRY_SPEED_US)
        set_speed(cable, cable->speed + 1, now_us);
    cable->call_due |= now_us - cable->called_us >= DIALOGUE_CALL_EVERY_US;
    if (cable->call_due)
        cable->called_us = now_us;
}

static void send_frame(chicane_cable *cable, uint8_t kind, size_t payload_bytes)
{
    cable->port.write(cable->line, serial_encode(kind, cable->message, payload_bytes, cable->line));
}

/* The client may notice that the server has gone before the bridge does. Then we ask the bridge for
 * a new connection. */
static void follow_client(chicane_cable *cable, chicane_client *client)
{
    chicane_state state = chicane_client_state(client);
    bool connected = state != CHICANE_CONNECTING && state != CHICANE_DISCONNECTED;
    bool lost = state == CHICANE_DISCONNECTED || (cable->client_connected && !connected);
    cable->client_connected = connected;
    if (lost && wants_connection(client))
        lose_connection(cable, client, chicane_client_reason(client));
}

void chicane_cable_send(chicane_cable *cable, chicane_client *client)
{
    if (client && cable->connection != DIALOGUE_NO_CONNECTION)
        follow_client(cable, client);
    if (cable->call_due) {
        dialogue_note call = {.version = DIALOGUE_VERSION,
                              .connection = cable->connection,
                              .wanted = wants_connection(client)};
        send_frame(cable, DIALOGUE_CALL, dialogue_write(DIALOGUE_CALL, &call, cable->message));
        cable->call_due = false;
    }
    if (!client || cable->connection == DIALOGUE_NO_CONNECTION)
        return;
    for (size_t bytes; (bytes = chicane_client_next_message(client, cable->message)) > 0;)
        send_frame(cable, DIALOGUE_MESSAGE, bytes);
}
