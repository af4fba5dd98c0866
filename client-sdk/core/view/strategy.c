/* What lies behind <chicane/strategy.h>. */
#include "client-sdk/core/view/race.h"

#include <chicane/strategy.h>

_Static_assert(CHICANE_CAR_KINDS == CAR_KINDS && (int)CHICANE_PROTOTYPE == CAR_PROTOTYPE &&
                   (int)CHICANE_HARD == TYRES_HARD &&
                   (int)CHICANE_DRIVE_THROUGH == PIT_DRIVE_THROUGH &&
                   CHICANE_MAX_RATE == RULES_MAX_RATE && CHICANE_MAX_PIT_STOPS == RULES_MAX_STOPS &&
                   CHICANE_PIT_BOXES == PIT_BOXES,
               "the public numbers are the model's");

const char *chicane_car_kind_name(chicane_car_kind kind)
{
    return car_specs[car_kind_of(kind)].name;
}

bool chicane_car_kind_named(const char *name, chicane_car_kind *kind)
{
    car_kind found;
    if (!car_kind_named(name, &found))
        return false;
    *kind = (chicane_car_kind)found;
    return true;
}

const char *chicane_tyres_name(chicane_tyres tyres)
{
    return tyre_specs[(unsigned)tyres <= TYRES_HARD ? (unsigned)tyres : TYRES_NONE].name;
}

chicane_rules chicane_race_rules(const chicane_race *race)
{
    race_rules rules = race->schedule.rules;
    return (chicane_rules){.cars = race->schedule.kinds ? race->schedule.kinds : 1 << CAR_REVS,
                           .slipstream = rules.slipstream,
                           .tyre_wear = rules.tyre_wear,
                           .fuel = rules.fuel,
                           .damage = rules.damage,
                           .pit_stops = rules.pit_stops};
}

bool chicane_race_has_pits(const chicane_race *race)
{
    return rules_open_the_pits(race->schedule.rules);
}

chicane_status chicane_race_set_car(chicane_race *race, chicane_car_kind kind)
{
    if ((unsigned)kind >= CAR_KINDS)
        return CHICANE_ERR_ARGUMENT;
    race->setup_changed |= kind != race->setup.kind;
    race->setup.kind = (uint8_t)kind;
    return CHICANE_OK;
}

chicane_status chicane_race_set_start(chicane_race *race, chicane_tyres tyres,
                                      unsigned fuel_percent)
{
    if ((unsigned)tyres > TYRES_HARD || fuel_percent > 100)
        return CHICANE_ERR_ARGUMENT;
    race->setup_changed |= tyres != race->start.tyres || fuel_percent != race->start.fuel_percent;
    race->start = (pit_order){.tyres = (uint8_t)tyres, .fuel_percent = (uint8_t)fuel_percent};
    return CHICANE_OK;
}

chicane_car_kind chicane_race_car_kind(const chicane_race *race, int car)
{
    if (car == CHICANE_GHOST)
        return race->has_ghost ? (chicane_car_kind)race->ghost_kind : CHICANE_REVS;
    const racer *driven = race_racer(race, car);
    if (driven)
        return (chicane_car_kind)driven->car.setup.kind;
    return race_has_seat(race, (uint32_t)car) ? (chicane_car_kind)race->stints[car].kind
                                              : CHICANE_REVS;
}

static chicane_pit_order public_order(pit_order order)
{
    return (chicane_pit_order){order.call, order.tyres, order.fuel_percent, order.repair};
}

static void give_order(chicane_race *race, pit_order order)
{
    race->pit_order_changed |= pit_order_word(order) != pit_order_word(race->pit_order);
    race->pit_order = order;
}

chicane_status chicane_race_order_pit(chicane_race *race, const chicane_pit_order *order)
{
    if ((unsigned)order->call > PIT_DRIVE_THROUGH || (unsigned)order->tyres > TYRES_HARD ||
        order->fuel_percent > 100)
        return CHICANE_ERR_ARGUMENT;
    const racer *own = race_own_racer(race);
    if (!own || !chicane_race_has_pits(race) || racer_is_in_pit_lane(own))
        return CHICANE_ERR_STATE;
    pit_order given = {(uint8_t)order->call, (uint8_t)order->tyres, order->repair,
                       order->fuel_percent};
    give_order(race, order->call == CHICANE_STAY_OUT ? (pit_order){0} : given);
    return CHICANE_OK;
}

chicane_pit_order chicane_race_pit_order(const chicane_race *race)
{
    return public_order(race->pit_order);
}

static crew_outlook own_outlook(const chicane_race *race)
{
    const race_schedule *schedule = &race->schedule;
    const chicane_standing *row = &race->standings[race->own_car];
    if (schedule->kind != CHICANE_RACE)
        return (crew_outlook){0};
    return (crew_outlook){
        .is_race = true,
        .laps = schedule->phase != CHICANE_PHASE_RUNNING
                    ? row->laps + 1U
                    : (uint32_t)fixed_max(schedule->laps - row->laps_behind, 0),
        .remaining_s =
            schedule->timed ? (int32_t)(schedule->end_tick - race->tick) / TICKS_PER_SECOND : 0,
        .last_lap_ms = row->last_lap_ms,
        .drive_throughs = race->stints[race->own_car].drive_throughs_owed};
}

