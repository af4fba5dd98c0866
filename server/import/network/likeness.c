#include "server/import/network/likeness.h"

#include "server/import/fitting/noise.h"
#include "server/import/geometry/nearby.h"

#define SAMPLE_M 5.0
#define MAX_COMPARED 48
#define TWIN_SHARE 0.04 /* By which the lengths of twins may differ. */
#define TOUCHING_M 2.0
#define SAME_ROAD_M 10.0 /* Less than a road's width. */
#define ISLAND_M 20.0    /* The two sides of a traffic island, or of a kerb with a cut behind it. */
#define ISLAND_LENGTH_M 120.0
#define BESIDE_M 30.0
#define PIT_LANE_M 60.0
#define PIT_LANE_LENGTH_M 200.0
#define HARD_CORNER_RAD 1.0

typedef struct {
    double furthest_m, apart_m; /* How far off a line gets, and for how long it is off. */
} parting;

/* Points about SAMPLE_M apart along a line, and at each of its own. */
static line samples_of(const line *path)
{
    line samples = {0};
    const double step_m = fmax(SAMPLE_M, line_length_m(path, false) / 20000);
    for (const line_point *at = path->points; at + 1 < path->points + path->count; at++) {
        const double steps = ceil(line_gap_m(at, at + 1) / step_m);
        for (ptrdiff_t step = 0; step < (ptrdiff_t)steps; step++)
            line_add(&samples, line_between(at, at + 1, (double)step / steps));
    }
    line_add(&samples, *line_at(path, -1));
    line_thin(&samples, step_m / 2);
    return samples;
}

static line samples_of_layout(const drawing *map, const layout *route)
{
    line points = layout_points(route, &map->metres);
    line_add(&points, points.points[0]);
    line_replace(&points, samples_of(&points));
    return points;
}

/* How far the samples of `path` stray from the closed line in `grid`. */
static parting parting_of(const line *path, const nearby *grid, double touching_m)
{
    parting result = {0};
    int32_t near[NEARBY_MOST];
    for (const line_point *at = path->points + 1; at < path->points + path->count; at++) {
        double gap_m = INFINITY, fraction;
        for (int count = nearby_find(grid, at, near); count-- > 0;)
            gap_m =
                fmin(gap_m, line_gap_to_step_m(at, line_at(grid->path, near[count]),
                                               line_at(grid->path, near[count] + 1), &fraction));
        result.furthest_m = fmax(result.furthest_m, gap_m);
        result.apart_m += gap_m > touching_m ? line_gap_m(at - 1, at) : 0;
    }
    return result;
}

/* How often a route turns off a strand that carries on, or joins one part of the way along. */
static int count_turnings(const drawing *map, const layout *route)
{
    int count = 0;
    for (const run *at = route->runs; at < route->runs + route->run_count; at++)
        count += (fmin(at->from, at->to) > (double)map->strands[at->strand].first) +
                 (fmax(at->from, at->to) < (double)map->strands[at->strand].last);
    return count;
}

static bool takes(const layout *route, int index)
{
    for (const run *at = route->runs; at < route->runs + route->run_count; at++)
        if (at->strand == index)
            return true;
    return false;
}

/* Whether the route takes a strand that is marked as raceway, and that the other does not take. */
static bool has_own_raceway(const drawing *map, const layout *route, const layout *other)
{
    for (const run *at = route->runs; at < route->runs + route->run_count; at++)
        if (map->strands[at->strand].kind == STRAND_RACEWAY && !takes(other, at->strand))
            return true;
    return false;
}

/* The sum of a route's turns at the joins between its runs. */
static double kinks_rad(const drawing *map, const layout *route)
{
    double sum_rad = 0;
    for (int index = 0; index < route->run_count; index++) {
        const run *next = &route->runs[(index + 1) % route->run_count];
        sum_rad += fabs(vector_turn_rad(run_step(&map->metres, &route->runs[index], true),
                                        run_step(&map->metres, next, false)));
    }
    return sum_rad;
}

/* Whether `twin` is only `kept` again, by way of a road drawn twice, an island or a pit lane. */
static bool is_twin_of(const drawing *map, const layout *twin, const layout *kept)
{
    if (fabs(twin->length_m / kept->length_m - 1) > TWIN_SHARE || twin->doubt < kept->doubt)
        return false;
    line twin_samples = samples_of_layout(map, twin), kept_samples = samples_of_layout(map, kept);
    nearby grid = nearby_of(&kept_samples, PIT_LANE_M, 1);
    const parting off = parting_of(&twin_samples, &grid, TOUCHING_M);
    nearby_free(&grid);
    line_free(&twin_samples);
    line_free(&kept_samples);
    const int more_turnings = count_turnings(map, twin) - count_turnings(map, kept);
    const bool is_worse = twin->doubt > kept->doubt;
    const bool is_marked = has_own_raceway(map, twin, kept) || has_own_raceway(map, kept, twin);
    /* With neither marks nor a road that carries on, nothing says which is the lap. */
    if (!is_marked && !is_worse && more_turnings <= 0 && off.furthest_m > TOUCHING_M)
        return false;
    if (off.furthest_m <= SAME_ROAD_M)
        return is_worse || more_turnings > 0 ||
               (more_turnings == 0 &&
                kinks_rad(map, twin) + (twin > kept ? 1e-6 : -1e-6) > kinks_rad(map, kept));
    /* The shorter side of an island is a cut across the corner. */
    if (off.furthest_m <= ISLAND_M && off.apart_m <= ISLAND_LENGTH_M)
        return is_worse || !is_marked || twin->length_m <= kept->length_m;
    /* A pit lane branches off a road that carries on, and runs beside it for about as far. */
    const bool runs_beside = off.apart_m >= PIT_LANE_LENGTH_M &&
                             fabs(twin->length_m - kept->length_m) < 0.15 * off.apart_m;
    return off.furthest_m <= PIT_LANE_M && more_turnings > 0 &&
           (runs_beside || (more_turnings >= 2 && !has_own_raceway(map, twin, kept)));
}

