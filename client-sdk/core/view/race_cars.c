/* What a game reads of the race's cars: their poses and dials. */
#include "client-sdk/core/view/race.h"

#include "common/car/ability.h"
#include "common/math/angle.h"

#include <string.h>

bool chicane_race_pose(chicane_race *race, int car, chicane_pose *pose)
{
    return race->track && car >= 0 && car <= CHICANE_GHOST &&
           race->source->pose(race, (unsigned)car, pose);
}

unsigned race_list_poses(chicane_race *race, chicane_placing cars[CHICANE_MAX_CARS + 1])
{
    const race_source *source = race->source;
    unsigned count = source->poses ? source->poses(race, cars) : 0;
    for (unsigned car = source->poses ? CHICANE_GHOST : 0; car <= CHICANE_GHOST; car++) {
        cars[count].car = (int)car;
        count += source->pose(race, car, &cars[count].pose);
    }
    return count;
}

static const racer *racer_of(const chicane_race *race, int car, car_controls *applied)
{
    if (!race->track || car < 0 || car >= CHICANE_MAX_CARS)
        return NULL;
    return race->source->racer_of(race, (unsigned)car, applied);
}

const racer *race_racer(const chicane_race *race, int car)
{
    car_controls applied;
    return racer_of(race, car, &applied);
}

const racer *race_own_racer(const chicane_race *race)
{
    return race_racer(race, race->own_car);
}

static chicane_surface surface_of(const car_state *car)
{
    if (car->surface == CAR_ON_TARMAC)
        return CHICANE_TARMAC;
    return car->surface == CAR_ON_KERB ? CHICANE_KERB : CHICANE_GRASS;
}

static void read_car(const racer *driven, const car_controls *applied, chicane_dials *dials)
{
    const car_state *car = &driven->car;
    int32_t sin_q16 = angle_sin_q16(car_yaw(car)), cos_q16 = angle_cos_q16(car_yaw(car));
    int32_t east = car->velocity_x_m_s_q16, north = car->velocity_z_m_s_q16;
    int32_t forward_m_s_q16 = fixed_dot(east, north, sin_q16, cos_q16, 16);
    int32_t revs_q8 = fixed_clamp(car->revs_q8, 0, CAR_RED_LINE_REVS * 256);
    *dials = (chicane_dials){
        .forward_m_s_q16 = forward_m_s_q16,
        .sideways_m_s_q16 = fixed_dot(east, north, cos_q16, -sin_q16, 16),
        .yaw_per_s = fixed_mul_q16(car->yaw_rate_rad_s_q16, ANGLE_PER_RADIAN),
        .rpm = (uint16_t)(revs_q8 * CHICANE_MAX_RPM / (CAR_RED_LINE_REVS * 256)),
        .gear = (int8_t)car->gear,
        .best_gear = (int8_t)car_next_gear(car->setup, car->gear,
                                           fixed_clamp(forward_m_s_q16, 0, CAR_MAX_SPEED_M_S_Q16)),
        .engine_on = car->engine != CAR_ENGINE_OFF,
        .held = driven->start_ticks > 0 && (driven->flags & RACER_HELD),
        .front_skidding = car->skid_ticks[CAR_FRONT] > 0,
        .rear_skidding = car->skid_ticks[CAR_REAR] > 0,
        .wrong_way = driven->flags & RACER_GOING_WRONG_WAY,
        .surface = surface_of(car),
        .front_wing = (uint8_t)car->setup.front_wing,
        .rear_wing = (uint8_t)car->setup.rear_wing,
        .controls = {applied->steer, applied->throttle, applied->brake, applied->gear,
                     applied->flags & CONTROL_CLUTCH, applied->flags & CONTROL_STARTER,
                     applied->flags & CONTROL_RESET},
    };
}

static void read_lap(const racer *driven, chicane_dials *dials)
{
    const racer_lap *lap = &driven->lap;
    dials->timing = driven->flags & RACER_TIMING;
    if (!dials->timing)
        return;
    dials->fault = race_fault_of(lap->faults);
    dials->sector = (uint8_t)lap->sector;
    dials->lap_ms = racer_lap_ms(driven);
    for (int32_t sector = 0; sector < lap->sector && sector < ROAD_SECTORS - 1; sector++)
        dials->sector_ms[sector] = (uint32_t)lap->split_ms[sector] -
                                   (sector > 0 ? (uint32_t)lap->split_ms[sector - 1] : 0);
}

bool chicane_race_dials(const chicane_race *race, int car, chicane_dials *dials)
{
    car_controls applied;
    const racer *driven = racer_of(race, car, &applied);
    if (!driven)
        return false;
    read_car(driven, &applied, dials);
    read_lap(driven, dials);
    if (car != race->own_car) {
        dials->last_lap_ms = race->standings[car].last_lap_ms;
        dials->best_lap_ms = race->standings[car].best_lap_ms;
        return true;
    }
    const race_times *times = &race->times;
    dials->last_lap_ms = times->last_lap_ms;
    dials->best_lap_ms = times->best_lap_ms;
    memcpy(dials->best_sector_ms, times->best_sector_ms, sizeof dials->best_sector_ms);
    dials->has_gap = lap_trace_gap(times->rival ? times->rival : &times->traces[times->best_trace],
                                   driven, &race->track->road, &dials->gap_ms);
    return true;
}
