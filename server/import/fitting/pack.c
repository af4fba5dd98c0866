#include "server/import/fitting/pack.h"

#include <stdlib.h>

#define MIN_PIECE 3
#define MAX_PIECE (COURSE_MAX_CHORD_M - 4)
#define MAX_PIECE_TURN_COSINE 0.5
#define TIGHTEST_END_M (COURSE_MIN_RADIUS_M + 1.0)
#define CENTRE_TOLERANCE_M 0.05
#define WIDTH_TOLERANCE_M 0.09
#define RUNOFF_TOLERANCE_M 0.3
#define LOOSEN_BY 1.4
#define MAX_ATTEMPTS 12

/* A course should reach a console over its serial link in a moment. We aim at 4 kB up to 7 km, and
 * in proportion beyond. */
#define BUDGET_BYTES 4000
#define BUDGET_M 7200.0

static double slope_at(const line *centre, ptrdiff_t index)
{
    const line_point *before = line_at(centre, index - 1), *after = line_at(centre, index + 1);
    return (after->at[LINE_HEIGHT] - before->at[LINE_HEIGHT]) / line_gap_m(before, after);
}

/* Whether the Bezier with the line's own directions at both ends stays close to it. */
static bool piece_fits(const line *centre, ptrdiff_t first, ptrdiff_t steps, double step_m,
                       double tolerance_m)
{
    const line_point *from = line_at(centre, first), *to = line_at(centre, first + steps);
    const vector out = line_direction(centre, first), in = line_direction(centre, first + steps);
    const vector chord = vector_between(from, to), along = vector_unit(chord);
    if (fmin(vector_dot(out, in), fmin(vector_dot(out, along), vector_dot(in, along))) <
        MAX_PIECE_TURN_COSINE + 0.05)
        return false;
    const double length_m = (double)steps * step_m;
    /* A cubic bends most at its ends, and can do so sharply while staying near the line. */
    const double turn_m = length_m * vector_cross(out, in);
    if (fmax(fabs(6 * vector_cross(out, chord) - 2 * turn_m),
             fabs(6 * vector_cross(chord, in) - 2 * turn_m)) > length_m * length_m / TIGHTEST_END_M)
        return false;
    const double rise_m = to->at[LINE_HEIGHT] - from->at[LINE_HEIGHT];
    const double slope_out = slope_at(centre, first), slope_in = slope_at(centre, first + steps);
    for (ptrdiff_t step = 1; step < steps; step += 1 + steps / 16) {
        const double t = (double)step / (double)steps, u = 1 - t;
        const double of_chord = t * t * (3 - 2 * t);
        const double of_out = length_m * t * u * u, of_in = -length_m * t * t * u;
        line_point on_piece = *from;
        line_move(&on_piece, chord, of_chord);
        line_move(&on_piece, out, of_out);
        line_move(&on_piece, in, of_in);
        const line_point *wanted = line_at(centre, first + step);
        double height_m =
            from->at[LINE_HEIGHT] + rise_m * of_chord + slope_out * of_out + slope_in * of_in;
        if (fabs(vector_cross(line_direction(centre, first + step),
                              vector_between(wanted, &on_piece))) > tolerance_m ||
            fabs(height_m - wanted->at[LINE_HEIGHT]) > tolerance_m)
            return false;
    }
    return true;
}

static course_knot knot_at(const line *centre, ptrdiff_t index, ptrdiff_t steps, double step_m)
{
    const line_point *point = &centre->points[index];
    const vector along = line_direction(centre, index);
    double handle = (double)steps * step_m / 3 / line_gap_m(point, line_at(centre, index + steps));
    uint8_t handle_q9 = (uint8_t)lround(clamped(handle * 512, COURSE_MIN_HANDLE_Q9, UINT8_MAX));
    return (course_knot){
        .x_m_q8 = (int32_t)lround(point->at[LINE_X] * 256),
        .y_m_q8 = (int32_t)lround(point->at[LINE_HEIGHT] * 256),
        .z_m_q8 = (int32_t)lround(point->at[LINE_Z] * 256),
        .heading = (uint16_t)lround(atan2(along.x, along.z) * 32768 / M_PI),
        .slope_q14 = (int16_t)lround(slope_at(centre, index) * 16384),
        .handle_q9 = {handle_q9, handle_q9},
    };
}

/* Each piece is as long as fits, but leaves enough for the last. */
static uint32_t choose_knots(const line *centre, double tolerance_m, course_knot *knots)
{
    const double step_m = line_length_m(centre, true) / (double)centre->count;
    uint32_t count = 0;
    for (ptrdiff_t first = 0, steps; first < centre->count; first += steps) {
        const ptrdiff_t left = centre->count - first;
        steps = MIN_PIECE;
        while (steps < left && steps < MAX_PIECE &&
               piece_fits(centre, first, steps + 1, step_m, tolerance_m))
            steps++;
        if (left - steps < MIN_PIECE)
            steps = steps == left || left < 2 * MIN_PIECE ? left : left / 2;
        knots[count++] = knot_at(centre, first, steps, step_m);
    }
    return count;
}

