/* What the shapes of layouts say of them. */
#ifndef SERVER_IMPORT_NETWORK_LIKENESS_H
#define SERVER_IMPORT_NETWORK_LIKENESS_H

#include "server/import/network/layout.h"

/* Drops the layouts that come only of a road drawn twice, or of an unmarked pit lane. */
void likeness_drop_twins(const drawing *map, layouts *found);

/* Doubts each unmarked ring that has the corners of a fence or a building. */
void likeness_doubt_outlines(const drawing *map, layouts *found);

/* The length of those strands that lies well away from the layout. */
double likeness_unused_m(const drawing *map, const layout *route, const int *members,
                         int member_count);
/* The share of a layout's turning that is done in hard corners. */
double likeness_boxiness(const drawing *map, const layout *route);

#endif