chicane_pit_order chicane_race_pit_advice(const chicane_race *race)
{
    const racer *own = race_own_racer(race);
    if (!own || !chicane_race_has_pits(race))
        return (chicane_pit_order){0};
    crew_outlook outlook = own_outlook(race);
    pit_order advice = crew_advice(own, &race->track->road, &outlook);
    advice.call = outlook.drive_throughs ? PIT_DRIVE_THROUGH : PIT_STOP;
    return public_order(advice);
}

void race_let_crew_call(chicane_race *race)
{
    const racer *own = race_own_racer(race);
    if (!own || race->pit_order.call || !crew_is_deciding(own, &race->track->road, race->tick))
        return;
    crew_outlook outlook = own_outlook(race);
    give_order(race, crew_call(own, &race->track->road, &outlook));
}

static uint16_t thousandths(int32_t share)
{
    return (uint16_t)fixed_mul(share + CONDITION_WHOLE / 2000, 1000, 24);
}

bool chicane_race_condition(const chicane_race *race, int car, chicane_condition *condition)
{
    static const uint8_t phases[] = {[PIT_ARRIVING] = CHICANE_PIT_ARRIVING,
                                     [PIT_STOPPED] = CHICANE_PIT_STOPPED,
                                     [PIT_LEAVING] = CHICANE_PIT_LEAVING};
    const racer *driven = race_racer(race, car);
    if (!driven)
        return false;
    const car_condition *now = &driven->condition;
    bool burns = racer_rules(driven).fuel;
    int32_t range_m = burns ? condition_range_m(now) : 0;
    *condition = (chicane_condition){
        .tyres = (chicane_tyres)now->tyres,
        .wear = thousandths(now->wear),
        .fuel = burns ? thousandths(now->fuel) : 1000,
        .fuel_laps_x10 = (uint16_t)(range_m * 10 / (race->track->road.length_m_q16 >> 16)),
        .front_damage = thousandths(now->damage[CAR_FRONT]),
        .rear_damage = thousandths(now->damage[CAR_REAR]),
        .tow = (uint16_t)(now->tow * 1000 / TOW_STRONGEST),
        .pit = phases[driven->pit.phase],
        .stop_left_ms =
            racer_is_in_pit_lane(driven) ? lap_time_ms((uint32_t)driven->pit.wait_ticks, 0) : 0,
        .box = (uint8_t)driven->pit.box};
    return true;
}

static uint8_t byte_count(int64_t count)
{
    return (uint8_t)fixed_clamp(fixed_saturate(count), 0, UINT8_MAX);
}

bool chicane_race_stint(const chicane_race *race, int car, chicane_stint *stint)
{
    if (!race_has_seat(race, (uint32_t)car))
        return false;
    const car_stint *known = &race->stints[car];
    const chicane_standing *row = &race->standings[car];
    uint32_t required = race->schedule.kind == CHICANE_RACE ? race->schedule.rules.pit_stops : 0;
    *stint = (chicane_stint){
        .kind = (chicane_car_kind)known->kind,
        .tyres = (chicane_tyres)known->tyres,
        .stint_laps = row->laps > known->from_lap ? (uint16_t)(row->laps - known->from_lap) : 0,
        .stops = byte_count(known->stops),
        .stops_owed = byte_count((int64_t)required - known->stops),
        .drive_throughs_owed = byte_count(known->drive_throughs_owed),
        .in_pit_lane = known->in_pit_lane,
        .last_stopped_ms = known->stopped_ms,
        .last_lane_ms = known->lane_ms};
    for (unsigned at = 0; at < row->position; at++)
        if (race->stints[race->order[at]].kind == known->kind)
            stint->class_position++;
    return true;
}

void race_take_stint(chicane_race *race, unsigned car, const car_stint *stint, bool aloud)
{
    bool has_stopped = stint->stops > race->stints[car].stops;
    race->stints[car] = *stint;
    if (aloud && has_stopped)
        race_say_car(race, CHICANE_EVENT_PIT_STOP, car, stint->tyres, stint->stopped_ms);
}

bool chicane_track_pit_lane(const chicane_track *track, chicane_pit_lane *lane)
{
    const pit_lane *laid = &track->road.pit;
    *lane = (chicane_pit_lane){.entry_m_q16 = laid->entry_m_q16,
                               .limit_m_q16 = laid->limit_m_q16,
                               .merge_m_q16 = laid->merge_m_q16,
                               .length_m_q16 = laid->length_m_q16,
                               .lane_m_q16 = laid->lane_offset_m_q16,
                               .boxes_m_q16 = laid->box_offset_m_q16,
                               .width_m_q16 = PIT_STRIP_M_Q16,
                               .first_box_m_q16 = laid->first_box_m_q16,
                               .box_pitch_m_q16 = laid->box_pitch_m_q16,
                               .limit_m_s_q16 = laid->limit_m_s_q16};
    return laid->length_m_q16 > 0;
}

int32_t chicane_track_pit_offset_m_q16(const chicane_track *track, int32_t into_m_q16)
{
    return pit_lane_offset_m_q16(&track->road.pit, into_m_q16);
}