static double profile_value(const line *centre, int field, double at_m, double length_m)
{
    double place = at_m / length_m * (double)centre->count, whole = floor(place);
    double from = line_at(centre, (ptrdiff_t)whole)->at[field];
    return from + (line_at(centre, (ptrdiff_t)whole + 1)->at[field] - from) * (place - whole);
}

static uint8_t in_eighths(double metres, int field)
{
    double least = field < LINE_RUNOFF ? COURSE_MIN_WIDTH_M_Q3 : COURSE_MIN_RUNOFF_M_Q3;
    return (uint8_t)lround(clamped(metres * 8, least, UINT8_MAX));
}

/* Places stations along a profile. From each, the next is the furthest that a straight line can
 * reach within the tolerance. `low` and `high` bound the slopes that still can. */
static uint32_t choose_stations(const line *centre, int field, double length_m, double tolerance_m,
                                course_station *stations)
{
    const int lap_m = (int)length_m;
    const uint8_t first = in_eighths(centre->points[0].at[field], field);
    uint32_t count = 0;
    uint8_t value = first;
    for (int at_m = 0; at_m < lap_m; at_m += stations[count++].step_m) {
        const double from_m = value / 8.0;
        double low = -INFINITY, high = INFINITY;
        stations[count] = (course_station){value, 1};
        for (int step_m = 1; step_m <= UINT8_MAX && at_m + step_m <= lap_m && low <= high;
             step_m++) {
            double wanted_m = profile_value(centre, field, at_m + step_m, length_m);
            low = fmax(low, (wanted_m - tolerance_m - from_m) / step_m);
            high = fmin(high, (wanted_m + tolerance_m - from_m) / step_m);
            double aim_m = clamped(wanted_m, from_m + low * step_m, from_m + high * step_m);
            uint8_t next = at_m + step_m == lap_m ? first : in_eighths(aim_m, field);
            double slope = (next / 8.0 - from_m) / step_m;
            if (step_m == 1 || (slope >= low && slope <= high)) {
                stations[count].step_m = (uint8_t)step_m;
                value = next;
            }
        }
    }
    return count;
}

typedef struct {
    course_knot *knots;
    course_station *stations; /* Room for one a metre, for each profile. */
    ptrdiff_t stations_each;
} workspace;

/* Returns a cause, or NULL. Stations go by the course's own length, so the knots come first. */
static const char *pack_within(const line *centre, double looseness, const workspace *work,
                               import_track *out)
{
    static const course_station any = {COURSE_MIN_WIDTH_M_Q3, 1};
    course_profile profiles[COURSE_PROFILES] = {{&any, 1}, {&any, 1}, {&any, 1}, {&any, 1}};
    const uint32_t count = choose_knots(centre, CENTRE_TOLERANCE_M * looseness, work->knots);
    const char *fault = "the circuit has too many bends";
    course decoded;
    out->wire_bytes = course_encode(work->knots, count, profiles, out->wire);
    if (!out->wire_bytes || !course_decode(&decoded, out->wire, out->wire_bytes, &fault))
        return fault;
    const double length_m = decoded.length_m_q16 / 65536.0;
    for (int id = 0; id < COURSE_PROFILES; id++) {
        course_station *stations = work->stations + id * work->stations_each;
        double tolerance_m =
            id < COURSE_RUNOFF_LEFT ? WIDTH_TOLERANCE_M * sqrt(looseness) : RUNOFF_TOLERANCE_M;
        profiles[id] = (course_profile){
            stations, choose_stations(centre, LINE_WIDTH + id, length_m, tolerance_m, stations)};
    }
    out->wire_bytes = course_encode(work->knots, count, profiles, out->wire);
    if (!out->wire_bytes || !course_decode(&decoded, out->wire, out->wire_bytes, &fault))
        return fault;
    return NULL;
}

bool pack_course(const line *centre, import_track *out, const complaint *to)
{
    workspace work = {.knots = line_allocate(centre->count, sizeof *work.knots),
                      .stations_each = COURSE_MAX_LENGTH_M};
    work.stations = line_allocate(COURSE_PROFILES * work.stations_each, sizeof *work.stations);
    const double budget_bytes = BUDGET_BYTES * fmax(1, (double)centre->count / BUDGET_M);
    double looseness = 1;
    const char *fault = pack_within(centre, looseness, &work, out);
    /* The fit is loosened a little to meet the budget, and as far as it takes to meet the format's
     * own limit. */
    for (int attempt = 1; attempt < MAX_ATTEMPTS; attempt++) {
        bool over_budget = !fault && (double)out->wire_bytes > budget_bytes && looseness < 3;
        if (!over_budget && out->wire_bytes > 0)
            break;
        looseness *= LOOSEN_BY;
        fault = pack_within(centre, looseness, &work, out);
    }
    free(work.knots);
    free(work.stations);
    return !fault || complain(to, 0, "%s", fault);
}
