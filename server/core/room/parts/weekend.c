#include "server/core/room/parts/weekend.h"

#include "common/car/car.h"

/* Long enough for a lost announcement to be sent again. */
#define GRID_TICKS (2 * TICKS_PER_SECOND)
#define LIGHTS_TICKS (5 * 30)
#define LIGHTS_EXTRA_TICKS_MAX 45
/* Cars are held until the last light, or controls left over from the session before would be
 * punished as a jump start. */
#define RELEASE_TICKS (4 * 30)
/* How much longer a weekend waits for a driver who is loading its track. */
#define LOADING_WAIT_S 20
#define GRACE_BASE_S 30
#define GRACE_SPEED_M_S 15

static weekend_step set_end(room_weekend *weekend, uint32_t from_tick, uint32_t seconds)
{
    weekend->timed = true;
    weekend->end_tick = from_tick + seconds * TICKS_PER_SECOND;
    return WEEKEND_RETIMED;
}

void weekend_begin(room_weekend *weekend, const settings_session *session, uint32_t serial,
                   uint32_t tick, uint32_t chance)
{
    weekend->serial = serial;
    weekend->kind = session ? session->kind : SESSION_PRACTICE;
    weekend->phase = session ? ROOM_RUNNING : ROOM_WAITING;
    weekend->timed = false;
    weekend->start_tick = tick + 1;
    weekend->lights_tick = weekend->release_tick = 0;
    if (weekend->kind == SESSION_RACE) {
        weekend->lights_tick = tick + GRID_TICKS;
        weekend->start_tick = weekend->lights_tick + LIGHTS_TICKS + chance % LIGHTS_EXTRA_TICKS_MAX;
        weekend->release_tick = weekend->rules->hold_on_grid ? weekend->start_tick
                                                             : weekend->lights_tick + RELEASE_TICKS;
    }
    if (session && session->seconds)
        set_end(weekend, weekend->start_tick, session->seconds);
}

void weekend_show_flag(room_weekend *weekend, uint32_t tick, uint32_t track_length_m)
{
    uint32_t grace_s = weekend->rules->grace_s;
    weekend->phase = ROOM_FINISHING;
    set_end(weekend, tick + 1, grace_s ? grace_s : GRACE_BASE_S + track_length_m / GRACE_SPEED_M_S);
}

void weekend_show_results(room_weekend *weekend, uint32_t tick)
{
    weekend->phase = ROOM_RESULTS;
    set_end(weekend, tick + 1, weekend->rules->results_s);
}

bool weekend_extend(room_weekend *weekend, uint32_t tick, uint32_t seconds)
{
    const settings_room *rules = weekend->rules;
    if (weekend->timed)
        weekend->end_tick += seconds * TICKS_PER_SECOND;
    else if (weekend->phase == ROOM_WAITING && !rules->waits_for_admin && rules->start_count == 0)
        set_end(weekend, tick + 1, rules->wait_s + seconds);
    return weekend->timed;
}

weekend_step weekend_review_wait(room_weekend *weekend, const weekend_facts *facts)
{
    const settings_room *rules = weekend->rules;
    if (rules->waits_for_admin || !facts->has_starters)
        return WEEKEND_CARRY_ON;
    if (rules->start_count == 0)
        return set_end(weekend, facts->tick + 1, rules->wait_s);
    if (!facts->due_unix_s || facts->unix_s < facts->due_unix_s)
        return WEEKEND_CARRY_ON;
    bool is_late = facts->unix_s - facts->due_unix_s > 1;
    return set_end(weekend, facts->tick + 1, is_late ? rules->wait_s : 0);
}

static weekend_step end_waiting(room_weekend *weekend, const weekend_facts *facts)
{
    if (facts->anyone_loading && weekend->loading_wait_s++ < LOADING_WAIT_S)
        return set_end(weekend, facts->tick + 1, 1);
    return facts->has_starters ? WEEKEND_NEXT_SESSION : WEEKEND_RETIMED;
}

weekend_step weekend_pass_time(room_weekend *weekend, const weekend_facts *facts)
{
    weekend->timed = false;
    if (weekend->phase == ROOM_WAITING)
        return end_waiting(weekend, facts);
    if (weekend->phase == ROOM_FINISHING)
        return WEEKEND_SHOW_RESULTS;
    if (weekend->phase == ROOM_RESULTS || weekend->kind == SESSION_PRACTICE)
        return WEEKEND_NEXT_SESSION;
    return weekend->kind == SESSION_RACE ? WEEKEND_LAST_LAP : WEEKEND_END_QUALIFYING;
}

bool weekend_is_open(const room_weekend *weekend)
{
    return weekend->kind != SESSION_RACE &&
           (weekend->phase == ROOM_RUNNING || weekend->phase == ROOM_WAITING);
}

bool weekend_is_on_grid(const room_weekend *weekend, uint32_t tick)
{
    return weekend->kind == SESSION_RACE && weekend->phase == ROOM_RUNNING &&
           !tick_reached(tick, weekend->start_tick);
}

const char *weekend_phase_name(const room_weekend *weekend, uint32_t tick)
{
    static const char *const names[] = {"running", "waiting", "finishing", "results"};
    return weekend_is_on_grid(weekend, tick) ? "grid" : names[weekend->phase];
}
