#include "server/import/network/candidates.h"

#include "server/import/fitting/lap.h"
#include "server/import/network/likeness.h"
#include "server/import/network/loops.h"

#include <stdlib.h>

#define MAX_ROADS 2000
#define MAX_ROAD_POINTS 200000
#define LOG_POINTS 100
#define MAX_LOG_STEP_M 100.0
#define MAX_UNUSED_SHARE 0.3
#define LEAST_RACEWAY_SHARE 0.9
#define SEAMLESS_M 0.05

/* The strands of one group that are at least as likely as `worst`. */
typedef struct {
    const drawing *map;
    int *members, member_count;
    strand_kind best, worst;
    double lengths_m[STRAND_KINDS];
} selection;

layout *candidates_sure_one(const layouts *found)
{
    layout *sure = NULL;
    for (int index = 0; index < found->count; index++) {
        layout *at = &found->items[index];
        if (at->doubt == DOUBT_GAP || (at->doubt == DOUBT_NONE && sure))
            return NULL;
        if (at->doubt == DOUBT_NONE)
            sure = at;
    }
    return sure;
}

static layout whole_strand(const drawing *map, int index)
{
    const strand *part = &map->strands[index];
    run *only = line_allocate(1, sizeof *only);
    *only = (run){index, (double)part->first, (double)part->last, part->length_m};
    layout route = layout_create(&map->metres, only, 1);
    route.doubt = DOUBT_NONE; /* Whether it closes is for the lap's finder to say. */
    return route;
}

/* A strand that goes round more than once is a layout by itself, and meets no other. */
static void select_strands(selection *self, int group, layouts *found)
{
    const drawing *map = self->map;
    for (int index = 0; index < map->count; index++) {
        const strand *at = &map->strands[index];
        if (at->group != group || at->kind > self->worst)
            continue;
        self->lengths_m[at->kind] += at->length_m;
        self->best = at->kind < self->best ? at->kind : self->best;
        const ptrdiff_t steps = at->last - at->first;
        const bool may_be_log = at->kind == STRAND_PLAIN && steps > LOG_POINTS &&
                                at->length_m < MAX_LOG_STEP_M * (double)steps;
        const double laps =
            may_be_log && map->count > 1 ? lap_count(map->source, at->first, at->last) : 0;
        if (map->count > 1 && laps <= 1) {
            self->members[self->member_count++] = index;
            continue;
        }
        layouts_add(found, whole_strand(map, index));
        found->items[found->count - 1].length_m /= fmax(laps, 1);
    }
}

static bool is_copy_of(const line *metres, const strand *a, const strand *b)
{
    const line_point *points = metres->points;
    if (a->last - a->first != b->last - b->first)
        return false;
    bool is_same = true, is_reversed = true;
    for (ptrdiff_t step = 0; step <= a->last - a->first && (is_same || is_reversed); step++) {
        is_same &= line_gap_m(&points[a->first + step], &points[b->first + step]) == 0;
        is_reversed &= line_gap_m(&points[a->first + step], &points[b->last - step]) == 0;
    }
    return is_same || is_reversed;
}

/* A strand that is drawn twice would seem to meet its copy at both ends, which would hide loose
 * ends. */
static void drop_copies(selection *self)
{
    const strand *strands = self->map->strands;
    int kept = 0;
    for (int member = 0; member < self->member_count; member++) {
        bool is_copy = false;
        for (int earlier = 0; earlier < kept && !is_copy; earlier++)
            is_copy = is_copy_of(&self->map->metres, &strands[self->members[member]],
                                 &strands[self->members[earlier]]);
        if (!is_copy)
            self->members[kept++] = self->members[member];
    }
    self->member_count = kept;
}

static bool find_loops(selection *self, layouts *found)
{
    ptrdiff_t points = 0;
    for (int member = 0; member < self->member_count; member++)
        points += self->map->strands[self->members[member]].last -
                  self->map->strands[self->members[member]].first;
    if (self->member_count > MAX_ROADS || points > MAX_ROAD_POINTS)
        return false;
    drop_copies(self);
    layouts loops = {0};
    const network roads = junctions_find(self->map, self->members, self->member_count);
    const bool is_listed = loops_find(self->map, &roads, &loops);
    for (int index = 0; index < loops.count; index++)
        layouts_add(found, loops.items[index]);
    free(loops.items);
    free(roads.edges);
    return is_listed;
}

static layout_doubt doubt_of_kinds(const selection *self, const layout *route)
{
    double best_m = 0;
    for (const run *at = route->runs; at < route->runs + route->run_count; at++) {
        const strand_kind kind = self->map->strands[at->strand].kind;
        if (kind >= STRAND_PIT)
            return kind == STRAND_PIT ? DOUBT_PIT : DOUBT_OUTLINE;
        best_m += kind == self->best ? at->length_m : 0;
    }
    return self->best < self->worst && best_m < LEAST_RACEWAY_SHARE * self->lengths_m[self->best]
               ? DOUBT_OFF_RACEWAY
               : route->doubt;
}

