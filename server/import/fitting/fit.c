/* From a source's points to a course, stage by stage. */
#include "common/track/digest.h"
#include "server/import/fitting/altitude.h"
#include "server/import/fitting/lap.h"
#include "server/import/fitting/measure.h"
#include "server/import/fitting/pack.h"
#include "server/import/fitting/works.h"
#include "server/import/geometry/curve.h"

#include <string.h>

#define RUNOFF_M 10.0
#define MAX_RUNOFF_M 30.0
#define BULGE_M 2.5
#define SKETCH_POINTS 40 /* With so few points, bends may swing wide of them. */
#define SURVEYED_RADIUS_M 5.6
#define GUESSED_RADIUS_M 6.5
#define DOUBLING_BACK_RAD 3.05

static bool check_lap(const line *points, const complaint *to)
{
    const double length_m = line_length_m(points, true);
    if (length_m > COURSE_MAX_LENGTH_M)
        return complain(to, 0,
                        "the lap is %.1f km long, past the limit of %d km: if the file is not in "
                        "metres, give --scale",
                        length_m / 1000, COURSE_MAX_LENGTH_M / 1000);
    if (length_m < COURSE_MIN_LENGTH_M)
        return complain(to, 0,
                        "the lap is %.0f m long, under the least of %d m: if the file is not in "
                        "metres, give --scale",
                        length_m, COURSE_MIN_LENGTH_M);
    for (ptrdiff_t index = 0; index < points->count; index++)
        if (fabs(line_turn_rad(points, index)) > DOUBLING_BACK_RAD)
            return complain(to, points->points[index].origin, "the line doubles back on itself");
    return true;
}

/* Returns where the old origin now lies. */
static vector centre_on_origin(line *points)
{
    double shifts_m[LINE_HEIGHT + 1];
    for (int field = LINE_X; field <= LINE_HEIGHT; field++) {
        double low = INFINITY, high = -INFINITY;
        for (ptrdiff_t index = 0; index < points->count; index++) {
            low = fmin(low, points->points[index].at[field]);
            high = fmax(high, points->points[index].at[field]);
        }
        shifts_m[field] = field == LINE_HEIGHT ? low : (low + high) / 2;
        for (ptrdiff_t index = 0; index < points->count; index++)
            points->points[index].at[field] -= shifts_m[field];
    }
    return (vector){-shifts_m[LINE_X], -shifts_m[LINE_Z]};
}

/* The first point stays first, and left and right change places. */
static void set_direction(line *points, import_direction direction)
{
    if (direction == IMPORT_AS_DRAWN ||
        direction == (line_area_m2(points) > 0 ? IMPORT_CLOCKWISE : IMPORT_ANTICLOCKWISE))
        return;
    line_reverse(&(line){.points = points->points + 1, .count = points->count - 1});
    for (line_point *point = points->points; point < points->points + points->count; point++) {
        for (int field = LINE_WIDTH; field < LINE_FIELDS; field += 2) {
            double left_m = point->at[field];
            point->at[field] = point->at[field + 1];
            point->at[field + 1] = left_m;
        }
    }
}

static void set_widths(line *centre, double width_m)
{
    for (line_point *point = centre->points; point < centre->points + centre->count; point++) {
        for (int side = 0; side < 2; side++) {
            double *half_m = &point->at[LINE_WIDTH + side];
            double *runoff_m = &point->at[LINE_RUNOFF + side];
            if (width_m > 0 || isnan(*half_m))
                *half_m = width_m > 0 ? width_m / 2 : WORKS_HALF_WIDTH_M;
            *half_m = fmax(*half_m, SOURCE_MIN_HALF_WIDTH_M);
            *runoff_m = clamped(isnan(*runoff_m) ? RUNOFF_M : *runoff_m,
                                COURSE_MIN_RUNOFF_M_Q3 / 8.0, MAX_RUNOFF_M);
        }
    }
}

static bool is_from_a_log(const lap *found)
{
    return found->noise_m > 0.2 || found->laps > 1.5;
}

