/* A course: a closed chain of cubic Beziers with widths, height and run-off, all in integers.
 *
 * A course *is* its wire bytes: they are what is stored, sent and digested (digest.h), and `course`
 * is a checked view of them. To drive on one, build its road (road.h). The layout of the bytes is
 * in docs/tracks.md. */
#ifndef COMMON_TRACK_COURSE_H
#define COMMON_TRACK_COURSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COURSE_MAX_WIRE_BYTES 32768
#define COURSE_DIGEST_BYTES 32
#define COURSE_MIN_LENGTH_M 200
#define COURSE_MAX_LENGTH_M 30000

#define COURSE_MAX_KNOTS 2048
#define COURSE_MIN_CHORD_M 2
#define COURSE_MAX_CHORD_M 90 /* Keeps a piece inside the GTE's range. */
#define COURSE_MIN_RADIUS_M 4
#define COURSE_MIN_HANDLE_Q9 96
#define COURSE_MAX_SLOPE_Q14 8192
#define COURSE_MIN_WIDTH_M_Q3 20 /* Of each side. */
#define COURSE_MIN_RUNOFF_M_Q3 8

/* Where one Bezier piece starts. Neighbouring pieces share the knot's direction. */
typedef struct {
    int32_t x_m_q8, y_m_q8, z_m_q8;
    uint16_t heading;
    int16_t slope_q14;
    uint8_t handle_q9[2]; /* The piece's first and last handle, as fractions of its chord. */
} course_knot;

/* Widths run from the centre line to the tarmac's edge, run-offs from there to the barrier. */
typedef enum {
    COURSE_WIDTH_LEFT,
    COURSE_WIDTH_RIGHT,
    COURSE_RUNOFF_LEFT,
    COURSE_RUNOFF_RIGHT,
    COURSE_PROFILES
} course_profile_id;

/* A profile is straight lines between stations. The first station is on the start line, and the
 * last one's line leads back to it, whatever its `step_m`. */
typedef struct {
    uint8_t value_m_q3;
    uint8_t step_m; /* To the next station; never 0. */
} course_station;

typedef struct {
    const course_station *stations;
    uint32_t count;
} course_profile;

typedef struct {
    const uint8_t *wire; /* Borrowed. */
    uint32_t wire_bytes;
    int32_t length_m_q16; /* Of the centre line, seen from above. */
    uint32_t knot_count;
    bool has_height;
    course_profile profiles[COURSE_PROFILES];
} course;

/* Checks bytes from any source. Whatever it accepts builds into a road with a closed corridor.
 * On failure `*why` is a constant one-line cause (the console cannot format text). */
bool course_decode(course *out, const uint8_t *wire, size_t wire_bytes, const char **why);

/* Returns the size written, or 0 if the course does not fit. It is course_decode that checks. */
size_t course_encode(const course_knot *knots, uint32_t knot_count,
                     const course_profile profiles[COURSE_PROFILES],
                     uint8_t wire[COURSE_MAX_WIRE_BYTES]);

/* Knots are read in order: `knot` holds knot `index` and becomes the next, the last the first. */
course_knot course_first_knot(const course *source);
void course_next_knot(const course *source, uint32_t index, course_knot *knot);

#endif
