#include "tests/cross/race.h"

#include "common/math/angle.h"
#include "common/pilot/crew.h"
#include "common/race/pose.h"
#include "common/race/replay.h"
#include "common/track/shipped.h"
#include "tests/cross/rowdy.h"

#define CALM_TICKS (60 * TICKS_PER_SECOND)

static uint32_t road_memory[ROAD_MAX_BYTES / sizeof(uint32_t) + 1];
static uint32_t line_memory[PILOT_LINE_MAX_BYTES / sizeof(uint32_t) + 1];
static uint8_t chunk[REPLAY_MAX_CHUNK_BYTES];
static replay_recorder recorder;
static race_field field;
static race_radio radio;
static rowdy drivers[CROSS_CARS];

static void mix(cross_totals *totals, int64_t value)
{
    totals->hash = random_mix(totals->hash + 1) ^ (uint32_t)value;
}

/* A 32-bit processor divides in its own way, which a race alone would test on few sizes. */
static void mix_arithmetic(cross_totals *totals, uint32_t *random)
{
    uint32_t low = random_next(random);
    uint32_t divisor = random_next(random) >> low % 32;
    uint64_t wide = (uint64_t)random_below(random, divisor) << 32 | low;
    mix(totals, fixed_div_unsigned(wide, divisor));
    mix(totals, fixed_sqrt(wide));
    mix(totals, angle_of((int32_t)low, (int32_t)divisor));
}

static void observe(cross_totals *totals, uint32_t seat, bool with_pose)
{
    const racer *self = &field.racers[seat];
    uint32_t events = field.reports[seat].events;
    totals->car_ticks++;
    totals->laps += (events & RACER_LAP_DONE) != 0;
    totals->in_contact += (events & RACER_HIT_CAR) != 0;
    totals->at_barrier += (events & RACER_HIT_BARRIER) != 0;
    totals->resets += (events & RACER_WAS_RESET) != 0;
    totals->on_grass += self->car.surface == CAR_ON_GRASS;
    totals->in_air += self->car.height_m_q16 > 0;
    totals->stops += (events & RACER_PIT_STOP_DONE) != 0;
    totals->towed += self->condition.tow > 0;
    totals->damaged += self->condition.damage[CAR_FRONT] > 0;
    if (events & RACER_LAP_DONE)
        mix(totals, field.reports[seat].lap.lap_ms);
    if (with_pose) {
        racer_pose pose = racer_pose_of(self, field.road);
        mix(totals, (int64_t)pose.y_m_q16 + pose.speed_m_s_q16 + pose.turn_rad_s_q16 + pose.pitch);
    }
}

static void race_on(const pilot_line *line, race_rules rules, uint32_t ticks, uint32_t *random,
                    cross_totals *totals)
{
    field_init(&field, line->road, true);
    replay_recorder_init(&recorder, chunk);
    for (uint32_t seat = 0; seat < CROSS_CARS; seat++) {
        racer placed;
        car_setup setup = CAR_WINGS((int32_t)seat * 2, CAR_MAX_WING - (int32_t)seat);
        setup.kind = rules_word(rules) ? (uint8_t)(seat % CAR_KINDS) : CAR_REVS;
        racer_init_on_grid(&placed, line->road, seat, setup, random_next(random), 30, seat % 2);
        crew_prepare(&placed, line->road, rules, seat, &(crew_outlook){.is_race = true, .laps = 3},
                     (pit_order){0});
        field_place(&field, seat, seat + 1, &placed);
        drivers[seat] = rowdy_driver(random_next(random), CALM_TICKS);
    }
    for (uint32_t tick = 0; tick < ticks; tick++) {
        car_controls controls[FIELD_SEATS];
        for (uint32_t seat = 0; seat < CROSS_CARS; seat++)
            controls[seat] = rowdy_drive(&drivers[seat], line, &field, seat);
        if (rules_word(rules) && tick % 100 == 0)
            radio.orders[random_below(random, CROSS_CARS)] =
                (uint16_t)random_below(random, 1 << PIT_ORDER_BITS);
        if (rules_word(rules))
            radio_tell(&radio, &field, tick, controls);
        replay_record(&recorder, &field, controls, tick);
        field_step(&field, controls);
        mix(totals, field_checksum(&field));
        mix_arithmetic(totals, random);
        for (uint32_t seat = 0; seat < CROSS_CARS; seat++)
            observe(totals, seat, tick % CROSS_CARS == seat);
        if (replay_chunk_is_due(&recorder))
            mix(totals, random_hash_bytes(0, chunk, replay_take_chunk(&recorder, &field)));
    }
}

static cross_totals race_under(race_rules rules, uint32_t ticks)
{
    cross_totals totals = {0};
    uint32_t random = 1985;
    for (int track = 0; track < SHIPPED_COURSES; track++) {
        const shipped_course *shipped = &shipped_courses[track];
        course decoded;
        track_road road;
        pilot_line line;
        const char *why;
        if (course_decode(&decoded, shipped->wire, shipped->wire_bytes, &why) &&
            road_build(&road, &decoded, road_memory, sizeof road_memory) &&
            pilot_line_build(&line, &road, line_memory, sizeof line_memory))
            race_on(&line, rules, ticks, &random, &totals);
    }
    return totals;
}

cross_totals cross_race(uint32_t ticks)
{
    return race_under((race_rules){0}, ticks);
}

cross_totals cross_race_with_rules(uint32_t ticks)
{
    return race_under(
        (race_rules){.slipstream = 1, .damage = 1, .tyre_wear = 12, .fuel = 20, .pit_stops = 1},
        ticks);
}
