#include "server/import/fitting/lap.h"

#include "server/import/fitting/noise.h"
#include "server/import/geometry/curve.h"
#include "server/import/geometry/nearby.h"

#include <stdlib.h>

#define MIN_POINTS 4
#define MAX_PATH_M 2e6
#define TRACE_STEP_M 4.0
#define SAME_ROAD_M 14.0
#define SAME_WAY_COSINE 0.75
#define LOST_M 60.0 /* A run of laps survives this much of a detour or of bad fixes. */
#define MAX_AVERAGED_LAPS 32

static vector trace_direction(const line *trace, ptrdiff_t index)
{
    ptrdiff_t from = index < 2 ? 0 : index - 2;
    ptrdiff_t to = index + 2 < trace->count ? index + 2 : trace->count - 1;
    return vector_unit(vector_between(&trace->points[from], &trace->points[to]));
}

/* Finds where the log last passed this place going the same way, or returns -1. Of that pass's
 * points, it gives the nearest. */
static ptrdiff_t find_last_pass(const nearby *grid, const vector *directions, ptrdiff_t index)
{
    const line_point *points = grid->path->points;
    int32_t found[NEARBY_MOST];
    ptrdiff_t pass = -1;
    for (int count = nearby_find(grid, &points[index], found); count-- > 0;)
        if (found[count] > pass &&
            vector_dot(directions[index], directions[found[count]]) > SAME_WAY_COSINE)
            pass = found[count];
    while (pass > 0 && line_gap_m(&points[index], &points[pass - 1]) <
                           line_gap_m(&points[index], &points[pass]))
        pass--;
    return pass;
}

typedef struct {
    line trace;
    double *along_m;
    ptrdiff_t *last_pass;  /* For each point, the same place a lap earlier, or -1. */
    ptrdiff_t first, last; /* The longest run of points that repeat an earlier lap. */
} repeats;

static void match_passes(repeats *log)
{
    const line *trace = &log->trace;
    vector *directions = line_allocate(trace->count, sizeof *directions);
    log->along_m = line_allocate(trace->count, sizeof *log->along_m);
    log->last_pass = line_allocate(trace->count, sizeof *log->last_pass);
    nearby grid = nearby_create(trace, SAME_ROAD_M);
    for (ptrdiff_t index = 0, added = 0; index < trace->count; index++) {
        directions[index] = trace_direction(trace, index);
        if (index > 0)
            log->along_m[index] = log->along_m[index - 1] +
                                  line_gap_m(&trace->points[index - 1], &trace->points[index]);
        while (log->along_m[index] - log->along_m[added] > COURSE_MIN_LENGTH_M * 0.75)
            nearby_add(&grid, added++);
        log->last_pass[index] = find_last_pass(&grid, directions, index);
    }
    nearby_free(&grid);
    free(directions);
}

static double span_m(const repeats *log, ptrdiff_t from, ptrdiff_t to)
{
    return log->along_m[to] - log->along_m[from];
}

static double lap_ending_at_m(const repeats *log, ptrdiff_t index)
{
    return span_m(log, log->last_pass[index], index);
}

static void find_longest_run(repeats *log)
{
    log->first = log->last = -1;
    ptrdiff_t first = -1, last = -1;
    for (ptrdiff_t index = 0; index < log->trace.count; index++) {
        if (log->last_pass[index] < 0)
            continue;
        if (last < 0 || span_m(log, last, index) > LOST_M + lap_ending_at_m(log, last) / 20)
            first = index;
        else if (fabs(lap_ending_at_m(log, index) - lap_ending_at_m(log, last)) > LOST_M)
            continue;
        last = index;
        if (log->last < 0 || span_m(log, first, last) > span_m(log, log->first, log->last)) {
            log->first = first;
            log->last = last;
        }
    }
}

/* Moves a point sideways to the middle of the passes over it. */
static line_point average_passes(const repeats *log, ptrdiff_t index)
{
    double offsets_m[MAX_AVERAGED_LAPS], heights_m[MAX_AVERAGED_LAPS], sum_m = 0;
    line_point point = log->trace.points[index];
    const vector along = trace_direction(&log->trace, index);
    int count = 0;
    for (ptrdiff_t pass = index; pass >= log->last_pass[log->first] && count < MAX_AVERAGED_LAPS;
         pass = log->last_pass[pass]) {
        const line_point *other = &log->trace.points[pass];
        heights_m[count] = other->at[LINE_HEIGHT];
        offsets_m[count++] =
            vector_cross(trace_direction(&log->trace, pass), vector_between(&point, other));
    }
    /* A pass far from the others, such as one down the pit lane, is pulled in first. */
    const double median_m = line_median(offsets_m, count);
    for (int pass = 0; pass < count; pass++)
        sum_m += clamped(offsets_m[pass], median_m - 1.5, median_m + 1.5);
    line_move(&point, (vector){along.z, -along.x}, count ? sum_m / count : 0);
    if (!isnan(point.at[LINE_HEIGHT]) && count)
        point.at[LINE_HEIGHT] = line_median(heights_m, count);
    return point;
}

/* Spreads the step between a lap's two ends over its last stretch. */
static void close_seam(line *ring, const line_point *end)
{
    const line_point first = ring->points[0];
    const ptrdiff_t reach = ring->count / 4 < 40 ? ring->count / 4 : 40;
    for (ptrdiff_t back = 1; back <= reach; back++)
        for (int field = LINE_X; field <= LINE_HEIGHT; field++)
            line_at(ring, -back)->at[field] += (first.at[field] - end->at[field]) *
                                               (1 + cos(M_PI * (double)back / (double)reach)) / 2;
}

