/* The race's session, lights and standings. */
#include "client-sdk/core/view/race.h"
#include "client-sdk/core/words.h"

#include <string.h>

#define GREEN_FLAG_TICKS (3 * TICKS_PER_SECOND)

/* Counted from the tick that the next controls are for. */
static int32_t ticks_since(const chicane_race *race, uint32_t tick)
{
    return (int32_t)(race->tick + 1 - tick);
}

static int32_t ms_of(int32_t ticks)
{
    return fixed_mul_div(ticks, 1000, TICKS_PER_SECOND);
}

static bool is_racing(const race_schedule *schedule)
{
    return schedule->kind == CHICANE_RACE && schedule->phase == CHICANE_PHASE_RUNNING;
}

static bool is_on_grid(const chicane_race *race)
{
    return is_racing(&race->schedule) && ticks_since(race, race->schedule.start_tick) < 0;
}

uint8_t race_lights_lit(const chicane_race *race)
{
    int32_t lit_ticks = ticks_since(race, race->schedule.lights_tick);
    if (!is_on_grid(race) || lit_ticks < 0)
        return 0;
    return (uint8_t)fixed_min(lit_ticks / RACE_LIGHT_TICKS + 1, CHICANE_START_LIGHTS);
}

void chicane_race_session(const chicane_race *race, chicane_session *session)
{
    const race_schedule *schedule = &race->schedule;
    int32_t running_ticks = ticks_since(race, schedule->start_tick);
    bool green = is_racing(schedule) && running_ticks >= 0 && running_ticks < GREEN_FLAG_TICKS;
    *session = (chicane_session){
        .kind = schedule->kind,
        .phase = is_on_grid(race) ? CHICANE_PHASE_GRID : schedule->phase,
        .contact = schedule->contact,
        .laps = schedule->laps,
        .elapsed_ms = ms_of(running_ticks),
        .remaining_ms =
            schedule->timed ? fixed_max(-ms_of(ticks_since(race, schedule->end_tick)), 0) : -1,
        .lights = race_lights_lit(race),
        .flag = green && schedule->flag == CHICANE_FLAG_NONE ? CHICANE_FLAG_GREEN : schedule->flag,
        .scheduled_unix_s = schedule->scheduled_unix_s,
    };
    memcpy(session->room, schedule->room, sizeof session->room);
    memcpy(session->track, schedule->track, sizeof session->track);
    memcpy(session->event, schedule->event, sizeof session->event);
}

void race_watch_lights(chicane_race *race)
{
    bool on_grid = is_on_grid(race);
    uint8_t lit = race_lights_lit(race);
    if (lit > race->lights_shown)
        events_say(&race->events, CHICANE_EVENT_LIGHTS, lit, NULL);
    if (race->was_on_grid && !on_grid && is_racing(&race->schedule)) {
        events_say(&race->events, CHICANE_EVENT_LIGHTS, 0, NULL);
        events_say(&race->events, CHICANE_EVENT_SESSION, 0, NULL);
    }
    race->lights_shown = lit;
    race->was_on_grid = on_grid;
}

void race_show_flag(chicane_race *race, chicane_flag flag)
{
    if (flag != race->schedule.flag)
        events_say(&race->events, CHICANE_EVENT_FLAG, flag, NULL);
    race->schedule.flag = flag;
}

void race_set_order(chicane_race *race, const uint8_t *cars, size_t count)
{
    uint8_t before[CHICANE_MAX_CARS];
    size_t before_count = race->order_count;
    memcpy(before, race->order, sizeof before);
    uint32_t waiting = race->seats;
    race->order_count = 0;
    for (size_t i = 0; waiting && i < count + before_count; i++) {
        uint8_t car = i < count ? cars[i] : before[i - count];
        if (car >= CHICANE_MAX_CARS || !(waiting >> car & 1))
            continue;
        waiting &= ~(1U << car);
        race->order[race->order_count++] = car;
        race->standings[car].position = (uint8_t)race->order_count;
    }
}

/* A place in a race is settled once every car above has finished, and in qualifying only once every
 * car has. */
