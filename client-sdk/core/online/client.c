#include "client-sdk/core/online/client.h"

#include "client-sdk/core/memory.h"
#include "client-sdk/core/reasons.h"
#include "client-sdk/core/words.h"

#include <string.h>

_Static_assert(CHICANE_MESSAGE_BYTES >= WIRE_MESSAGE_BYTES, "a message fits its buffer");

#define EVENT_WRAPPING_BYTES 256
#define ARENA_SPARE_BYTES 16384 /* For the longest lists. */
#define GHOST_BASE_BYTES 16384
#define GHOST_BYTES_PER_M 2
#define LOBBY_IDLE_US 20000
#define SILENT_US 1000000

typedef struct {
    size_t track, event, arena, ghost;
} client_sizes;

static client_sizes sizes_of(const chicane_client_config *config)
{
    uint32_t course_m = config->max_course_m;
    course_m = course_m && course_m < CHICANE_MAX_COURSE_M ? course_m : CHICANE_MAX_COURSE_M;
    client_sizes sizes = {
        .track = config->track_source ? 0 : chicane_track_bytes(course_m),
        .ghost = config->no_ghosts ? 0 : GHOST_BASE_BYTES + GHOST_BYTES_PER_M * (size_t)course_m};
    sizes.event = (sizes.ghost > COURSE_MAX_WIRE_BYTES ? sizes.ghost : COURSE_MAX_WIRE_BYTES) +
                  EVENT_WRAPPING_BYTES;
    sizes.arena = sizes.event + ARENA_SPARE_BYTES;
    return sizes;
}

size_t chicane_client_bytes(const chicane_client_config *config)
{
    client_sizes sizes = sizes_of(config ? config : &(chicane_client_config){0});
    return memory_rounded(sizeof(chicane_client)) + memory_rounded(sizes.track) +
           memory_rounded(sizes.event) + memory_rounded(sizes.arena) + memory_rounded(sizes.ghost);
}

static void start_connection(chicane_client *client)
{
    client_forget_room(client);
    uplink_init(&client->link, client->event_memory.at, (uint32_t)client->event_memory.bytes);
    memset(&client->meter, 0, sizeof client->meter);
    client->state = CHICANE_CONNECTING;
    client->heard = client->goodbye_owed = client->ghost_awaited = false;
    client->clock.running = false;
}

chicane_status chicane_client_init(void *memory, size_t memory_bytes,
                                   const chicane_client_config *config, chicane_client **client)
{
    const chicane_client_config chosen = config ? *config : (chicane_client_config){0};
    if (!memory_suits(memory, memory_bytes, chicane_client_bytes(&chosen)))
        return CHICANE_ERR_MEMORY;
    client_sizes sizes = sizes_of(&chosen);
    uint8_t *next = memory;
    chicane_client *self = memory_take(&next, sizeof *self);
    memset(self, 0, sizeof *self);
    self->event_memory = (client_block){memory_take(&next, sizes.event), sizes.event};
    self->arena_memory = (client_block){memory_take(&next, sizes.arena), sizes.arena};
    self->ghost_memory = (client_block){memory_take(&next, sizes.ghost), sizes.ghost};
    self->track_memory = (client_block){memory_take(&next, sizes.track), sizes.track};
    self->track_source = chosen.track_source;
    self->track_context = chosen.track_context;
    self->reconnects = chosen.reconnects;
    race_init(&self->race, &client_race_source);
    start_connection(self);
    *client = self;
    return CHICANE_OK;
}

void client_set_reason(chicane_client *client, chicane_reason reason, const char *text)
{
    client->reason = reason;
    WORDS_COPY(client->reason_text, text && text[0] ? text : chicane_reason_text(reason));
}

void client_forget_room(chicane_client *client)
{
    client_forget_cars(client);
    client->welcomed = client->course_awaited = false;
    client->race.seats = 0;
    client->race.order_count = 0;
    client->race.schedule = (race_schedule){0};
    client->state = CHICANE_LOBBY;
}

