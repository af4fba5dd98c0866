/* A room's life, and its tick. */
#include "common/math/random.h"
#include "server/core/base/memory.h"
#include "server/core/room/inside.h"

#define REVIEW_TICKS (TICKS_PER_SECOND / 2)

/* A room's chances follow from its own name alone, so other rooms cannot change its races. */
static uint32_t room_seed(uint64_t server_seed, const char *label)
{
    uint32_t seed = (uint32_t)server_seed ^ random_mix((uint32_t)(server_seed >> 32));
    for (; *label; label++)
        seed = random_mix(seed + (uint8_t)*label);
    return seed;
}

league_room *room_open(league_shared *shared, venue *place, uint32_t copy)
{
    room_parts *room = memory_zeroed(sizeof *room);
    league_room *head = &room->head;
    *head = (league_room){.stage.field = &room->cars.field, .place = place, .copy = copy};
    venue_label(place, copy, head->label);
    venue_add_copy(place, head);
    room->shared = shared;
    room->cars.tick = shared->tick;
    room->round.turn = place->calendar.turn;
    room->cars.random = room_seed(shared->host.seed, head->label) + (uint32_t)room->round.turn;
    roster_init(&room->roster);
    room->recorder.shared = room->announcer.shared = shared;
    room->recorder.roster = room->announcer.roster = &room->roster;
    room->recorder.cars = &room->cars;
    room->recorder.timing = &room->timing;
    room->announcer.keeper = room->cars.keeper = &room->timing.keeper;
    sessions_begin_weekend(room);
    return head;
}

void room_close(league_room *head)
{
    room_parts *room = PARTS_OF(head);
    const league_link *link = &room->shared->link;
    sessions_desert(room);
    incidents_end(room);
    FOR_EACH_SEAT (seat, room->roster.taken)
        recorder_close_seat(&room->recorder, seat);
    link->room_closed(link->context, &head->stage);
    TAILQ_REMOVE(&head->place->copies, head, in_venue);
    timing_free(&room->timing);
    settings_words_free(&room->chosen_grid.names);
    named_track_release(room->track);
    settings_release(room->held);
    free(room);
}

void room_interrupt(league_room *head)
{
    sessions_end_race(PARTS_OF(head), RECORD_RACE_INTERRUPTED, false);
}

static void drive(room_parts *room)
{
    const league_shared *shared = room->shared;
    const room_weekend *weekend = &room->weekend;
    league_stage *stage = &room->head.stage;
    if (room->cars.tick == weekend->release_tick && recorder_is_racing(&room->recorder) &&
        !weekend->rules->hold_on_grid)
        cars_release(&room->cars);
    stage->overridden = cars_gather_controls(&room->cars, shared, room->roster.bots);
    incidents_keep_order(room);
    recorder_take_controls(&room->recorder);
    cars_step(&room->cars, room->roster.bots);
    recorder_take_step(&room->recorder);
    stage->overridden |= room->cars.field.disturbed;
    shared->link.room_stepped(shared->link.context, stage, room->cars.tick);
}

/* Returns the ticks since the session began. */
static int32_t step(room_parts *room)
{
    uint32_t tick = ++room->cars.tick;
    int32_t ticks = (int32_t)(tick - room->weekend.start_tick);
    drive(room);
    timekeeper_news news;
    bool has_news = timekeeper_watch(&room->timing.keeper, &room->cars.field, ticks, &news);
    incidents_watch(room, ticks);
    if (has_news)
        laps_take_news(room, &news);
    if (weekend_time_is_up(&room->weekend, tick))
        schedule_pass_time(room);
    if (ticks % REVIEW_TICKS == 0)
        schedule_review(room);
    return ticks;
}

bool room_catch_up(league_room *head)
{
    room_parts *room = PARTS_OF(head);
    const league_shared *shared = room->shared;
    if (shared->link.prefetch)
        shared->link.prefetch(room->cars.connections, shared->tick);
    bool gaps_measured = false, second_passed = false;
    while (room->cars.tick != shared->tick) {
        int32_t ticks = step(room);
        gaps_measured |= ticks % TRAIL_STEP_TICKS == 0;
        second_passed |= ticks % TICKS_PER_SECOND == 0;
    }
    if (gaps_measured || room->roster.changed)
        tell_changes(room);
    return second_passed;
}
