#include "server/import/fitting/works.h"
#include "server/import/geometry/nearby.h"

#include <stdlib.h>

#define STRIDE 2
#define BARRIER_GAP_M 0.8 /* Between the barriers of two stretches. */
#define LEAST_RUNOFF_M (COURSE_MIN_RUNOFF_M_Q3 / 8.0)
#define BRIDGE_RUNOFF_M 2.0
#define NARROWEST_HALF_M 3.5
#define RUNOFF_TAPER 0.2
#define WIDTH_TAPER 0.06

static bool is_on_bridge(const line *centre, const bridge *crossing, int road, ptrdiff_t index)
{
    return line_steps_apart(centre, index, crossing->at[road]) <= crossing->reach;
}

static bool are_bridged(const line *centre, const bridges *crossings, ptrdiff_t a, ptrdiff_t b)
{
    for (const bridge *at = crossings->list; at < crossings->list + crossings->count; at++)
        for (int road = 0; road < 2; road++)
            if (is_on_bridge(centre, at, road, a) && is_on_bridge(centre, at, !road, b))
                return true;
    return false;
}

static void limit(line_point *point, int field, double most_m, double least_m)
{
    if (most_m < point->at[field])
        point->at[field] = fmin(point->at[field], fmax(most_m, least_m));
}

/* Narrows a point's width or run-off where another part of the road is near. The limit is the
 * centre of the circle that touches the line at this point and passes through the other. Two
 * stretches share equally the ground between their tarmac. */
static void clear_point(line *centre, const nearby *grid, const bridges *crossings, ptrdiff_t index,
                        bool for_width)
{
    int32_t near[NEARBY_MOST];
    line_point *point = &centre->points[index];
    const vector along = line_direction(centre, index);
    for (int count = nearby_find(grid, point, near); count-- > 0;) {
        const line_point *other = &centre->points[near[count]];
        const vector away = vector_between(point, other);
        const double aside_m = vector_cross(along, away), square = vector_dot(away, away);
        if (square >= fabs(aside_m) * grid->reach_m)
            continue;
        const double radius_m = square / (2 * fabs(aside_m));
        const double steps = (double)line_steps_apart(centre, index, near[count]);
        const bool is_another_stretch = steps > 1.6 * sqrt(square) + 2;
        if (steps < 3 || are_bridged(centre, crossings, index, near[count]))
            continue;
        const int side = aside_m > 0;
        if (for_width) {
            if (is_another_stretch)
                limit(point, LINE_WIDTH + side, radius_m - LEAST_RUNOFF_M - BARRIER_GAP_M / 2,
                      NARROWEST_HALF_M);
            continue;
        }
        const int facing = vector_cross(line_direction(centre, near[count]), away) < 0;
        double tarmac_m = point->at[LINE_WIDTH + side] + other->at[LINE_WIDTH + facing];
        limit(point, LINE_RUNOFF + side, radius_m - (tarmac_m + BARRIER_GAP_M) / 2, LEAST_RUNOFF_M);
    }
}

static void taper(line *centre, int field, double per_m)
{
    for (ptrdiff_t sign = -1; sign <= 1; sign += 2)
        for (ptrdiff_t step = -centre->count; step < centre->count; step++)
            limit(line_at(centre, sign * step), field,
                  line_at(centre, sign * (step - 1))->at[field] + per_m, 0);
}

static void clear_all(line *centre, const bridges *crossings, bool for_width)
{
    double widest_m = 0;
    for (const line_point *at = centre->points; at < centre->points + centre->count; at++)
        for (int side = 0; side < 2; side++)
            widest_m =
                fmax(widest_m, at->at[LINE_WIDTH + side] +
                                   (for_width ? LEAST_RUNOFF_M : at->at[LINE_RUNOFF + side]));
    nearby grid = nearby_of(centre, 2 * widest_m + BARRIER_GAP_M, STRIDE);
    for (ptrdiff_t index = 0; index < centre->count; index++)
        clear_point(centre, &grid, crossings, index, for_width);
    nearby_free(&grid);
    for (int side = 0; side < 2; side++)
        taper(centre, (for_width ? LINE_WIDTH : LINE_RUNOFF) + side,
              for_width ? WIDTH_TAPER : RUNOFF_TAPER);
}

void works_clearances(line *centre, const bridges *crossings, bool may_narrow)
{
    for (const bridge *at = crossings->list; at < crossings->list + crossings->count; at++)
        for (int road = 0; road < 2; road++)
            for (ptrdiff_t step = -at->reach; step <= at->reach; step++)
                for (int side = 0; side < 2; side++)
                    limit(line_at(centre, at->at[road] + step), LINE_RUNOFF + side, BRIDGE_RUNOFF_M,
                          0);
    if (may_narrow)
        clear_all(centre, crossings, true);
    clear_all(centre, crossings, false);
}
