/* Projects each mesh's vertices on the GTE, then files its faces in the ordering table. */
#include "client-sdk/ps1/draw/clip.h"
#include "client-sdk/ps1/draw/draw.h"
#include "client-sdk/ps1/runtime/registers.h"
#include "common/math/gte_ps1.h"

/* Depths are sorted in sixteenths of a metre up to 32 m, and in metres from there. */
#define DEPTH_SHIFT 4
#define FINE_DEPTHS 512
#define QUAD_WORDS 5

enum { OFF_LEFT = 1, OFF_RIGHT = 2, OFF_TOP = 4, OFF_BOTTOM = 8, BEHIND = 16, UNSAFE = 32 };
/* A face all of whose corners share one of these cannot be seen. */
#define UNSEEN (UNSAFE - 1)

typedef struct {
    uint32_t xy;
    uint16_t depth, flags;
} placed_vertex;

typedef uint32_t __attribute__((may_alias)) word;

/* What the loops read over and over lives in the scratchpad, with as many vertices as fit. */
typedef struct {
    gpu_frame gpu;
    int32_t focal;
    const chicane_vertex *vertices;
    const uint32_t *paints;
    uint32_t unit_shift, blend, haze;
    bool backdrop;
    placed_vertex placed[];
} workspace;

#define WORK ((workspace *)SCRATCHPAD)
#define SCRATCH_VERTICES ((SCRATCHPAD_BYTES - sizeof(workspace)) / sizeof(placed_vertex))

/* Rows of the picture run down, so y is negated on the way in. */
static void load_transform(const chicane_frame *frame, const chicane_draw *draw)
{
    chicane_rotation rotation;
    chicane_vec3 translation;
    chicane_draw_transform(frame, draw, &rotation, &translation);
    int16_t(*rows)[3] = rotation.rows;
    GTE_SET_CONTROL(GTE_ROTATION, gpu_xy(rows[0][0], rows[0][1]));
    GTE_SET_CONTROL(GTE_ROTATION + 1, gpu_xy(rows[0][2], -rows[1][0]));
    GTE_SET_CONTROL(GTE_ROTATION + 2, gpu_xy(-rows[1][1], -rows[1][2]));
    GTE_SET_CONTROL(GTE_ROTATION + 3, gpu_xy(rows[2][0], rows[2][1]));
    GTE_SET_CONTROL(GTE_ROTATION + 4, (int32_t)rows[2][2]);
    GTE_SET_CONTROL(GTE_TRANSLATION, translation.x);
    GTE_SET_CONTROL(GTE_TRANSLATION + 1, -translation.y);
    GTE_SET_CONTROL(GTE_TRANSLATION + 2, translation.z);
}

static inline void load_vertex(const chicane_vertex *vertex)
{
    GTE_LOAD(GTE_VXY0, ((const word *)vertex)[0]);
    GTE_LOAD(GTE_VZ0, ((const word *)vertex)[1]);
}

/* The last vertex transformed, before the division. */
static inline clip_corner view_corner(int32_t focal)
{
    int32_t x, y, z;
    GTE_GET(GTE_MAC1, x);
    GTE_GET(GTE_MAC2, y);
    GTE_GET(GTE_MAC3, z);
    return (clip_corner){x * focal, y * focal, z * CLIP_HALF_HEIGHT, CLIP_UNPLACED};
}

/* For a vertex too near to project. The picture lies inside these planes. */
static int flags_near_eye(int32_t focal)
{
    clip_corner at = view_corner(focal);
    int32_t side = at.w - (at.w >> 2), top = (at.w >> 1) + (at.w >> 4);
    return UNSAFE | (at.x < -side ? OFF_LEFT : 0) | (at.x > side ? OFF_RIGHT : 0) |
           (at.y < -top ? OFF_TOP : 0) | (at.y > top ? OFF_BOTTOM : 0) | (at.w <= 0 ? BEHIND : 0);
}

static void place_vertices(const chicane_mesh *mesh, placed_vertex *placed)
{
    const int32_t height = WORK->gpu.height, focal = WORK->focal;
    const chicane_vertex *end = mesh->vertices + mesh->vertex_count;
    for (const chicane_vertex *vertex = mesh->vertices; vertex < end; vertex++, placed++) {
        int32_t xy, depth;
        load_vertex(vertex);
        GTE_RUN(GTE_RTPS);
        GTE_GET(GTE_SXY2, xy);
        GTE_GET(GTE_SZ3, depth);
        int32_t x = (int16_t)xy, y = xy >> 16;
        int flags = 0;
        if (2 * depth <= focal) {
            flags = flags_near_eye(focal);
        } else if ((uint32_t)x >= GPU_WIDTH || (uint32_t)y >= (uint32_t)height) {
            flags = (x < 0 ? OFF_LEFT : 0) | (x >= GPU_WIDTH ? OFF_RIGHT : 0) |
                    (y < 0 ? OFF_TOP : 0) | (y >= height ? OFF_BOTTOM : 0);
            if ((uint32_t)(x - GPU_WIDTH / 2 + CLIP_HALF_WIDTH) > 2 * CLIP_HALF_WIDTH ||
                (uint32_t)(y - (height >> 1) + CLIP_HALF_HEIGHT) > 2 * CLIP_HALF_HEIGHT)
                flags |= UNSAFE;
        }
        *placed = (placed_vertex){(uint32_t)xy, (uint16_t)depth, (uint16_t)flags};
    }
}

