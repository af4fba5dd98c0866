#include "server/import/fitting/works.h"
#include "server/import/geometry/curve.h"
#include "server/import/geometry/nearby.h"

#include <stdlib.h>

#define MAX_SLOPE 0.25
#define MAX_RAMP_SLOPE 0.45
#define HEADROOM_M 6.0
#define RAMP_M 110.0
#define MIN_LOOP_M 80
#define MAX_BRIDGE_REACH_M 150.0
#define LIFT_ROUNDS 40

static double *height_at(const line *centre, ptrdiff_t index)
{
    return &line_at(centre, index)->at[LINE_HEIGHT];
}

/* Half way between cutting down the high ground and filling in the low. */
static void limit_slopes(line *centre)
{
    const ptrdiff_t count = centre->count;
    double *cut_m = line_allocate(2 * count, sizeof *cut_m), *filled_m = cut_m + count;
    for (ptrdiff_t index = 0; index < count; index++)
        cut_m[index] = filled_m[index] = *height_at(centre, index);
    for (ptrdiff_t sign = -1; sign <= 1; sign += 2) {
        for (ptrdiff_t step = 0; step < 2 * count; step++) {
            ptrdiff_t here = line_wrap(sign * step, count), last = line_wrap(here - sign, count);
            cut_m[here] = fmin(cut_m[here], cut_m[last] + MAX_SLOPE);
            filled_m[here] = fmax(filled_m[here], filled_m[last] - MAX_SLOPE);
        }
    }
    for (ptrdiff_t index = 0; index < count; index++)
        *height_at(centre, index) = (cut_m[index] + filled_m[index]) / 2;
    free(cut_m);
}

/* Heights that are mostly cliffs are something else, such as a game's z axis. */
static bool check_heights(const line *centre, const complaint *to)
{
    ptrdiff_t steep = 0, first = 0;
    for (ptrdiff_t index = centre->count; index-- > 0;) {
        if (fabs(*height_at(centre, index + 1) - *height_at(centre, index)) > 2 * MAX_SLOPE) {
            steep++;
            first = index;
        }
    }
    return steep < centre->count / 4 ||
           complain(to, centre->points[first].origin,
                    "much of the road is steeper than 1 in 2: are the heights in metres?");
}

static bool steps_cross(const line *centre, ptrdiff_t a, ptrdiff_t b)
{
    const line_point *a0 = line_at(centre, a), *a1 = line_at(centre, a + 1);
    const line_point *b0 = line_at(centre, b), *b1 = line_at(centre, b + 1);
    vector along_a = vector_between(a0, a1), along_b = vector_between(b0, b1);
    return (vector_cross(along_a, vector_between(a0, b0)) > 0) !=
               (vector_cross(along_a, vector_between(a0, b1)) > 0) &&
           (vector_cross(along_b, vector_between(b0, a0)) > 0) !=
               (vector_cross(along_b, vector_between(b0, a1)) > 0);
}

static bool add_bridge(const line *centre, ptrdiff_t a, ptrdiff_t b, bridges *found,
                       const complaint *to)
{
    const ptrdiff_t loop = line_steps_apart(centre, a, b);
    if (loop < MIN_LOOP_M)
        return complain(to, centre->points[a].origin,
                        "the line crosses itself in a loop of %td m, too small for a bridge", loop);
    if (found->count == WORKS_MAX_BRIDGES)
        return complain(to, centre->points[a].origin, "the line crosses itself more than %d times",
                        WORKS_MAX_BRIDGES);
    double both_m = 4; /* The two half widths, with their verges. */
    for (int road = 0; road < 2; road++) {
        const double *width_m = &centre->points[road ? b : a].at[LINE_WIDTH];
        both_m += fmax(width_m[0], width_m[1]);
    }
    vector along_a = line_direction(centre, a), along_b = line_direction(centre, b);
    double reach_m = both_m * (1 + fabs(vector_dot(along_a, along_b)) / 2) /
                     fmax(fabs(vector_cross(along_a, along_b)), 0.01);
    reach_m = fmin(reach_m, fmin(MAX_BRIDGE_REACH_M, (double)loop / 5));
    found->list[found->count++] = (bridge){{a, b}, (ptrdiff_t)reach_m};
    return true;
}

