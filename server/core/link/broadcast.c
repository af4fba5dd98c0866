#include "server/core/link/capture.h"
#include "server/core/link/link.h"

#include <stdlib.h>
#include <string.h>

#define ROOMS_TOGETHER 4

/* The connections that watch one room, and the frames that they may hold as baselines. */
struct audience {
    struct connection_list drivers, spectators; /* Drivers are served first. */
    uint32_t phase;
    uint32_t tick;       /* The last that the room has run. */
    uint32_t overridden; /* Seats, since the last frame. */
    uint32_t frame_count;
    cars_frame frames[CARS_HISTORY];
};

/* One frame in each coding against each baseline, by its age, worked out when first needed. They
 * are packed, so that the usual one or two share a page of memory. */
typedef struct {
    struct {
        uint16_t at, bytes;
    } made[2][CARS_HISTORY];
    size_t used_bytes;
    uint8_t data[(CARS_HISTORY + CARS_OLDEST_SPARSE_BASELINE) * CARS_MAX_BYTES];
} codings;

/* Rooms take turns, so that each tick sends about a third of the snapshots. The first few go
 * together, which leaves a small server two quiet ticks in three. */
static audience *open_audience(server *self)
{
    audience *room = calloc(1, sizeof *room);
    if (!room)
        return NULL;
    for (uint32_t phase = 1; phase < WIRE_SNAPSHOT_TICKS; phase++) {
        if (self->rooms_in_phase[phase] / ROOMS_TOGETHER <
            self->rooms_in_phase[room->phase] / ROOMS_TOGETHER)
            room->phase = phase;
    }
    self->rooms_in_phase[room->phase]++;
    room->tick = self->tick;
    return room;
}

void broadcast_close(server *self, league_stage *stage)
{
    audience *room = stage->link_data;
    if (!room)
        return;
    while (!LIST_EMPTY(&room->drivers))
        broadcast_place(self, LIST_FIRST(&room->drivers), NULL, LEAGUE_NO_SEAT);
    while (!LIST_EMPTY(&room->spectators))
        broadcast_place(self, LIST_FIRST(&room->spectators), NULL, LEAGUE_NO_SEAT);
    self->rooms_in_phase[room->phase]--;
    free(room);
    stage->link_data = NULL;
}

void broadcast_place(server *self, connection *client, league_stage *stage, int seat)
{
    if (stage && !stage->link_data && !(stage->link_data = open_audience(self)))
        connection_close(self, client, CHICANE__CLOSING__CLOSING_FULL);
    audience *room = stage ? stage->link_data : NULL;
    if (room != client->room || client->seat == LEAGUE_NO_SEAT)
        intake_start(&client->controls);
    if (client->room)
        LIST_REMOVE(client, in_room);
    if (room) {
        struct connection_list *list = seat == LEAGUE_NO_SEAT ? &room->spectators : &room->drivers;
        LIST_INSERT_HEAD(list, client, in_room);
    }
    if (room != client->room) {
        client->room = room;
        client->has_baseline = client->shown_room = false;
        client->frames_to_wait = 0;
    }
    client->seat = (int8_t)(room ? seat : LEAGUE_NO_SEAT);
    link_owe_state(client);
    if (!room)
        connection_tend(self, client);
}

static const cars_frame *frame_of_age(const audience *room, uint32_t age)
{
    return &room->frames[(room->frame_count - 1 - age) % CARS_HISTORY];
}

static ProtobufCBinaryData code_cars(const audience *room, codings *coded, cars_coding coding,
                                     uint32_t age)
{
    if (coded->made[coding][age].bytes == 0) {
        size_t bytes = cars_encode(frame_of_age(room, 0), age ? frame_of_age(room, age) : NULL,
                                   coding, coded->data + coded->used_bytes);
        coded->made[coding][age].at = (uint16_t)coded->used_bytes;
        coded->made[coding][age].bytes = (uint16_t)bytes;
        coded->used_bytes += bytes;
    }
    return (ProtobufCBinaryData){coded->made[coding][age].bytes,
                                 coded->data + coded->made[coding][age].at};
}

static void add_cars(const connection *client, codings *coded, Chicane__ServerMessage *message)
{
    const audience *room = client->room;
    const cars_frame *frame = frame_of_age(room, 0);
    uint32_t age = (frame->tick - client->acked_tick) / WIRE_SNAPSHOT_TICKS;
    if (!client->has_baseline || age > CARS_OLDEST_BASELINE ||
        frame_of_age(room, age)->tick != client->acked_tick)
        age = 0;
    if (client->knows_brief && age > 0 && age <= CARS_OLDEST_SPARSE_BASELINE)
        message->sparse_cars = code_cars(room, coded, CARS_SPARSE, age);
    message->has_sparse_cars = message->sparse_cars.len > 0;
    message->has_cars = !message->has_sparse_cars;
    if (message->has_cars)
        message->cars = code_cars(room, coded, CARS_DENSE, age);
}