/* Twice the area, positive if the corners run clockwise. */
static inline int32_t winding(uint32_t a, uint32_t b, uint32_t c)
{
    int32_t area;
    GTE_SET_THREE(GTE_SXY0, a, b, c);
    GTE_RUN(GTE_NCLIP);
    GTE_GET(GTE_MAC0, area);
    return area;
}

static inline uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* The rules are those of chicane_layer. */
static inline uint32_t *entry_for(uint32_t style, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    if (WORK->backdrop)
        return WORK->gpu.back_tail;
    chicane_layer layer = CHICANE_FACE_LAYER(style);
    bool by_farthest = layer == CHICANE_LAYER_GROUND || layer == CHICANE_LAYER_MARK;
    uint32_t depth = by_farthest ? larger(larger(a, b), larger(c, d)) : (a + b + c + d) / 4;
    depth = depth << DEPTH_SHIFT >> WORK->unit_shift;
    if (layer != CHICANE_LAYER_SOLID)
        depth += (layer == CHICANE_LAYER_GROUND ? 4u : 3u) << DEPTH_SHIFT;
    if (depth >= FINE_DEPTHS)
        depth = FINE_DEPTHS + ((depth - FINE_DEPTHS) >> DEPTH_SHIFT);
    return &WORK->gpu.depths[depth < GPU_DEPTHS ? depth : GPU_DEPTHS - 1];
}

static inline uint32_t command_for(uint32_t style)
{
    uint32_t colour = style & CHICANE_FACE_PAINTED ? WORK->paints[style & 255] : style;
    if (WORK->haze != 0) {
        GTE_SET(GTE_RGBC, colour);
        GTE_RUN(GTE_DPCS);
        GTE_GET(GTE_RGB2, colour);
    }
    bool shadow = CHICANE_FACE_LAYER(style) == CHICANE_LAYER_SHADOW;
    return (colour & 0xffffff) | WORK->blend | (shadow ? GPU_HALF_CLEAR : 0);
}

/* The corners run round the face; the GPU takes them in a Z. */
static inline void add_face(uint32_t *entry, uint32_t command, uint32_t a, uint32_t b, uint32_t c,
                            uint32_t d)
{
    uint32_t *packet = WORK->gpu.next;
    uint32_t words = c == d ? QUAD_WORDS - 1 : QUAD_WORDS;
    packet[1] = command | (c == d ? GPU_TRIANGLE : GPU_QUAD);
    packet[2] = a;
    packet[3] = b;
    packet[4] = d;
    packet[5] = c;
    gpu_link(entry, packet, words);
    WORK->gpu.next = packet + 1 + QUAD_WORDS;
    if (WORK->backdrop)
        WORK->gpu.back_tail = packet;
}

static __attribute__((noinline)) void add_clipped_face(const chicane_face *face,
                                                       const placed_vertex *placed)
{
    clip_corner corners[CLIP_MAX_CORNERS];
    uint32_t xy[CLIP_MAX_CORNERS], depths[4];
    for (unsigned i = 0; i < 4; i++) {
        const placed_vertex *vertex = &placed[face->corners[i]];
        load_vertex(&WORK->vertices[face->corners[i]]);
        GTE_RUN(GTE_ROTATION_BY_V0_PLUS_TRANSLATION);
        corners[i] = view_corner(WORK->focal);
        if (!(vertex->flags & UNSAFE))
            corners[i].xy = vertex->xy;
        depths[i] = vertex->depth;
    }
    unsigned count = face->corners[2] == face->corners[3] ? 3 : 4;
    count = clip_polygon(corners, count, WORK->gpu.height >> 1, xy);

    int32_t area = 0;
    for (unsigned i = 2; i < count; i++)
        area += winding(xy[0], xy[i - 1], xy[i]);
    if (area == 0 || (area < 0 && !(face->style & CHICANE_FACE_TWO_SIDED)) ||
        WORK->gpu.next + count * (1 + QUAD_WORDS) > WORK->gpu.end)
        return;
    uint32_t command = command_for(face->style);
    uint32_t *entry = entry_for(face->style, depths[0], depths[1], depths[2], depths[3]);
    for (unsigned i = 2; i < count; i += 2)
        add_face(WORK->backdrop ? WORK->gpu.back_tail : entry, command, xy[0], xy[i - 1], xy[i],
                 xy[i + 1 < count ? i + 1 : i]);
}

