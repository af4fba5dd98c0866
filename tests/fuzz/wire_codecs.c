/* A hostile server's messages, and each codec by itself. What decodes must survive a round trip. */
#include "common/secure/query.h"
#include "common/wire/uplink.h"
#include "tests/fuzz/script.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void try_cars(const uint8_t *data, size_t bytes, cars_coding coding, cars_frame *last)
{
    uint32_t age = cars_baseline_age(data, bytes);
    const cars_frame *baseline = age ? last : NULL;
    cars_frame frame = {.tick = last->tick + age * WIRE_SNAPSHOT_TICKS}, again = frame;
    if (!cars_decode(data, bytes, baseline, coding, &frame))
        return;
    uint8_t coded[CARS_MAX_BYTES];
    size_t coded_bytes = cars_encode(&frame, baseline, coding, coded);
    if (coded_bytes == 0 && coding == CARS_SPARSE)
        return;
    require(cars_decode(coded, coded_bytes, baseline, coding, &again));
    for (uint32_t seat = 0; seat < CARS_SEATS; seat++) {
        require(memcmp(&frame.cars[seat], &again.cars[seat], offsetof(cars_car, flags)) == 0);
        cars_motion motion;
        cars_extrapolate(&frame.cars[seat], ((int32_t)seat - 16) * 1100, &motion);
    }
    *last = frame;
}

static void try_controls(const uint8_t *data, size_t bytes)
{
    car_controls controls[INPUTS_MAX], again[INPUTS_MAX];
    uint32_t count = inputs_decode(data, bytes, INPUTS_MAX, controls);
    if (count == 0)
        return;
    uint8_t coded[INPUTS_MAX_BYTES];
    require(inputs_decode(coded, inputs_encode(controls, count, count, coded), count, again) ==
            count);
    require(memcmp(controls, again, count * sizeof *again) == 0);
}

static void try_message(uplink *link, const uint8_t *data, size_t bytes, uint32_t now_ms)
{
    uplink_snapshot snapshot;
    uplink_receive(link, data, bytes, now_ms, &snapshot);
    const uint8_t *event;
    uint32_t event_bytes;
    channel_reading reading;
    while ((reading = channel_read(&link->events, &event, &event_bytes)) != CHANNEL_EMPTY) {
        if (reading == CHANNEL_STRING)
            require(event + event_bytes <= link->events.buffer + link->events.buffer_bytes);
    }
}

static void try_info(const uint8_t *data, size_t bytes)
{
    uint64_t memory[QUERY_ARENA_BYTES / 8];
    const Chicane__ServerInfo *info = query_read(data + 1, data, bytes, memory, sizeof memory);
    for (size_t i = 0; info && i < info->n_rooms; i++)
        require(strlen(info->name) + strlen(info->rooms[i]->track) < bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uplink link;
    uint8_t event_buffer[300], message[WIRE_MESSAGE_BYTES];
    uplink_init(&link, event_buffer, sizeof event_buffer);
    cars_frame last = {0};
    uint32_t now_ms = UINT32_MAX - 500, tick = 0;
    for (script step = script_of(data, size, 200); script_next(&step);) {
        now_ms += step.action;
        switch (step.action % 8) {
        case 0:
            try_cars(step.data, step.bytes, step.action & 8 ? CARS_SPARSE : CARS_DENSE, &last);
            break;
        case 1:
            try_controls(step.data, step.bytes);
            break;
        case 2:
            try_info(step.data, step.bytes);
            break;
        case 3:
            channel_queue(&link.requests, (uint32_t)step.bytes * 4);
            break;
        case 4:
            uplink_add_controls(&link, ++tick, (car_controls){.throttle = step.action});
            break;
        default:
            try_message(&link, step.data, step.bytes, now_ms);
        }
        uplink_write(&link, now_ms, message);
    }
    return 0;
}