static bool find_bridges(const line *centre, bridges *found, const complaint *to)
{
    nearby grid = nearby_create(centre, 2.5);
    int32_t near[NEARBY_MOST];
    bool fits = true;
    found->count = 0;
    for (ptrdiff_t index = 0; index < centre->count && fits; index++) {
        for (int count = nearby_find(&grid, &centre->points[index], near); count-- > 0 && fits;)
            if (line_steps_apart(centre, index, near[count]) > 2 &&
                steps_cross(centre, near[count], index))
                fits = add_bridge(centre, near[count], index, found, to);
        nearby_add(&grid, index);
    }
    nearby_free(&grid);
    return fits;
}

static void lift(line *centre, const bridge *crossing, int road, double by_m)
{
    const ptrdiff_t loop = line_steps_apart(centre, crossing->at[0], crossing->at[1]);
    const double ramp_m = fmin(RAMP_M, (double)(loop - 2 * crossing->reach));
    const ptrdiff_t extent = crossing->reach + (ptrdiff_t)ramp_m;
    for (ptrdiff_t step = -extent; step <= extent; step++) {
        double down = fmax((double)(labs(step) - crossing->reach), 0) / ramp_m;
        *height_at(centre, crossing->at[road] + step) += by_m * (1 + cos(M_PI * down)) / 2;
    }
}

/* Raises the higher road (the later, if they are level) and sinks the other. */
static bool part_levels(line *centre, const bridge *crossing)
{
    const int upper =
        *height_at(centre, crossing->at[1]) > *height_at(centre, crossing->at[0]) - 0.5;
    double floor_m = INFINITY, roof_m = -INFINITY;
    for (ptrdiff_t step = -crossing->reach / 2; step <= crossing->reach / 2; step++) {
        floor_m = fmin(floor_m, *height_at(centre, crossing->at[upper] + step));
        roof_m = fmax(roof_m, *height_at(centre, crossing->at[!upper] + step));
    }
    const double lacking_m = HEADROOM_M - (floor_m - roof_m);
    if (lacking_m < 0.25)
        return false;
    lift(centre, crossing, upper, lacking_m / 2);
    lift(centre, crossing, !upper, -lacking_m / 2);
    return true;
}

static bool build_bridges(line *centre, const bridges *found, const complaint *to)
{
    ptrdiff_t unsettled = -1;
    for (int round = 0; round == 0 || (unsettled >= 0 && round < LIFT_ROUNDS); round++) {
        unsettled = -1;
        for (const bridge *crossing = found->list; crossing < found->list + found->count;
             crossing++)
            if (part_levels(centre, crossing))
                unsettled = crossing->at[0];
    }
    for (ptrdiff_t index = 0; index < centre->count; index++)
        if (fabs(*height_at(centre, index + 1) - *height_at(centre, index)) > MAX_RAMP_SLOPE)
            unsettled = index;
    return unsettled < 0 || complain(to, centre->points[unsettled].origin,
                                     "the crossings here leave no room for a bridge's ramps");
}

bool works_heights(line *centre, double spread_m, bridges *found, const complaint *to)
{
    if (isnan(*height_at(centre, 0))) {
        for (ptrdiff_t index = 0; index < centre->count; index++)
            *height_at(centre, index) = 0;
    } else {
        curve_smooth(centre, LINE_HEIGHT, spread_m, true);
        if (!check_heights(centre, to))
            return false;
        limit_slopes(centre);
        curve_smooth(centre, LINE_HEIGHT, 8, true);
    }
    return find_bridges(centre, found, to) && build_bridges(centre, found, to);
}
