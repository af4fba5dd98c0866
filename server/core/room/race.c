/* What only a race has: a grid, lights, gaps, flags, penalties, a result and a replay. */
#include <stdio.h>

#include "common/math/random.h"
#include "server/core/league/inside.h"

#define GRID_TICKS                                                                                 \
    (2 * TICKS_PER_SECOND) /* Long enough for a lost announcement to be sent again. */
#define LIGHTS_TICKS (5 * 30)
/* Cars are held until the last light, or controls left over from the session before would be
 * punished as a jump start. */
#define RELEASE_TICKS (4 * 30)
#define LIGHTS_EXTRA_TICKS_MAX 45
#define BLUE_ON_M_Q16 FIXED_Q16(50, 1)
#define BLUE_OFF_M_Q16 FIXED_Q16(80, 1)

/* The admin's names come first, then those with a result, then people before bots. */
static uint64_t grid_rank(const league_room *room, const room_seat *held, bool again)
{
    const venue *place = room->place;
    for (size_t i = 0; i < place->grid_names.count; i++)
        if (name_equal(place->grid_names.items[i], held->driver.name))
            return i;
    settings_grid order = place->has_grid_order ? place->grid_order : room->rules->grid;
    if (again && held->prior_grid && !place->has_grid_order)
        return (UINT64_C(1) << 32) + held->prior_grid;
    if (held->prior_place)
        return (UINT64_C(2) << 32) + (order == SETTINGS_GRID_REVERSED
                                          ? FIELD_SEATS - held->prior_place
                                          : held->prior_place);
    return (UINT64_C(3) + held->driver.is_bot) << 32 | held->arrival;
}

static void deal_grid(league_room *room, bool again)
{
    uint64_t ranks[FIELD_SEATS] = {0};
    FOR_EACH_SEAT (seat, room->taken)
        ranks[seat] = grid_rank(room, &room->seats[seat], again);
    FOR_EACH_SEAT (seat, room->taken) {
        int grid = 1;
        FOR_EACH_SEAT (other, room->taken)
            grid += ranks[other] < ranks[seat] || (ranks[other] == ranks[seat] && other < seat);
        room->seats[seat].entry.grid = (uint8_t)grid;
    }
    settings_words_free(&room->place->grid_names);
    room->place->has_grid_order = false;
}

static void record_entrants(const league_room *room, record *item)
{
    record_entrant entrants[FIELD_SEATS] = {0};
    size_t count = 0;
    FOR_EACH_SEAT (seat, room->taken) {
        const room_seat *held = &room->seats[seat];
        record_entrant *entrant = &entrants[held->entry.grid - 1];
        entrant->driver = held->driver;
        entrant->grid = held->entry.grid;
        entrant->status = held->entry.status;
        entrant->laps = held->entry.laps;
        entrant->race_time_us = (int64_t)held->entry.total_us;
        entrant->best_lap_ms = held->entry.best_lap_ms;
        entrant->penalty_ms = held->entry.penalty_ms;
        members_claim_name(room->all, &held->driver);
        count++;
    }
    item->payload = entrants;
    item->payload_bytes = count * sizeof *entrants;
    league_record(room->all, item);
    item->payload = NULL;
}

void race_begin(league_room *room, bool again)
{
    league *all = room->all;
    deal_grid(room, again);
    room->lights_tick = all->tick + GRID_TICKS;
    room->start_tick =
        room->lights_tick + LIGHTS_TICKS + random_below(&room->random, LIGHTS_EXTRA_TICKS_MAX);
    room->release_tick =
        room->rules->hold_on_grid ? room->start_tick : room->lights_tick + RELEASE_TICKS;
    if (!room->taken)
        return;
    room->race_id = all->next_race_id++;
    room->replay_parts = 0;
    room->replay_memory = memory_or_abort(malloc(REPLAY_MAX_CHUNK_BYTES));
    replay_recorder_init(&room->replay, room->replay_memory);

    record item = {.kind = RECORD_RACE_START};
    record_race_start *start = &item.race_start;
    start->race_id = room->race_id;
    start->room = league_record_room(room->place->rules ? room->place->rules : room->rules);
    memcpy(start->course, room->track->digest, sizeof start->course);
    memcpy(start->championship, room->rules->championship, NAME_SIZE);
    start->start_unix_ms = all->unix_ms + (room->start_tick - all->tick) * 1000 / TICKS_PER_SECOND;
    start->laps = room->race_laps;
    start->duration_s = room->rules->sessions[room->session_index].seconds;
    record_entrants(room, &item);
}

