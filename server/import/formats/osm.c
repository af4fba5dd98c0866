/* OpenStreetMap's XML, from its website, JOSM or Overpass. Its "ways" become strands. */
#include "server/import/formats/xml.h"

#include <stdlib.h>
#include <string.h>

#define ROLE_BYTES 24

/* A node, or a path's reference to one, which may bring the position with it. */
typedef struct {
    int64_t id;
    double longitude, latitude; /* NAN if not given. */
    size_t line;
} node;

typedef struct {
    node *items;
    ptrdiff_t count, capacity;
} nodes;

/* A way, or a member of a relation. */
typedef struct {
    int64_t id;
    ptrdiff_t first_step, end_step;
    strand_tags tags;
    int first_strand, end_strand;
    int group; /* Of a member: 0 unless its relation lists a lap. */
    char role[ROLE_BYTES];
} path;

typedef struct {
    path *items;
    ptrdiff_t count, capacity;
} paths;

typedef struct {
    nodes known, steps;
    paths ways, members;
    ptrdiff_t first_member; /* Of the relation being read. */
    ptrdiff_t member_steps;
    strand_tags tags; /* Of the way or the relation being read. */
    bool is_deleted, in_member;
    int64_t start_id, member_start_id;
    line_point start;
} osm;

static int64_t id_of(const xml_element *element, const char *name)
{
    return strtoll(xml_attribute(element, name), NULL, 10);
}

static bool add_node(nodes *list, const xml_element *element, const char *id_name,
                     const complaint *to)
{
    line_point point = line_blank_point(element->line);
    if (list->count == IMPORT_MAX_POINTS)
        return complain(to, element->line, "more than the limit of %d points", IMPORT_MAX_POINTS);
    if (*xml_attribute(element, "lat") && !xml_read_point(element, &point, to))
        return false;
    list->items = line_grow(list->items, list->count, &list->capacity, sizeof(node));
    list->items[list->count++] =
        (node){id_of(element, id_name), point.at[LINE_X], point.at[LINE_Z], element->line};
    return true;
}

static bool add_path(const osm *self, paths *list, const xml_element *element, const char *id_name,
                     const complaint *to)
{
    if (list->count == DRAWING_MAX_STRANDS)
        return complain(to, element->line, "more than the limit of %d lines", DRAWING_MAX_STRANDS);
    list->items = line_grow(list->items, list->count, &list->capacity, sizeof(path));
    path *added = &list->items[list->count++];
    *added = (path){.id = id_of(element, id_name), .first_step = self->steps.count};
    added->end_step = added->first_step;
    const char *role = xml_attribute(element, "role");
    memcpy(added->role, role, strnlen(role, ROLE_BYTES - 1));
    return true;
}

static bool is_start(const char *word)
{
    return strncmp(word, "start", strlen("start")) == 0;
}

static bool open_member(osm *self, const xml_element *element, const complaint *to)
{
    self->in_member = xml_is(xml_attribute(element, "type"), "way");
    if (self->in_member)
        return add_path(self, &self->members, element, "ref", to);
    if (!is_start(xml_attribute(element, "role")))
        return true;
    self->member_start_id = id_of(element, "ref");
    return add_node(&self->known, element, "ref", to);
}

static void take_tag(osm *self, const xml_element *element)
{
    const char *key = xml_attribute(element, "k"), *value = xml_attribute(element, "v");
    if (!xml_is(element->parent, "node"))
        tags_add(&self->tags, key, value);
    else if (xml_is(key, "raceway") && is_start(value) && !self->start_id)
        self->start_id = self->known.items[self->known.count - 1].id;
}

static bool open_element(void *state, drawing *map, const xml_element *element)
{
    osm *self = state;
    const char *name = element->name;
    if (xml_is(name, "osm") && *element->parent)
        return complain(map->to, element->line, "one <osm> is inside another");
    if (xml_is(element->parent, "osm")) {
        self->is_deleted = xml_is(xml_attribute(element, "action"), "delete") ||
                           xml_is(xml_attribute(element, "visible"), "false");
        self->tags = (strand_tags){0};
        self->first_member = self->members.count;
        self->member_start_id = 0;
    }
    if (self->is_deleted)
        return true;
    if (xml_is(name, "node"))
        return add_node(&self->known, element, "id", map->to);
    if (xml_is(name, "way"))
        return add_path(self, &self->ways, element, "id", map->to);
    if (xml_is(name, "member"))
        return open_member(self, element, map->to);
    if (xml_is(name, "tag"))
        take_tag(self, element);
    const bool in_way = xml_is(element->parent, "way");
    if (!xml_is(name, "nd") || !(in_way || (self->in_member && xml_is(element->parent, "member"))))
        return true;
    paths *list = in_way ? &self->ways : &self->members;
    list->items[list->count - 1].end_step = self->steps.count + 1;
    return add_node(&self->steps, element, "ref", map->to);
}

