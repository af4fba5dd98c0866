#include "server/import/network/drawing.h"

#include "server/import/fitting/lap.h"
#include "server/import/network/choice.h"

#include <stdlib.h>

#define CHAINED_M 30.0
#define MAX_START_MISS_M 50.0
#define LEAST_MAJORITY 0.505

drawing drawing_begin(import_source *source, const complaint *to)
{
    source->in_degrees = true;
    return (drawing){.source = source, .to = to};
}

bool drawing_add_strand(drawing *self, strand added)
{
    if (self->count == DRAWING_MAX_STRANDS)
        return complain(self->to, 0, "more than the limit of %d lines", DRAWING_MAX_STRANDS);
    self->strands = line_grow(self->strands, self->count, &self->capacity, sizeof added);
    self->strands[self->count++] = added;
    return true;
}

bool drawing_add(drawing *self, ptrdiff_t first, const strand_tags *tags)
{
    const ptrdiff_t last = self->source->points.count - 1;
    return last <= first ||
           drawing_add_strand(self, (strand){.first = first, .last = last, .tags = *tags});
}

static void measure_strands(drawing *self)
{
    self->metres = line_copy(&self->source->points);
    source_project(self->source, &self->metres, &self->source->points.points[self->strands->first]);
    for (strand *at = self->strands; at < self->strands + self->count; at++) {
        const line own = strand_line(&self->metres, at);
        at->kind = tags_kind(&at->tags, self->count > 1);
        at->length_m = line_length_m(&own, false);
    }
}

/* Loggers start a new line at each pause or each lap. */
static bool is_one_log(const drawing *self)
{
    const line_point *points = self->metres.points;
    bool is_chained = true;
    for (const strand *at = self->strands; at < self->strands + self->count; at++) {
        if (!self->is_timed &&
            (at->kind != STRAND_PLAIN || line_gap_m(&points[at->first], &points[at->last]) == 0))
            return false;
        is_chained &=
            at == self->strands || line_gap_m(&points[at[-1].last], &points[at->first]) < CHAINED_M;
    }
    if (self->is_timed)
        return is_chained || lap_count(self->source, 0, self->metres.count - 1) > 1;
    return is_chained && self->count > 1 &&
           lap_count(self->source, 0, self->metres.count - 1) > 1.5;
}

/* The share of the lap's length that is meant to be driven as the layout runs. Lines that say
 * which way cars race outvote those that are merely drawn one way. */
static double share_agreeing(const drawing *self, const layout *chosen)
{
    double racing_m[2] = {0}, likely_m[2] = {0};
    for (const run *at = chosen->runs; at < chosen->runs + chosen->run_count; at++) {
        const strand_tags *tags = &self->strands[at->strand].tags;
        const int sign = at->to > at->from ? 1 : -1;
        if (tags_racing_sign(tags))
            racing_m[tags_racing_sign(tags) == sign] += at->length_m;
        likely_m[tags_likely_sign(tags) == sign] += at->length_m;
    }
    const double *votes_m = racing_m[0] + racing_m[1] > 0 ? racing_m : likely_m;
    return votes_m[0] > 0 ? votes_m[1] / (votes_m[0] + votes_m[1]) : 1;
}

/* Reverses the lap if it runs against the map's directions. This sets the option and leaves the
 * points alone, because a stored course is found by a digest of its points. */
static bool set_direction(const drawing *self, const layout *chosen)
{
    import_direction *direction = &self->source->options.direction;
    const double share = share_agreeing(self, chosen);
    if (*direction != IMPORT_AS_DRAWN && *direction != IMPORT_REVERSED)
        return true;
    if (fmax(share, 1 - share) < LEAST_MAJORITY)
        return complain(self->to, 0,
                        "half of the lap is drawn each way round: give --direction clockwise or "
                        "anticlockwise");
    if (share < 0.5)
        *direction = *direction == IMPORT_AS_DRAWN ? IMPORT_REVERSED : IMPORT_AS_DRAWN;
    return true;
}

/* Turns a closed line so that it begins at its point nearest the start line. */
static void begin_at_start(const drawing *self, line *lap_points)
{
    line around = line_copy(lap_points), turned = {0};
    source_project(self->source, &around, self->start);
    const line_point here = {0};
    const ptrdiff_t nearest = line_nearest(&around, &here);
    if (nearest > 0 && line_gap_m(&here, &around.points[nearest]) < MAX_START_MISS_M) {
        for (ptrdiff_t step = 0; step <= around.count; step++)
            line_add(&turned, *line_at(lap_points, nearest + step));
        line_replace(lap_points, turned);
    }
    line_free(&around);
}

/* Keeps the steps of a strand that are not on the lap, and returns their length. */
static double keep_left_out(const drawing *self, const strand *from, const bool *is_driven)
{
    const line_point *points = self->source->points.points;
    line *kept = &self->source->left_out_lines;
    double length_m = 0;
    for (ptrdiff_t step = from->first; step < from->last; step++) {
        if (is_driven[step])
            continue;
        if (step == from->first || is_driven[step - 1]) {
            line_add(kept, line_blank_point(0));
            line_add(kept, points[step]);
        }
        line_add(kept, points[step + 1]);
        length_m += line_gap_m(&self->metres.points[step], &self->metres.points[step + 1]);
    }
    return length_m;
}

static void note_left_out(const drawing *self, const layout *chosen)
{
    static const char *const words[STRAND_KINDS] = {"other raceway", "other lines", "side roads",
                                                    "pit lane", "fences, buildings and areas"};
    bool *is_driven = line_allocate(self->metres.count, sizeof *is_driven);
    double lengths_m[STRAND_KINDS] = {0};
    for (const run *at = chosen->runs; at < chosen->runs + chosen->run_count; at++)
        for (ptrdiff_t step = (ptrdiff_t)fmin(at->from, at->to);
             (double)step < fmax(at->from, at->to); step++)
            is_driven[step] = true;
    for (const strand *at = self->strands; at < self->strands + self->count; at++)
        if (at->group <= 0)
            lengths_m[at->kind] += keep_left_out(self, at, is_driven);
    for (strand_kind kind = 0; kind < STRAND_KINDS; kind++)
        if (lengths_m[kind] >= 0.5)
            note_add(self->source->left_out, "%.0f m of %s", lengths_m[kind], words[kind]);
    free(is_driven);
}

static bool take_lap(drawing *self)
{
    measure_strands(self);
    if (is_one_log(self))
        return true;
    layout chosen;
    if (!choice_make(self, &chosen))
        return false;
    const bool is_directed = set_direction(self, &chosen);
    line lap_points = layout_points(&chosen, &self->source->points);
    if (self->start)
        begin_at_start(self, &lap_points);
    note_left_out(self, &chosen);
    line_replace(&self->source->points, lap_points);
    self->source->has_layouts = true;
    layout_free(&chosen);
    return is_directed;
}

bool drawing_finish(drawing *self, bool read, const char *if_empty)
{
    if (read)
        read = self->count ? take_lap(self) : complain(self->to, 0, "%s", if_empty);
    free(self->strands);
    line_free(&self->metres);
    return read;
}
