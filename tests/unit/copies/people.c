#include "client-sdk/core/view/inside.h"
#include "common/car/ability.h"
#include "common/math/random.h"
#include "common/pilot/pilot.h"
#include "tests/unit/copies/laps.h"
#include "tests/unit/scene/outing.h"

#include <chicane/aids.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REACTION_TICKS = 16, TRIES_LAPS = 3 };

typedef struct {
    driver_kind kind;
    uint32_t random, tick;
    /* Habits. */
    double look_ahead_s, tolerance_rad, braking_m_s2, carelessness, quickness;
    uint32_t reaction_ticks, glance_ticks;
    int tremor, pedal_tremor;
    bool holds_keys; /* Rather than tap them. */
    pilot intention;
    /* The moment. */
    double drift, wheel, throttle, brake;
    chicane_input decided, pending[MOST_REACTION_TICKS];
    chicane_aids aids;
    car_controls controls;
} person;

double uniform(uint32_t *random, double low, double high)
{
    return low + (high - low) * random_next(random) / UINT32_MAX;
}

void catcher_init(lap_catcher *self)
{
    self->lap = (driven_lap){0};
    proof_recorder_init(&self->recorder, self->memory, sizeof self->memory);
}

bool catcher_step(lap_catcher *self, racer *car, const track_road *road, car_controls controls)
{
    racer_input input = {.controls = controls_clamped(controls)};
    racer_report report;
    uint32_t events = racer_step(car, road, &input, &report);
    proof_record(&self->recorder, &input);
    if (events & RACER_LAP_DONE && lap_is_for_board(report.lap.faults)) {
        size_t bytes = proof_finish(&self->recorder, car);
        self->lap = (driven_lap){report.lap, memcpy(malloc(bytes), self->memory, bytes), bytes};
    }
    if (events & RACER_LAP_STARTED)
        proof_begin(&self->recorder, car);
    return events & RACER_LAP_DONE;
}

static person person_of(driver_kind kind, uint32_t seed)
{
    person self = {.kind = kind, .random = random_mix(seed)};
    uint32_t *random = &self.random;
    self.look_ahead_s = uniform(random, 0.5, 1.3);
    self.tolerance_rad = uniform(random, 0.025, 0.05);
    self.braking_m_s2 = uniform(random, 12, 40);
    self.carelessness = fmax(0, uniform(random, -0.3, 1));
    self.quickness = uniform(random, 0.3, 0.9);
    self.reaction_ticks = (uint32_t)random_between(random, 8, MOST_REACTION_TICKS);
    self.glance_ticks = (uint32_t)random_between(random, 1, 6);
    self.tremor = kind == THE_PILOT ? 0 : random_between(random, kind == WHEEL_LIKE_THE_PILOT, 3);
    self.pedal_tremor = kind == WHEEL_ALONE ? random_between(random, 0, 2) : 0;
    self.holds_keys = random_below(random, 2);
    int skill = kind == KEYS_ALONE             ? random_between(random, 0, 40)
                : kind == WHEEL_LIKE_THE_PILOT ? random_between(random, 90, PILOT_MAX_SKILL)
                                               : random_between(random, 50, PILOT_MAX_SKILL);
    pilot_init(&self.intention, (unsigned)skill, random_next(random));
    self.aids.enabled = kind == KEYS_ALONE ? CHICANE_AID_GEARS : CHICANE_ALL_AIDS;
    return self;
}

static int trembling(person *self, double value, int by)
{
    return (int)lround(value) + random_between(&self->random, -by, by);
}

/* Looks down the road, and turns if that point is off to one side. */
static chicane_input glance(person *self, const track_road *road, const racer *own)
{
    double speed_m_s = car_speed_m_s_q16(&own->car) / 65536.0;
    int32_t ahead_m_q16 = (int32_t)((6 + speed_m_s * self->look_ahead_s) * 65536);
    road_place aim =
        road_place_at(road, road_advance(road, own->place.distance_m_q16, ahead_m_q16), 0);
    road_point at = road_point_of(road, &aim);
    double bearing_rad = atan2(at.x_m_q16 - own->car.x_m_q16, at.z_m_q16 - own->car.z_m_q16);
    double off_rad =
        remainder(bearing_rad - car_yaw(&own->car) * M_PI / 32768, 2 * M_PI) + 0.02 * self->drift;
    bool brakes =
        abs(road->samples[aim.sample].curvature_per_m_q16) / 65536.0 * speed_m_s * speed_m_s >
        self->braking_m_s2;
    chicane_input input = {.throttle = brakes ? 0 : CHICANE_FULL_PEDAL,
                           .brake = brakes ? CHICANE_FULL_PEDAL : 0};
    if (self->kind == WHEEL_WITH_AIDS) {
        input.steer = (int16_t)fmax(-500, fmin(500, off_rad * 60 / self->tolerance_rad));
    } else {
        input.left = -off_rad > self->tolerance_rad;
        input.right = off_rad > self->tolerance_rad;
    }
    return input;
}