/* Much road that leads nowhere may be the real circuit, with a piece missing. */
static bool leaves_much_unused(const selection *self, const layout *route)
{
    const bool is_ring = route->run_count == 1 && likeness_boxiness(self->map, route) < 0.9;
    return likeness_unused_m(self->map, route, self->members, self->member_count) >
           route->length_m * (is_ring ? 1 : MAX_UNUSED_SHARE);
}

static void weigh(selection *self, layouts *found)
{
    for (int index = 0; index < found->count; index++)
        found->items[index].doubt = doubt_of_kinds(self, &found->items[index]);
    likeness_drop_twins(self->map, found);
    likeness_doubt_outlines(self->map, found);
    layout *sure = candidates_sure_one(found);
    if (!sure || self->map->count == 1)
        return;
    int kept = 0;
    for (int member = 0; member < self->member_count; member++) {
        bool is_road = self->map->strands[self->members[member]].kind == self->best;
        for (const layout *at = found->items; at < found->items + found->count; at++)
            is_road &= at->doubt != DOUBT_OUTLINE || at->runs->strand != self->members[member];
        if (is_road)
            self->members[kept++] = self->members[member];
    }
    self->member_count = kept;
    if (kept > 0 && leaves_much_unused(self, sure))
        sure->doubt = DOUBT_UNUSED_ROAD;
}

/* How well a try went: 3 for one seamless layout, down to 0 for none at all. */
static int merit_of(const layouts *found)
{
    const layout *sure = candidates_sure_one(found);
    int undoubted = 0;
    for (int index = 0; index < found->count; index++)
        undoubted += found->items[index].doubt == DOUBT_NONE;
    return sure && sure->widest_gap_m <= SEAMLESS_M ? 3 : undoubted ? 2 : found->count > 0;
}

static bool has_kind(const drawing *map, int group, strand_kind kind)
{
    for (const strand *at = map->strands; at < map->strands + map->count; at++)
        if (at->group == group && at->kind == kind)
            return true;
    return false;
}

/* Searches the likeliest kind of strand first, and adds less likely kinds for as long as that gives
 * no good lap. False if there are too many roads. */
static bool search_group(const drawing *map, int group, strand_kind last, layouts *best)
{
    int *members = line_allocate(map->count, sizeof *members);
    bool is_listed = true;
    for (strand_kind worst = 0; worst <= last && is_listed; worst++) {
        const layout *sure = candidates_sure_one(best);
        if (merit_of(best) == 3 || (merit_of(best) == 2 && (!sure || worst > STRAND_PLAIN)) ||
            (best->count && worst >= STRAND_PIT))
            break;
        if (!has_kind(map, group, worst))
            continue;
        selection chosen = {.map = map, .members = members, .best = worst, .worst = worst};
        layouts found = {0};
        select_strands(&chosen, group, &found);
        is_listed = find_loops(&chosen, &found);
        if (is_listed && found.count > 0)
            weigh(&chosen, &found);
        const bool is_better = is_listed && merit_of(&found) > merit_of(best);
        layouts_free(is_better ? best : &found);
        if (is_better)
            *best = found;
        is_listed |= chosen.best < worst || worst >= STRAND_PIT;
    }
    free(members);
    return is_listed;
}

static double raceway_m(const drawing *map, int group)
{
    double length_m = 0;
    for (const strand *at = map->strands; at < map->strands + map->count; at++)
        length_m += at->group == group && at->kind == STRAND_RACEWAY ? at->length_m : 0;
    return length_m;
}

/* If the file has relations, a loop that is in none of them counts only if it is longer than
 * theirs. */
bool candidates_find(const drawing *map, layouts *found)
{
    double longest_m = 0, longest_broken_m = 0;
    for (int group = map->group_count; group >= 0; group--) {
        layouts own = {0};
        const bool is_outside = group == 0 && map->group_count > 0;
        const bool is_listed =
            search_group(map, group, is_outside ? STRAND_RACEWAY : STRAND_OUTLINE, &own);
        if (!is_listed && !is_outside)
            return complain(map->to, 0,
                            "too many roads to find the circuit among (the limits are %d lines, %d "
                            "points and %d layouts): save only the circuit's own lines",
                            MAX_ROADS, MAX_ROAD_POINTS, LOOPS_MOST);
        if (own.count == 0 && !is_outside)
            longest_broken_m = fmax(longest_broken_m, raceway_m(map, group));
        for (int index = 0; index < own.count; index++) {
            layout *at = &own.items[index];
            if (!is_outside)
                longest_m = fmax(longest_m, at->length_m);
            else if (at->length_m < longest_m)
                at->doubt = DOUBT_OUTSIDE_GROUPS;
            layouts_add(found, *at);
        }
        free(own.items);
    }
    if (map->group_count > 0)
        likeness_drop_twins(map, found);
    layout *sure = candidates_sure_one(found);
    if (sure && sure->length_m < longest_broken_m)
        sure->doubt = DOUBT_UNUSED_ROAD;
    return true;
}
