/* A layout: one closed route through a drawing's strands. */
#ifndef SERVER_IMPORT_NETWORK_LAYOUT_H
#define SERVER_IMPORT_NETWORK_LAYOUT_H

#include "server/import/network/drawing.h"

#define LAYOUT_SURE_GAP_M 30.0 /* Lines drawn by hand miss each other by up to this. */

/* Part of a strand. Its ends are indexes of points, with a fraction where they lie between two. */
typedef struct {
    int strand;
    double from, to;
    double length_m;
} run;

/* Why a layout is taken only if the user asks for it. */
typedef enum {
    DOUBT_NONE,
    DOUBT_GAP,
    DOUBT_UNUSED_ROAD,
    DOUBT_OFF_RACEWAY,
    DOUBT_OUTSIDE_GROUPS,
    DOUBT_PIT,
    DOUBT_OUTLINE,
    DOUBTS
} layout_doubt;

typedef struct {
    run *runs; /* From the earliest in the file, which runs as it was drawn. */
    int run_count;
    double length_m, widest_gap_m;
    layout_doubt doubt;
} layout;

typedef struct {
    layout *items;
    int count;
    ptrdiff_t capacity;
} layouts;

/* Borrows the strand's part of `points`. */
line strand_line(const line *points, const strand *part);
/* The last step of a run, or with `is_last` false its first. */
vector run_step(const line *points, const run *part, bool is_last);
/* Whether the road plainly carries on from the end of one run to the start of another. */
bool run_leads_to(const line *metres, const run *from, const run *to);

/* Takes over `runs`, and joins those that follow on along one strand. */
layout layout_create(const line *metres, run *runs, int run_count);
/* `points` are the drawing's, in degrees or in metres. */
line layout_points(const layout *route, const line *points);
void layout_free(layout *route);

void layouts_add(layouts *list, layout added);
void layouts_free(layouts *list);

#endif
