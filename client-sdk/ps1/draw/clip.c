#include "client-sdk/ps1/draw/clip.h"

#include "client-sdk/ps1/hardware/gpu.h"
#include "common/math/gte_ps1.h"

/* The four planes meet at the eye, so they also cut off whatever is behind it. */
enum { LEFT, RIGHT, TOP, BOTTOM, PLANES };

static inline int32_t inside_by(const clip_corner *corner, unsigned plane)
{
    int32_t across = plane < TOP ? corner->x >> 1 : corner->y;
    return plane & 1 ? corner->w - across : corner->w + across;
}

static inline int32_t between(int32_t from, int32_t to, int32_t share_q16)
{
    return from + (int32_t)((int64_t)(to - from) * share_q16 >> 16);
}

/* Always from the inner corner, so that two faces cut their shared edge at the same point. */
static void cut(const clip_corner *in, const clip_corner *out, int32_t in_by, int32_t out_by,
                clip_corner *crossing)
{
    int32_t whole = in_by - out_by, spare = gte_sign_bits(whole);
    int32_t share_q16 = (int32_t)(((uint32_t)in_by << spare) / ((uint32_t)whole << spare >> 16));
    *crossing = (clip_corner){between(in->x, out->x, share_q16), between(in->y, out->y, share_q16),
                              between(in->w, out->w, share_q16), CLIP_UNPLACED};
}

static unsigned clip_to_plane(const clip_corner *from, unsigned count, unsigned plane,
                              clip_corner *to)
{
    unsigned kept = 0;
    const clip_corner *last = &from[count - 1];
    int32_t last_by = inside_by(last, plane);
    for (const clip_corner *next = from; next < from + count && kept + 2 <= CLIP_MAX_CORNERS;
         last = next++) {
        int32_t next_by = inside_by(next, plane);
        if (last_by >= 0 && next_by < 0)
            cut(last, next, last_by, next_by, &to[kept++]);
        if (last_by < 0 && next_by >= 0)
            cut(next, last, next_by, last_by, &to[kept++]);
        if (next_by >= 0)
            to[kept++] = *next;
        last_by = next_by;
    }
    return kept;
}

static inline int32_t onto_picture(int32_t across, int32_t w, int32_t limit)
{
    int32_t pixels = across * CLIP_HALF_HEIGHT / w;
    return pixels < -limit ? -limit : pixels > limit ? limit : pixels;
}

static uint32_t place(const clip_corner *corner, int middle_y)
{
    /* Small enough to multiply, and never zero. */
    int shift = corner->w >= 1 << 20 ? 8 : 0;
    int32_t w = corner->w > 0 ? corner->w >> shift : 1;
    return gpu_xy(GPU_WIDTH / 2 + onto_picture(corner->x >> shift, w, CLIP_HALF_WIDTH),
                  middle_y + onto_picture(corner->y >> shift, w, CLIP_HALF_HEIGHT));
}

unsigned clip_polygon(clip_corner corners[CLIP_MAX_CORNERS], unsigned count, int middle_y,
                      uint32_t xy[CLIP_MAX_CORNERS])
{
    unsigned crossed = 0;
    for (unsigned i = 0; i < count; i++)
#pragma GCC unroll 4
        for (unsigned plane = 0; plane < PLANES; plane++)
            crossed |= (unsigned)(inside_by(&corners[i], plane) < 0) << plane;

    clip_corner spare[CLIP_MAX_CORNERS], *from = corners, *to = spare;
    for (unsigned plane = 0; plane < PLANES; plane++) {
        if (!(crossed >> plane & 1))
            continue;
        if ((count = clip_to_plane(from, count, plane, to)) < 3)
            return 0;
        clip_corner *used = from;
        from = to;
        to = used;
    }
    for (unsigned i = 0; i < count; i++)
        xy[i] = from[i].xy != CLIP_UNPLACED ? from[i].xy : place(&from[i], middle_y);
    return count;
}
