/* The own car: what the game asks of it, its controls, and what its steps bring. */
#include "client-sdk/core/view/race.h"

#include <chicane/pilot.h>
#include <string.h>

_Static_assert(CHICANE_TICKS_PER_S == TICKS_PER_SECOND && CHICANE_MAX_CARS == FIELD_SEATS &&
                   CHICANE_MAX_WING == CAR_MAX_WING && CHICANE_FULL_LOCK == CONTROL_MAX_STEER &&
                   CHICANE_TOP_GEAR == CONTROL_TOP_GEAR && CHICANE_MAX_SKILL == PILOT_MAX_SKILL &&
                   CHICANE_COLOURS == LIVERY_COLOURS && CHICANE_MAX_NUMBER == LIVERY_MAX_NUMBER,
               "the public limits are the model's");

#define HARDEST_CONTACT_M_S 16
#define RUBBING_TICKS 12
#define STUCK_TICKS (5 * TICKS_PER_SECOND / 2)
#define STANDING_M_S_Q16 FIXED_Q16(1, 2)
#define FLOUNDERING_M_S_Q16 FIXED_Q16(3, 1)

void race_init(chicane_race *race, const race_source *source)
{
    race->source = source;
    race->own_car = CHICANE_NO_CAR;
    race->setup = CAR_DEFAULT_SETUP;
}

void race_set_track(chicane_race *race, chicane_track *track)
{
    race->track = track;
    race->has_ghost = false;
    memset(&race->times, 0, sizeof race->times);
    if (track)
        events_say(&race->events, CHICANE_EVENT_TRACK, 0, race->schedule.track);
}

const chicane_track *chicane_race_track(const chicane_race *race)
{
    return race->track;
}

chicane_scenery chicane_race_scenery(const chicane_race *race)
{
    return (chicane_scenery)race->scenery;
}

void chicane_race_set_scenery(chicane_race *race, chicane_scenery scenery)
{
    race->scenery = scenery_of(scenery);
}

int chicane_race_own_car(const chicane_race *race)
{
    return race->own_car;
}

uint32_t chicane_race_tick(const chicane_race *race)
{
    return race->tick;
}

uint32_t chicane_race_frame_lag_q8(const chicane_race *race)
{
    return (uint32_t)race->lag_q8;
}

bool chicane_race_next_event(chicane_race *race, chicane_event *event)
{
    return events_pop(&race->events, event);
}

void chicane_race_set_controls(chicane_race *race, const chicane_controls *controls)
{
    race->controls = *controls;
}

void chicane_race_set_driver(chicane_race *race, chicane_driver *driver, void *context)
{
    race->driver = driver;
    race->driver_context = context;
}

chicane_status chicane_race_set_wings(chicane_race *race, unsigned front, unsigned rear)
{
    if (front > CHICANE_MAX_WING || rear > CHICANE_MAX_WING)
        return CHICANE_ERR_ARGUMENT;
    car_setup setup = {
        .front_wing = (int32_t)front, .rear_wing = (int32_t)rear, .kind = race->setup.kind};
    race->setup_changed |= memcmp(&setup, &race->setup, sizeof setup) != 0;
    race->setup = setup;
    return CHICANE_OK;
}

chicane_status chicane_race_set_livery(chicane_race *race, unsigned colour, unsigned number)
{
    if (colour > CHICANE_COLOURS || number > CHICANE_MAX_NUMBER)
        return CHICANE_ERR_ARGUMENT;
    race->livery_changed |= colour != race->own_livery.colour || number != race->own_livery.number;
    race->own_livery = livery_of(colour, number);
    return CHICANE_OK;
}

bool race_has_numbers(const chicane_race *race)
{
    for (unsigned at = 0; at < race->order_count; at++)
        if (race->liveries[race->order[at]].number)
            return true;
    return race->offline && race->own_car != CHICANE_NO_CAR && race->own_livery.number;
}

