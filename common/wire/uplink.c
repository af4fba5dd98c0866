#include "common/wire/uplink.h"

#include "common/math/fixed.h"
#include "common/wire/arena.h"
#include "common/wire/brief.h"

#include <string.h>

#define CONTROLS_A_MESSAGE 2
#define PIECE_BYTES 200
/* How long an acknowledgement may wait for controls to travel with. */
#define ACK_DELAY_MS 45
#define STEADY_ACK_DELAY_MS 75
#define TICKS_BETWEEN_TIMED_ACKS 24
#define SIGN_OF_LIFE_MS 500
/* Short enough that the server still has a baseline when one acknowledgement is lost. */
#define WATCHING_ACK_TICKS 18

void uplink_init(uplink *self, uint8_t *event_buffer, uint32_t event_buffer_bytes)
{
    memset(self, 0, sizeof *self);
    channel_sender_init(&self->requests, self->request_queue, sizeof self->request_queue);
    channel_receiver_init(&self->events, event_buffer, event_buffer_bytes);
}

static const cars_frame *find_frame(const uplink *self, uint32_t tick)
{
    for (uint32_t slot = 0; self->kept_frames >> slot; slot++) {
        if (self->kept_frames >> slot & 1 && self->frame_ticks[slot] == tick)
            return &self->frames[slot];
    }
    return NULL;
}

/* A server never goes back to an older baseline, so a good link keeps to the first few slots.
 * One is always left free, to decode into. */
static void forget_frames(uplink *self, uint32_t tick, uint32_t oldest_age_ticks)
{
    uint32_t oldest_slot = 0;
    for (uint32_t slot = 0; self->kept_frames >> slot; slot++) {
        if (tick - self->frame_ticks[slot] > oldest_age_ticks)
            self->kept_frames &= ~(1U << slot);
        if (tick - self->frame_ticks[slot] > tick - self->frame_ticks[oldest_slot])
            oldest_slot = slot;
    }
    if (self->kept_frames == (1U << UPLINK_FRAMES) - 1)
        self->kept_frames &= ~(1U << oldest_slot);
}

static const cars_frame *read_cars(uplink *self, const Chicane__ServerMessage *message,
                                   uint32_t tick)
{
    cars_coding coding = message->has_sparse_cars ? CARS_SPARSE : CARS_DENSE;
    ProtobufCBinaryData coded = message->has_sparse_cars ? message->sparse_cars : message->cars;
    uint32_t age = cars_baseline_age(coded.data, coded.len);
    const cars_frame *baseline = age ? find_frame(self, tick - age * WIRE_SNAPSHOT_TICKS) : NULL;
    uint32_t slot = 0;
    while (self->kept_frames >> slot & 1)
        slot++;
    cars_frame *frame = &self->frames[slot];
    if (!cars_decode(coded.data, coded.len, baseline, coding, frame))
        return NULL;
    frame->tick = self->frame_ticks[slot] = tick;
    self->kept_frames |= 1U << slot;
    forget_frames(self, tick, (age ? age : CARS_OLDEST_BASELINE) * WIRE_SNAPSHOT_TICKS);
    return frame;
}

static void forget_controls_to(uplink *self, uint32_t acked_tick)
{
    uint32_t unacked = self->control_tick - acked_tick;
    if (unacked < self->control_count)
        self->control_count = unacked > self->fresh_count ? unacked : self->fresh_count;
}

static uplink_news read_snapshot(uplink *self, const Chicane__ServerMessage *message,
                                 uplink_snapshot *snapshot)
{
    uint32_t tick = message->has_tick_high
                        ? message->tick_high << WIRE_SHORT_BITS | (message->tick & WIRE_SHORT_MASK)
                        : wire_tick_near(message->tick, self->snapshot_tick);
    if (self->has_snapshot ? wire_after(tick, self->snapshot_tick) <= 0 : !message->has_tick_high)
        return UPLINK_HEARD;
    bool has_cars = message->has_cars || message->has_sparse_cars;
    const cars_frame *cars = has_cars ? read_cars(self, message, tick) : NULL;
    if (has_cars && !cars)
        return UPLINK_MALFORMED;

    int32_t margin_ticks = message->has_margin ? message->margin : message->lead;
    *snapshot = (uplink_snapshot){
        .tick = tick,
        .cars = cars,
        .has_margin = message->has_lead,
        .margin_ticks = fixed_clamp(margin_ticks, -(int32_t)WIRE_SHORT_MASK, WIRE_SHORT_MASK),
        .newest_control_tick = tick + (uint32_t)message->lead,
        .is_steady = message->has_waited,
        .waited_half_ticks = message->waited & WIRE_MOST_WAITED,
        .has_late = message->has_late,
        .late = message->late,
        .has_checksum = message->has_checksum,
        .checksum = message->checksum,
        .state = message->has_state ? message->state.data : NULL,
        .state_bytes = message->state.len,
    };
    for (uint32_t i = 0, word = 0; message->n_radio && i < RADIO_PERIODS; i++) {
        word ^= i < message->n_radio ? message->radio[i] : 0;
        snapshot->radio[i] = (uint16_t)word;
    }
    if (message->has_lead)
        forget_controls_to(self, snapshot->newest_control_tick);
    if (snapshot->state)
        self->state_wanted = false;
    self->is_steady = snapshot->is_steady;
    self->has_snapshot = true;
    self->snapshot_tick = tick;
    return UPLINK_SNAPSHOT;
}