static void add_faces(const chicane_mesh *mesh, const placed_vertex *placed)
{
    const chicane_face *end = mesh->faces + mesh->face_count;
    for (const chicane_face *face = mesh->faces; face < end; face++) {
        uint32_t first = ((const word *)face)[0], second = ((const word *)face)[1],
                 style = face->style;
        const placed_vertex *a = &placed[first & 0xffff], *b = &placed[first >> 16];
        const placed_vertex *c = &placed[second & 0xffff], *d = &placed[second >> 16];
        if (a->flags & b->flags & c->flags & d->flags & UNSEEN)
            continue;
        if ((a->flags | b->flags | c->flags | d->flags) & UNSAFE) {
            add_clipped_face(face, placed);
            continue;
        }
        /* Rounding can flatten or flip one half of a thin quad. */
        if (!(style & CHICANE_FACE_TWO_SIDED) && winding(a->xy, b->xy, c->xy) <= 0 &&
            winding(a->xy, c->xy, d->xy) <= 0)
            continue;
        if (WORK->gpu.next + 1 + QUAD_WORDS > WORK->gpu.end)
            return;
        add_face(entry_for(style, a->depth, b->depth, c->depth, d->depth), command_for(style),
                 a->xy, b->xy, c->xy, d->xy);
    }
}

static void add_band(gpu_frame *gpu, int top, int bottom, uint32_t top_colour,
                     uint32_t bottom_colour)
{
    if (top_colour == bottom_colour) {
        top = top > 0 ? top : 0;
        bottom = bottom < gpu->height ? bottom : gpu->height;
    }
    if (top >= bottom || bottom <= 0 || top >= gpu->height)
        return;
    uint32_t *words = gpu_append(gpu, &gpu->back_tail, top_colour == bottom_colour ? 3 : 8);
    if (!words)
        return;
    words[0] = (top_colour == bottom_colour ? GPU_BOX : GPU_SHADED_QUAD) | top_colour;
    words[1] = gpu_xy(0, top);
    if (top_colour == bottom_colour) {
        words[2] = gpu_xy(GPU_WIDTH, bottom - top);
        return;
    }
    words[2] = top_colour;
    words[3] = gpu_xy(GPU_WIDTH, top);
    words[4] = words[6] = bottom_colour;
    words[5] = gpu_xy(0, bottom);
    words[7] = gpu_xy(GPU_WIDTH, bottom);
}

static void add_sky(gpu_frame *gpu, const chicane_frame *frame)
{
    int horizon = gpu->height / 2 + (frame->horizon_q12 * gpu->height >> 12);
    int zenith = horizon - gpu->height / 2;
    add_band(gpu, 0, zenith, frame->sky_colour, frame->sky_colour);
    add_band(gpu, zenith, horizon, frame->sky_colour, frame->horizon_colour);
    add_band(gpu, horizon, gpu->height, frame->ground_colour, frame->ground_colour);
}

void draw_scene(gpu_frame *gpu, const chicane_frame *frame)
{
    static placed_vertex many[CHICANE_LOW_MESH_VERTICES];
    add_sky(gpu, frame);
    WORK->gpu = *gpu;
    WORK->focal = frame->focal_q12 * gpu->height >> 12;
    GTE_SET_CONTROL(GTE_OFX, GPU_WIDTH / 2 << 16);
    GTE_SET_CONTROL(GTE_OFY, gpu->height / 2 << 16);
    GTE_SET_CONTROL(GTE_H, WORK->focal);
    GTE_SET_CONTROL(GTE_FAR_COLOUR, (frame->horizon_colour & 255) << 4);
    GTE_SET_CONTROL(GTE_FAR_COLOUR + 1, (frame->horizon_colour >> 8 & 255) << 4);
    GTE_SET_CONTROL(GTE_FAR_COLOUR + 2, (frame->horizon_colour >> 16 & 255) << 4);

    for (const chicane_draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        const chicane_mesh *mesh = draw->mesh;
        placed_vertex *placed = mesh->vertex_count <= SCRATCH_VERTICES ? WORK->placed : many;
        WORK->vertices = mesh->vertices;
        WORK->paints = draw->paints;
        WORK->unit_shift = mesh->unit_shift;
        WORK->blend = draw->flags & CHICANE_DRAW_FAINT ? GPU_HALF_CLEAR : 0;
        WORK->haze = draw->haze;
        WORK->backdrop = draw->flags & CHICANE_DRAW_BACKDROP;
        load_transform(frame, draw);
        place_vertices(mesh, placed);
        /* After the vertices, since projecting writes this register. */
        GTE_SET(GTE_IR0, WORK->haze << 4);
        add_faces(mesh, placed);
    }
    *gpu = WORK->gpu;
}
