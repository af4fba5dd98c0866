#include "client-sdk/bridge/relay.h"

#include <stdio.h>

#include "common/wire/brief.h"

/* A console that has missed a call is probably not reading either. Snapshots are then dropped, or
 * they would pile up on the way to it. */
#define STALLED_US (DIALOGUE_CALL_EVERY_US * 3 / 2)
#define ABSENT_US 3000000
#define STATUS_EVERY_US 500000
#define RETRY_US 1000000
/* A server forgets a connection that says nothing, so an old offer is not made. */
#define OFFER_LASTS_US 5000000

void relay_init(relay *self, const relay_hooks *hooks, uint32_t baud, uint32_t seed,
                const char *driver, const char *server)
{
    *self = (relay){.hooks = *hooks,
                    .status.version = DIALOGUE_VERSION,
                    .last_connection = seed,
                    .connecting = true,
                    .outbox.baud = baud};
    snprintf(self->status.driver, sizeof self->status.driver, "%s", driver);
    snprintf(self->status.server, sizeof self->status.server, "%s", server);
}

static void tell_status(relay *self, uint64_t now_us)
{
    if (!self->console_present)
        return;
    uint8_t payload[DIALOGUE_NOTE_BYTES];
    serial_frame frame = {DIALOGUE_STATUS, payload,
                          dialogue_write(DIALOGUE_STATUS, &self->status, payload)};
    outbox_drop(&self->outbox, DIALOGUE_STATUS, false);
    outbox_add(&self->outbox, &frame, true);
    self->told_us = now_us;
}

static void change_connection(relay *self, uint32_t connection, uint64_t now_us)
{
    self->status.connection = connection;
    self->status.taken = self->agreed = self->connecting = false;
    self->changed_us = now_us;
    outbox_drop(&self->outbox, DIALOGUE_MESSAGE, false);
}

void relay_connected(relay *self, uint64_t now_us)
{
    if (++self->last_connection == DIALOGUE_NO_CONNECTION)
        self->last_connection++;
    change_connection(self, self->last_connection, now_us);
    self->status.reason = CHICANE_REASON_NONE;
    tell_status(self, now_us);
}

void relay_closed(relay *self, chicane_reason reason, uint64_t now_us)
{
    /* It is no failure if the server closes a connection that no console had started to use. */
    bool failed = self->connecting || self->status.taken;
    change_connection(self, DIALOGUE_NO_CONNECTION, now_us);
    self->status.reason = failed ? reason : CHICANE_REASON_NONE;
    tell_status(self, now_us);
}

/* Called while the console is not using our connection. One that is stale or already used is
 * dropped, and a new one is made if the console wants it. */
static void offer_connection(relay *self, bool wanted, uint64_t now_us)
{
    uint64_t age_us = now_us - self->changed_us;
    if (self->connecting || (self->status.reason != CHICANE_REASON_NONE && age_us < RETRY_US))
        return;
    if (self->status.taken || age_us >= OFFER_LASTS_US)
        change_connection(self, DIALOGUE_NO_CONNECTION, self->changed_us);
    if (wanted && self->status.connection == DIALOGUE_NO_CONNECTION) {
        self->connecting = true;
        self->hooks.connect(self->hooks.context);
    }
}

static void take_call(relay *self, const dialogue_note *call, uint64_t now_us)
{
    bool understood = call->version == DIALOGUE_VERSION;
    if (!self->console_present)
        self->hooks.say(self->hooks.context, understood
                                                 ? "console found"
                                                 : "the console runs another version of Chicane");
    self->console_present = true;
    self->heard_us = now_us;
    self->agreed =
        call->connection != DIALOGUE_NO_CONNECTION && call->connection == self->status.connection;
    self->status.taken |= self->agreed;
    if (!self->agreed)
        offer_connection(self, call->wanted, now_us);
    if (!self->agreed || now_us - self->told_us >= STATUS_EVERY_US)
        tell_status(self, now_us);
}

void relay_from_console(relay *self, const uint8_t *bytes, size_t count, uint64_t now_us)
{
    const uint8_t *end = bytes + count;
    serial_frame frame;
    while (serial_read(&self->reader, &bytes, end, &frame)) {
        dialogue_note call;
        if (frame.kind == DIALOGUE_CALL && dialogue_read(&frame, &call)) {
            take_call(self, &call, now_us);
        } else if (frame.kind == DIALOGUE_MESSAGE && self->agreed) {
            self->heard_us = now_us;
            self->hooks.send(self->hooks.context, frame.payload, frame.payload_bytes);
        }
    }
}

void relay_from_server(relay *self, const uint8_t *message, size_t message_bytes, uint64_t now_us)
{
    if (!self->agreed || message_bytes > SERIAL_MAX_PAYLOAD_BYTES)
        return;
    Chicane__ServerMessage *parsed = chicane__server_message__unpack(NULL, message_bytes, message);
    if (!parsed)
        return;
    brief_unfold(parsed);
    bool snapshot = parsed->has_tick;
    bool perishable = snapshot && !parsed->has_stream && !parsed->has_closing;
    chicane__server_message__free_unpacked(parsed, NULL);

    /* Snapshots build only on ones that the console has acknowledged, so any may be skipped. */
    if (snapshot)
        outbox_drop(&self->outbox, DIALOGUE_MESSAGE, true);
    if (perishable && now_us - self->heard_us > STALLED_US)
        return;
    outbox_add(&self->outbox, &(serial_frame){DIALOGUE_MESSAGE, message, message_bytes},
               perishable);
    self->told_us = now_us;
}

size_t relay_to_console(relay *self, uint64_t now_us, uint8_t line[SERIAL_MAX_LINE_BYTES])
{
    if (self->console_present && now_us - self->heard_us > ABSENT_US) {
        self->console_present = false;
        self->hooks.say(self->hooks.context, "the console has gone quiet");
    }
    return outbox_take(&self->outbox, now_us, line);
}

uint64_t relay_due_us(const relay *self)
{
    return outbox_due_us(&self->outbox);
}