/* Takes the last lap of the run. It ends a little early, because the driver may be turning off for
 * the pits. The lap then starts where the log first joined the circuit. */
static line cut_lap(const repeats *log)
{
    ptrdiff_t end = log->last;
    const double margin_m = fmin(span_m(log, log->first, log->last) / 2, 150);
    while (end > log->first && (log->last_pass[end] < 0 || span_m(log, end, log->last) < margin_m))
        end--;
    line ring = {0}, from_start = {0};
    for (ptrdiff_t index = log->last_pass[end]; index < end; index++)
        line_add(&ring, average_passes(log, index));
    if (ring.count == 0)
        return ring;
    const line_point end_point = average_passes(log, end);
    close_seam(&ring, &end_point);

    const line_point *joined = &log->trace.points[log->last_pass[log->first]];
    const ptrdiff_t start = line_nearest(&ring, joined);
    for (ptrdiff_t index = 0; index < ring.count; index++)
        line_add(&from_start, *line_at(&ring, start + index));
    line_free(&ring);
    return from_start;
}

/* Whether the step from the last point to the first is like the line's other steps. */
static bool ends_meet(const line *path, double usual_step_m)
{
    const line_point *first = path->points, *last = line_at(path, -1);
    const double gap_m = line_gap_m(last, first);
    if (gap_m > 0.9 * line_length_m(path, false))
        return false;
    if (gap_m <= fmax(25, 1.5 * usual_step_m))
        return true;
    double longest_m = 0, sharpest_rad = 0;
    for (const line_point *at = first; at < last; at++) {
        longest_m = fmax(longest_m, line_gap_m(at, at + 1));
        if (at > first)
            sharpest_rad = fmax(sharpest_rad, fabs(line_turn_rad(path, at - first)));
    }
    const vector closing = vector_between(last, first);
    double turn_rad = fmax(fabs(vector_turn_rad(vector_between(last - 1, last), closing)),
                           fabs(vector_turn_rad(closing, vector_between(first, first + 1))));
    return (gap_m <= 1.5 * longest_m && turn_rad <= sharpest_rad + 0.2) ||
           (gap_m <= 6 * longest_m && turn_rad <= 0.35);
}

/* Drops a closing point, or a few that overshoot the first. */
static void drop_closing_points(line *path)
{
    while (path->count >= MIN_POINTS) {
        vector closing = vector_between(line_at(path, -1), path->points);
        bool overshoots =
            vector_length(closing) < 25 &&
            vector_dot(closing, vector_between(path->points, path->points + 1)) < 0 &&
            vector_dot(closing, vector_between(line_at(path, -2), line_at(path, -1))) < 0;
        if (vector_length(closing) >= NOISE_LEAST_STEP_M && !overshoots)
            break;
        path->count--;
    }
}

/* If the points go round more than once, replaces them with one lap. Two roads that run side by
 * side for a while can look like a repeat, so a line whose ends already meet needs a longer one. */
static bool take_repeated_lap(lap *out, bool is_closed)
{
    repeats log = {.trace = curve_through(&out->points, false, TRACE_STEP_M, 2.5)};
    match_passes(&log);
    find_longest_run(&log);
    bool repeated = log.last >= 0;
    if (repeated) {
        double run_m = span_m(&log, log.first, log.last), lap_m = lap_ending_at_m(&log, log.last);
        bool overshoots = log.last == log.trace.count - 1 && run_m > 25 + SAME_ROAD_M &&
                          log.along_m[log.last_pass[log.first]] < SAME_ROAD_M;
        repeated =
            run_m > lap_m / 2 || overshoots || (!is_closed && (run_m > LOST_M || out->noise_m > 0));
        if (repeated) {
            out->laps = 1 + run_m / lap_m;
            line_replace(&out->points, cut_lap(&log));
            line_thin(&out->points, NOISE_LEAST_STEP_M);
        }
    }
    line_free(&log.trace);
    free(log.along_m);
    free(log.last_pass);
    return repeated;
}

static bool has_enough_points(const line *path, const complaint *to)
{
    return path->count >= MIN_POINTS ||
           complain(to, 0, "too few points: %td distinct, where a circuit needs at least %d",
                    path->count, MIN_POINTS);
}

static bool find_in_points(lap *out, const complaint *to)
{
    line *path = &out->points;
    out->noise_m = noise_remove(path);
    if (!has_enough_points(path, to))
        return false;
    if (line_length_m(path, false) > MAX_PATH_M)
        return complain(to, 0, "the points cover more than %.0f km", MAX_PATH_M / 1000);

    out->step_m = line_median_step_m(path);
    const bool is_closed = ends_meet(path, out->step_m);
    if (!take_repeated_lap(out, is_closed) && !is_closed)
        return complain(to, line_at(path, -1)->origin,
                        "an open line, not a circuit: it ends %.0f m from its start (if that is a "
                        "straight, repeat the first point at the end)",
                        line_gap_m(path->points, line_at(path, -1)));
    drop_closing_points(path);
    return has_enough_points(path, to);
}

bool lap_extract(const import_source *source, lap *out, const complaint *to)
{
    const source_metres all = source_in_metres(source);
    *out = (lap){.points = all.points, .laps = 1, .origin = all.origin, .bad_fixes = all.bad_fixes};
    if (find_in_points(out, to))
        return true;
    line_free(&out->points);
    return false;
}

double lap_count(const import_source *source, ptrdiff_t first, ptrdiff_t last)
{
    import_source part = *source;
    part.points = (line){.points = source->points.points + first, .count = last - first + 1};
    char unheard[1];
    lap found;
    if (!lap_extract(&part, &found, &(complaint){&part, unheard, sizeof unheard}))
        return 0;
    line_free(&found.points);
    return found.laps;
}
