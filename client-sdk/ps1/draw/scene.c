/* Projects each mesh's vertices on the GTE, then files its faces in the ordering table. */
#include "client-sdk/ps1/draw/clip.h"
#include "client-sdk/ps1/draw/draw.h"
#include "client-sdk/ps1/runtime/registers.h"
#include "common/math/gte_ps1.h"
#include "common/math/inlining.h"

/* Depths are sorted in sixteenths of a metre up to 32 m, and in metres from there. */
#define DEPTH_SHIFT 4
#define FINE_DEPTHS 512
#define QUAD_WORDS 5
#define FACE_WORDS (1 + QUAD_WORDS)
#define BATCH_DRAWS 64

enum {
    OFF_LEFT = 1 << 16,
    OFF_RIGHT = 1 << 17,
    OFF_TOP = 1 << 18,
    OFF_BOTTOM = 1 << 19,
    BEHIND = 1 << 20,
    UNSAFE = 1 << 21
};
/* A face all of whose corners share one of these cannot be seen. */
#define UNSEEN (UNSAFE - OFF_LEFT)

/* A mesh that lies within this window needs no face to be tested against the picture's edges. */
#define WINDOW_WIDTH 512
#define WINDOW_HEIGHT 256

typedef struct {
    uint32_t xy;
    uint32_t depth; /* In the low half, under the flags. */
} placed_vertex;

typedef uint32_t __attribute__((may_alias)) word;

/* A draw's rotation and translation, as the GTE's first control registers take them. */
typedef struct {
    uint32_t words[8];
} gte_placing;

/* What the loops read over and over lives in the scratchpad, with as many vertices as fit. */
typedef struct {
    gpu_frame gpu;
    int32_t focal;
    const chicane_vertex *vertices;
    const uint32_t *paints;
    uint32_t depth_shift, blend, haze;
    bool backdrop;
    placed_vertex placed[];
} workspace;

#define WORK ((workspace *)SCRATCHPAD)
#define SCRATCH_VERTICES ((SCRATCHPAD_BYTES - sizeof(workspace)) / sizeof(placed_vertex))
#define INLINE static inline __attribute__((always_inline))

/* All at once, since this code and the faces' do not fit in the instruction cache together. */
static OUT_OF_LINE void find_placings(const chicane_frame *frame, const chicane_draw *draws,
                                      unsigned count, gte_placing *placings)
{
    struct {
        chicane_frame frame;
        chicane_rotation rotation;
        chicane_vec3 translation;
    } *near = (void *)WORK->placed;
    near->frame = *frame;
    for (unsigned i = 0; i < count; i++) {
        chicane_draw_transform(&near->frame, &draws[i], &near->rotation, &near->translation);
        /* Rows of the picture run down, so y is negated on the way in. */
        int16_t(*rows)[3] = near->rotation.rows;
        placings[i] =
            (gte_placing){{gpu_xy(rows[0][0], rows[0][1]), gpu_xy(rows[0][2], -rows[1][0]),
                           gpu_xy(-rows[1][1], -rows[1][2]), gpu_xy(rows[2][0], rows[2][1]),
                           (uint32_t)rows[2][2], (uint32_t)near->translation.x,
                           (uint32_t)-near->translation.y, (uint32_t)near->translation.z}};
    }
}

INLINE void load_placing(const gte_placing *placing)
{
    /* Loads are quickest one straight after another. */
    const volatile uint32_t *in = placing->words;
    uint32_t words[8] = {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]};
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        GTE_SET_CONTROL(GTE_ROTATION + i, words[i]);
}

/* A vertex before the division. */
INLINE clip_corner view_corner(const chicane_vertex *vertex, int32_t focal)
{
    int32_t x, y, z;
    GTE_LOAD(GTE_VXY0, ((const word *)vertex)[0]);
    GTE_LOAD(GTE_VZ0, ((const word *)vertex)[1]);
    GTE_RUN(GTE_ROTATION_BY_V0_PLUS_TRANSLATION);
    GTE_GET_THREE(GTE_MAC1, x, y, z);
    return (clip_corner){focal * x, focal * y, z * CLIP_HALF_HEIGHT, CLIP_UNPLACED};
}

/* For a vertex too near to project. The picture lies inside these planes. */
INLINE uint32_t flags_near_eye(const chicane_vertex *vertex, int32_t focal)
{
    clip_corner at = view_corner(vertex, focal);
    int32_t side = at.w - (at.w >> 2), top = (at.w >> 1) + (at.w >> 4);
    return UNSAFE | (at.x < -side ? OFF_LEFT : 0U) | (at.x > side ? OFF_RIGHT : 0U) |
           (at.y < -top ? OFF_TOP : 0U) | (at.y > top ? OFF_BOTTOM : 0U) |
           (at.w <= 0 ? BEHIND : 0U);
}