/* The less the points can be trusted, the further the line may move to be smooth. */
static bool draw_centre_line(const lap *found, bool is_surveyed, line *centre, const complaint *to)
{
    const bool is_log = is_from_a_log(found);
    const bool is_sketch = found->points.count <= SKETCH_POINTS;
    *centre =
        curve_through(&found->points, true, 1, fmax(is_sketch ? 0.15 * found->step_m : 0, BULGE_M));
    curve_respace(centre, 1, 0);
    if (is_log) {
        curve_smooth(centre, LINE_X, 3, true);
        curve_smooth(centre, LINE_Z, 3, true);
    }
    /* Ironing cuts bends a little, and a short lap is nearly all bends. */
    curve_iron(centre, is_log ? fmin((double)centre->count / 700, 1.5)
                              : clamped(0.04 * found->step_m, 0.2, is_sketch ? 2 : 0.8));
    curve_respace(centre, 1, 0);
    ptrdiff_t tight = curve_ease(centre, is_surveyed ? SURVEYED_RADIUS_M : GUESSED_RADIUS_M);
    return tight < 0 ||
           complain(to, centre->points[tight].origin, "this bend is too tight to open out");
}

static bool fit_lap(const lap *found, import_track *out, import_report *report, const complaint *to)
{
    const import_options *options = &to->source->options;
    const bool is_surveyed =
        !isnan(found->points.points[0].at[LINE_WIDTH]) && options->width_m == 0;
    /* A receiver's heights are several times worse than its positions. */
    const double height_spread_m = is_from_a_log(found) ? 70 : clamped(found->step_m, 15, 50);
    line centre = {0};
    bridges crossings = {0};
    bool fitted = draw_centre_line(found, is_surveyed, &centre, to);
    if (fitted) {
        if (options->start_m != 0)
            curve_respace(&centre, 1, options->start_m);
        set_widths(&centre, options->width_m);
        fitted = works_heights(&centre, height_spread_m, &crossings, to);
    }
    if (fitted) {
        works_clearances(&centre, &crossings, !is_surveyed);
        fitted = pack_course(&centre, out, to);
    }
    line_free(&centre);
    if (fitted && report) {
        *report = (import_report){.points = (size_t)to->source->points.count,
                                  .laps = found->laps,
                                  .points_length_m = line_length_m(&found->points, true),
                                  .bridges = crossings.count};
        measure_fit(&found->points, out, report);
        if (!is_surveyed)
            report->max_width_error_m = 0;
    }
    return fitted;
}

static void report_left_out(const import_source *source, const lap *found, bool is_level,
                            vector shift_m, import_report *report)
{
    memcpy(report->left_out, source->left_out, sizeof report->left_out);
    if (found->bad_fixes > 0)
        note_add(report->left_out, "%td stray or missing %s", found->bad_fixes,
                 found->bad_fixes == 1 ? "fix" : "fixes");
    if (is_level)
        note_add(report->left_out, "the heights, which show only noise");
    report->origin =
        (import_place){found->origin.at[LINE_X], found->origin.at[LINE_Z], shift_m.x, shift_m.z};
}

bool import_fit_and_report(const import_source *source, import_track *out, import_report *report,
                           char *why, size_t why_bytes)
{
    const complaint to = {source, why, why_bytes};
    lap found;
    if (!lap_extract(source, &found, &to))
        return false;
    bool fitted = check_lap(&found.points, &to);
    if (fitted) {
        const bool is_level = altitude_is_noise(source, &found.points);
        for (ptrdiff_t index = 0; is_level && index < found.points.count; index++)
            found.points.points[index].at[LINE_HEIGHT] = NAN;
        const vector shift_m = centre_on_origin(&found.points);
        set_direction(&found.points, source->options.direction);
        fitted = fit_lap(&found, out, report, &to);
        if (fitted && report)
            report_left_out(source, &found, is_level, shift_m, report);
    }
    line_free(&found.points);
    if (fitted) {
        memcpy(out->name, source->options.name, sizeof out->name);
        out->scenery = source->options.scenery;
        course_digest(out->wire, out->wire_bytes, out->digest);
    }
    return fitted;
}

bool import_fit(const import_source *source, import_track *out, char *why, size_t why_bytes)
{
    return import_fit_and_report(source, out, NULL, why, why_bytes);
}