void race_tell_finishers(chicane_race *race, bool aloud)
{
    bool racing = race->schedule.kind == CHICANE_RACE;
    unsigned settled = 0;
    while (settled < race->order_count &&
           race->standings[race->order[settled]].status != CHICANE_RUNNING)
        settled++;
    if (!racing && (race->schedule.kind != CHICANE_QUALIFYING || settled < race->order_count))
        return;
    for (unsigned i = 0; i < settled; i++) {
        const chicane_standing *row = &race->standings[race->order[i]];
        uint32_t time_ms = racing ? row->total_ms : row->best_lap_ms;
        if (row->status != CHICANE_FINISHED || !time_ms ||
            race->finishers_told & SEAT_BIT(row->car))
            continue;
        race->finishers_told |= SEAT_BIT(row->car);
        if (aloud)
            race_say_car(race, CHICANE_EVENT_FINISHED, row->car, row->position, time_ms);
    }
}

void race_seat(chicane_race *race, unsigned car, const char *name)
{
    race_unseat(race, car);
    race->seats |= 1U << car;
    race->liveries[car] = (car_livery){0, 0};
    race->stints[car] = (car_stint){0};
    race->finishers_told &= ~SEAT_BIT(car);
    race->scores[car].position = 0;
    race->order[race->order_count++] = (uint8_t)car;
    race->standings[car] =
        (chicane_standing){.car = (uint8_t)car, .position = (uint8_t)race->order_count};
    WORDS_COPY(race->standings[car].name, name);
}

void race_unseat(chicane_race *race, unsigned car)
{
    race->seats &= ~(1U << car);
    race_set_order(race, NULL, 0);
}

void race_forget_times(chicane_race *race, unsigned car)
{
    chicane_standing *row = &race->standings[car];
    race->finishers_told &= ~SEAT_BIT(car);
    race->stints[car] = (car_stint){0};
    race->scores[car].position = 0;
    row->status = CHICANE_RUNNING;
    row->laps = row->laps_behind = 0;
    row->gap_ms = row->last_lap_ms = row->best_lap_ms = row->total_ms = row->penalty_ms = 0;
}

const chicane_score *chicane_race_score(const chicane_race *race, int car)
{
    return race_has_seat(race, (uint32_t)car) && race->scores[car].position ? &race->scores[car]
                                                                            : NULL;
}

unsigned chicane_race_standing_count(const chicane_race *race)
{
    return race->order_count;
}

const chicane_standing *chicane_race_standing(const chicane_race *race, unsigned index)
{
    return index < race->order_count ? &race->standings[race->order[index]] : NULL;
}

const chicane_standing *chicane_race_car_standing(const chicane_race *race, int car)
{
    bool present = car == CHICANE_GHOST ? race->has_ghost : race_has_seat(race, (uint32_t)car);
    return present ? &race->standings[car] : NULL;
}

chicane_event race_car_event(const chicane_race *race, chicane_event_type type, unsigned car,
                             unsigned code, uint32_t time_ms)
{
    chicane_event event = {.type = type, .car = (int)car, .code = code, .time_ms = time_ms};
    memcpy(event.name, race->standings[car].name, sizeof event.name);
    return event;
}

void race_say_car(chicane_race *race, chicane_event_type type, unsigned car, unsigned code,
                  uint32_t time_ms)
{
    chicane_event event = race_car_event(race, type, car, code, time_ms);
    events_push(&race->events, &event);
}

void race_say_penalty(chicane_race *race, unsigned car, offence kind, uint32_t penalty_ms)
{
    static const uint8_t faults[ALL_OFFENCES] = {[OFFENCE_JUMP_START] = CHICANE_LAP_JUMP_START,
                                                 [OFFENCE_CUT] = CHICANE_LAP_CUT,
                                                 [OFFENCE_WRONG_WAY] = CHICANE_LAP_WRONG_WAY};
    chicane_event event =
        race_car_event(race, CHICANE_EVENT_PENALTY, car, faults[kind], penalty_ms);
    const char *text = chicane_lap_fault_text(faults[kind]);
    if (kind >= OFFENCES)
        text = kind == OFFENCE_UNSERVED ? "drive-through not served" : "required stop not made";
    else if (penalty_ms == 0)
        text = kind == OFFENCE_CUT ? "drive-through for cutting" : "drive-through for a jump start";
    WORDS_COPY(event.text, text);
    events_push(&race->events, &event);
}
