#include "server/import/network/junctions.h"

#include <stdlib.h>

#define SAME_SPOT_M 0.05
#define OVERLAP_M 4.0
#define SIDE_JOIN_M 15.0
#define MAX_GAP_M 300.0
#define OWN_LOOP_M 100.0 /* A strand meets itself no sooner than this. */

/* A place on a strand where something meets it. Stops 2n and 2n + 1 are the ends of member n. */
typedef struct {
    int member, index;
    double at;
    int leader; /* Stops that lead to the same one are one junction. */
    bool is_joined;
} stop;

typedef struct {
    const drawing *map;
    const int *members;
    int end_count, stop_count;
    stop *stops;
    vector (*boxes)[2]; /* The corners of each member's bounds. */
} joiner;

typedef struct {
    int member;
    double at, gap_m;
} contact;

static const strand *strand_of(const joiner *self, int member)
{
    return &self->map->strands[self->members[member]];
}

static const line_point *end_point(const joiner *self, int end)
{
    return &self->map->metres.points[(ptrdiff_t)self->stops[end].at];
}

static double ends_apart_m(const joiner *self, int a, int b)
{
    return line_gap_m(end_point(self, a), end_point(self, b));
}

/* The whole of an end's strand, running into that end or away from it. */
static run run_by_end(const joiner *self, int end, bool arrives)
{
    return (run){.from = self->stops[end ^ arrives].at, .to = self->stops[end ^ !arrives].at};
}

static int leader_of(stop *stops, int index)
{
    while (stops[index].leader != index)
        index = stops[index].leader = stops[stops[index].leader].leader;
    return index;
}

static void join(joiner *self, int a, int b)
{
    self->stops[leader_of(self->stops, a)].leader = leader_of(self->stops, b);
    self->stops[a].is_joined = self->stops[b].is_joined = true;
}

static int add_stop(joiner *self, int member, double at)
{
    const int index = self->stop_count++;
    self->stops[index] = (stop){member, index, at, index, false};
    return index;
}

static void add_member(joiner *self, int member)
{
    const strand *part = strand_of(self, member);
    const line own = strand_line(&self->map->metres, part);
    add_stop(self, member, (double)part->first);
    add_stop(self, member, (double)part->last);
    line_bounds(&own, self->boxes[member]);
}

static bool is_ring(const joiner *self, int end)
{
    return ends_apart_m(self, end, end ^ 1) <= SAME_SPOT_M;
}

/* A ring is already closed, so it is not joined to another ring that touches it. */
static void join_touching_ends(joiner *self)
{
    for (int a = 0; a < self->end_count; a++)
        for (int b = 0; b < a; b++)
            if (ends_apart_m(self, a, b) <= SAME_SPOT_M &&
                (b == (a ^ 1) || !is_ring(self, a) || !is_ring(self, b)))
                join(self, a, b);
}

static void try_member(const joiner *self, int end, int member, contact *best)
{
    const line_point *tip = end_point(self, end), *points = self->map->metres.points;
    const vector *box = self->boxes[member];
    if (tip->at[LINE_X] < box[0].x - best->gap_m || tip->at[LINE_X] > box[1].x + best->gap_m ||
        tip->at[LINE_Z] < box[0].z - best->gap_m || tip->at[LINE_Z] > box[1].z + best->gap_m)
        return;
    ptrdiff_t first = strand_of(self, member)->first, last = strand_of(self, member)->last;
    for (double own_m = 0; member == end / 2 && own_m < OWN_LOOP_M && first < last;) {
        const ptrdiff_t skipped = end % 2 ? --last : first++;
        own_m += line_gap_m(&points[skipped], &points[skipped + 1]);
    }
    for (ptrdiff_t step = first; step < last; step++) {
        double fraction;
        const double gap_m = line_gap_to_step_m(tip, &points[step], &points[step + 1], &fraction);
        if (gap_m >= best->gap_m)
            continue;
        if (line_gap_m(tip, &points[step + (fraction > 0.5)]) <= gap_m + SAME_SPOT_M)
            fraction = fraction > 0.5;
        const double at = (double)step + fraction;
        const stop *ends = &self->stops[2 * (ptrdiff_t)member];
        if (gap_m > SAME_SPOT_M || (at != ends[0].at && at != ends[1].at))
            *best = (contact){member, at, gap_m};
    }
}

/* Joins an end to the side of the nearest strand within reach. */
static void join_to_side(joiner *self, int end, double reach_m)
{
    contact best = {.member = -1, .gap_m = reach_m};
    for (int member = 0; member < self->end_count / 2; member++)
        try_member(self, end, member, &best);
    if (best.member >= 0)
        join(self, end, add_stop(self, best.member, best.at));
}

