#include "server/import/fitting/measure.h"

#include "common/track/road.h"
#include "server/import/geometry/nearby.h"

#include <stdlib.h>

#define SEARCH_M 12.0
#define WRONG_WAY_M 3.0 /* Counts against the other level of a crossover. */

line measure_road(const import_track *track)
{
    line path = {0};
    course decoded;
    track_road road;
    const char *why;
    void *memory = line_allocate(ROAD_MAX_BYTES, 1);
    if (course_decode(&decoded, track->wire, track->wire_bytes, &why) &&
        road_build(&road, &decoded, memory, ROAD_MAX_BYTES)) {
        for (const road_sample *at = road.samples; at < road.samples + road.sample_count; at++) {
            line_point point = {
                {at->x_m_q16 / 65536.0, at->z_m_q16 / 65536.0, at->y_m_q16 / 65536.0}, 0};
            for (int side = 0; side < 2; side++) {
                point.at[LINE_WIDTH + side] = at->edge_m_q8[side] / 256.0;
                point.at[LINE_RUNOFF + side] =
                    (at->barrier_m_q8[side] - at->edge_m_q8[side]) / 256.0;
            }
            line_add(&path, point);
        }
    }
    free(memory);
    return path;
}

typedef struct {
    line_point place;
    double cost_m;
} match;

static void try_step(const line *road, ptrdiff_t index, const line_point *point, vector heading,
                     match *best)
{
    const line_point *from = line_at(road, index), *to = line_at(road, index + 1);
    const vector step = vector_between(from, to);
    double fraction;
    double cost_m = line_gap_to_step_m(point, from, to, &fraction) +
                    (vector_dot(vector_unit(step), heading) < 0.7 ? WRONG_WAY_M : 0);
    if (cost_m < best->cost_m)
        *best = (match){line_between(from, to, fraction), cost_m};
}

void measure_fit(const line *points, const import_track *track, import_report *report)
{
    line road = measure_road(track);
    nearby grid = nearby_of(&road, SEARCH_M, 1);
    int32_t near[NEARBY_MOST];
    report->max_deviation_m = report->max_width_error_m = 0;
    for (ptrdiff_t index = 0; index < points->count; index++) {
        const line_point *point = &points->points[index];
        const vector heading = line_direction(points, index);
        match best = {.cost_m = INFINITY};
        const int count = nearby_find(&grid, point, near);
        for (ptrdiff_t option = 0; option < (count ? count : road.count); option++)
            try_step(&road, count ? near[option] : option, point, heading, &best);
        report->max_deviation_m = fmax(report->max_deviation_m, line_gap_m(point, &best.place));
        for (int field = LINE_WIDTH; field < LINE_RUNOFF; field++)
            report->max_width_error_m = /* fmax passes over a width that was not given. */
                fmax(report->max_width_error_m, fabs(point->at[field] - best.place.at[field]));
    }
    nearby_free(&grid);
    line_free(&road);
}