INLINE uint32_t flags_off_picture(int32_t x, int32_t y, int32_t height)
{
    bool unsafe = (uint32_t)(x - GPU_WIDTH / 2 + CLIP_HALF_WIDTH) > 2 * CLIP_HALF_WIDTH ||
                  (uint32_t)(y - (height >> 1) + CLIP_HALF_HEIGHT) > 2 * CLIP_HALF_HEIGHT;
    return (x < 0 ? OFF_LEFT : 0U) | (x >= GPU_WIDTH ? OFF_RIGHT : 0U) | (y < 0 ? OFF_TOP : 0U) |
           (y >= height ? OFF_BOTTOM : 0U) | (unsafe ? UNSAFE : 0U);
}

INLINE void flag_vertices(placed_vertex *placed, unsigned count)
{
    const int32_t height = WORK->gpu.height, focal = WORK->focal;
    const uint32_t nearest = (uint32_t)focal / 2;
    placed_vertex *at = placed, *end = placed + count;
    do {
        uint32_t xy = at->xy, depth = at->depth;
        if (__builtin_expect(depth <= nearest, 0))
            at->depth = depth | flags_near_eye(&WORK->vertices[at - placed], focal);
        else if (__builtin_expect((xy & 0xffff) >= GPU_WIDTH || xy >> 16 >= (uint32_t)height, 0))
            at->depth = depth | flags_off_picture((int16_t)xy, (int32_t)xy >> 16, height);
    } while (++at != end);
}

/* Three at a time, reading the next three while the GTE works; so it reads past the end. The second
 * three overlap the first by what it takes to come out even. Returns whether all fell in the
 * window.
 */
INLINE bool project_vertices(const chicane_vertex *vertices, unsigned count, placed_vertex *placed)
{
    const uint32_t to_window =
        gpu_xy((WINDOW_WIDTH - GPU_WIDTH) / 2, (WINDOW_HEIGHT - WORK->gpu.height) >> 1);
    const placed_vertex *end = placed + count;
    const volatile word *in = (const word *)vertices;
    uint32_t w0 = in[0], w1 = in[1], w2 = in[2], w3 = in[3], w4 = in[4], w5 = in[5];
    uint32_t spread = 0, errors = 0, step = (count - 1) % 3 + 1;
    do {
        GTE_SET_THREE(GTE_VXY0, w0, w1, w2);
        GTE_SET_THREE(GTE_VZ1, w3, w4, w5);
        GTE_RUN(GTE_RTPT);
        in += 2 * step;
        w0 = in[0], w1 = in[1], w2 = in[2], w3 = in[3], w4 = in[4], w5 = in[5];
        uint32_t a, b, c, flag;
        GTE_GET_THREE(GTE_SXY0, a, b, c);
        GTE_GET_CONTROL(GTE_FLAG, flag);
        GTE_STORE(GTE_SZ1, placed[0].depth);
        GTE_STORE(GTE_SZ2, placed[1].depth);
        GTE_STORE(GTE_SZ3, placed[2].depth);
        placed[0].xy = a, placed[1].xy = b, placed[2].xy = c;
        spread |= (a + to_window) | (b + to_window) | (c + to_window);
        errors |= flag;
        placed += step;
        step = 3;
    } while (placed != end);
    return !(spread & ~gpu_xy(WINDOW_WIDTH - 1, WINDOW_HEIGHT - 1)) && !(errors & GTE_TOO_NEAR);
}

/* Its result is twice the area, positive if the corners run clockwise. */
INLINE void start_winding(uint32_t a, uint32_t b, uint32_t c)
{
    GTE_SET_THREE(GTE_SXY0, a, b, c);
    GTE_RUN(GTE_NCLIP);
}

INLINE int32_t winding(void)
{
    int32_t area;
    GTE_GET(GTE_MAC0, area);
    return area;
}