void race_release_cars(league_room *room)
{
    FOR_EACH_SEAT (seat, room->rules->hold_on_grid ? 0 : room->field.present) {
        racer released = room->field.racers[seat];
        released.flags &= ~(uint32_t)RACER_HELD;
        field_place(&room->field, seat, room->seats[seat].entry.grid, &released);
    }
}

static uint64_t crossing_us(const league_room *room, const racer_report *report)
{
    return classify_time_us(room->all->tick - room->start_tick, report->crossing_q12);
}

void race_cross_gate(league_room *room, uint32_t seat, const racer_report *report)
{
    room_seat *held = &room->seats[seat];
    uint32_t gate = held->entry.laps * ROAD_SECTORS + report->sector + 1;
    uint32_t time_ms = (uint32_t)((crossing_us(room, report) + 500) / 1000);
    if (gate > room->lead_gate) {
        room->lead_gate = gate;
        room->gate_ms[gate % ROOM_GATES] = time_ms;
    }
    uint32_t behind = room->lead_gate - gate;
    held->laps_down = behind / ROAD_SECTORS;
    held->gap_ms = behind < ROOM_GATES ? time_ms - room->gate_ms[gate % ROOM_GATES] : 0;
    room->stale_rows |= SEAT_BIT(seat);
}

static bool leads_the_running(const league_room *room, uint32_t seat)
{
    FOR_EACH_SEAT (other, room->taken & ~room->done & ~SEAT_BIT(seat))
        if (room->seats[other].entry.laps >= room->seats[seat].entry.laps)
            return false;
    return true;
}

void race_finish_lap(league_room *room, uint32_t seat, const racer_report *report)
{
    classify_entry *entry = &room->seats[seat].entry;
    entry->total_us = crossing_us(room, report);
    schedule_set_spent(room, true);
    if (room->phase == ROOM_RUNNING &&
        (room->race_laps ? entry->laps >= room->race_laps
                         : room->last_lap && leads_the_running(room, seat)))
        session_show_flag(room);
}

static void give_penalty(league_room *room, uint32_t seat, Chicane__Penalty__Reason reason,
                         uint32_t penalty_ms)
{
    static const char *const causes[] = {"a jump start", "cutting", "driving the wrong way"};
    room_seat *held = &room->seats[seat];
    if (penalty_ms == 0 || held->entry.penalty_ms > RACE_PENALTY_MS_MAX)
        return;
    held->entry.penalty_ms += penalty_ms;
    room->stale_rows |= SEAT_BIT(seat);
    Chicane__Penalty penalty = CHICANE__PENALTY__INIT;
    penalty.seat = seat;
    penalty.reason = reason;
    penalty.penalty_ms = penalty_ms;
    penalty.at_m = timing_place_m(room, seat);
    announce_event(room, EVENT(PENALTY, penalty, &penalty));
    char detail[96];
    snprintf(detail, sizeof detail, "%u.%03u s for %s on lap %u at %u m", penalty_ms / 1000,
             penalty_ms % 1000, causes[reason], held->entry.laps + 1, penalty.at_m);
    league_note(room->all, room->race_id, "server", "penalty", held->driver.name, detail);
}

void race_penalise(league_room *room, uint32_t seat, const racer_report *report)
{
    const settings_room *rules = room->rules;
    if (report->events & RACER_JUMPED_START)
        give_penalty(room, seat, CHICANE__PENALTY__REASON__JUMP_START,
                     rules->jump_start_penalty_s * 1000);
    if (report->events & RACER_CUT && rules->cut_penalty_s)
        give_penalty(room, seat, CHICANE__PENALTY__REASON__CUTTING,
                     rules->cut_penalty_s * 1000 + report->gained_ms);
    if (report->events & RACER_WRONG_WAY)
        give_penalty(room, seat, CHICANE__PENALTY__REASON__WRONG_WAY,
                     rules->wrong_way_penalty_s * 1000);
}

void race_retire(league_room *room, uint32_t seat)
{
    if (room->done & SEAT_BIT(seat))
        return;
    room->seats[seat].entry.status = CLASSIFY_RETIRED;
    room->seats[seat].parked = room->field.racers[seat];
    room->done |= SEAT_BIT(seat);
    room->stale_rows |= SEAT_BIT(seat);
    room->stale_order = true;
}

