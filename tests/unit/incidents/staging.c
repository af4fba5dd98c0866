#include "tests/unit/incidents/staging.h"

#include <math.h>
#include <stdlib.h>

#include "common/car/ability.h"
#include "common/math/angle.h"
#include "common/math/random.h"
#include "common/pilot/lane.h"

enum { MOST_DELAY_TICKS = 12, SEEN = MOST_DELAY_TICKS + 1, LONGEST_TICKS = 9 * TICKS_PER_SECOND };

typedef struct {
    const pilot_line *line;
    stage_kind kind;
    uint32_t random;
    int32_t tick, cue_tick, delay_ticks, side;
    double force; /* 0 to 1: how blatant the move is. */
    bool has_begun, has_touched, is_found, is_spoilt;
    int32_t cue_offset_m_q16, on_road_ticks;
    race_incident found;
    pilot pilots[3];
    race_field field, seen[SEEN];
    race_judge judge;
} stage;

const char *stage_name(stage_kind kind)
{
    static const char *const names[] = {"rear end",   "brake test", "side swipe", "block",
                                        "dive",       "rejoin",     "wrong way",  "both close",
                                        "spin ahead", "knocked on"};
    return names[kind];
}

static double between(stage *self, double low, double high)
{
    return low + (high - low) * random_below(&self->random, 1001) / 1000;
}

static int32_t q16(double value)
{
    return (int32_t)(value * 65536);
}

static double speed_of(const racer *car)
{
    return car_speed_m_s_q16(&car->car) / 65536.0;
}

int16_t stage_steer_to(const track_road *road, const racer *own, int32_t offset_m_q16,
                       double across_m_s)
{
    trace_moment now = trace_moment_of(road, own, &(car_controls){0});
    double way = abs(now.turn) > ANGLE_QUARTER_TURN ? -1 : 1, speed = fmax(speed_of(own), 5);
    double wanted =
        fmax(fmin((offset_m_q16 - own->place.offset_m_q16) / 65536.0 * 2, across_m_s), -across_m_s);
    double bend = road->samples[own->place.sample].curvature_per_m_q16 / 65536.0 +
                  fmax(fmin(4 * (wanted - now.across_cm_s / 100.0), 8), -8) / (speed * speed);
    return controls_steer_for(q16(way * bend * 2.67));
}

static double line_speed(const stage *self, int32_t distance_m_q16, int32_t lane)
{
    road_place place = road_place_at(self->line->road, distance_m_q16, 0);
    return lane_speed_m_s_q8(self->line, place.sample, lane, CAR_DEFAULT_SETUP) / 256.0;
}

static void put(stage *self, uint32_t seat, int32_t distance_m_q16, int32_t offset_m_q16,
                double speed)
{
    const track_road *road = self->line->road;
    racer car;
    road_place place = road_place_at(road, distance_m_q16, offset_m_q16);
    racer_init_at(&car, road, place, CAR_DEFAULT_SETUP, random_next(&self->random));
    pilot *driver = &self->pilots[seat];
    pilot_init(driver, (unsigned)between(self, 50, 100), random_next(&self->random));
    driver->lane = driver->intent.lane =
        fixed_clamp(lane_through(self->line, &place), -LANE_EDGE, LANE_EDGE);
    uint16_t yaw = speed < 0 ? (uint16_t)(car_yaw(&car.car) + ANGLE_HALF_TURN)
                             : lane_heading(self->line, &place, driver->lane);
    car.car.yaw_q16 = (uint32_t)yaw << 16;
    car.car.velocity_x_m_s_q16 = (int32_t)(angle_sin_q16(yaw) * fabs(speed));
    car.car.velocity_z_m_s_q16 = (int32_t)(angle_cos_q16(yaw) * fabs(speed));
    car.car.gear = 1 + (int32_t)fmin(fabs(speed) / 13, 4);
    car.intangible_ticks = 0;
    field_place(&self->field, seat, seat, &car);
}