INLINE uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* The rules are those of chicane_layer. */
INLINE uint32_t *entry_for(uint32_t style, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    chicane_layer layer = CHICANE_FACE_LAYER(style);
    uint32_t depth = (a + b + c + d) / 4 >> WORK->depth_shift;
    if (layer != CHICANE_LAYER_SOLID) {
        if (layer != CHICANE_LAYER_SHADOW)
            depth = larger(larger(a, b), larger(c, d)) >> WORK->depth_shift;
        depth += (layer == CHICANE_LAYER_GROUND ? 4u : 3u) << DEPTH_SHIFT;
    }
    if (depth >= FINE_DEPTHS) {
        depth = FINE_DEPTHS - (FINE_DEPTHS >> DEPTH_SHIFT) + (depth >> DEPTH_SHIFT);
        depth = depth < GPU_DEPTHS ? depth : GPU_DEPTHS - 1;
    }
    return &WORK->gpu.depths[depth];
}

INLINE uint32_t command_for(uint32_t style)
{
    uint32_t colour = style & CHICANE_FACE_PAINTED ? WORK->paints[style & 255] : style;
    if (WORK->haze != 0) {
        GTE_SET(GTE_RGBC, colour);
        GTE_RUN(GTE_DPCS);
        GTE_GET(GTE_RGB2, colour);
    }
    /* Both bits of the layer are set only for a shadow, and the higher is the GPU's for a blend. */
    _Static_assert(GPU_HALF_CLEAR == 2 << 24 && CHICANE_LAYER_SHADOW == 3, "the bits line up");
    return (colour & 0xffffff) | WORK->blend | (style & style << 1 & GPU_HALF_CLEAR);
}

/* The corners run round the face; the GPU takes them in a Z. Returns the packet's length. */
INLINE uint32_t write_face(uint32_t *packet, uint32_t command, uint32_t a, uint32_t b, uint32_t c,
                           uint32_t d)
{
    uint32_t is_quad = c != d;
    packet[1] = command | GPU_TRIANGLE | is_quad * (GPU_QUAD - GPU_TRIANGLE);
    packet[2] = a;
    packet[3] = b;
    packet[4] = d;
    packet[5] = c;
    return QUAD_WORDS - 1 + is_quad;
}

/* A backdrop's faces go in order, and have no entry. */
INLINE void file_face(uint32_t *entry, uint32_t *packet, uint32_t words)
{
    if (entry) {
        gpu_file(entry, packet, words);
    } else {
        gpu_link(WORK->gpu.back_tail, packet, words);
        WORK->gpu.back_tail = packet;
    }
}

/* Returns where the next packet goes. */
static OUT_OF_LINE uint32_t *add_clipped_face(const chicane_face *face, const placed_vertex *placed,
                                              uint32_t *packet)
{
    clip_corner corners[CLIP_MAX_CORNERS];
    uint32_t xy[CLIP_MAX_CORNERS], depths[4];
    for (unsigned i = 0; i < 4; i++) {
        const placed_vertex *vertex = &placed[face->corners[i]];
        corners[i] = view_corner(&WORK->vertices[face->corners[i]], WORK->focal);
        if (!(vertex->depth & UNSAFE))
            corners[i].xy = vertex->xy;
        depths[i] = (uint16_t)vertex->depth;
    }
    unsigned count = face->corners[2] == face->corners[3] ? 3 : 4;
    count = clip_polygon(corners, count, WORK->gpu.height >> 1, xy);

    int32_t area = 0;
    for (unsigned i = 2; i < count; i++) {
        start_winding(xy[0], xy[i - 1], xy[i]);
        area += winding();
    }
    if (area == 0 || (area < 0 && !(face->style & CHICANE_FACE_TWO_SIDED)) ||
        packet + count * FACE_WORDS > WORK->gpu.end)
        return packet;
    uint32_t command = command_for(face->style);
    uint32_t *entry =
        WORK->backdrop ? NULL : entry_for(face->style, depths[0], depths[1], depths[2], depths[3]);
    for (unsigned i = 2; i < count; i += 2, packet += FACE_WORDS)
        file_face(
            entry, packet,
            write_face(packet, command, xy[0], xy[i - 1], xy[i], xy[i + 1 < count ? i + 1 : i]));
    return packet;
}

