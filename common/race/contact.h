/* Contact between two oriented cars, or a car and a barrier. */
#ifndef COMMON_RACE_CONTACT_H
#define COMMON_RACE_CONTACT_H

#include "common/car/car.h"
#include "common/track/road.h"

/* Cars whose centres are this far apart on either axis cannot be touching. */
#define CONTACT_REACH_M_Q16 FIXED_Q16(44, 10)

/* All that contact needs of a car, so a client can fill one in from a snapshot. Speeds are within
 * the limits in car.h. */
typedef struct {
    int32_t x_m_q16, z_m_q16;
    int32_t velocity_x_m_s_q16, velocity_z_m_s_q16;
    int32_t yaw_rate_rad_s_q16;
    int32_t distance_m_q16; /* Along the road, roughly: it keeps a crossover's two levels apart. */
    uint16_t yaw;
} contact_body;

/* What contact does to one car at the start of a tick. All zeros is no contact. */
typedef struct {
    int32_t velocity_x_m_s_q16, velocity_z_m_s_q16;
    int32_t yaw_rate_rad_s_q16;
    int32_t x_m_q16, z_m_q16; /* Eases overlapping bodies apart. */
} contact_push;

static inline bool contact_is_push(const contact_push *push)
{
    return (push->velocity_x_m_s_q16 | push->velocity_z_m_s_q16 | push->yaw_rate_rad_s_q16 |
            push->x_m_q16 | push->z_m_q16) != 0;
}

/* False, leaving the pushes alone, if the two do not touch; that is cheap when they are far apart.
 * Otherwise sets both pushes, which keep momentum and add no energy. Swapping the bodies swaps the
 * pushes exactly. */
bool contact_between(const track_road *road, const contact_body *a, const contact_body *b,
                     contact_push *on_a, contact_push *on_b);
/* A quick proof that two cars within reach do not touch, for those that race side by side or nose
 * to tail. The other is `east` and `north` of the car that faces `yaw`. */
bool contact_is_clear(int32_t east_m_q16, int32_t north_m_q16, uint16_t yaw, uint16_t other_yaw);
/* total += push / shares. A car in several contacts at once gains no energy if each pair is shared
 * by the larger of its two cars' counts of contacts. */
void contact_add(contact_push *total, const contact_push *push, int32_t shares);
/* Whether the two are on the same level, and within half a metre of touching. */
bool contact_is_near(const track_road *road, const contact_body *a, const contact_body *b);

/* How far a car reaches from its centre in a direction `turn` away from its nose. */
int32_t contact_extent_m_q16(uint16_t turn);
/* The rebound from a barrier and the scrape along it. */
contact_push contact_with_wall(const contact_body *body, const road_wall *wall);

#endif
