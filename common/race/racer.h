/* A racer: one car, its place on the road and its lap. A step depends on nothing but the racer, the
 * road and the input, so a client, a proof and the server all get the same bits. It holds no
 * pointers and no absolute time: copy it to save it. */
#ifndef COMMON_RACE_RACER_H
#define COMMON_RACE_RACER_H

#include "common/race/condition.h"
#include "common/race/lap.h"

#define RACER_MAX_WIRE_BYTES 160 /* Usually about 60. */

enum {
    RACER_TIMING = 1,     /* A lap is in progress. */
    RACER_HELD = 2,       /* Cannot move before the start, so cannot jump it. */
    RACER_INTANGIBLE = 4, /* By the room: field_set_intangible. */
    RACER_OFF_TRACK = 8,
    RACER_GOING_WRONG_WAY = 16,
    RACER_RESET_PRESSED = 32,
    RACER_TURNING_SOLID = 64, /* The field ends RACER_INTANGIBLE once the car is clear. */
    RACER_ALL_FLAGS = 127
};

typedef struct {
    int32_t completed;
    int32_t time_q12;                   /* Ticks into this lap; see racer_lap_ms. */
    int32_t sector;                     /* The one whose end is awaited. */
    int32_t split_ms[ROAD_SECTORS - 1]; /* From the lap's start to the end of each sector done. */
    int32_t laps_behind; /* How often the line must be crossed again just to be back on this lap. */
    uint32_t faults;     /* lap_fault bits */
    int32_t taint_ticks; /* While above 0, a lap that began would have LAP_RUN_UP. */
} racer_lap;

/* A trip off the track. */
typedef struct {
    int32_t progress_m_q16; /* Along the centre line: what a reset takes back. */
    int32_t legal_m_q8, driven_m_q8, ticks;
} racer_excursion;

typedef enum {
    PIT_ON_TRACK,
    PIT_MERGING, /* Back with its driver, and not yet solid. */
    PIT_ARRIVING,
    PIT_STOPPED,
    PIT_LEAVING
} pit_phase;

/* The visit under way, or the last one. */
typedef struct {
    int32_t phase; /* pit_phase */
    int32_t box;
    uint32_t order;        /* pit_order_word */
    int32_t speed_m_s_q16; /* Along the centre line. */
    int32_t aside_m_q16;   /* How far from the ramp the car was at the entry. */
    int32_t wait_ticks;    /* Left of the stop, or of the time allowed for merging. */
    int32_t stopped_ticks, lane_ticks;
    int32_t stops, stint_from_lap;
} racer_pit;

typedef struct {
    car_state car;
    road_place place;
    uint32_t flags;
    int32_t start_ticks;      /* Steps left before the lights go out. */
    int32_t intangible_ticks; /* Above 0, it cannot be hit, and may not go fast. */
    int32_t reset_ticks;      /* Above 0, it is stopping, to be put back on the road. */
    int32_t backward_m_q16;
    racer_lap lap;
    racer_excursion excursion;
    car_condition condition; /* These two are all zeros in classic racing. */
    racer_pit pit;
} racer;

/* All that reaches a racer in a tick. */
typedef struct {
    car_controls controls;
    contact_push push;
} racer_input;

/* At rest on a grid slot. The next `start_ticks` steps (at least 1) come before the start, and the
 * last of them reports RACER_LAP_STARTED: so pass the start tick minus the next tick to be stepped.
 * The first lap runs from then. Unless `held`, driving off sooner is a jump start. */
void racer_init_on_grid(racer *self, const track_road *road, uint32_t slot, car_setup setup,
                        uint32_t seed, int32_t start_ticks, bool held);
/* At rest a run-up before the line, where its first lap will start: for practice, qualifying and
 * restarting a hot lap. Slots spread cars out where there is contact; elsewhere use slot 0. */
void racer_init_for_run_up(racer *self, const track_road *road, uint32_t slot, car_setup setup,
                           uint32_t seed);
/* The same, anywhere between the barriers. */
void racer_init_at(racer *self, const track_road *road, road_place place, car_setup setup,
                   uint32_t seed);

/* One tick. Any input is safe. Returns report->events. */
uint32_t racer_step(racer *self, const track_road *road, const racer_input *input,
                    racer_report *report);

uint32_t racer_checksum(const racer *self);
/* The exact state. Returns its size. */
size_t racer_write(const racer *self, uint8_t wire[RACER_MAX_WIRE_BYTES]);
/* Takes bytes from anywhere: what it accepts is safe to step. On failure `self` is unchanged. */
bool racer_read(racer *self, const track_road *road, const uint8_t *wire, size_t wire_bytes);

static inline bool racer_is_solid(const racer *self)
{
    return !(self->flags & RACER_INTANGIBLE) && self->intangible_ticks == 0;
}

/* The car's velocity along the road, and across it to the right. */
static inline int32_t racer_along_m_s_q16(const racer *self, const track_road *road)
{
    const road_sample *at = &road->samples[self->place.sample];
    return fixed_dot(self->car.velocity_x_m_s_q16, self->car.velocity_z_m_s_q16, at->forward_x_q14,
                     at->forward_z_q14, 14);
}

static inline int32_t racer_across_m_s_q16(const racer *self, const track_road *road)
{
    const road_sample *at = &road->samples[self->place.sample];
    return fixed_dot(self->car.velocity_x_m_s_q16, self->car.velocity_z_m_s_q16, at->forward_z_q14,
                     -at->forward_x_q14, 14);
}

static inline race_rules racer_rules(const racer *self)
{
    return rules_of_word(self->condition.rules);
}

static inline bool racer_is_in_pit_lane(const racer *self)
{
    return self->pit.phase >= PIT_ARRIVING;
}

/* Orders a race: from the line where the first lap began, so negative on the grid. */
static inline int64_t racer_distance_m_q16(const racer *self, const track_road *road)
{
    int32_t laps = self->lap.completed - self->lap.laps_behind - !(self->flags & RACER_TIMING);
    if (self->start_ticks > 0)
        laps++;
    return (int64_t)laps * road->length_m_q16 + self->place.distance_m_q16;
}

/* The running time of the lap in progress, or 0. */
static inline uint32_t racer_lap_ms(const racer *self)
{
    return lap_time_ms(0, (uint32_t)self->lap.time_q12);
}

contact_body racer_body(const racer *self);
/* Where a reset would put the car if it fell due in the next step. */
road_place racer_reset_place(const racer *self, const track_road *road);

#endif