void chicane_client_link_opened(chicane_client *client)
{
    start_connection(client);
    client_set_reason(client, CHICANE_REASON_NONE, NULL);
    client_repeat_requests(client);
}

void chicane_client_link_closed(chicane_client *client, chicane_reason reason, const char *text,
                                bool retrying)
{
    if (client->state == CHICANE_DISCONNECTED && !retrying)
        return;
    bool was_connected = client->heard && client->state != CHICANE_DISCONNECTED;
    client_set_reason(client, reason, text);
    if (retrying) {
        start_connection(client);
        client_repeat_requests(client);
    } else {
        client->state = CHICANE_DISCONNECTED;
    }
    if (was_connected || !retrying)
        events_say(&client->race.events,
                   retrying ? CHICANE_EVENT_RECONNECTING : CHICANE_EVENT_DISCONNECTED, reason,
                   client->reason_text);
}

void client_give_up(chicane_client *client, chicane_reason reason)
{
    client->goodbye_owed |= client->state != CHICANE_DISCONNECTED;
    chicane_client_link_closed(client, reason, NULL, false);
}

void chicane_client_disconnect(chicane_client *client)
{
    client_give_up(client, CHICANE_REASON_LEFT);
}

static void lose_link(chicane_client *client, chicane_reason reason)
{
    chicane_client_link_closed(client, reason, NULL,
                               client->reconnects && reason == CHICANE_REASON_TIMED_OUT);
}

static void pass_time(chicane_client *client, uint32_t now_us)
{
    uint32_t elapsed_us = stopwatch_advance(&client->watch, now_us);
    client->unspent_us += elapsed_us;
    if (client->meter.silence_us < INT32_MAX)
        client->meter.silence_us += elapsed_us;
    if (client->clock.running)
        pacer_advance(&client->clock, elapsed_us);
}

void client_time_answer(chicane_client *client)
{
    client_meter *meter = &client->meter;
    uint32_t taken_us = client->watch.last_us - meter->asked_us;
    if (meter->asked && (meter->answer_us == 0 || taken_us < meter->answer_us))
        meter->answer_us = taken_us;
    meter->asked = false;
}

static void read_events(chicane_client *client)
{
    const uint8_t *event;
    uint32_t event_bytes;
    while (client->state != CHICANE_DISCONNECTED) {
        channel_reading reading = channel_read(&client->link.events, &event, &event_bytes);
        if (reading == CHANNEL_EMPTY)
            return;
        if (reading == CHANNEL_STRING)
            client_take_event(client, event, event_bytes);
        else
            client_miss_event(client);
    }
}

chicane_status chicane_client_receive(chicane_client *client, const uint8_t *message,
                                      size_t message_bytes, uint32_t now_us)
{
    if (client->state == CHICANE_DISCONNECTED)
        return CHICANE_ERR_STATE;
    pass_time(client, now_us);
    uplink_snapshot snapshot;
    uplink_news news =
        uplink_receive(&client->link, message, message_bytes, client->watch.ms, &snapshot);
    if (news == UPLINK_MALFORMED)
        return CHICANE_ERR_MALFORMED;
    client->stats.bytes_in += (uint32_t)message_bytes;
    client->meter.silence_us = 0;
    client->heard = true;
    if (client->state == CHICANE_CONNECTING)
        client->state = client->join.wanted ? CHICANE_JOINING : CHICANE_LOBBY;
    read_events(client);
    if (client->state == CHICANE_DISCONNECTED)
        return CHICANE_OK;
    if (news == UPLINK_SNAPSHOT)
        client_take_snapshot(client, &snapshot);
    else if (news == UPLINK_CLOSED)
        lose_link(client, reason_of_closing(client->link.closing));
    return CHICANE_OK;
}