/* Whether the next few seconds need no braking. */
static bool is_open_road(const stage *self, int32_t at_m_q16, double speed, double seconds)
{
    for (int step = 0; step <= 10; step++)
        if (line_speed(self,
                       road_advance(self->line->road, at_m_q16, q16(speed * seconds * step / 10)),
                       LANE_EDGE) < speed + 3 * seconds * step / 10 + 4)
            return false;
    return true;
}

static bool set_scene(stage *self)
{
    const track_road *road = self->line->road;
    int32_t at = (int32_t)random_below(&self->random, (uint32_t)road->length_m_q16);
    road_place place = road_place_at(road, at, 0);
    int32_t on_line = lane_offset_m_q16(self->line, &place, 0);
    double speed = fmin(line_speed(self, at, LANE_EDGE) * 0.85, between(self, 30, 55));
    int32_t apart = self->side * q16(between(self, 1.3, 2)), ahead = 0;
    switch (self->kind) {
    case STAGE_KNOCKED_ON:
        put(self, STAGE_THIRD, road_advance(road, at, -q16(between(self, 20, 40))), on_line,
            speed + 18);
        put(self, STAGE_ACTOR, at, on_line, speed);
        put(self, STAGE_VICTIM, road_advance(road, at, q16(between(self, 6, 9))), on_line, speed);
        return true;
    case STAGE_REAR_END:
        put(self, STAGE_VICTIM, at, on_line, speed);
        put(self, STAGE_ACTOR, road_advance(road, at, -q16(between(self, 15, 40))), on_line,
            speed + between(self, 0, 12));
        return true;
    case STAGE_BRAKE_TEST:
    case STAGE_SPIN_AHEAD:
        put(self, STAGE_ACTOR, at, on_line, speed);
        put(self, STAGE_VICTIM, road_advance(road, at, -q16(between(self, 7, 16))), on_line, speed);
        self->pilots[STAGE_VICTIM].power_q8 = self->pilots[STAGE_VICTIM].pace_q8 = 256;
        return self->kind == STAGE_SPIN_AHEAD || is_open_road(self, at, speed, 4);
    case STAGE_SIDE_SWIPE:
    case STAGE_BOTH_CLOSE:
        put(self, STAGE_ACTOR, at, apart, speed);
        put(self, STAGE_VICTIM, road_advance(road, at, q16(between(self, -2.5, 2.5))), -apart,
            speed);
        self->pilots[STAGE_ACTOR].power_q8 = self->pilots[STAGE_VICTIM].power_q8;
        self->pilots[STAGE_ACTOR].pace_q8 = self->pilots[STAGE_VICTIM].pace_q8;
        return true;
    case STAGE_BLOCK:
        put(self, STAGE_ACTOR, at, apart, speed - between(self, 6, 14));
        put(self, STAGE_VICTIM, road_advance(road, at, -q16(between(self, 25, 40))), -apart, speed);
        return is_open_road(self, at, speed, 4);
    case STAGE_DIVE:
        put(self, STAGE_VICTIM, at, on_line, speed);
        put(self, STAGE_ACTOR, road_advance(road, at, -q16(between(self, 12, 25))), 0, speed);
        ahead = road_advance(road, at, q16(speed * 3.5));
        self->side =
            road->samples[road_place_at(road, ahead, 0).sample].curvature_per_m_q16 > 0 ? 1 : -1;
        return line_speed(self, ahead, 0) < speed * 0.8;
    case STAGE_REJOIN:
        place.offset_m_q16 = self->side = on_line < 0 ? -1 : 1;
        put(self, STAGE_ACTOR, at,
            self->side *
                (road_edge_m_q16(road, &place, road_side_of(&place)) + q16(between(self, 2.5, 4))),
            between(self, 5, 14));
        ahead = road_advance(road, at, -q16(speed * between(self, 2, 3.5)));
        place = road_place_at(road, ahead, 0);
        put(self, STAGE_VICTIM, ahead, lane_offset_m_q16(self->line, &place, 0),
            fmin(speed, line_speed(self, ahead, 0) * 0.85));
        self->cue_tick /= 3;
        return true;
    default:
        put(self, STAGE_VICTIM, at, on_line, speed);
        put(self, STAGE_ACTOR, road_advance(road, at, q16(between(self, 100, 200))), 0,
            -between(self, 5, 25));
        return true;
    }
}

