/* The course of a weekend: waiting, then each session running, finishing and showing its results.
 */
#include "server/core/league/inside.h"

/* How much longer a weekend waits for a driver who is loading its track. */
#define LOADING_WAIT_S 20
#define STOPPED_TICKS (30 * TICKS_PER_SECOND)
#define STALLED_RACE_TICKS (10 * 60 * TICKS_PER_SECOND)
#define MOVED_M_Q16 FIXED_Q16(20, 1)
#define GRACE_BASE_S 30
#define GRACE_SPEED_M_S 15

bool session_is_open(const league_room *room)
{
    return !room_is_racing(room) && (room->phase == ROOM_RUNNING || room->phase == ROOM_WAITING);
}

bool session_is_on_grid(const league_room *room)
{
    return room_is_racing(room) && room->phase == ROOM_RUNNING &&
           !tick_reached(room->all->tick, room->start_tick);
}

const char *session_phase_name(const league_room *room)
{
    static const char *const names[] = {"running", "waiting", "finishing", "results"};
    return session_is_on_grid(room) ? "grid" : names[room->phase];
}

static void set_end(league_room *room, uint32_t from_tick, uint32_t seconds)
{
    room->timed = true;
    room->end_tick = from_tick + seconds * TICKS_PER_SECOND;
}

/* With no `session`, it is the free practice before a weekend. */
static void begin(league_room *room, const settings_session *session, bool again)
{
    league *all = room->all;
    seats_deal(room);
    room->serial = ++room->place->sessions_begun;
    room->kind = session ? session->kind : SETTINGS_PRACTICE;
    room->phase = session ? ROOM_RUNNING : ROOM_WAITING;
    room->race_laps = session ? session->laps : 0;
    room->start_tick = all->tick + 1;
    room->timed = room->last_lap = false;
    room->event_open = schedule_event_is_open(room);
    field_init(&room->field, &room->track->road, room->rules->contact);
    timing_reset(room);
    if (room_is_racing(room))
        race_begin(room, again);
    if (session && session->seconds)
        set_end(room, room->start_tick, session->seconds);

    announce_session(room, NULL);
    announce_roster(room, NULL);
    announce_timing(room, NULL);
    FOR_EACH_SEAT (seat, room->taken) {
        room->seats[seat].moved_tick = room->start_tick;
        if (room_is_racing(room))
            seats_put_on_grid(room, seat);
        else
            seats_put_on_run_up(room, seat, false);
    }
    league_member *member;
    TAILQ_FOREACH (member, &room->members, in_room)
        if (member->seat == LEAGUE_NO_SEAT)
            seats_tell(room, member);
    if (session && (session->seconds || session->laps))
        league_log(all, "%s: %s on %s", room->label, settings_session_name(room->kind),
                   room->track->name);
}

static void take_latest_rules(league_room *room)
{
    if (!room->place->rules)
        return;
    settings *old = room->held;
    room->held = settings_hold(room->all->current);
    room->rules = room->place->rules;
    settings_release(old);
}

static named_track *track_due(league_room *room)
{
    size_t scheduled_round;
    int64_t start_s = schedule_next_start(room->all, room->place, &scheduled_round);
    if (room->rules->start_count > 0)
        room->round = scheduled_round;
    room->scheduled_unix_s = start_s;
    return settings_track_of_round(room->rules, room->round);
}

static bool is_same_track(const named_track *a, const named_track *b)
{
    return memcmp(a->digest, b->digest, sizeof a->digest) == 0 && strcmp(a->name, b->name) == 0;
}

void session_begin_weekend(league_room *room)
{
    take_latest_rules(room);
    named_track *track = track_due(room);
    if (!room->track || !is_same_track(room->track, track)) {
        league_member *member;
        named_track_release(room->track);
        room->track = named_track_hold(track);
        TAILQ_FOREACH (member, &room->members, in_room)
            announce_track(room, member);
        FOR_EACH_SEAT (seat, room->taken)
            seats_free(room, seat);
    }
    FOR_EACH_SEAT (seat, room->taken)
        room->seats[seat].prior_place = 0;
    room->session_index = 0;
    room->loading_wait_s = 0;
    room->has_result = room->is_spent = false;
    begin(room, settings_room_is_endless(room->rules) ? room->rules->sessions : NULL, false);
}