/* Of other relations, only the areas matter: they say that an untagged way is an outline. */
static bool close_relation(osm *self, drawing *map, size_t line_number)
{
    const bool is_lap = tags_make_a_lap(&self->tags);
    if (is_lap && map->group_count++ == DRAWING_MAX_GROUPS)
        return complain(map->to, line_number, "more than the limit of %d circuits",
                        DRAWING_MAX_GROUPS);
    if (is_lap && self->member_start_id && map->group_count == 1)
        self->start_id = self->member_start_id;
    ptrdiff_t kept = self->first_member;
    for (ptrdiff_t index = kept; index < self->members.count; index++) {
        path member = self->members.items[index];
        member.group = is_lap ? map->group_count : 0;
        memcpy(member.tags.name, self->tags.name, sizeof member.tags.name);
        if (is_lap || member.end_step > member.first_step || xml_is(member.role, "outer") ||
            xml_is(member.role, "inner") || strstr(member.role, "pit"))
            self->members.items[kept++] = member;
    }
    self->first_member = self->members.count = kept;
    return true;
}

static bool close_element(void *state, drawing *map, const xml_element *element)
{
    osm *self = state;
    if (self->is_deleted || !xml_is(element->parent, "osm"))
        return true;
    if (xml_is(element->name, "way"))
        self->ways.items[self->ways.count - 1].tags = self->tags;
    return !xml_is(element->name, "relation") || close_relation(self, map, element->line);
}

/* For nodes and for paths, which both begin with their id. */
static int compare_ids(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static void *find_id(int64_t id, void *items, ptrdiff_t count, size_t item_bytes)
{
    return count ? bsearch(&id, items, (size_t)count, item_bytes, compare_ids) : NULL;
}

static bool locate(const osm *self, const node *step, line_point *point)
{
    const node *found = isnan(step->latitude)
                            ? find_id(step->id, self->known.items, self->known.count, sizeof(node))
                            : step;
    if (!found)
        return false;
    *point = line_blank_point(found->line);
    point->at[LINE_X] = found->longitude;
    point->at[LINE_Z] = found->latitude;
    return true;
}

/* A path is broken wherever the file lacks one of its nodes. */
static bool draw_path(const osm *self, drawing *map, path *drawn)
{
    ptrdiff_t first = map->source->points.count;
    bool read = true;
    drawn->first_strand = map->count;
    for (ptrdiff_t step = drawn->first_step; step <= drawn->end_step && read; step++) {
        line_point point;
        if (step < drawn->end_step && locate(self, &self->steps.items[step], &point)) {
            read = source_add(map->source, point, map->to);
        } else {
            read = drawing_add(map, first, &drawn->tags);
            first = map->source->points.count;
        }
    }
    drawn->end_strand = map->count;
    return read;
}

static bool draw_member(osm *self, drawing *map, path *member)
{
    path *whole = find_id(member->id, self->ways.items, self->ways.count, sizeof(path));
    if (!whole || whole->first_strand == whole->end_strand) {
        whole = member;
        if (!draw_path(self, map, member))
            return false;
    }
    self->member_steps += whole->end_step - whole->first_step;
    if (self->member_steps > IMPORT_MAX_POINTS)
        return complain(map->to, 0, "its relations list more than the limit of %d points",
                        IMPORT_MAX_POINTS);
    for (int index = whole->first_strand; index < whole->end_strand; index++) {
        strand *original = &map->strands[index], copy = *original;
        copy.tags = whole->tags;
        copy.group = member->group;
        tags_add(&copy.tags, "role", member->role);
        original->tags = copy.tags;
        if (!member->group)
            continue;
        original->group = DRAWING_IN_GROUPS;
        memcpy(copy.tags.name, member->tags.name, sizeof copy.tags.name);
        if (!drawing_add_strand(map, copy))
            return false;
    }
    return true;
}

static bool draw(osm *self, drawing *map)
{
    ptrdiff_t placed = 0;
    for (ptrdiff_t index = 0; index < self->known.count; index++)
        if (!isnan(self->known.items[index].latitude))
            self->known.items[placed++] = self->known.items[index];
    self->known.count = placed;
    if (placed)
        qsort(self->known.items, (size_t)placed, sizeof(node), compare_ids);
    bool read = true;
    for (ptrdiff_t index = 0; index < self->ways.count && read; index++)
        read = draw_path(self, map, &self->ways.items[index]);
    if (self->ways.count)
        qsort(self->ways.items, (size_t)self->ways.count, sizeof(path), compare_ids);
    for (ptrdiff_t index = 0; index < self->members.count && read; index++)
        read = draw_member(self, map, &self->members.items[index]);
    if (self->start_id && locate(self, &(node){self->start_id, NAN, NAN, 0}, &self->start))
        map->start = &self->start;
    return read;
}

static bool finish(void *state, drawing *map, bool read)
{
    osm *self = state;
    read = drawing_finish(map, read && draw(self, map),
                          "no ways with their nodes: download a relation in full, or end an "
                          "Overpass query with \"out geom\"");
    free(self->known.items);
    free(self->steps.items);
    free(self->ways.items);
    free(self->members.items);
    return read;
}

const xml_format osm_format = {"osm", sizeof(osm), open_element, close_element, finish};