/* A pit lane makes a twin of the lap, and also a thin loop with the road beside it. This finds that
 * loop. */
static bool is_loop_of_lane(const layout *route, const layout *twin, const layout *kept)
{
    bool takes_lane = false;
    for (const run *at = route->runs; at < route->runs + route->run_count; at++) {
        if (!takes(kept, at->strand) && !takes(twin, at->strand))
            return false;
        takes_lane |= !takes(kept, at->strand);
    }
    return takes_lane && route->length_m < kept->length_m * (1 - TWIN_SHARE);
}

void likeness_drop_twins(const drawing *map, layouts *found)
{
    if (found->count > MAX_COMPARED)
        return;
    const layout *items = found->items;
    bool is_twin[MAX_COMPARED] = {0};
    for (int twin = 0; twin < found->count; twin++) {
        for (int kept = 0; kept < found->count && !is_twin[twin]; kept++) {
            if (kept == twin || is_twin[kept] || !is_twin_of(map, &items[twin], &items[kept]))
                continue;
            for (int other = 0; other < found->count; other++)
                is_twin[other] |=
                    other == twin || is_loop_of_lane(&items[other], &items[twin], &items[kept]);
        }
    }
    int count = 0;
    for (int index = 0; index < found->count; index++) {
        if (is_twin[index])
            layout_free(&found->items[index]);
        else
            found->items[count++] = found->items[index];
    }
    found->count = count;
}

double likeness_unused_m(const drawing *map, const layout *route, const int *members,
                         int member_count)
{
    line lap_samples = samples_of_layout(map, route);
    nearby grid = nearby_of(&lap_samples, BESIDE_M, 1);
    double unused_m = 0;
    for (int member = 0; member < member_count && unused_m <= route->length_m; member++) {
        const line own = strand_line(&map->metres, &map->strands[members[member]]);
        line samples = samples_of(&own);
        unused_m += parting_of(&samples, &grid, BESIDE_M).apart_m;
        line_free(&samples);
    }
    nearby_free(&grid);
    line_free(&lap_samples);
    return unused_m;
}

typedef struct {
    ptrdiff_t points;
    int hard_corners[2]; /* To the left and to the right. */
    double boxiness;
    double plumpness; /* Its area, as a share of that of a circle as long. */
} figure;

static figure figure_of(const drawing *map, const layout *route)
{
    line points = layout_points(route, &map->metres);
    const bool is_log = noise_remove(&points) > 0;
    if (points.count > 1 && line_gap_m(points.points, line_at(&points, -1)) < NOISE_LEAST_STEP_M)
        points.count--;
    figure result = {.points = points.count};
    double hard_rad = 0, all_rad = 1e-9;
    for (ptrdiff_t index = 0; index < points.count && !is_log; index++) {
        const double turn_rad = line_turn_rad(&points, index);
        all_rad += fabs(turn_rad);
        if (fabs(turn_rad) > HARD_CORNER_RAD) {
            hard_rad += fabs(turn_rad);
            result.hard_corners[turn_rad > 0]++;
        }
    }
    result.boxiness = hard_rad / all_rad;
    result.plumpness = 4 * M_PI * fabs(line_area_m2(&points)) / pow(route->length_m, 2);
    line_free(&points);
    return result;
}

double likeness_boxiness(const drawing *map, const layout *route)
{
    return figure_of(map, route).boxiness;
}

static bool is_unmarked_ring(const drawing *map, const layout *route)
{
    return route->run_count == 1 && route->widest_gap_m == 0 &&
           map->strands[route->runs->strand].kind == STRAND_PLAIN;
}

/* A sketch of a circuit has hard corners too, but either few points or a winding shape. */
static bool is_site(const figure *shape)
{
    const int *corners = shape->hard_corners;
    return shape->points >= 20 && shape->boxiness > 0.35 && shape->plumpness > 0.3 &&
           corners[0] >= 2 && corners[1] >= 2 && corners[0] + corners[1] >= 8;
}

void likeness_doubt_outlines(const drawing *map, layouts *found)
{
    bool has_smooth = false;
    for (int index = 0; found->count > 1 && index < found->count && index < MAX_COMPARED; index++)
        has_smooth |= likeness_boxiness(map, &found->items[index]) < 0.3;
    for (layout *at = found->items; at < found->items + found->count; at++) {
        if (!is_unmarked_ring(map, at))
            continue;
        const figure shape = figure_of(map, at);
        if (is_site(&shape) || (has_smooth && shape.boxiness > 0.9))
            at->doubt = DOUBT_OUTLINE;
    }
}
