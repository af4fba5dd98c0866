#include "client-sdk/pc/display/raster.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>
#include <float.h>

/* A band's samples stay in the processor's cache. */
#define BAND_ROWS 4
#define MAX_HELPERS 7

/* The four samples of one pixel, which lie on a tilted grid. */
typedef float floats __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));
static const floats sample_x = {0.375F, 0.875F, 0.125F, 0.625F};
static const floats sample_y = {0.125F, 0.375F, 0.625F, 0.875F};

typedef struct {
    floats nearness;
    words colours;
} pixel;

typedef struct {
    float x, y, slope; /* Always from its upper end, so that both its polygons round alike. */
} edge;

typedef struct {
    float top, bottom;
    raster_plane plane;
    uint32_t colour;
    int first_row, end_row;
    int left_count, right_count; /* Left edges come first, and right edges last. */
    edge edges[RASTER_MAX_CORNERS];
} polygon;

typedef struct {
    uint32_t *polygons;
    size_t count, room;
} polygon_list;

typedef struct {
    polygon_list solid, faint;
} band;

typedef struct {
    raster *owner;
    SDL_Thread *thread;
    pixel *samples;
    int width;
} worker;

struct raster {
    picture target;
    raster_sky sky;
    polygon *polygons;
    size_t polygon_count, polygon_room;
    band *bands;
    size_t band_count, band_room;

    SDL_atomic_t next_band;
    SDL_sem *start, *done;
    bool quitting;
    int helper_count;
    worker workers[MAX_HELPERS + 1]; /* The first is the caller's own. */
};

static inline words choose(words mask, words yes, words no)
{
    return (yes & mask) | (no & ~mask);
}

static inline floats choose_floats(words mask, floats yes, floats no)
{
    return (floats)choose(mask, (words)yes, (words)no);
}

static inline words average(words a, words b)
{
    return (a & b) + (((a ^ b) & 0xFEFEFEFE) >> 1);
}

static inline float least(floats values)
{
    return SDL_min(SDL_min(values[0], values[1]), SDL_min(values[2], values[3]));
}

static inline float most(floats values)
{
    return SDL_max(SDL_max(values[0], values[1]), SDL_max(values[2], values[3]));
}

/* Inlined, so that `faint` is decided outside the loops. */
__attribute__((always_inline)) static inline void fill_row(const polygon *shape, pixel *row,
                                                           int row_y, int width, bool faint)
{
    const floats zero = {0, 0, 0, 0};
    floats y = sample_y + (float)row_y, left = zero, right = zero + (float)width;
    for (const edge *at = shape->edges; at < shape->edges + shape->left_count; at++) {
        floats x = (y - at->y) * at->slope + at->x;
        left = choose_floats((words)(x > left), x, left);
    }
    for (int i = RASTER_MAX_CORNERS - shape->right_count; i < RASTER_MAX_CORNERS; i++) {
        const edge *at = &shape->edges[i];
        floats x = (y - at->y) * at->slope + at->x;
        right = choose_floats((words)(x < right), x, right);
    }
    words crossed = (words)((y >= shape->top) & (y < shape->bottom) & (left < right));
    left = choose_floats(crossed, left, zero + (float)width);
    right = choose_floats(crossed, right, zero);

    int first = (int)least(left), end = SDL_min((int)most(right) + 1, width);
    floats x = sample_x + (float)first;
    floats base = y * shape->plane.per_y + shape->plane.origin;
    float per_x = shape->plane.per_x;
    words colour = (words){0, 0, 0, 0} + shape->colour;
    for (pixel *at = row + first, *stop = row + end; at < stop; at++, x += 1.0F) {
        floats nearness = x * per_x + base;
        words shown = (words)(x >= left) & (words)(x < right) & (words)(nearness > at->nearness);
        at->colours = choose(shown, faint ? average(colour, at->colours) : colour, at->colours);
        if (!faint)
            at->nearness = choose_floats(shown, nearness, at->nearness);
    }
}

__attribute__((always_inline)) static inline void
fill_list(const raster *self, const polygon_list *list, pixel *samples, int top, bool faint)
{
    int width = self->target.width;
    for (size_t i = 0; i < list->count; i++) {
        const polygon *shape = &self->polygons[list->polygons[i]];
        int end = SDL_min(shape->end_row, top + BAND_ROWS);
        for (int y = SDL_max(shape->first_row, top); y < end; y++)
            fill_row(shape, samples + (ptrdiff_t)(y - top) * width, y, width, faint);
    }
}

static uint32_t sky_at(const raster *self, int y)
{
    const raster_sky *sky = &self->sky;
    float height = (sky->horizon_y - (float)y) * 2 / (float)self->target.height;
    if (height < 0)
        return sky->ground_colour;
    float rest = 1 - SDL_min(height, 1);
    return picture_blend(sky->sky_colour, sky->horizon_colour,
                         (uint32_t)(256 * rest * (0.4F + 0.6F * rest)));
}

static void resolve_row(const pixel *row, uint32_t *out, int width)
{
    for (int x = 0; x < width; x += 4) {
        words a = row[x].colours, b = row[x + 1].colours;
        words c = row[x + 2].colours, d = row[x + 3].colours;
        words ab = average((words){a[0], b[0], a[1], b[1]}, (words){a[2], b[2], a[3], b[3]});
        words cd = average((words){c[0], d[0], c[1], d[1]}, (words){c[2], d[2], c[3], d[3]});
        words four =
            average((words){ab[0], ab[1], cd[0], cd[1]}, (words){ab[2], ab[3], cd[2], cd[3]});
        if (x + 4 <= width)
            memcpy(out + x, &four, sizeof four);
        else
            memcpy(out + x, &four, (size_t)(width - x) * sizeof *out);
    }
}

