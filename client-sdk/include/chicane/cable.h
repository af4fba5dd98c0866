/* The console's end of a serial cable to chicane-bridge. It finds the bridge and its speed, frames
 * a client's messages, and joins again when the bridge or the server restarts. Like the client, it
 * uses no heap and no clock.
 *
 * Each frame:
 *     chicane_cable_receive
 *     chicane_client_update
 *     chicane_cable_send */
#ifndef CHICANE_CABLE_H
#define CHICANE_CABLE_H

#include <chicane/client.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_cable chicane_cable;

/* A serial port that never blocks. <chicane/ps1.h> has these three for the PlayStation. */
typedef struct {
    void (*open)(uint32_t baud); /* 8N1. Called again to try another speed. */
    size_t (*read)(uint8_t *bytes, size_t capacity);
    size_t (*write)(const uint8_t *bytes, size_t count); /* What it does not take is lost. */
} chicane_serial_port;

#define CHICANE_CABLE_BYTES 4096

chicane_status chicane_cable_init(void *memory, size_t memory_bytes,
                                  const chicane_serial_port *port, chicane_cable **cable);

/* Hands the client whatever has arrived. With a NULL client it only looks for the bridge. */
void chicane_cable_receive(chicane_cable *cable, chicane_client *client, uint32_t now_us);
void chicane_cable_send(chicane_cable *cable, chicane_client *client);
/* Asks for a new connection: after initialising the client again, or after a disconnection. */
void chicane_cable_redial(chicane_cable *cable);

typedef enum {
    CHICANE_CABLE_SILENT,     /* No bridge is heard. */
    CHICANE_CABLE_CONNECTING, /* The bridge is heard, and calls the server if there is a client. */
    CHICANE_CABLE_FAILED,     /* Its last call failed, and it keeps trying. */
    CHICANE_CABLE_CONNECTED
} chicane_cable_state;

typedef struct {
    chicane_cable_state state;
    chicane_reason reason; /* Why it failed. */
    uint32_t baud;
    uint32_t bytes_per_s; /* What the cable can carry, for chicane_join. */
    uint32_t damaged_frames;
    char driver[CHICANE_NAME_BYTES];  /* The bridge's --name, for chicane_join. */
    char server[CHICANE_TITLE_BYTES]; /* The address that it calls. */
} chicane_cable_status;

const chicane_cable_status *chicane_cable_report(const chicane_cable *cable);

#ifdef __cplusplus
}
#endif

#endif