static uint32_t waited_half_ticks(const server *self, const connection *client)
{
    uint32_t waited_ms =
        (uint32_t)fixed_clamp(wire_after(self->tick_ms, client->controls_ms), 0, 1000);
    uint32_t waited = (waited_ms * WIRE_WAITED_PER_TICK * TICKS_PER_SECOND + 500) / 1000;
    return waited < WIRE_MOST_WAITED ? waited : WIRE_MOST_WAITED;
}

static void add_own_car(server *self, connection *client, const racer *own,
                        Chicane__ServerMessage *message, uint8_t state[RACER_MAX_WIRE_BYTES])
{
    if (client->controls.flowing) {
        message->has_lead = true;
        message->lead = wire_after(client->controls.newest_tick, self->tick);
        message->margin = intake_take_margin(&client->controls, self->tick);
        message->has_margin = message->margin != message->lead;
        message->has_waited = link_is_steady(client);
        message->waited = waited_half_ticks(self, client);
    }
    if (!client->state_owed) {
        message->has_checksum = true;
        message->checksum = racer_checksum(own) & WIRE_SHORT_MASK;
        return;
    }
    if (!client->state_sent)
        client->state_tick = self->tick;
    client->state_sent = true;
    message->has_state = true;
    message->state = (ProtobufCBinaryData){racer_write(own, state), state};
    message->has_late = client->late_owed;
    message->late = client->late_controls & WIRE_SHORT_MASK;
    self->counted.exact_states++;
}

/* Returns how many words are needed. */
static size_t code_radio(const race_radio *radio, uint32_t seat, uint32_t tick,
                         uint32_t coded[RADIO_PERIODS])
{
    size_t count = 0;
    for (uint32_t later = 0, before = 0; later < RADIO_PERIODS; later++) {
        uint32_t word = radio_word(radio, seat, tick, later);
        coded[later] = word ^ before;
        count = word != before ? later + 1 : count;
        before = word;
    }
    return count;
}

static void show(server *self, connection *client, const league_stage *stage, codings *coded)
{
    const race_field *field = stage->field;
    uint32_t seat_bit = client->seat == LEAGUE_NO_SEAT ? 0 : 1U << client->seat;
    if (client->room->overridden & seat_bit)
        link_owe_state(client);
    if (client->frames_to_wait > 0) {
        client->frames_to_wait--;
        return;
    }
    if (!send_is_allowed(self, client))
        return;
    client->frames_to_wait = client->every_frames - 1;

    Chicane__ServerMessage message = CHICANE__SERVER_MESSAGE__INIT;
    add_cars(client, coded, &message);
    uint8_t state[RACER_MAX_WIRE_BYTES];
    if (field->present & seat_bit)
        add_own_car(self, client, &field->racers[client->seat], &message, state);
    uint32_t radio[RADIO_PERIODS];
    if (stage->radio && field->present & seat_bit) {
        message.radio = radio;
        message.n_radio = code_radio(stage->radio, (uint32_t)client->seat, self->tick, radio);
    }
    if (!client->shown_room)
        client->shown_tick = self->tick;
    client->shown_room = true;
    send_snapshot(self, client, &message);
    self->counted.snapshots++;
}

static void show_all(server *self, const struct connection_list *clients, const league_stage *stage,
                     codings *coded)
{
    for (connection *client = LIST_FIRST(clients), *next; client; client = next) {
        if ((next = LIST_NEXT(client, in_room)))
            link_prefetch(next, self->tick);
        show(self, client, stage, coded);
    }
}

uint32_t broadcast_room_tick(const audience *room)
{
    return room->tick;
}

/* A room rests between its snapshots, and then runs three ticks while it is in the cache. So no
 * control is needed before the snapshot's tick, which gives it that much longer to come. */
void broadcast_step(server *self, league_stage *stage, uint32_t tick)
{
    audience *room = stage->link_data;
    if (!room)
        return;
    room->tick = tick;
    room->overridden |= stage->overridden;
    if (tick != self->tick || room->phase != self->phase)
        return;
    stage->resting_ticks = WIRE_SNAPSHOT_TICKS - 1;
    if (LIST_EMPTY(&room->drivers) && LIST_EMPTY(&room->spectators))
        return;
    capture_frame(stage->field, tick, &room->frames[room->frame_count++ % CARS_HISTORY]);
    codings coded;
    memset(&coded, 0, offsetof(codings, data));
    show_all(self, &room->drivers, stage, &coded);
    show_all(self, &room->spectators, stage, &coded);
    room->overridden = 0;
}
