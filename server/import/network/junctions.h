/* Works out where strands meet, and cuts them there. */
#ifndef SERVER_IMPORT_NETWORK_JUNCTIONS_H
#define SERVER_IMPORT_NETWORK_JUNCTIONS_H

#include "server/import/network/layout.h"

/* A run from one junction to the next, as it was drawn. */
typedef struct {
    run part;
    int junctions[2];
} edge;

typedef struct {
    edge *edges; /* In the file's order. The caller frees them. */
    int edge_count, junction_count;
} network;

/* `members` are indexes of strands, in rising order. Strands that only cross do not meet. */
network junctions_find(const drawing *map, const int *members, int member_count);

#endif