uplink_news uplink_receive(uplink *self, const uint8_t *message, size_t message_bytes,
                           uint32_t now_ms, uplink_snapshot *snapshot)
{
    if (message_bytes > WIRE_MESSAGE_BYTES)
        return UPLINK_MALFORMED;
    arena memory;
    Chicane__ServerMessage *read = chicane__server_message__unpack(
        arena_start(&memory, self->arena_memory, sizeof self->arena_memory), message_bytes,
        message);
    if (!read)
        return UPLINK_MALFORMED;
    brief_unfold(read);
    uplink_news news = read->has_tick ? read_snapshot(self, read, snapshot) : UPLINK_HEARD;
    if (news == UPLINK_MALFORMED)
        return news;
    if (news == UPLINK_SNAPSHOT)
        self->snapshot_ms = now_ms;
    channel_acknowledge(&self->requests, read->received, read->n_received, now_ms);
    channel_receive(&self->events, (channel_slice){read->stream.data, (uint32_t)read->stream.len,
                                                   read->stream_offset});
    if (!read->has_closing)
        return news;
    self->closing = read->closing;
    return UPLINK_CLOSED;
}

void uplink_add_controls(uplink *self, uint32_t tick, car_controls controls)
{
    if (tick != self->control_tick + 1)
        self->control_count = self->fresh_count = 0;
    if (self->control_count < INPUTS_MAX)
        self->control_count++;
    if (self->fresh_count < INPUTS_MAX)
        self->fresh_count++;
    memmove(self->controls + 1, self->controls, (self->control_count - 1) * sizeof controls);
    self->controls[0] = controls;
    self->control_tick = tick;
}

/* The server needs a snapshot's three controls together, so on a steady link they wait for the
 * last. */
uint32_t uplink_controls_to_wait(const uplink *self)
{
    if (!self->is_steady)
        return self->fresh_count < CONTROLS_A_MESSAGE ? CONTROLS_A_MESSAGE - self->fresh_count : 0;
    uint32_t past_snapshot = (self->control_tick - self->snapshot_tick) % WIRE_SNAPSHOT_TICKS;
    return self->fresh_count > past_snapshot ? 0 : WIRE_SNAPSHOT_TICKS - past_snapshot;
}

static bool owes_ack(const uplink *self)
{
    if (self->is_watching)
        return self->events.acks_owed == CHANNEL_ACK_REPEATS ||
               self->snapshot_tick - self->acked_tick >= WATCHING_ACK_TICKS;
    return self->snapshot_tick != self->acked_tick || self->events.acks_owed > 0;
}

static bool is_due(const uplink *self, uint32_t now_ms)
{
    uint32_t waited_ms = now_ms - self->written_ms;
    if (uplink_controls_to_wait(self) == 0 || waited_ms >= SIGN_OF_LIFE_MS)
        return true;
    if (waited_ms >= (self->is_steady ? STEADY_ACK_DELAY_MS : ACK_DELAY_MS) &&
        (self->fresh_count > 0 || owes_ack(self)))
        return true;
    return channel_due_bytes(&self->requests, PIECE_BYTES, now_ms) > 0;
}

size_t uplink_write(uplink *self, uint32_t now_ms, uint8_t message[WIRE_MESSAGE_BYTES])
{
    if (!is_due(self, now_ms))
        return 0;
    Chicane__ClientMessage written = CHICANE__CLIENT_MESSAGE__INIT;
    channel_slice piece = channel_take(&self->requests, PIECE_BYTES, now_ms);
    written.has_stream = written.has_stream_offset = piece.bytes > 0;
    written.has_knows_brief = written.knows_brief = piece.bytes > 0;
    written.stream = (ProtobufCBinaryData){piece.bytes, (uint8_t *)piece.data};
    written.stream_offset = piece.offset;
    static const uint8_t zeros[WIRE_PROMPT_MESSAGE_BYTES];
    written.has_padding = piece.bytes > 0 && piece.bytes < sizeof zeros;
    written.padding = (ProtobufCBinaryData){sizeof zeros - piece.bytes, (uint8_t *)zeros};
    uint32_t received[CHANNEL_ACK_VALUES];
    written.received = received;
    written.n_received = channel_ack(&self->events, received);

    uint8_t coded[INPUTS_MAX_BYTES];
    if (self->fresh_count > 0) {
        written.has_tick = written.has_controls = true;
        written.tick = self->control_tick & WIRE_SHORT_MASK;
        written.controls.data = coded;
        /* A whole snapshot later, a repeat would come too late. */
        uint32_t count = self->is_steady ? self->fresh_count : self->control_count;
        written.controls.len = inputs_encode(self->controls, count, self->fresh_count, coded);
    }
    written.has_snapshot = self->has_snapshot;
    written.snapshot = self->snapshot_tick & WIRE_SHORT_MASK;
    written.has_snapshot_held_ms =
        self->is_steady && self->snapshot_tick % TICKS_BETWEEN_TIMED_ACKS < WIRE_SNAPSHOT_TICKS;
    written.snapshot_held_ms = now_ms - self->snapshot_ms;
    written.has_state_wanted = written.state_wanted = self->state_wanted;

    self->fresh_count = 0;
    self->acked_tick = self->snapshot_tick;
    self->written_ms = now_ms;
    return chicane__client_message__pack(&written, message);
}