void session_adopt_settings(league_room *room)
{
    bool was_endless = settings_room_is_endless(room->rules);
    if (!was_endless && room->phase != ROOM_WAITING)
        return;
    take_latest_rules(room);
    /* The room stays on its track for as long as that is listed. */
    for (size_t i = 0; i < room->rules->tracks.count; i++)
        if (is_same_track(settings_track_of_round(room->rules, room->round + i), room->track)) {
            room->round += i;
            break;
        }
    if (room == TAILQ_FIRST(&room->place->copies))
        room->place->round = room->round;
    if (!is_same_track(track_due(room), room->track) ||
        room->field.contact != room->rules->contact ||
        was_endless != settings_room_is_endless(room->rules)) {
        session_begin_weekend(room);
    } else {
        room->timed &=
            room->rules->start_count == 0 && !room->rules->waits_for_admin && room->place->rules;
        announce_session(room, NULL);
    }
}

static void close_session(league_room *room)
{
    race_end(room, RECORD_RACE_COMPLETED);
    timing_order(room);
    for (uint32_t place = 0; place < room->order_count; place++) {
        room_seat *held = &room->seats[room->order[place]];
        bool has_result = room_is_racing(room) ? held->entry.laps : held->entry.best_lap_ms;
        held->prior_place = has_result ? place + 1 : 0;
    }
    room->done = room->taken;
}

static void show_results(league_room *room)
{
    close_session(room);
    room->phase = ROOM_RESULTS;
    set_end(room, room->all->tick + 1, room->rules->results_s);
    announce_timing(room, NULL);
    announce_session(room, NULL);
}

void session_next(league_room *room)
{
    bool waiting = room->phase == ROOM_WAITING;
    if (!waiting && room->phase != ROOM_RESULTS)
        close_session(room);
    room->session_index += !waiting;
    if (room->session_index < room->rules->session_count) {
        begin(room, &room->rules->sessions[room->session_index], false);
    } else {
        schedule_finish_round(room);
        session_begin_weekend(room);
    }
}

void session_restart(league_room *room)
{
    race_end(room, RECORD_RACE_ABANDONED);
    begin(room, room->phase == ROOM_WAITING ? NULL : &room->rules->sessions[room->session_index],
          true);
}

void session_desert(league_room *room)
{
    race_end(room, RECORD_RACE_COMPLETED);
    if (room->is_spent)
        schedule_finish_round(room);
}

void session_show_flag(league_room *room)
{
    uint32_t slow_lap_s = (uint32_t)(room->track->road.length_m_q16 >> 16) / GRACE_SPEED_M_S;
    room->phase = ROOM_FINISHING;
    set_end(room, room->all->tick + 1,
            room->rules->grace_s ? room->rules->grace_s : GRACE_BASE_S + slow_lap_s);
    announce_session(room, NULL);
}

/* Qualifying laps under way may be finished. */
static void end_qualifying(league_room *room)
{
    session_show_flag(room);
    FOR_EACH_SEAT (seat, room->field.present)
        if (!(room->field.racers[seat].flags & RACER_TIMING))
            timing_take_flag(room, seat);
}

static bool is_anyone_loading(const league_room *room)
{
    const league_member *member;
    TAILQ_FOREACH (member, &room->members, in_room)
        if (member->connection && member->drives && !member->ready)
            return true;
    return false;
}

/* A round of a championship or a calendar is run only once, so it is not left to bots. */
static bool needs_people(const league_room *room)
{
    return room->rules->championship[0] || room->rules->start_count > 0;
}

static bool has_starters(const league_room *room)
{
    return (needs_people(room) ? room->taken & ~room->bots : room->taken) != 0;
}

static void end_waiting(league_room *room)
{
    if (is_anyone_loading(room) && room->loading_wait_s++ < LOADING_WAIT_S) {
        set_end(room, room->all->tick + 1, 1);
        announce_session(room, NULL);
    } else if (has_starters(room)) {
        session_next(room);
    } else {
        room->timed = false;
        announce_session(room, NULL);
    }
}