bool race_readmit(league_room *room, league_member *member)
{
    int seat = seats_find_deserted(room, member->key);
    if (!room->race_id || seat == LEAGUE_NO_SEAT || !member->drives ||
        room->seats[seat].entry.status != CLASSIFY_RETIRED)
        return false;
    room_seat *held = &room->seats[seat];
    if (held->parked.start_ticks > 0)
        return false;
    seats_occupy(room, (uint32_t)seat, member);
    /* It goes back exactly as it was, so that the lap's proof holds. The lap's clock stood still
     * meanwhile, so a reset makes the lap invalid as it stops the car. */
    field_place(&room->field, (uint32_t)seat, held->entry.grid, &held->parked);
    room->to_reset |= SEAT_BIT(seat);
    field_set_intangible(&room->field, (uint32_t)seat, true);
    field_set_intangible(&room->field, (uint32_t)seat, false);
    held->entry.status = CLASSIFY_RUNNING;
    held->moved_tick = room->all->tick;
    room->done &= ~SEAT_BIT(seat);
    room->stale_rows |= SEAT_BIT(seat);
    seats_tell(room, member);
    return true;
}

void race_show_blue_flags(league_room *room)
{
    const track_road *road = &room->track->road;
    uint32_t running = room->field.present & ~room->done;
    int64_t distances[FIELD_SEATS] = {0}, furthest = 0;
    FOR_EACH_SEAT (seat, running) {
        distances[seat] = racer_distance_m_q16(&room->field.racers[seat], road);
        furthest = distances[seat] > furthest ? distances[seat] : furthest;
    }
    FOR_EACH_SEAT (seat, running & ~room->bots) {
        bool was_blue = room->seats[seat].flag == CHICANE__FLAG__FLAG_BLUE, blue = false;
        int32_t reach_m_q16 = was_blue ? BLUE_OFF_M_Q16 : BLUE_ON_M_Q16;
        bool may_be_lapped = furthest - distances[seat] >= road->length_m_q16 - reach_m_q16;
        FOR_EACH_SEAT (other, may_be_lapped ? running : 0) {
            int64_t lead_m_q16 = distances[other] - distances[seat];
            blue |= lead_m_q16 > 0 &&
                    lead_m_q16 % road->length_m_q16 >= road->length_m_q16 - reach_m_q16;
        }
        timing_set_flag(room, seat, blue ? CHICANE__FLAG__FLAG_BLUE : CHICANE__FLAG__FLAG_NONE);
    }
}

void race_save_replay(league_room *room)
{
    record item = {.kind = RECORD_REPLAY,
                   .payload = room->replay_memory,
                   .payload_bytes = replay_take_chunk(&room->replay, &room->field),
                   .replay = {.race_id = room->race_id, .part = room->replay_parts}};
    if (item.payload_bytes == 0)
        return;
    room->replay_parts++;
    league_record(room->all, &item);
}

static void settle_result(league_room *room)
{
    FOR_EACH_SEAT (seat, room->taken & ~room->done)
        room->seats[seat].entry.status = CLASSIFY_UNFINISHED;
    timing_order(room);
    const classify_entry *winner = &room->seats[room->order[0]].entry;
    FOR_EACH_SEAT (seat, room->taken) {
        room_seat *held = &room->seats[seat];
        held->laps_down = winner->laps - held->entry.laps;
        held->gap_ms =
            held->laps_down ? 0 : classify_total_ms(&held->entry) - classify_total_ms(winner);
    }
    room->stale_rows = room->taken;
}

void race_end(league_room *room, record_ending ending)
{
    if (!room->race_id)
        return;
    if (room->lead_gate < ROAD_SECTORS)
        ending = RECORD_RACE_ABANDONED;
    room->has_result |= ending != RECORD_RACE_ABANDONED;
    schedule_set_spent(room, room->has_result);
    race_save_replay(room);
    settle_result(room);
    record item = {.kind = RECORD_RACE_END,
                   .race_end = {room->race_id, room->all->unix_ms, ending}};
    record_entrants(room, &item);
    if (ending == RECORD_RACE_ABANDONED)
        league_log(room->all, "%s: race %lld abandoned", room->label, (long long)room->race_id);
    else
        league_log(room->all, "%s: race %lld won by %s", room->label, (long long)room->race_id,
                   room->seats[room->order[0]].driver.name);
    free(room->replay_memory);
    room->replay_memory = NULL;
    room->race_id = 0;
}