chicane_livery chicane_race_livery(const chicane_race *race, int car)
{
    if (!race_has_seat(race, (uint32_t)car))
        return (chicane_livery){0, 0};
    car_livery shown =
        race->offline && car == race->own_car ? race->own_livery : race->liveries[car];
    return (chicane_livery){shown.colour, shown.number};
}

chicane_status chicane_race_restart_lap(chicane_race *race)
{
    if (race->own_car == CHICANE_NO_CAR || race->schedule.kind == CHICANE_RACE)
        return CHICANE_ERR_STATE;
    race->restart_wanted = true;
    return CHICANE_OK;
}

void chicane_pilot_engage(chicane_race *race, unsigned skill, uint32_t seed)
{
    pilot_init(&race->own_pilot, skill < PILOT_MAX_SKILL ? skill : PILOT_MAX_SKILL, seed);
    race->pilot_engaged = !race->schedule.bans_autopilot;
}

void chicane_pilot_release(chicane_race *race)
{
    race->pilot_engaged = false;
}

void chicane_race_declare_program(chicane_race *race, bool program_drives)
{
    race->program_declared = program_drives;
}

bool chicane_race_bans_autopilot(const chicane_race *race)
{
    return race->schedule.bans_autopilot;
}

unsigned chicane_race_banned_aids(const chicane_race *race)
{
    return race->schedule.banned_aids;
}

void chicane_race_declare_aids(chicane_race *race, unsigned aids)
{
    race->own_aids = aids;
}

unsigned race_use_aids(chicane_race *race, unsigned wanted)
{
    race->stock_aids = wanted & ~race->schedule.banned_aids;
    return race->stock_aids;
}

bool chicane_pilot_engaged(const chicane_race *race)
{
    return race->pilot_engaged;
}

uint32_t chicane_pilot_lap_ms(chicane_race *race)
{
    return race->track ? track_pilot_lap_ms(race->track) : 0;
}

const pilot_line *race_line(chicane_race *race)
{
    return track_line(race->track);
}

uint32_t race_rollbacks(const chicane_race *race)
{
    return race->rollbacks;
}

bool race_is_offline(const chicane_race *race)
{
    return race->offline;
}

car_controls race_next_controls(chicane_race *race)
{
    if (race->pilot_engaged) {
        race_let_crew_call(race);
        return controls_clamped(
            race->source->pilot_drive(race, &race->own_pilot, track_line(race->track)));
    }
    if (race->driver) {
        race->lag_q8 = 0;
        race->driving = true;
        race->driver(race->driver_context, race, &race->controls);
        race->driving = false;
    }
    const chicane_controls *wanted = &race->controls;
    return controls_clamped((car_controls){
        .steer = wanted->steer,
        .throttle = wanted->throttle,
        .brake = wanted->brake,
        .gear = wanted->gear,
        .flags = (uint8_t)((wanted->clutch ? CONTROL_CLUTCH : 0) |
                           (wanted->starter ? CONTROL_STARTER : 0) |
                           (wanted->reset ? CONTROL_RESET : 0)),
    });
}

/* Whether the car is making no useful progress. Reversing counts as progress, and so does creeping
 * along the road or back towards it. */
static bool is_getting_nowhere(const racer *own, const track_road *road)
{
    const car_state *car = &own->car;
    if (car_speed_m_s_q16(car) < STANDING_M_S_Q16)
        return true;
    int32_t along_m_s_q16 = racer_along_m_s_q16(own, road);
    int32_t right_m_s_q16 = racer_across_m_s_q16(own, road);
    int32_t inward_m_s_q16 = own->place.offset_m_q16 < 0 ? right_m_s_q16 : -right_m_s_q16;
    if (car->gear == CONTROL_REVERSE)
        return false;
    if (car->surface == CAR_ON_TARMAC)
        return along_m_s_q16 < 0;
    return along_m_s_q16 < FLOUNDERING_M_S_Q16 && inward_m_s_q16 < STANDING_M_S_Q16;
}