void session_time_is_up(league_room *room)
{
    if (room->phase == ROOM_WAITING) {
        end_waiting(room);
    } else if (room->phase == ROOM_FINISHING) {
        show_results(room);
    } else if (room->phase == ROOM_RUNNING && room->kind == SETTINGS_QUALIFYING) {
        end_qualifying(room);
    } else if (room->phase == ROOM_RUNNING && room_is_racing(room)) {
        room->timed = false;
        room->last_lap = true;
        announce_session(room, NULL);
        announce_notice(room, "Time is up: the leader is on the last lap.");
    } else {
        session_next(room);
    }
}

bool session_extend(league_room *room, uint32_t seconds)
{
    const settings_room *rules = room->rules;
    bool waiting = room->phase == ROOM_WAITING && room->place->rules;
    if (waiting && room->scheduled_unix_s) {
        schedule_put_off(room->all, room->place, room->scheduled_unix_s, seconds);
        room->timed = false;
    } else if (room->timed) {
        room->end_tick += seconds * TICKS_PER_SECOND;
    } else if (waiting && !rules->waits_for_admin && rules->start_count == 0) {
        set_end(room, room->all->tick + 1, rules->wait_s + seconds);
    } else {
        return false;
    }
    return true;
}

static void review_waiting(league_room *room)
{
    const settings_room *rules = room->rules;
    if (room->timed || !room->place->rules || rules->waits_for_admin)
        return;
    if (rules->start_count == 0) {
        if (has_starters(room)) {
            set_end(room, room->all->tick + 1, rules->wait_s);
            announce_session(room, NULL);
        }
        return;
    }
    int64_t due_s = schedule_due_unix_s(room->place, room->scheduled_unix_s);
    int64_t now_s = room->all->unix_ms / 1000;
    if (!room->scheduled_unix_s || now_s < due_s)
        return;
    if (now_s - due_s > rules->late_start_s)
        session_begin_weekend(room);
    else if (has_starters(room))
        set_end(room, room->all->tick + 1, now_s - due_s > 1 ? rules->wait_s : 0);
    if (room->timed)
        announce_session(room, NULL);
}

/* The seats still in the session that have got further round in the last `ticks`. */
static uint32_t moving_seats(league_room *room, uint32_t ticks)
{
    uint32_t moving = 0, now = room->all->tick;
    FOR_EACH_SEAT (seat, room->field.present & ~room->done) {
        room_seat *held = &room->seats[seat];
        int64_t distance_m_q16 =
            racer_distance_m_q16(&room->field.racers[seat], &room->track->road);
        if (llabs(distance_m_q16 - held->moved_from_m_q16) > MOVED_M_Q16) {
            held->moved_from_m_q16 = distance_m_q16;
            held->moved_tick = now;
        }
        bool may_return = held->member && !held->member->ready && room_is_racing(room);
        if (may_return || !tick_reached(now, held->moved_tick + ticks))
            moving |= SEAT_BIT(seat);
    }
    return moving;
}

/* Bots do not race on for people who are waiting for a car, once those they raced have retired. */
static bool is_left_to_bots(const league_room *room)
{
    uint32_t people = room->taken & ~room->bots;
    FOR_EACH_SEAT (seat, people)
        if (room->seats[seat].entry.status != CLASSIFY_RETIRED)
            return false;
    return people != 0;
}

void session_review(league_room *room)
{
    if (room->event_open != schedule_event_is_open(room)) {
        room->event_open = !room->event_open;
        announce_session(room, NULL);
        announce_notice(room, "The event is %s.", room->event_open ? "open" : "closed");
    }
    if (room->phase == ROOM_RESULTS)
        return;
    if (room->rules->bots || room->bots)
        seats_settle_bots(room);
    if (room->phase == ROOM_WAITING) {
        review_waiting(room);
        return;
    }
    if (room->driver_count == 0 && needs_people(room)) {
        session_desert(room);
        session_begin_weekend(room);
        return;
    }
    if (room->kind == SETTINGS_PRACTICE)
        return;
    bool finishing = room->phase == ROOM_FINISHING, racing = room_is_racing(room);
    uint32_t moving = moving_seats(room, finishing ? STOPPED_TICKS : STALLED_RACE_TICKS);
    if ((!moving && (finishing || racing)) || (racing && is_left_to_bots(room))) {
        show_results(room);
    } else if (racing) {
        room->stale_order = true;
        race_show_blue_flags(room);
    }
}
