#include "server/import/curve.h"

#include <stdlib.h>

#define EASE_ROUNDS 40
#define EASE_SWEEPS 24
#define EASE_REACH 12   /* Points either side of a tight one that may have to give way. */
#define EASE_SLACK 0.93 /* A bend is left alone at this much of the radius. */

/* The longer chord is more likely to be a straight, so the tangent keeps nearer to it. */
static vector tangent_at(const line *path, ptrdiff_t index, bool closed)
{
    vector in = vector_between(line_at(path, index - 1), line_at(path, index));
    vector out = vector_between(line_at(path, index), line_at(path, index + 1));
    if (!closed && (index == 0 || index == path->count - 1))
        return vector_unit(index == 0 ? out : in);
    return vector_unit((vector){in.x + out.x, in.z + out.z});
}

/* How one end's tangent pulls the curve off its chord: a Hermite term that dies out at `reach_m`.
 */
typedef struct {
    vector pull;
    double reach_m;
} end_pull;

static end_pull pull_of(vector tangent, vector along, double chord_m, double bulge_m)
{
    double speed = 2 / (1 + fmax(vector_dot(tangent, along), 0)); /* That of a circle's arc. */
    double aside = fabs(vector_cross(along, tangent)) * speed;
    return (end_pull){{tangent.x * speed - along.x, tangent.z * speed - along.z},
                      aside * chord_m > 4 * bulge_m ? 4 * bulge_m / aside : chord_m};
}

static double pull_share(const end_pull *end, double from_end_m)
{
    double left = fmax(1 - from_end_m / end->reach_m, 0);
    return from_end_m * left * left;
}

line curve_through(const line *path, bool closed, double step_m, double bulge_m)
{
    line curve = {0};
    for (ptrdiff_t index = 0; index < path->count - !closed; index++) {
        const line_point *from = line_at(path, index), *to = line_at(path, index + 1);
        const double chord_m = line_gap_m(from, to), steps = ceil(chord_m / step_m);
        const vector along = vector_unit(vector_between(from, to));
        end_pull first = pull_of(tangent_at(path, index, closed), along, chord_m, bulge_m);
        end_pull last = pull_of(tangent_at(path, index + 1, closed), along, chord_m, bulge_m);
        for (ptrdiff_t step = 0; step < (ptrdiff_t)steps; step++) {
            double fraction = (double)step / steps;
            line_point point = line_between(from, to, fraction);
            line_move(&point, first.pull, pull_share(&first, fraction * chord_m));
            line_move(&point, last.pull, -pull_share(&last, (1 - fraction) * chord_m));
            line_add(&curve, point);
        }
    }
    if (!closed)
        line_add(&curve, *line_at(path, -1));
    return curve;
}

/* On the arc rather than the chord, or every respacing would shrink the bends. */
static line_point point_on_arc(const line *path, ptrdiff_t index, double fraction)
{
    const line_point *from = line_at(path, index), *to = line_at(path, index + 1);
    vector in = vector_between(line_at(path, index - 1), from), chord = vector_between(from, to);
    vector out = vector_between(to, line_at(path, index + 2));
    double spread_m = (vector_length(in) + vector_length(out)) / 2 + vector_length(chord);
    double turn_per_m = vector_cross(vector_unit(in), vector_unit(out)) / fmax(spread_m, 1e-9);
    line_point point = line_between(from, to, fraction);
    line_move(&point, (vector){-chord.z, chord.x},
              turn_per_m * vector_length(chord) * fraction * (1 - fraction) / 2);
    return point;
}

void curve_respace(line *path, double step_m, double start_m)
{
    const double length_m = line_length_m(path, true), steps = fmax(round(length_m / step_m), 8);
    double ahead_m = start_m - length_m * floor(start_m / length_m);
    line even = {0};
    for (ptrdiff_t index = 0; even.count < (ptrdiff_t)steps; index++) {
        double chord_m = line_gap_m(line_at(path, index), line_at(path, index + 1));
        while (ahead_m < chord_m && even.count < (ptrdiff_t)steps) {
            line_add(&even, point_on_arc(path, index, ahead_m / chord_m));
            ahead_m += length_m / steps;
        }
        ahead_m -= chord_m;
    }
    line_replace(path, even);
}

/* Past an open line's ends, the values carry on as their mirror image through the end point. */
static double value_at(const double *values, ptrdiff_t count, ptrdiff_t index, bool closed)
{
    if (closed || (index >= 0 && index < count))
        return values[line_wrap(index, count)];
    ptrdiff_t end = index < 0 ? 0 : count - 1;
    return 2 * values[end] - values[line_wrap(2 * end - index, count)];
}

/* Three running means, whose ends count in part so that any spread can be had, make a Gaussian. */
static void blur(double *values, ptrdiff_t count, double spread, bool closed)
{
    const double variance = spread * spread / 3, whole = floor((sqrt(12 * variance + 1) - 1) / 2);
    const double end_weight = (2 * whole + 1) * (variance - whole * (whole + 1) / 3) /
                              (2 * ((whole + 1) * (whole + 1) - variance));
    const ptrdiff_t half = (ptrdiff_t)whole, pad = half + 1;
    double *padded = line_allocate(count + 2 * pad, sizeof *padded), *copy = padded + pad;
    for (int pass = 0; pass < 3; pass++) {
        for (ptrdiff_t index = -pad; index < count + pad; index++)
            copy[index] = value_at(values, count, index, closed);
        double sum = 0;
        for (ptrdiff_t index = -half; index <= half; index++)
            sum += copy[index];
        for (ptrdiff_t index = 0; index < count; index++) {
            values[index] = (sum + end_weight * (copy[index - pad] + copy[index + pad])) /
                            (2 * (whole + end_weight) + 1);
            sum += copy[index + pad] - copy[index - half];
        }
    }
    free(padded);
}