/* Whether an end meets a strand that was left out, such as a pit lane. It is then not a loose
 * end. */
static bool leads_off_network(const joiner *self, int end)
{
    const drawing *map = self->map;
    const strand *own = strand_of(self, end / 2);
    for (const strand *at = map->strands; at < map->strands + map->count; at++)
        if (at->group == own->group && at->kind > own->kind && at->kind != STRAND_OUTLINE &&
            fmin(line_gap_m(end_point(self, end), &map->metres.points[at->first]),
                 line_gap_m(end_point(self, end), &map->metres.points[at->last])) <= SAME_SPOT_M)
            return true;
    return false;
}

static int nearest_loose_end(const joiner *self, int end)
{
    int nearest = -1;
    double least_m = MAX_GAP_M;
    for (int other = 0; other < self->end_count; other++) {
        if (other == end || self->stops[other].is_joined)
            continue;
        const double gap_m = ends_apart_m(self, end, other);
        if (gap_m < least_m &&
            (other != (end ^ 1) || strand_of(self, end / 2)->length_m > OWN_LOOP_M + 2 * gap_m)) {
            least_m = gap_m;
            nearest = other;
        }
    }
    return nearest;
}

/* Joins loose ends that face each other and have no nearer partner. */
static void join_across_gaps(joiner *self, bool only_sure)
{
    const line *metres = &self->map->metres;
    for (int end = 0; end < self->end_count; end++) {
        const int other = self->stops[end].is_joined ? -1 : nearest_loose_end(self, end);
        if (other < 0 || nearest_loose_end(self, other) != end)
            continue;
        const run from = run_by_end(self, end, true), to = run_by_end(self, other, false);
        const vector gap = vector_between(end_point(self, end), end_point(self, other));
        const int facing = (vector_dot(gap, run_step(metres, &from, true)) > 0) +
                           (vector_dot(gap, run_step(metres, &to, false)) > 0);
        if (vector_length(gap) <= OVERLAP_M ||
            (only_sure ? facing == 2 && run_leads_to(metres, &from, &to)
                       : facing > 0 || vector_length(gap) <= LAYOUT_SURE_GAP_M))
            join(self, end, other);
    }
}

static int compare_stops(const void *a, const void *b)
{
    const stop *first = a, *second = b;
    if (first->member != second->member)
        return first->member - second->member;
    return (first->at > second->at) - (first->at < second->at);
}

static network cut_at_stops(joiner *self)
{
    stop *sorted = line_allocate(self->stop_count, sizeof *sorted);
    for (int index = 0; index < self->stop_count; index++)
        sorted[index] = self->stops[index];
    qsort(sorted, (size_t)self->stop_count, sizeof *sorted, compare_stops);
    for (const stop *at = sorted; at + 1 < sorted + self->stop_count; at++)
        if (compare_stops(at, at + 1) == 0)
            join(self, at[0].index, at[1].index);
    network cut = {line_allocate(self->stop_count, sizeof(edge)), 0, self->stop_count};
    for (const stop *at = sorted; at + 1 < sorted + self->stop_count; at++) {
        if (at[0].member != at[1].member || at[0].at == at[1].at)
            continue;
        run part = {self->members[at->member], at[0].at, at[1].at, 0};
        line points = layout_points(&(layout){.runs = &part, .run_count = 1}, &self->map->metres);
        part.length_m = line_length_m(&points, false);
        line_free(&points);
        cut.edges[cut.edge_count++] = (edge){
            part, {leader_of(self->stops, at[0].index), leader_of(self->stops, at[1].index)}};
    }
    free(sorted);
    return cut;
}

/* From the surest kind of meeting to the least sure, so that each end takes the best that it has.
 */
network junctions_find(const drawing *map, const int *members, int member_count)
{
    joiner self = {.map = map, .members = members, .end_count = 2 * member_count};
    self.stops = line_allocate(2 * (ptrdiff_t)self.end_count, sizeof *self.stops);
    self.boxes = line_allocate(member_count, sizeof *self.boxes);
    for (int member = 0; member < member_count; member++)
        add_member(&self, member);
    join_touching_ends(&self);
    for (int end = 0; end < self.end_count; end++)
        if (!is_ring(&self, end))
            join_to_side(&self, end, SAME_SPOT_M);
    for (int end = 0; end < self.end_count; end++)
        self.stops[end].is_joined = self.stops[end].is_joined || leads_off_network(&self, end);
    join_across_gaps(&self, true);
    for (int end = 0; end < self.end_count; end++)
        if (!self.stops[end].is_joined)
            join_to_side(&self, end, SIDE_JOIN_M);
    join_across_gaps(&self, false);
    const network cut = cut_at_stops(&self);
    free(self.stops);
    free(self.boxes);
    return cut;
}
