/* What a map's tags, roles and names say about one of its lines. */
#ifndef SERVER_IMPORT_NETWORK_TAGS_H
#define SERVER_IMPORT_NETWORK_TAGS_H

#include "server/import/import.h"

/* From the most likely to be part of the lap to the least. */
typedef enum {
    STRAND_RACEWAY,
    STRAND_PLAIN, /* Nothing is known of it. */
    STRAND_SIDE,  /* A street, a link or an escape road. */
    STRAND_PIT,
    STRAND_OUTLINE, /* A fence, a building or a site: no road at all. */
    STRAND_KINDS
} strand_kind;

typedef struct {
    unsigned marks;
    int role_sign, oneway_sign; /* 1 is as drawn, -1 the other way, and 0 not said. */
    char name[IMPORT_LABEL_BYTES];
} strand_tags;

/* Takes any key, with the key "role" for a relation's role. */
void tags_add(strand_tags *tags, const char *key, const char *value);
/* Takes key=value lines, or GDAL's "key"=>"value" list. */
void tags_add_list(strand_tags *tags, const char *text);

/* A name is only a hint, which says nothing of a file's only line. */
strand_kind tags_kind(const strand_tags *tags, bool trusts_names);
/* Whether a relation with these tags lists the lines of one lap. */
bool tags_make_a_lap(const strand_tags *tags);
/* The direction in which cars race on it, as a sign; 0 if nothing says. */
int tags_racing_sign(const strand_tags *tags);
/* The same, or failing that the direction of its traffic or of its drawing. */
int tags_likely_sign(const strand_tags *tags);

#endif