static void fill_bands(worker *hand)
{
    raster *self = hand->owner;
    const picture *target = &self->target;
    if (hand->width < target->width) {
        hand->width = target->width;
        free(hand->samples);
        /* The last row is resolved four pixels at a time. */
        hand->samples = memory_zeroed(((size_t)hand->width * BAND_ROWS + 3) * sizeof(pixel));
    }
    for (int index; (index = SDL_AtomicAdd(&self->next_band, 1)) < (int)self->band_count;) {
        int top = index * BAND_ROWS, rows = SDL_min(BAND_ROWS, target->height - top);
        ptrdiff_t width = target->width;
        for (int row = 0; row < rows; row++) {
            pixel empty = {{0, 0, 0, 0}, (words){0, 0, 0, 0} + sky_at(self, top + row)};
            for (pixel *at = hand->samples + row * width, *end = at + width; at < end; at++)
                *at = empty;
        }
        fill_list(self, &self->bands[index].solid, hand->samples, top, false);
        fill_list(self, &self->bands[index].faint, hand->samples, top, true);
        for (int row = 0; row < rows; row++)
            resolve_row(hand->samples + row * width, target->pixels + (top + row) * target->stride,
                        target->width);
    }
}

static int help(void *context)
{
    worker *hand = context;
    while (SDL_SemWait(hand->owner->start) == 0 && !hand->owner->quitting) {
        fill_bands(hand);
        SDL_SemPost(hand->owner->done);
    }
    return 0;
}

raster *raster_create(void)
{
    raster *self = memory_zeroed(sizeof *self);
    self->start = SDL_CreateSemaphore(0);
    self->done = SDL_CreateSemaphore(0);
    self->workers[0].owner = self;
    /* A browser has no threads, and so no semaphores. */
    int wanted = self->start && self->done ? SDL_min(SDL_GetCPUCount() - 1, MAX_HELPERS) : 0;
    while (self->helper_count < wanted) {
        worker *hand = &self->workers[self->helper_count + 1];
        hand->owner = self;
        hand->thread = SDL_CreateThread(help, "raster", hand);
        if (!hand->thread)
            break;
        self->helper_count++;
    }
    return self;
}

void raster_destroy(raster *self)
{
    self->quitting = true;
    for (int i = 0; i < self->helper_count; i++)
        SDL_SemPost(self->start);
    for (int i = 0; i <= self->helper_count; i++) {
        SDL_WaitThread(self->workers[i].thread, NULL);
        free(self->workers[i].samples);
    }
    for (size_t i = 0; i < self->band_room; i++) {
        free(self->bands[i].solid.polygons);
        free(self->bands[i].faint.polygons);
    }
    SDL_DestroySemaphore(self->start);
    SDL_DestroySemaphore(self->done);
    free(self->bands);
    free(self->polygons);
    free(self);
}

void raster_begin(raster *self, const picture *target, raster_sky sky)
{
    size_t old_room = self->band_room;
    self->target = *target;
    self->sky = sky;
    self->polygon_count = 0;
    self->band_count = (size_t)(target->height + BAND_ROWS - 1) / BAND_ROWS;
    self->bands = memory_grown(self->bands, &self->band_room, self->band_count, sizeof(band));
    memset(self->bands + old_room, 0, (self->band_room - old_room) * sizeof(band));
    for (size_t i = 0; i < self->band_count; i++)
        self->bands[i].solid.count = self->bands[i].faint.count = 0;
}

void raster_add(raster *self, const raster_point *corners, int count, raster_plane plane,
                uint32_t colour, bool faint)
{
    self->polygons =
        memory_grown(self->polygons, &self->polygon_room, self->polygon_count + 1, sizeof(polygon));
    polygon *shape = &self->polygons[self->polygon_count];
    float top = FLT_MAX, bottom = -FLT_MAX;
    shape->left_count = shape->right_count = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        raster_point from = corners[last], to = corners[i];
        top = SDL_min(top, to.y);
        bottom = SDL_max(bottom, to.y);
        if (to.y < from.y)
            shape->edges[shape->left_count++] =
                (edge){to.x, to.y, (from.x - to.x) / (from.y - to.y)};
        else if (to.y > from.y)
            shape->edges[RASTER_MAX_CORNERS - ++shape->right_count] =
                (edge){from.x, from.y, (to.x - from.x) / (to.y - from.y)};
    }
    shape->top = SDL_max(top, 0);
    shape->bottom = SDL_min(bottom, (float)self->target.height);
    /* Far ground is mostly slivers that fall between the rows of samples. */
    if (!(shape->top < shape->bottom) ||
        (int)(shape->top * 4 + 0.499F) == (int)(shape->bottom * 4 + 0.501F))
        return;
    shape->plane = plane;
    shape->colour = colour;
    shape->first_row = (int)shape->top;
    shape->end_row = SDL_min((int)shape->bottom + 1, self->target.height);
    for (int i = shape->first_row / BAND_ROWS; i <= (shape->end_row - 1) / BAND_ROWS; i++) {
        polygon_list *list = faint ? &self->bands[i].faint : &self->bands[i].solid;
        list->polygons =
            memory_grown(list->polygons, &list->room, list->count + 1, sizeof(uint32_t));
        list->polygons[list->count++] = (uint32_t)self->polygon_count;
    }
    self->polygon_count++;
}

void raster_finish(raster *self)
{
    /* A small picture, such as a mirror's, is not worth waking anyone for. */
    int helpers = SDL_min(self->helper_count, self->target.width * self->target.height / 200000);
    SDL_AtomicSet(&self->next_band, 0);
    for (int i = 0; i < helpers; i++)
        SDL_SemPost(self->start);
    fill_bands(&self->workers[0]);
    for (int i = 0; i < helpers; i++)
        SDL_SemWait(self->done);
}