static chicane_input steer_by_eye(person *self, const track_road *road, const racer *own)
{
    if (self->tick % self->glance_ticks == 0)
        self->decided = glance(self, road, own);
    chicane_input *due = &self->pending[self->tick % self->reaction_ticks], input = *due;
    *due = self->decided;
    self->wheel += (input.steer - self->wheel) * self->quickness;
    if (self->kind == WHEEL_WITH_AIDS)
        input.steer = (int16_t)trembling(self, self->wheel, self->tremor);
    return input;
}

/* Taps the keys to stay near what a practised driver would do with a wheel and pedals. */
static chicane_input tap_keys(person *self, car_controls wanted, const racer *own)
{
    double steer = wanted.steer + 8 * self->drift;
    self->throttle += wanted.throttle - self->decided.throttle;
    self->brake += wanted.brake - self->decided.brake;
    if (random_below(&self->random, 8) == 0)
        return self->decided; /* No finger is on time to the tick. */
    if (self->holds_keys) {
        self->decided.throttle = wanted.throttle > 110 ? CHICANE_FULL_PEDAL : 0;
        self->decided.brake = wanted.brake > 90 ? CHICANE_FULL_PEDAL : 0;
    } else if (self->tick % self->glance_ticks == 0) {
        self->decided.throttle = self->throttle > 128 ? CHICANE_FULL_PEDAL : 0;
        self->decided.brake = self->brake > 128 && wanted.brake ? CHICANE_FULL_PEDAL : 0;
    }
    self->decided.right = steer > 20 && own->car.steer < steer + 30;
    self->decided.left = steer < -20 && own->car.steer > steer - 30;
    return self->decided;
}

static car_controls turn_wheel(person *self, car_controls wanted, const racer *own)
{
    if (self->kind == WHEEL_ALONE) {
        self->wheel += (wanted.steer + 8 * self->drift - self->wheel) * self->quickness;
        self->throttle += (wanted.throttle - self->throttle) * self->quickness;
        self->brake += (wanted.brake - self->brake) * self->quickness;
        wanted.steer = (int16_t)lround(self->wheel);
        wanted.throttle =
            (uint8_t)fixed_clamp(trembling(self, self->throttle, self->pedal_tremor), 0, 255);
        wanted.brake =
            (uint8_t)fixed_clamp(trembling(self, self->brake, self->pedal_tremor), 0, 255);
        car_shift_automatically(&own->car, &wanted);
    }
    wanted.steer = (int16_t)trembling(self, wanted.steer, self->tremor);
    return wanted;
}

static void drive(void *context, chicane_race *race, chicane_controls *controls)
{
    person *self = context;
    const racer *own = race_own_racer(race);
    const pilot_line *line = race_line(race);
    self->tick++;
    self->drift = self->drift * 0.97 + uniform(&self->random, -0.4, 0.4) * self->carelessness;
    if (self->kind >= WHEEL_ALONE) {
        car_controls made = turn_wheel(self, pilot_drive(&self->intention, line, own), own);
        *controls = (chicane_controls){.steer = made.steer,
                                       .throttle = made.throttle,
                                       .brake = made.brake,
                                       .gear = made.gear,
                                       .clutch = made.flags & CONTROL_CLUTCH,
                                       .starter = made.flags & CONTROL_STARTER};
    } else {
        self->aids.input = self->kind == KEYS_ALONE
                               ? tap_keys(self, pilot_drive(&self->intention, line, own), own)
                               : steer_by_eye(self, line->road, own);
        chicane_aids_drive(&self->aids, race, controls);
    }
    int flags = controls->clutch * CONTROL_CLUTCH | controls->starter * CONTROL_STARTER |
                controls->reset * CONTROL_RESET;
    self->controls = (car_controls){controls->steer, controls->throttle, controls->brake,
                                    controls->gear,  (uint8_t)flags,     0};
}

driven_lap honest_lap(const test_course *track, driver_kind kind, uint32_t seed)
{
    static lap_catcher catcher;
    catcher_init(&catcher);
    person self = person_of(kind, seed);
    outing out = outing_start(track, 0, 0);
    chicane_race_set_driver(out.race, drive, &self);
    racer car = *race_own_racer(out.race);
    uint32_t most_ticks = (uint32_t)(track->road.length_m_q16 >> 16) * 4 * TRIES_LAPS;
    while (!catcher.lap.proof && self.tick < most_ticks) {
        chicane_practice_step(out.practice, 1);
        catcher_step(&catcher, &car, &track->road, self.controls);
    }
    outing_end(&out);
    return catcher.lap;
}
