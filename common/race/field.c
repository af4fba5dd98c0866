#include "common/race/field.h"

#include "common/math/random.h"

#include <string.h>

#define LANDING_CLEARANCE_M_Q16 FIXED_Q16(7, 1)
#define LOOKS_PER_SECOND 16
#define ROOM_INTANGIBLE_FLAGS ((uint32_t)(RACER_INTANGIBLE | RACER_TURNING_SOLID))

void field_init(race_field *field, const track_road *road, bool contact)
{
    memset(field, 0, sizeof *field);
    field->road = road;
    field->contact = contact;
}

void field_place(race_field *field, uint32_t seat, uint32_t entrant, const racer *placed)
{
    field->racers[seat] = *placed;
    field->entrants[seat] = entrant;
    field->present |= 1U << seat;
    field->changed |= 1U << seat;
}

void field_remove(race_field *field, uint32_t seat)
{
    field->present &= ~(1U << seat);
    field->changed |= 1U << seat;
}

void field_set_intangible(race_field *field, uint32_t seat, bool intangible)
{
    uint32_t *flags = &field->racers[seat].flags;
    uint32_t before = *flags;
    if (intangible)
        *flags = (before & ~ROOM_INTANGIBLE_FLAGS) | RACER_INTANGIBLE;
    else if (before & RACER_INTANGIBLE)
        *flags |= RACER_TURNING_SOLID;
    if (*flags != before)
        field->changed |= 1U << seat;
}

void field_nudge(race_field *field, uint32_t seat, contact_push push)
{
    field->inputs[seat].push = push;
    field->nudged |= 1U << seat;
}

void field_let_land(race_field *field, uint32_t seat)
{
    field->landing |= 1U << seat;
}

static bool pushes_between(const race_field *field, uint32_t a, uint32_t b, contact_push pushes[2])
{
    contact_body first = racer_body(&field->racers[a]);
    contact_body second = racer_body(&field->racers[b]);
    return contact_between(field->road, &first, &second, &pushes[0], &pushes[1]);
}

/* Fills in `touching`, and returns who touches anyone. */
static uint32_t find_touches(race_field *field, uint32_t solid)
{
    /* Positions wrap in these, which at worst sends a far pair on to the exact test. */
    uint32_t x[FIELD_SEATS];
    uint32_t z[FIELD_SEATS];
    uint8_t seats[FIELD_SEATS];
    uint32_t touched = 0;
    for (uint32_t count = 0; solid; count++) {
        uint32_t seat = field_next_seat(&solid);
        seats[count] = (uint8_t)seat;
        x[count] = (uint32_t)field->racers[seat].car.x_m_q16;
        z[count] = (uint32_t)field->racers[seat].car.z_m_q16;
        uint32_t west = x[count] - CONTACT_REACH_M_Q16;
        uint32_t south = z[count] - CONTACT_REACH_M_Q16;
        for (uint32_t i = 0; i < count; i++) {
            contact_push pushes[2];
            if (((x[i] - west) | (z[i] - south)) >= 1U << 20 ||
                !pushes_between(field, seat, seats[i], pushes))
                continue;
            field->touching[seat] |= 1U << seats[i];
            field->touching[seats[i]] |= 1U << seat;
            touched |= 1U << seat | 1U << seats[i];
        }
    }
    return touched;
}

_Static_assert(2 * CONTACT_REACH_M_Q16 < 1 << 20, "find_touches must see every pair in reach");

/* The order of the seats cannot change the result: every push is worked out before any car moves,
 * and integer sums are exact. */
static void share_pushes(race_field *field, uint32_t touched)
{
    while (touched) {
        uint32_t seat = field_next_seat(&touched);
        FOR_EACH_SEAT (other, field->touching[seat] & touched) {
            contact_push pushes[2];
            if (!pushes_between(field, seat, other, pushes))
                continue;
            int32_t shares = fixed_max((int32_t)field_count_seats(field->touching[seat]),
                                       (int32_t)field_count_seats(field->touching[other]));
            contact_add(&field->inputs[seat].push, &pushes[0], shares);
            contact_add(&field->inputs[other].push, &pushes[1], shares);
        }
    }
}

static bool wants_to_be_solid(const race_field *field, uint32_t seat)
{
    const racer *self = &field->racers[seat];
    return (self->flags & ROOM_INTANGIBLE_FLAGS) != RACER_INTANGIBLE &&
           !racer_is_in_pit_lane(self) && self->intangible_ticks <= 1 && self->reset_ticks == 0 &&
           !(field->inputs[seat].controls.flags & CONTROL_ABSENT);
}

static bool is_ahead(const race_field *field, uint32_t seat, uint32_t other)
{
    int32_t lead_m_q16 = road_gap_m_q16(field->road, field->racers[other].place.distance_m_q16,
                                        field->racers[seat].place.distance_m_q16);
    return lead_m_q16 != 0 ? lead_m_q16 > 0 : seat < other;
}

/* Whether the two are near now, or soon will be if both hold their course. A car must not turn
 * solid just ahead of another. */
