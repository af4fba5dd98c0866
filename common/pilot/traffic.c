/* Following, passing and leaving room. */
#include "common/pilot/pilot.h"

enum { LOOK_TICKS = 6, BRAKING_M_S2 = 8 };

#define SIGHT_M_Q16 FIXED_Q16(250, 1)
#define ALONGSIDE_M_Q16 FIXED_Q16(55, 10)  /* Between centres, along the road... */
#define IN_THE_WAY_M_Q16 FIXED_Q16(22, 10) /* ...and across it. */
#define BERTH_M_Q16 FIXED_Q16(30, 10)
#define HEADWAY_S_Q16 FIXED_Q16(2, 10)
#define PASSING_RANGE_S_Q16 FIXED_Q16(15, 10)
#define FAR_M_Q16 FIXED_Q16(100, 1)

bool pilot_wants_to_look(const pilot *self)
{
    return self->ticks % LOOK_TICKS == 0;
}

/* The speed from which the car could still stay behind, were the rival to brake now. */
static int32_t following_speed_m_s_q16(int32_t gap_m_q16, int32_t own_m_s_q16,
                                       int32_t rival_m_s_q16)
{
    int32_t spare_m_q16 = gap_m_q16 - ALONGSIDE_M_Q16 - fixed_mul_q16(own_m_s_q16, HEADWAY_S_Q16);
    int32_t ahead_m_s_q16 = fixed_max(rival_m_s_q16, 0);
    int64_t squared = (int64_t)ahead_m_s_q16 * ahead_m_s_q16 +
                      (int64_t)spare_m_q16 * (2 * BRAKING_M_S2 * FIXED_ONE_Q16);
    return squared > 0 ? (int32_t)fixed_sqrt((uint64_t)squared) : 0;
}

static void keep_to_one_side(pilot_room *room, const pilot_rival *rival, int32_t side)
{
    if (side > 0)
        room->leftmost_m_q16 = fixed_max(room->leftmost_m_q16, rival->offset_m_q16 + BERTH_M_Q16);
    else
        room->rightmost_m_q16 = fixed_min(room->rightmost_m_q16, rival->offset_m_q16 - BERTH_M_Q16);
}

/* The side already chosen, else the nearer, else the other; 0 if the car fits on neither. */
static int32_t passing_side(const pilot *self, const road *way, const racer *own,
                            const pilot_rival *rival, const pilot_room *room)
{
    const road_sample *at = &way->samples[road_place_at(way, rival->distance_m_q16, 0).sample];
    bool fits_right = rival->offset_m_q16 + BERTH_M_Q16 <=
                      fixed_min(line_room_m_q16(at, ROAD_RIGHT), room->rightmost_m_q16);
    bool fits_left = rival->offset_m_q16 - BERTH_M_Q16 >=
                     fixed_max(-line_room_m_q16(at, ROAD_LEFT), room->leftmost_m_q16);
    if (fits_left != fits_right)
        return fits_right ? 1 : -1;
    if (!fits_left || self->room.passing)
        return fits_left ? self->room.passing : 0;
    return own->place.offset_m_q16 >= rival->offset_m_q16 ? 1 : -1;
}

void pilot_look(pilot *self, const pilot_line *line, const racer *own, const pilot_rival *rivals,
                size_t rival_count)
{
    const road *way = line->way;
    const road_sample *at = &way->samples[own->place.sample];
    int32_t speed_m_s_q16 = fixed_dot(own->car.velocity_x_m_s_q16, own->car.velocity_z_m_s_q16,
                                      at->forward_x_q14, at->forward_z_q14, 14);
    int32_t line_m_q16 = line->nodes[own->place.sample].offset_m_q16;
    pilot_room room = {-FAR_M_Q16, FAR_M_Q16, CAR_MAX_SPEED_M_S_Q16, 0};
    const pilot_rival *caught = NULL;
    int32_t caught_gap_m_q16 = SIGHT_M_Q16;

    for (const pilot_rival *rival = rivals; rival < rivals + rival_count; rival++) {
        int32_t gap_m_q16 = road_gap_m_q16(way, own->place.distance_m_q16, rival->distance_m_q16);
        int32_t closing_m_s_q16 = speed_m_s_q16 - rival->speed_m_s_q16;
        if (gap_m_q16 > SIGHT_M_Q16 ||
            gap_m_q16 < -ALONGSIDE_M_Q16 + fixed_min(closing_m_s_q16, 0) / 2)
            continue;
        int32_t across_m_q16 = own->place.offset_m_q16 - rival->offset_m_q16;
        bool in_the_way = fixed_abs(across_m_q16) < IN_THE_WAY_M_Q16;
        int32_t catching_m_q16 = fixed_mul_q16(fixed_max(closing_m_s_q16, 0), PASSING_RANGE_S_Q16);
        bool close = gap_m_q16 < ALONGSIDE_M_Q16 + catching_m_q16;
        if (in_the_way ? fixed_abs(gap_m_q16) < 2 * CAR_HALF_LENGTH_M_Q16 : close)
            keep_to_one_side(&room, rival, across_m_q16 >= 0 ? 1 : -1);
        if (gap_m_q16 <= 0)
            continue;
        int32_t following_m_s_q16 =
            following_speed_m_s_q16(gap_m_q16, speed_m_s_q16, rival->speed_m_s_q16);
        if (in_the_way)
            room.top_speed_m_s_q16 = fixed_min(room.top_speed_m_s_q16, following_m_s_q16);
        bool on_our_path = in_the_way || fixed_abs(line_m_q16 - rival->offset_m_q16) < BERTH_M_Q16;
        bool holds_us_up = close || following_m_s_q16 < speed_m_s_q16 + FIXED_ONE_Q16;
        if (on_our_path && holds_us_up && gap_m_q16 < caught_gap_m_q16) {
            caught = rival;
            caught_gap_m_q16 = gap_m_q16;
        }
    }

    if (caught)
        room.passing = passing_side(self, way, own, caught, &room);
    if (room.passing)
        keep_to_one_side(&room, caught, room.passing);
    self->room = room;
}

car_controls pilot_drive_in_field(pilot *self, const pilot_line *line, const race_field *field,
                                  uint32_t seat)
{
    const racer *own = &field->racers[seat];
    if (pilot_wants_to_look(self)) {
        pilot_rival rivals[FIELD_SEATS];
        size_t count = 0;
        for (uint32_t left = field->contact ? field->present & ~(1U << seat) : 0; left;) {
            const racer *other = &field->racers[field_next_seat(&left)];
            const road_sample *at = &line->way->samples[other->place.sample];
            if (racer_is_solid(other))
                rivals[count++] = (pilot_rival){
                    other->place.distance_m_q16, other->place.offset_m_q16,
                    fixed_dot(other->car.velocity_x_m_s_q16, other->car.velocity_z_m_s_q16,
                              at->forward_x_q14, at->forward_z_q14, 14)};
        }
        pilot_look(self, line, own, rivals, count);
    }
    return pilot_drive(self, line, own);
}