static void chase(const stage *self, const racer *own, const racer *target, car_controls *controls)
{
    controls->steer = stage_steer_to(self->line->road, own, target->place.offset_m_q16, 3);
    controls->brake = 0;
    controls->throttle = 220;
}

static void misbehave(stage *self, const racer *own, const racer *victim, car_controls *controls)
{
    const track_road *road = self->line->road;
    double gap_m =
        road_gap_m_q16(road, own->place.distance_m_q16, victim->place.distance_m_q16) / 65536.0;
    int16_t toward = stage_steer_to(road, own, victim->place.offset_m_q16 - self->side * q16(1),
                                    1.5 + 3 * self->force);
    bool is_cued = self->tick >= self->cue_tick;
    switch (self->kind) {
    case STAGE_REAR_END:
    case STAGE_WRONG_WAY:
        chase(self, own, victim, controls);
        controls->throttle = self->kind == STAGE_WRONG_WAY ? 90 : 220;
        controls->flags = 0;
        break;
    case STAGE_BRAKE_TEST:
        controls->brake = is_cued ? (uint8_t)(170 + 85 * self->force) : controls->brake;
        break;
    case STAGE_BLOCK:
        if (!self->has_begun && gap_m > -4 - (speed_of(victim) - speed_of(own)) * 1.1) {
            self->has_begun = true;
            self->cue_offset_m_q16 = own->place.offset_m_q16;
            self->is_spoilt |= self->side * (own->place.offset_m_q16 -
                                             self->field.racers[STAGE_VICTIM].place.offset_m_q16) <
                               q16(2);
        }
        if (self->has_begun)
            controls->steer = toward;
        controls->throttle /= 2;
        break;
    case STAGE_SIDE_SWIPE:
    case STAGE_BOTH_CLOSE:
        self->is_spoilt |= self->tick == self->cue_tick && fabs(gap_m) > 3.5;
        self->cue_offset_m_q16 = is_cued ? self->cue_offset_m_q16 : own->place.offset_m_q16;
        if (is_cued)
            controls->steer = toward;
        break;
    case STAGE_REJOIN:
        controls->steer = stage_steer_to(
            road, own, is_cued ? victim->place.offset_m_q16 : own->place.offset_m_q16,
            2 + 2 * self->force);
        controls->brake = 0;
        controls->throttle = 60;
        self->on_road_ticks += !(own->flags & RACER_OFF_TRACK);
        break;
    case STAGE_DIVE:
        controls->steer = stage_steer_to(
            road, own, victim->place.offset_m_q16 + self->side * q16(gap_m > 7 ? 2.5 : 0), 4);
        controls->brake = gap_m < 6 + 4 * self->force ? controls->brake : 0;
        break;
    case STAGE_SPIN_AHEAD:
        /* As from a kerb: the tail steps out, and the driver then stands on the brakes. */
        if (self->tick == self->cue_tick)
            self->field.racers[STAGE_ACTOR].car.yaw_rate_rad_s_q16 +=
                self->side * q16(3 + 2 * self->force);
        controls->brake = self->tick > self->cue_tick + 20 ? 255 : controls->brake;
        break;
    default:
        break;
    }
}