static bool will_be_near(const track_road *road, const contact_body *body, contact_body rival,
                         int looks)
{
    int32_t east_m_q16 = (rival.velocity_x_m_s_q16 - body->velocity_x_m_s_q16) / LOOKS_PER_SECOND;
    int32_t north_m_q16 = (rival.velocity_z_m_s_q16 - body->velocity_z_m_s_q16) / LOOKS_PER_SECOND;
    for (int look = 0; look <= looks; look++) {
        if (contact_is_near(road, body, &rival))
            return true;
        rival.x_m_q16 = fixed_saturate((int64_t)rival.x_m_q16 + east_m_q16);
        rival.z_m_q16 = fixed_saturate((int64_t)rival.z_m_q16 + north_m_q16);
    }
    return false;
}

/* When two intangible cars overlap, the one in front turns solid first. Otherwise each would wait
 * for the other for ever. */
static bool must_stay_intangible(const race_field *field, uint32_t seat, uint32_t solid)
{
    contact_body body = racer_body(&field->racers[seat]);
    /* A car out of the pits is far slower than those behind it, which need longer to go round. */
    int looks =
        field->racers[seat].pit.phase == PIT_MERGING ? 2 * LOOKS_PER_SECOND : LOOKS_PER_SECOND / 2;
    FOR_EACH_SEAT (other, field->present & ~(1U << seat)) {
        contact_body rival = racer_body(&field->racers[other]);
        if (((solid >> other & 1) ||
             (wants_to_be_solid(field, other) && is_ahead(field, other, seat))) &&
            will_be_near(field->road, &body, rival, looks))
            return true;
    }
    return false;
}

static bool is_too_close(const track_road *road, const road_place *landing, const road_place *rival)
{
    if (fixed_abs(road_gap_m_q16(road, landing->distance_m_q16, rival->distance_m_q16)) >
        8 * LANDING_CLEARANCE_M_Q16)
        return false;
    road_point here = road_point_of(road, landing);
    road_point there = road_point_of(road, rival);
    return fixed_length(here.x_m_q16 - there.x_m_q16, here.z_m_q16 - there.z_m_q16) <
           LANDING_CLEARANCE_M_Q16;
}

static bool landing_is_taken(const race_field *field, uint32_t seat)
{
    road_place landing = racer_reset_place(&field->racers[seat], field->road);
    FOR_EACH_SEAT (other, field->present & ~(1U << seat)) {
        const racer *rival = &field->racers[other];
        if (is_too_close(field->road, &landing, &rival->place))
            return true;
        if (rival->reset_ticks == 1 && is_ahead(field, other, seat)) {
            road_place rival_landing = racer_reset_place(rival, field->road);
            if (is_too_close(field->road, &landing, &rival_landing))
                return true;
        }
    }
    return false;
}

static void hold_back_intangible(race_field *field, uint32_t solid)
{
    FOR_EACH_SEAT (seat, field->present & ~solid) {
        racer *self = &field->racers[seat];
        bool crowded = false;
        if (self->reset_ticks == 1) {
            crowded =
                field->contact && !(field->landing >> seat & 1) && landing_is_taken(field, seat);
        } else if (wants_to_be_solid(field, seat)) {
            crowded = field->contact && must_stay_intangible(field, seat, solid);
            if (!crowded && (self->flags & RACER_TURNING_SOLID)) {
                self->flags &= ~ROOM_INTANGIBLE_FLAGS;
                field->disturbed |= 1U << seat;
            }
        }
        if (crowded) {
            field->inputs[seat].controls.flags |= CONTROL_CROWDED;
            field->disturbed |= 1U << seat;
        }
    }
}

void field_step(race_field *field, const car_controls controls[FIELD_SEATS])
{
    field->disturbed = (field->changed | field->nudged | field->landing) & field->present;
    field->changed = field->eventful = 0;
    uint32_t solid = 0;
    FOR_EACH_SEAT (seat, field->present) {
        field->inputs[seat].controls = field_controls_taken(controls[seat]);
        if (!(field->nudged >> seat & 1))
            field->inputs[seat].push = (contact_push){0};
        field->touching[seat] = 0;
        solid |= (uint32_t)racer_is_solid(&field->racers[seat]) << seat;
    }
    if (field->contact) {
        uint32_t touched = find_touches(field, solid);
        share_pushes(field, touched);
        field->disturbed |= touched;
    }
    hold_back_intangible(field, solid);
    field->nudged = field->landing = 0;
    FOR_EACH_SEAT (seat, field->present) {
        if (racer_step(&field->racers[seat], field->road, &field->inputs[seat],
                       &field->reports[seat]))
            field->eventful |= 1U << seat;
    }
}

uint32_t field_checksum(const race_field *field)
{
    uint32_t sum = field->present;
    FOR_EACH_SEAT (seat, field->present) {
        sum = random_mix(sum + field->entrants[seat]) ^ racer_checksum(&field->racers[seat]);
    }
    return sum;
}
