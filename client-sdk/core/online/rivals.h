/* The other cars of a live race, carried forward from the newest snapshot to the client's own time.
 * Nothing is worked out for a car until it is asked about, or comes near enough to hit. */
#ifndef CLIENT_SDK_CORE_ONLINE_RIVALS_H
#define CLIENT_SDK_CORE_ONLINE_RIVALS_H

#include "client-sdk/core/view/poses.h"
#include "common/pilot/pilot.h"
#include "common/timing/stint.h"
#include "common/wire/cars.h"

/* A moment between ticks. */
typedef struct {
    uint32_t tick;
    int32_t lag_q8;
} rivals_time;

/* Where a car was last found on the road, which is where to start looking for it. */
typedef struct {
    int32_t x_m_q16, z_m_q16;
    uint16_t sample;
} rival_spot;

/* How a car was last drawn. */
typedef struct {
    uint32_t time_q8, revision;
    pose_error error;
    int32_t yaw_rate_rad_s_q16;
    chicane_pose pose;
} rival_drawing;

/* What a predicted contact did to a car since the snapshot. */
typedef struct {
    uint32_t tick;
    int32_t x_m_q16, z_m_q16, velocity_x_m_s_q16, velocity_z_m_s_q16;
} rival_nudge;

typedef struct {
    const cars_frame *frame;               /* NULL if there is none. */
    uint32_t revision;                     /* Changes whenever the extrapolations do. */
    uint32_t near, nudged, spotted, drawn; /* Masks of seats. */
    int32_t near_ticks; /* From the frame, for which `near` holds all that could be touched. */
    uint32_t nearby;    /* The same, for longer. */
    int32_t nearby_ticks;
    unsigned own_seat;
    bool contact;
    rival_spot spots[CARS_SEATS];
    rival_nudge nudges[CARS_SEATS];
    rival_drawing drawings[CARS_SEATS];
} rivals;

void rivals_clear(rivals *self);
/* `frame` must last until the next one is given. */
void rivals_take_frame(rivals *self, const cars_frame *frame, unsigned own_seat, bool contact);
void rivals_forget_contact(rivals *self);

/* What the rivals do to `own` in the step after `tick`. Returns one that it touches, or
 * CHICANE_NO_CAR. Their own rebound is remembered, so that one contact does not push twice. */
int rivals_push(rivals *self, const track_road *road, const racer *own, uint32_t tick,
                contact_push *push);

/* Works out the poses of a mask of seats, and returns those that have a car. `near_sample` is a
 * guess at where on the road they may be. */
uint32_t rivals_draw(rivals *self, const track_road *road, uint32_t seats, rivals_time when,
                     uint32_t near_sample);

/* As last drawn. */
static inline const chicane_pose *rivals_pose(const rivals *self, unsigned seat)
{
    return &self->drawings[seat].pose;
}

/* The solid cars around `own` as of `tick`, for its pilot. Returns how many. */
size_t rivals_around(rivals *self, const track_road *road, const racer *own, uint32_t tick,
                     const car_stint stints[CARS_SEATS], pilot_rival around[CARS_SEATS]);

#endif
