/* A client's end of the plain messages: it reads the server's and writes its own, and keeps the
 * reliable channel, the baselines and the unacknowledged controls. Milliseconds may wrap. */
#ifndef COMMON_WIRE_UPLINK_H
#define COMMON_WIRE_UPLINK_H

#include "common/race/radio.h"
#include "common/wire/cars.h"
#include "common/wire/channel.h"
#include "common/wire/inputs.h"

#define UPLINK_REQUEST_QUEUE_BYTES 2048
#define UPLINK_FRAMES (CARS_HISTORY + 1)

typedef struct {
    /* Queue requests with channel_queue. After uplink_receive, drain events with channel_read. */
    channel_sender requests;
    channel_receiver events;
    /* Set this when the car's checksum differs or its state is unknown. A state clears it. */
    bool state_wanted;
    bool is_watching;         /* Set this while in a room with no car, to acknowledge less often. */
    Chicane__Closing closing; /* After UPLINK_CLOSED. */

    bool has_snapshot, is_steady;
    uint32_t snapshot_tick, acked_tick;
    uint32_t snapshot_ms, written_ms;
    uint32_t control_tick, control_count, fresh_count;
    car_controls controls[INPUTS_MAX]; /* Newest first. */
    uint32_t kept_frames;              /* A bit for each slot. */
    uint32_t frame_ticks[UPLINK_FRAMES];
    cars_frame frames[UPLINK_FRAMES];
    uint8_t request_queue[UPLINK_REQUEST_QUEUE_BYTES];
    uint64_t arena_memory[256];
} uplink;

/* Its pointers last until the next uplink_receive; `cars` until the next snapshot. */
typedef struct {
    uint32_t tick;          /* The room is as it stands when this tick has been stepped. */
    const cars_frame *cars; /* NULL outside a room. */
    /* Of a driver whose controls have begun to arrive. `margin_ticks` is the least time that any
     * had to spare since the last snapshot: 0 is just in time, and below that they were late. */
    bool has_margin;
    int32_t margin_ticks;
    uint32_t newest_control_tick; /* Received by the server. */
    /* The server finds the link steady, and says how long it had held that control. */
    bool is_steady;
    uint32_t waited_half_ticks;
    uint16_t radio[RADIO_PERIODS]; /* From the period that holds `tick`. */
    bool has_late;
    uint32_t late; /* The low 14 bits of a running count of the controls that were guessed. */
    bool has_checksum;
    uint32_t checksum;    /* Compare it with racer_checksum() & WIRE_SHORT_MASK. */
    const uint8_t *state; /* For racer_read, or NULL. */
    size_t state_bytes;
} uplink_snapshot;

typedef enum {
    UPLINK_MALFORMED, /* Nothing changed. */
    UPLINK_HEARD,     /* It held no snapshot, or one older than the newest. */
    UPLINK_SNAPSHOT,
    UPLINK_CLOSED, /* Events may still have come with it. */
} uplink_news;

/* For each new connection. An event longer than `event_buffer`, less 3 bytes, is skipped. */
void uplink_init(uplink *self, uint8_t *event_buffer, uint32_t event_buffer_bytes);

uplink_news uplink_receive(uplink *self, const uint8_t *message, size_t message_bytes,
                           uint32_t now_ms, uplink_snapshot *snapshot);

/* The controls for stepping `tick`. One that does not follow the last starts a new run. The server
 * keeps the first that it hears for a tick, and none more than 64 ticks early. */
void uplink_add_controls(uplink *self, uint32_t tick, car_controls controls);

/* How many more controls it takes to make a message due: 0 to 3. */
uint32_t uplink_controls_to_wait(const uplink *self);

/* Call it every frame. It returns a message's size when one is due (enough controls, a
 * request, an acknowledgement, or a sign of life), and otherwise 0. */
size_t uplink_write(uplink *self, uint32_t now_ms, uint8_t message[WIRE_MESSAGE_BYTES]);

#endif
