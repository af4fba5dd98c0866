/* One Bezier piece of a course, in the GTE's terms. Private to the course and the road. */
#ifndef COMMON_TRACK_PIECE_H
#define COMMON_TRACK_PIECE_H

#include "common/math/gte.h"
#include "common/track/course.h"

#define PIECE_STEPS 16
#define PIECE_STEP_T (GTE_ONE / PIECE_STEPS)

/* The GTE's 16 bits reach 64 m either way at this scale, so the origin is the chord's middle. */
typedef struct {
    gte_vector origin_m_q9;
    gte_vector points_m_q9[4];
    int32_t step_m_q16[PIECE_STEPS]; /* Lengths, seen from above, of equal steps in t. */
    int32_t length_m_q16;
} course_piece;

/* The knots are at most COURSE_MAX_CHORD_M apart. */
void piece_between(const course_knot *from, const course_knot *to, course_piece *piece);

#endif
