#include "server/import/network/choice.h"

#include "server/core/base/names.h"
#include "server/import/network/candidates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_BYTES 700
#define LENGTH_SLACK 0.02

static const char *const doubt_words[DOUBTS] = {
    [DOUBT_NONE] = "",
    [DOUBT_GAP] = " (crosses a gap between lines)",
    [DOUBT_UNUSED_ROAD] = " (leaves much road unused, which may have a piece missing)",
    [DOUBT_OFF_RACEWAY] = " (misses much of the raceway)",
    [DOUBT_OUTSIDE_GROUPS] = " (in no circuit's relation)",
    [DOUBT_PIT] = " (through a pit lane)",
    [DOUBT_OUTLINE] = " (seems to be the outline of a site or a building)"};

static int compare_layouts(const void *a, const void *b)
{
    const layout *first = a, *second = b;
    if ((first->doubt > DOUBT_GAP) != (second->doubt > DOUBT_GAP))
        return first->doubt > DOUBT_GAP ? 1 : -1;
    if (first->length_m != second->length_m)
        return first->length_m < second->length_m ? 1 : -1;
    return first->runs->strand - second->runs->strand;
}

/* The name that all its strands share, or "". */
static const char *name_of(const drawing *map, const layout *route)
{
    const char *name = map->strands[route->runs->strand].tags.name;
    for (const run *at = route->runs; at < route->runs + route->run_count; at++)
        if (strcmp(map->strands[at->strand].tags.name, name) != 0)
            return "";
    return name;
}

static layout *nearest_in_length(const layouts *found, double length_m)
{
    layout *nearest = found->items;
    for (layout *at = found->items; at < found->items + found->count; at++)
        if (fabs(at->length_m - length_m) < fabs(nearest->length_m - length_m))
            nearest = at;
    return fabs(nearest->length_m - length_m) <= LENGTH_SLACK * length_m ? nearest : NULL;
}

static layout *find_asked(const drawing *map, const layouts *found, const char *asked)
{
    char *unit;
    const double number = strtod(asked, &unit);
    if (!*unit && number >= 1 && number <= found->count && number == floor(number))
        return &found->items[(int)number - 1];
    unit += strspn(unit, " ");
    if (isfinite(number) && (strcmp(unit, "m") == 0 || strcmp(unit, "km") == 0))
        return nearest_in_length(found, *unit == 'k' ? 1000 * number : number);
    layout *named = NULL;
    for (layout *at = found->items; at < found->items + found->count; at++) {
        if (!name_equal(name_of(map, at), asked))
            continue;
        if (named)
            return NULL;
        named = at;
    }
    return named;
}

static bool refuse(const drawing *map, const layouts *found, const char *asked)
{
    char list[LIST_BYTES + 4 * IMPORT_LABEL_BYTES];
    int used = 0, listed = 0;
    for (; listed < found->count && used < LIST_BYTES; listed++) {
        const layout *at = &found->items[listed];
        const char *name = name_of(map, at);
        used += snprintf(list + used, sizeof list - (size_t)used, "%s%d: %.0f m%s%s%s",
                         listed ? "; " : "", listed + 1, at->length_m, *name ? ", " : "", name,
                         doubt_words[at->doubt]);
    }
    if (listed < found->count)
        snprintf(list + used, sizeof list - (size_t)used, "; and %d more", found->count - listed);
    if (*asked)
        return complain(map->to, 0, "no one layout is \"%s\"; there are %s", asked, list);
    if (found->count == 1)
        return complain(map->to, 0, "no sure circuit; to take this anyway, give --layout %s", list);
    return complain(map->to, 0, "%d layouts; choose with --layout, by number, name or length: %s",
                    found->count, list);
}

static bool pick(const drawing *map, const layouts *found, layout *chosen)
{
    const char *asked = map->source->options.layout;
    if (found->count == 0)
        return complain(map->to, 0,
                        "an open line, not a circuit: its lines do not join into a lap of %d m or "
                        "more, so a piece may be missing",
                        COURSE_MIN_LENGTH_M);
    qsort(found->items, (size_t)found->count, sizeof *found->items, compare_layouts);
    layout *picked = *asked ? find_asked(map, found, asked) : candidates_sure_one(found);
    if (!picked)
        return refuse(map, found, asked);
    *chosen = *picked;
    *picked = (layout){0};
    return true;
}

bool choice_make(const drawing *map, layout *chosen)
{
    layouts found = {0};
    const bool is_made = candidates_find(map, &found) && pick(map, &found, chosen);
    layouts_free(&found);
    return is_made;
}