void chicane_client_update(chicane_client *client, uint32_t now_us)
{
    pass_time(client, now_us);
    uint32_t elapsed_us = client->unspent_us;
    client->unspent_us = 0;
    if (client->state == CHICANE_DISCONNECTED)
        return;
    if (client->heard && client->meter.silence_us >= WIRE_TIMEOUT_MS * 1000U) {
        lose_link(client, CHICANE_REASON_TIMED_OUT);
        return;
    }
    client_send_changes(client);
    client_drive(client, elapsed_us);
}

size_t chicane_client_next_message(chicane_client *client, uint8_t message[CHICANE_MESSAGE_BYTES])
{
    size_t bytes = 0;
    if (client->goodbye_owed)
        bytes = wire_write_closing(CHICANE__CLOSING__CLOSING_LEFT, message);
    else if (client->state != CHICANE_DISCONNECTED)
        bytes = uplink_write(&client->link, client->watch.ms, message);
    client->goodbye_owed = false;
    if (bytes > 0 && client->meter.asking) {
        client->meter.asking = false;
        client->meter.asked = true;
        client->meter.asked_us = client->watch.last_us;
    }
    client->stats.bytes_out += (uint32_t)bytes;
    return bytes;
}

uint32_t chicane_client_idle_us(const chicane_client *client)
{
    if (client->state != CHICANE_IN_ROOM)
        return LOBBY_IDLE_US;
    uint32_t ticks = uplink_controls_to_wait(&client->link);
    return pacer_wait_us(&client->clock, ticks > 0 ? ticks : 1);
}

chicane_race *chicane_client_race(chicane_client *client)
{
    return &client->race;
}

chicane_state chicane_client_state(const chicane_client *client)
{
    return client->state;
}

chicane_role chicane_client_role(const chicane_client *client)
{
    return client->role;
}

chicane_reason chicane_client_reason(const chicane_client *client)
{
    return client->reason;
}

const char *chicane_client_reason_text(const chicane_client *client)
{
    return client->reason_text;
}

const char *chicane_client_server_name(const chicane_client *client)
{
    return client->server_name;
}

const char *chicane_client_driver_name(const chicane_client *client)
{
    return client->driver_name;
}

unsigned chicane_client_download_percent(const chicane_client *client)
{
    uint32_t have_bytes, all_bytes;
    if (!client->course_awaited)
        return client->welcomed && client->race.track ? 100 : 0;
    if (!channel_progress(&client->link.events, &have_bytes, &all_bytes) || all_bytes == 0)
        return 0;
    return have_bytes * 100 / all_bytes;
}

static uint8_t quality_of(const chicane_client *client, const chicane_link_stats *stats)
{
    static const struct {
        uint32_t delay_us, loss_permille;
    } worst[] = {{400000, 150}, {200000, 60}, {100000, 20}};
    if (!client->heard || client->state == CHICANE_DISCONNECTED ||
        (client->state == CHICANE_IN_ROOM && stats->silence_us >= SILENT_US))
        return 0;
    unsigned quality = 1;
    for (size_t i = 0; i < sizeof worst / sizeof *worst; i++)
        quality += stats->round_trip_us + stats->jitter_us <= worst[i].delay_us &&
                   stats->loss_permille <= worst[i].loss_permille;
    return (uint8_t)quality;
}

void chicane_client_stats(const chicane_client *client, chicane_link_stats *stats)
{
    const client_meter *meter = &client->meter;
    *stats = client->stats;
    stats->round_trip_us =
        meter->trip_us ? (uint32_t)fixed_max(meter->trip_us, 0) : meter->answer_us;
    stats->jitter_us = (uint32_t)meter->jitter_us;
    stats->silence_us = meter->silence_us;
    stats->loss_permille = (uint16_t)fixed_mul_q16(meter->loss_q16, 1000);
    stats->events_dropped = client->race.events.dropped;
    stats->quality = quality_of(client, stats);
}