/* Blurs, and then puts back a blur of what that took away. */
void curve_smooth(line *path, int field, double spread, bool closed)
{
    double *smooth = line_allocate(2 * path->count, sizeof *smooth), *lost = smooth + path->count;
    for (ptrdiff_t index = 0; index < path->count; index++)
        smooth[index] = path->points[index].at[field];
    blur(smooth, path->count, spread, closed);
    for (ptrdiff_t index = 0; index < path->count; index++)
        lost[index] = path->points[index].at[field] - smooth[index];
    blur(lost, path->count, spread, closed);
    for (ptrdiff_t index = 0; index < path->count; index++)
        path->points[index].at[field] = smooth[index] + lost[index];
    free(smooth);
}

/* Takes as much of a smoothed copy as stays near `original`. The share changes slowly. */
static void iron_at_spread(line *path, const line *original, double spread, double tolerance_m)
{
    line smooth = {0};
    for (ptrdiff_t index = 0; index < path->count; index++)
        line_add(&smooth, path->points[index]);
    curve_smooth(&smooth, LINE_X, spread, true);
    curve_smooth(&smooth, LINE_Z, spread, true);

    double *share = line_allocate(path->count, sizeof *share);
    for (ptrdiff_t index = 0; index < path->count; index++)
        share[index] = 1;
    const ptrdiff_t reach = (ptrdiff_t)(2 * spread);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        double off_m = line_gap_m(&original->points[index], &smooth.points[index]);
        double most = clamped(2 - 2 * off_m / tolerance_m, 0, 1);
        for (ptrdiff_t near = index - reach; most < 1 && near <= index + reach; near++) {
            double *other = &share[line_wrap(near, path->count)];
            *other = *other < most ? *other : most;
        }
    }
    blur(share, path->count, spread, true);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        line_point *point = &path->points[index];
        line_move(point, vector_between(point, &smooth.points[index]), share[index]);
    }
    free(share);
    line_free(&smooth);
}

void curve_iron(line *path, double tolerance_m)
{
    line original = {0};
    for (ptrdiff_t index = 0; index < path->count; index++)
        line_add(&original, path->points[index]);
    for (int spread = 2; spread <= 32; spread *= 2)
        iron_at_spread(path, &original, spread, tolerance_m);
    line_free(&original);
}

/* How far a point stands out from two others, `span` either side, beyond what the radius allows. */
static double excess_m(const line *path, ptrdiff_t index, ptrdiff_t span, double radius_m,
                       vector *inward)
{
    vector back = vector_between(line_at(path, index), line_at(path, index - span));
    vector on = vector_between(line_at(path, index), line_at(path, index + span));
    *inward = (vector){(back.x + on.x) / 2, (back.z + on.z) / 2};
    return vector_length(*inward) - vector_length(back) * vector_length(on) / (2 * radius_m);
}

/* The point moves in and its neighbours out, so a hairpin swells instead of shrinking. */
static void ease_point(line *path, ptrdiff_t index, ptrdiff_t span, double radius_m)
{
    vector inward;
    double over_m = excess_m(path, index, span, radius_m, &inward);
    if (over_m <= 0)
        return;
    inward = vector_unit(inward);
    line_move(line_at(path, index), inward, over_m / 2);
    line_move(line_at(path, index - span), inward, -over_m / 4);
    line_move(line_at(path, index + span), inward, -over_m / 4);
}

static ptrdiff_t mark_tight(const line *path, double radius_m, bool *near_tight)
{
    ptrdiff_t tight = -1;
    vector inward;
    for (ptrdiff_t index = 0; index < path->count; index++) {
        if (excess_m(path, index, 1, radius_m * EASE_SLACK, &inward) <= 0)
            continue;
        tight = index;
        for (ptrdiff_t near = index - EASE_REACH; near <= index + EASE_REACH; near++)
            near_tight[line_wrap(near, path->count)] = true;
    }
    return tight;
}

ptrdiff_t curve_ease(line *path, double radius_m)
{
    for (int round = 0;; round++) {
        bool *near_tight = line_allocate(path->count, sizeof *near_tight);
        ptrdiff_t tight = mark_tight(path, radius_m, near_tight);
        if (tight < 0 || round == EASE_ROUNDS) {
            free(near_tight);
            return tight;
        }
        for (int sweep = 0; sweep < EASE_SWEEPS; sweep++) {
            ptrdiff_t span = sweep < 2 ? 6 : sweep < 5 ? 4 : sweep < 12 ? 2 : 1;
            for (ptrdiff_t step = 0; step < path->count; step++) {
                ptrdiff_t index = sweep % 2 ? path->count - 1 - step : step;
                if (near_tight[index])
                    ease_point(path, index, span, radius_m);
            }
        }
        free(near_tight);
        curve_respace(path, 1, 0);
    }
}