/* Without `flagged`, the mesh is no backdrop and its vertices have no flags. */
INLINE void add_faces(const chicane_face *face, unsigned count, const placed_vertex *placed,
                      bool flagged)
{
    const chicane_face *end = face + count;
    uint32_t *packet = WORK->gpu.next;
    do {
        const volatile word *in = (const word *)face;
        uint32_t first = in[0], second = in[1];
        const placed_vertex *a = &placed[first & 0xffff], *b = &placed[first >> 16];
        const placed_vertex *c = &placed[second & 0xffff], *d = &placed[second >> 16];
        if (flagged && ((a->depth | b->depth | c->depth | d->depth) >> 16)) {
            if (a->depth & b->depth & c->depth & d->depth & UNSEEN)
                continue;
            if ((a->depth | b->depth | c->depth | d->depth) & UNSAFE) {
                packet = add_clipped_face(face, placed, packet);
                continue;
            }
        }
        uint32_t a_xy = a->xy, b_xy = b->xy, c_xy = c->xy, d_xy = d->xy;
        start_winding(a_xy, b_xy, c_xy);
        uint32_t style = in[2];
        if (winding() <= 0 && !(style & CHICANE_FACE_TWO_SIDED)) {
            /* Rounding can flatten or flip one half of a thin quad. This one is wound backwards. */
            if (c_xy == d_xy)
                continue;
            GTE_SET(GTE_SXY1, d_xy);
            GTE_RUN(GTE_NCLIP);
            if (winding() >= 0)
                continue;
        }
        uint32_t words = write_face(packet, command_for(style), a_xy, b_xy, c_xy, d_xy);
        if (flagged && WORK->backdrop)
            file_face(NULL, packet, words);
        else
            gpu_file(entry_for(style, (uint16_t)a->depth, (uint16_t)b->depth, (uint16_t)c->depth,
                               (uint16_t)d->depth),
                     packet, words);
        packet += FACE_WORDS;
    } while (++face != end);
    WORK->gpu.next = packet;
}

INLINE void add_draw(const chicane_draw *draw, const gte_placing *placing)
{
    static placed_vertex many[CHICANE_LOW_MESH_VERTICES];
    const chicane_mesh *mesh = draw->mesh;
    const unsigned vertex_count = mesh->vertex_count, face_count = mesh->face_count;
    /* Room for every face is set aside first, and clipping may use what is left. */
    uint32_t *end = WORK->gpu.end;
    if (face_count == 0 || WORK->gpu.next + face_count * FACE_WORDS > end)
        return;
    WORK->gpu.end -= face_count * FACE_WORDS;
    placed_vertex *placed = vertex_count <= SCRATCH_VERTICES ? WORK->placed : many;
    WORK->vertices = mesh->vertices;
    WORK->paints = draw->paints;
    WORK->depth_shift = mesh->unit_shift - DEPTH_SHIFT;
    WORK->blend = draw->flags & CHICANE_DRAW_FAINT ? GPU_HALF_CLEAR : 0;
    WORK->haze = draw->haze;
    WORK->backdrop = draw->flags & CHICANE_DRAW_BACKDROP;
    load_placing(placing);
    bool plain = project_vertices(WORK->vertices, vertex_count, placed) && !WORK->backdrop;
    /* After the vertices, since projecting writes this register. */
    GTE_SET(GTE_IR0, WORK->haze << 4);
    if (plain) {
        add_faces(mesh->faces, face_count, placed, false);
    } else {
        flag_vertices(placed, vertex_count);
        add_faces(mesh->faces, face_count, placed, true);
    }
    WORK->gpu.end = end;
}

/* One function of under 4 kB, so that it stays in the instruction cache wherever it is linked. */
static OUT_OF_LINE void add_draws(const chicane_draw *draws, const gte_placing *placings,
                                  unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        add_draw(&draws[i], &placings[i]);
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
    add_sky(gpu, frame);
    WORK->gpu = *gpu;
    WORK->focal = frame->focal_q12 * gpu->height >> 12;
    GTE_SET_CONTROL(GTE_OFX, GPU_WIDTH / 2 << 16);
    GTE_SET_CONTROL(GTE_OFY, gpu->height / 2 << 16);
    GTE_SET_CONTROL(GTE_H, WORK->focal);
    GTE_SET_CONTROL(GTE_FAR_COLOUR, (frame->horizon_colour & 255) << 4);
    GTE_SET_CONTROL(GTE_FAR_COLOUR + 1, (frame->horizon_colour >> 8 & 255) << 4);
    GTE_SET_CONTROL(GTE_FAR_COLOUR + 2, (frame->horizon_colour >> 16 & 255) << 4);

    gte_placing placings[BATCH_DRAWS];
    for (unsigned first = 0; first < frame->draw_count; first += BATCH_DRAWS) {
        const chicane_draw *draws = frame->draws + first;
        unsigned left = frame->draw_count - first, count = left < BATCH_DRAWS ? left : BATCH_DRAWS;
        find_placings(frame, draws, count, placings);
        add_draws(draws, placings, count);
    }
    *gpu = WORK->gpu;
}