static void watch_progress(chicane_race *race, const racer *own)
{
    if (own->reset_ticks > 0)
        return; /* The rescue aid keeps asking meanwhile, in case a control is lost on its way. */
    bool trying = race->controls.throttle > 0 && race->controls.brake == 0 &&
                  race->controls.gear != CHICANE_NEUTRAL && own->start_ticks == 0 &&
                  !racer_is_in_pit_lane(own) && !(own->flags & RACER_RESET_PRESSED);
    race->stuck_ticks = trying && is_getting_nowhere(own, &race->track->road)
                            ? (uint16_t)fixed_min(race->stuck_ticks + 1, STUCK_TICKS)
                            : 0;
}

bool race_is_stuck(const chicane_race *race)
{
    return race->stuck_ticks == STUCK_TICKS;
}

chicane_lap_fault chicane_race_last_lap_fault(const chicane_race *race)
{
    return race_fault_of(race->times.last_lap_faults);
}

void race_note_step(chicane_race *race, const racer *own, const racer_report *report)
{
    race_times *times = &race->times;
    const track_road *road = &race->track->road;
    if (report->events & RACER_LAP_DONE) {
        const lap_result *lap = &report->lap;
        times->last_lap_ms = lap->lap_ms;
        times->last_lap_faults = lap->faults;
        if (lap_is_valid(lap->faults) &&
            (!times->best_lap_ms || lap->lap_ms < times->best_lap_ms)) {
            times->best_lap_ms = lap->lap_ms;
            memcpy(times->best_sector_ms, lap->sector_ms, sizeof times->best_sector_ms);
            times->best_trace ^= 1;
            lap_trace_finish(&times->traces[times->best_trace], road, lap->lap_ms);
        }
    }
    lap_trace *current = &times->traces[times->best_trace ^ 1];
    /* A correction can put the car on a new lap with no report, so a clock that went back counts
     * too. */
    if ((report->events & RACER_LAP_STARTED) || racer_lap_ms(own) < current->last_ms)
        lap_trace_begin(current);
    lap_trace_note(current, own, road);
    watch_progress(race, own);
    if (racer_is_in_pit_lane(own))
        race->pit_order = (pit_order){0};
}

void race_confirm_lap(chicane_race *race, uint32_t lap_ms, bool valid)
{
    race_times *times = &race->times;
    times->last_lap_ms = lap_ms;
    if (valid && (!times->confirmed_best_ms || lap_ms < times->confirmed_best_ms))
        times->confirmed_best_ms = lap_ms;
    times->best_lap_ms = times->confirmed_best_ms;
}

void race_note_contact(chicane_race *race, int car, int32_t impact_m_s_q16, uint32_t quiet_ticks)
{
    if (race->tick - race->contact_tick < quiet_ticks + RUBBING_TICKS)
        return;
    race->contact_tick = race->tick;
    int32_t force = fixed_clamp((impact_m_s_q16 >> 8) / HARDEST_CONTACT_M_S, 1, UINT8_MAX);
    chicane_event event = event_of(CHICANE_EVENT_CONTACT, (unsigned)force);
    event.car = car;
    events_push(&race->events, &event);
}

chicane_lap_fault race_fault_of(uint32_t faults)
{
    if (faults & LAP_CUT)
        return CHICANE_LAP_CUT;
    if (faults & LAP_RESET)
        return CHICANE_LAP_RESET;
    if (faults & LAP_OFF_TRACK)
        return CHICANE_LAP_OFF_TRACK;
    if (faults & LAP_CONTACT)
        return CHICANE_LAP_CONTACT;
    if (faults & LAP_BARRIER)
        return CHICANE_LAP_BARRIER;
    if (faults & LAP_JUMP_START)
        return CHICANE_LAP_JUMP_START;
    if (faults & LAP_TOO_LONG)
        return CHICANE_LAP_TOO_LONG;
    return faults & LAP_RUN_UP ? CHICANE_LAP_RUN_UP : CHICANE_LAP_CLEAN;
}

void race_say_fault(chicane_race *race, chicane_lap_fault fault)
{
    events_say(&race->events, CHICANE_EVENT_LAP_FAULT, fault, chicane_lap_fault_text(fault));
}
