/* The bridge's end of the dialogue with a console. It touches no device, socket or clock. */
#ifndef CLIENT_SDK_BRIDGE_RELAY_H
#define CLIENT_SDK_BRIDGE_RELAY_H

#include "client-sdk/bridge/dialogue.h"
#include "client-sdk/bridge/outbox.h"

typedef struct {
    void *context;
    void (*send)(void *context, const uint8_t *message, size_t message_bytes);
    /* Starts a new connection to the server. relay_connected or relay_closed follows. */
    void (*connect)(void *context);
    void (*say)(void *context, const char *news);
} relay_hooks;

typedef struct {
    relay_hooks hooks;
    dialogue_note status;
    uint32_t last_connection;
    bool connecting;
    bool console_present;
    bool agreed; /* The console's last call named this connection. */
    uint64_t heard_us, told_us, changed_us;
    serial_reader reader;
    outbox outbox;
} relay;

/* A connection is taken to be on its way. `seed` must differ from run to run. */
void relay_init(relay *self, const relay_hooks *hooks, uint32_t baud, uint32_t seed,
                const char *driver, const char *server);

void relay_connected(relay *self, uint64_t now_us);
void relay_closed(relay *self, chicane_reason reason, uint64_t now_us);
void relay_from_server(relay *self, const uint8_t *message, size_t message_bytes, uint64_t now_us);
void relay_from_console(relay *self, const uint8_t *bytes, size_t count, uint64_t now_us);

/* Returns the size of what to write to the line now, or 0. Call it at least ten times a second, and
 * at relay_due_us. */
size_t relay_to_console(relay *self, uint64_t now_us, uint8_t line[SERIAL_MAX_LINE_BYTES]);
uint64_t relay_due_us(const relay *self);

#endif
