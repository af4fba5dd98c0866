#include "server/import/network/layout.h"

#include <stdlib.h>

line strand_line(const line *points, const strand *part)
{
    return (line){.points = points->points + part->first, .count = part->last - part->first + 1};
}

static line_point run_point(const line *points, double at)
{
    const line_point *before = &points->points[(ptrdiff_t)at];
    return at == floor(at) ? *before : line_between(before, before + 1, at - floor(at));
}

static double next_corner(double at, double towards)
{
    return towards > at ? fmin(floor(at) + 1, towards) : fmax(ceil(at) - 1, towards);
}

vector run_step(const line *points, const run *part, bool is_last)
{
    const double end = is_last ? part->to : part->from, other = is_last ? part->from : part->to;
    const line_point tip = run_point(points, end);
    line_point inner = tip;
    for (double at = end; at != other && line_gap_m(&tip, &inner) < 1;) {
        at = next_corner(at, other);
        inner = run_point(points, at);
    }
    return is_last ? vector_between(&inner, &tip) : vector_between(&tip, &inner);
}

/* A wide gap counts only if it is about as long as the steps beside it, or is dead straight. */
bool run_leads_to(const line *metres, const run *from, const run *to)
{
    const line_point end = run_point(metres, from->to), start = run_point(metres, to->from);
    const vector gap = vector_between(&end, &start);
    if (vector_length(gap) <= LAYOUT_SURE_GAP_M)
        return true;
    const vector out = run_step(metres, from, true), in = run_step(metres, to, false);
    const double steps = vector_length(gap) / fmax(vector_length(out), vector_length(in));
    const double turn_rad = fmax(fabs(vector_turn_rad(out, gap)), fabs(vector_turn_rad(gap, in)));
    return (steps <= 1.5 && turn_rad <= 0.6) || (steps <= 6 && turn_rad <= 0.1);
}

layout layout_create(const line *metres, run *runs, int run_count)
{
    layout route = {.runs = runs};
    for (int index = 0; index < run_count; index++) {
        run *last = route.run_count ? &runs[route.run_count - 1] : NULL;
        route.length_m += runs[index].length_m;
        if (last && last->strand == runs[index].strand && last->to == runs[index].from) {
            last->to = runs[index].to;
            last->length_m += runs[index].length_m;
        } else {
            runs[route.run_count++] = runs[index];
        }
    }
    for (int index = 0; index < route.run_count; index++) {
        const run *here = &runs[index], *next = &runs[(index + 1) % route.run_count];
        const line_point end = run_point(metres, here->to), start = run_point(metres, next->from);
        route.length_m += line_gap_m(&end, &start);
        route.widest_gap_m = fmax(route.widest_gap_m, line_gap_m(&end, &start));
        if (!run_leads_to(metres, here, next))
            route.doubt = DOUBT_GAP;
    }
    return route;
}

line layout_points(const layout *route, const line *points)
{
    line joined = {0};
    for (const run *part = route->runs; part < route->runs + route->run_count; part++) {
        double at = part->from;
        line_add(&joined, run_point(points, at));
        while (at != part->to) {
            at = next_corner(at, part->to);
            line_add(&joined, run_point(points, at));
        }
    }
    return joined;
}

void layout_free(layout *route)
{
    free(route->runs);
    *route = (layout){0};
}

void layouts_add(layouts *list, layout added)
{
    list->items = line_grow(list->items, list->count, &list->capacity, sizeof added);
    list->items[list->count++] = added;
}

void layouts_free(layouts *list)
{
    for (int index = 0; index < list->count; index++)
        layout_free(&list->items[index]);
    free(list->items);
    *list = (layouts){0};
}
