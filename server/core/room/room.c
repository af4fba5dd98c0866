/* A room's members, and its tick. */
#include <stdio.h>

#include "common/math/random.h"
#include "server/core/league/inside.h"

#define REVIEW_TICKS (TICKS_PER_SECOND / 2)

/* A room's chances follow from its own name alone, so other rooms cannot change its races. */
static uint32_t room_seed(const league *all, const char *label)
{
    uint32_t seed = (uint32_t)all->host.seed ^ random_mix((uint32_t)(all->host.seed >> 32));
    for (; *label; label++)
        seed = random_mix(seed + (uint8_t)*label);
    return seed;
}

league_room *room_open(league *all, venue *place, uint32_t copy)
{
    league_room *room = memory_zeroed(sizeof *room), *later;
    room->all = all;
    room->place = place;
    room->copy = copy;
    room->stage.field = &room->field;
    snprintf(room->label, sizeof room->label, copy > 1 ? "%s#%u" : "%s", place->name, copy);
    room->random = room_seed(all, room->label) + (uint32_t)place->round;
    room->round = place->round;
    TAILQ_INIT(&room->members);
    TAILQ_INSERT_TAIL(&all->rooms, room, in_league);
    TAILQ_FOREACH (later, &place->copies, in_venue)
        if (later->copy > copy)
            break;
    if (later)
        TAILQ_INSERT_BEFORE(later, room, in_venue);
    else
        TAILQ_INSERT_TAIL(&place->copies, room, in_venue);
    session_begin_weekend(room);
    return room;
}

static void close_if_empty(league_room *room)
{
    if (room->is_pinned || !TAILQ_EMPTY(&room->members))
        return;
    league *all = room->all;
    session_desert(room);
    FOR_EACH_SEAT (seat, room->taken)
        seats_free(room, seat);
    all->link.room_closed(all->link.context, &room->stage);
    TAILQ_REMOVE(&all->rooms, room, in_league);
    TAILQ_REMOVE(&room->place->copies, room, in_venue);
    named_track_release(room->track);
    settings_release(room->held);
    free(room);
}

void room_enter(league_room *room, league_member *member)
{
    member->room = room;
    TAILQ_INSERT_TAIL(&room->members, member, in_room);
    ++*(member->drives ? &room->driver_count : &room->spectator_count);
}

void room_leave(league_member *member)
{
    league_room *room = member->room;
    const league_link *link = &room->all->link;
    member->ready = false;
    if (member->connection)
        link->place(link->context, member->connection, NULL, LEAGUE_NO_SEAT);
    TAILQ_REMOVE(&room->members, member, in_room);
    --*(member->drives ? &room->driver_count : &room->spectator_count);
    seats_give_up(room, member);
    member->room = NULL;
    close_if_empty(room);
}

void room_set_ready(league_member *member)
{
    league_room *room = member->room;
    if (member->seat == LEAGUE_NO_SEAT)
        seats_offer(room, member);
    else
        room->stale_roster |= SEAT_BIT(member->seat);
    seats_settle_bots(room);
    if (room->stale_roster)
        announce_roster(room, NULL);
    member->ready = true;
    announce_session(room, member);
    announce_roster(room, member);
    announce_timing(room, member);
    seats_tell(room, member);
    if (member->seat != LEAGUE_NO_SEAT && room->seats[member->seat].flag)
        member_send(room->all, member, EVENT(FLAG, flag, room->seats[member->seat].flag));
}

void room_set_away(league_member *member)
{
    member->away_tick = member->room->all->tick;
    member->room->connections[member->seat] = NULL;
    member->room->stale_roster |= SEAT_BIT(member->seat);
}

static void gather_controls(league_room *room)
{
    const league *all = room->all;
    FOR_EACH_SEAT (seat, room->field.present & ~room->bots) {
        car_controls *controls = &room->controls[seat];
        void *connection = room->connections[seat];
        if (connection && all->link.control(all->link.context, connection, all->tick, controls)) {
            controls->flags &= CONTROL_DRIVER_FLAGS;
        } else {
            *controls = (car_controls){.gear = controls->gear, .flags = CONTROL_ABSENT};
            room->stage.overridden |= SEAT_BIT(seat);
        }
    }
    FOR_EACH_SEAT (seat, room->to_reset)
        room->controls[seat].flags |= CONTROL_RESET;
    room->stage.overridden |= room->to_reset;
    room->to_reset = 0;
    FOR_EACH_SEAT (seat, room->field.present & room->bots)
        room->controls[seat] =
            pilot_drive_in_field(&room->seats[seat].bot, &room->track->line, &room->field, seat);
}

/* Members and cars whose time is up. The last of them takes the room with it. */
static void drop_the_long_gone(league_room *room)
{
    league *all = room->all;
    room->is_pinned = true;
    for (league_member *member = TAILQ_FIRST(&room->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_room);
        bool expired = all->tick - member->away_tick >= room->rules->rejoin_s * TICKS_PER_SECOND;
        if (!member->connection && (expired || member->seat == LEAGUE_NO_SEAT))
            member_free(all, member);
    }
    room->is_pinned = false;
    close_if_empty(room);
}

void room_step(league_room *room)
{
    league *all = room->all;
    if (room->race_id && all->tick == room->release_tick)
        race_release_cars(room);
    gather_controls(room);
    if (room->race_id)
        replay_record(&room->replay, &room->field, room->controls, all->tick);
    field_step(&room->field, room->controls);
    FOR_EACH_SEAT (seat, room->field.present & ~room->bots)
        proof_record(&room->proofs[seat], &room->field.inputs[seat]);
    if (room->race_id && replay_chunk_is_due(&room->replay))
        race_save_replay(room);
    room->stage.overridden |= room->field.disturbed;
    all->link.room_stepped(all->link.context, &room->stage, all->tick);
    room->stage.overridden = 0;

    if (room->field.eventful)
        timing_take_events(room);
    if (room->timed && tick_reached(all->tick + 1, room->end_tick))
        session_time_is_up(room);
    if (room->stale_roster)
        announce_roster(room, NULL);
    if (++room->ticks_run % REVIEW_TICKS != 0)
        return;
    session_review(room);
    if (room->ticks_run % TICKS_PER_SECOND == 0) {
        announce_timing(room, NULL);
        drop_the_long_gone(room);
    }
}
