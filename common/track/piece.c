#include "common/track/piece.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"

static gte_vector along_knot(gte_vector from, const course_knot *knot, int32_t reach_m_q9)
{
    from.x += fixed_mul_q16(reach_m_q9, angle_sin_q16(knot->heading));
    from.y += fixed_mul(reach_m_q9, knot->slope_q14, 14);
    from.z += fixed_mul_q16(reach_m_q9, angle_cos_q16(knot->heading));
    return from;
}

void piece_between(const course_knot *from, const course_knot *to, course_piece *piece)
{
    /* A sum or difference in Q8 is half of itself in Q9. */
    gte_vector half = {to->x_m_q8 - from->x_m_q8, to->y_m_q8 - from->y_m_q8,
                       to->z_m_q8 - from->z_m_q8};
    int32_t chord_m_q9 = fixed_length(2 * half.x, 2 * half.z);
    gte_vector *points = piece->points_m_q9;
    piece->origin_m_q9 = (gte_vector){to->x_m_q8 + from->x_m_q8, to->y_m_q8 + from->y_m_q8,
                                      to->z_m_q8 + from->z_m_q8};
    points[0] = (gte_vector){-half.x, -half.y, -half.z};
    points[1] = along_knot(points[0], from, chord_m_q9 * from->handle_q9[0] >> 9);
    points[2] = along_knot(half, to, -(chord_m_q9 * from->handle_q9[1] >> 9));
    points[3] = half;

    gte_vector last = points[0], next;
    piece->length_m_q16 = 0;
    for (int32_t step = 0; step < PIECE_STEPS; step++, last = next) {
        gte_cubic(points, (step + 1) * PIECE_STEP_T, &next);
        piece->step_m_q16[step] = fixed_length((next.x - last.x) * 128, (next.z - last.z) * 128);
        piece->length_m_q16 += piece->step_m_q16[step];
    }
}