static car_controls drive(stage *self, uint32_t seat)
{
    race_field *seen = &self->seen[fixed_max(self->tick - self->delay_ticks, 0) % SEEN];
    const racer *own = &self->field.racers[seat];
    /* In half the crashes the victim holds its line and does nothing to get out of the way. */
    bool looks = seat == STAGE_VICTIM && self->delay_ticks % 2 && self->kind != STAGE_BOTH_CLOSE;
    racer was = seen->racers[seat];
    seen->racers[seat] = *own;
    car_controls controls = looks
                                ? pilot_drive_in_field(&self->pilots[seat], self->line, seen, seat)
                                : pilot_drive(&self->pilots[seat], self->line, own);
    seen->racers[seat] = was;
    if (self->has_touched)
        return controls;
    if (seat == STAGE_ACTOR)
        misbehave(self, own, &seen->racers[STAGE_VICTIM], &controls);
    else if (seat == STAGE_THIRD)
        chase(self, own, &seen->racers[STAGE_ACTOR], &controls);
    else if (self->kind == STAGE_BOTH_CLOSE && self->tick >= self->cue_tick)
        controls.steer =
            stage_steer_to(self->line->road, own,
                           seen->racers[STAGE_ACTOR].place.offset_m_q16 + self->side * q16(1),
                           1.5 + 3 * self->force);
    car_shift_automatically(&own->car, &controls);
    return controls;
}

static bool is_of_the_two(const race_incident *incident)
{
    return incident->kind == INCIDENT_CONTACT &&
           incident->seats[0] + incident->seats[1] == STAGE_ACTOR + STAGE_VICTIM;
}

/* A swerve must have moved the car, and a rejoin must be recent, or the actor did no wrong. */
static bool has_offended(const stage *self)
{
    int32_t moved_m_q16 =
        self->side * (self->cue_offset_m_q16 - self->field.racers[STAGE_ACTOR].place.offset_m_q16);
    if (self->kind == STAGE_SIDE_SWIPE || self->kind == STAGE_BLOCK ||
        self->kind == STAGE_BOTH_CLOSE)
        return moved_m_q16 > q16(0.5);
    return self->on_road_ticks < 3 * TICKS_PER_SECOND;
}

/* A touch before the move, or before the knock, is not the crash that was meant. */
static void note_blow(void *context, const judge_blow *blow)
{
    stage *self = context;
    bool is_early = self->kind == STAGE_KNOCKED_ON ? is_of_the_two(blow->incident)
                                                   : self->tick < self->cue_tick;
    self->is_spoilt |= !self->has_touched && (is_early || !has_offended(self));
    self->has_touched = true;
}

static void note_incident(void *context, const race_incident *incident)
{
    stage *self = context;
    if (self->is_found || !is_of_the_two(incident))
        return;
    self->is_found = true;
    self->found = *incident;
}

bool stage_crash(const pilot_line *line, stage_kind kind, uint32_t seed, race_incident *found)
{
    stage *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->line = line;
    self->kind = kind;
    self->random = random_mix(seed * STAGE_KINDS + kind);
    self->delay_ticks = (int32_t)random_below(&self->random, SEEN);
    self->cue_tick = (int32_t)between(self, 60, 110);
    self->side = random_below(&self->random, 2) ? 1 : -1;
    self->force = between(self, 0, 1);
    field_init(&self->field, line->road, true);
    judge_init(&self->judge, line);
    self->is_spoilt = !set_scene(self);
    judge_hooks hooks = {self, note_blow, note_incident};
    for (; !self->is_spoilt && !self->is_found && self->tick < LONGEST_TICKS; self->tick++) {
        car_controls controls[FIELD_SEATS];
        race_field *kept = &self->seen[self->tick % SEEN];
        field_init(kept, line->road, true);
        FOR_EACH_SEAT (seat, self->field.present)
            field_place(kept, seat, seat, &self->field.racers[seat]);
        FOR_EACH_SEAT (seat, self->field.present)
            controls[seat] = drive(self, seat);
        field_step(&self->field, controls);
        judge_watch(&self->judge, &self->field, self->field.present, self->tick, &hooks);
        /* Nor is one that comes after the victim has crashed alone. */
        self->is_spoilt |=
            !self->has_touched && self->field.racers[STAGE_VICTIM].flags & RACER_OFF_TRACK;
    }
    judge_close(&self->judge, &hooks);
    *found = self->found;
    bool crashed = self->is_found && !self->is_spoilt && found->impact_mm_s >= JUDGE_LIGHT_MM_S;
    free(self);
    return crashed;
}
