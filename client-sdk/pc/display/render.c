#include "client-sdk/pc/display/render.h"

#include "client-sdk/pc/display/optics.h"

enum { OUT_NEAR = 1, OUT_LEFT = 2, OUT_RIGHT = 4, OUT_TOP = 8, OUT_BOTTOM = 16 };

typedef struct {
    vector view;
    raster_point seen; /* Unless it is OUT_NEAR. */
    unsigned out;
} corner;

typedef struct {
    raster *filler;
    const chicane_frame *frame;
    axes camera;
    vector sun;
    float focal, middle_x, middle_y;
    bool mirrored;
    float backdrop_nearness;
    corner corners[CHICANE_MESH_VERTICES];
} render_pass;

static inline raster_point project(const render_pass *pass, vector view)
{
    float scale = pass->focal / view.z;
    return (raster_point){pass->middle_x + view.x * scale, pass->middle_y - view.y * scale};
}

static void place_corners(render_pass *pass, const chicane_draw *draw)
{
    const chicane_mesh *mesh = draw->mesh;
    bool turned = draw->flags & CHICANE_DRAW_TURNED;
    axes model = axes_of(draw->yaw, draw->pitch, draw->roll);
    int32_t unit_q16 = 65536 >> mesh->unit_shift;
    chicane_vec3 offset = draw->offset_m_q16;
    for (unsigned i = 0; i < mesh->vertex_count; i++) {
        const chicane_vertex *at = &mesh->vertices[i];
        chicane_vec3 local = {at->x * unit_q16, at->y * unit_q16, at->z * unit_q16};
        /* Summed in integers, so that neighbouring meshes agree to the bit where they meet. */
        vector world = {(float)(offset.x + local.x), (float)(offset.y + local.y),
                        (float)(offset.z + local.z)};
        if (turned)
            world = mix(mix(model.right, (float)local.x, model.up, (float)local.y), 1,
                        mix(model.ahead, (float)local.z,
                            (vector){(float)offset.x, (float)offset.y, (float)offset.z}, 1),
                        1);
        vector view = seen_by(&pass->camera, mix(world, 1.0F / CHICANE_METRE, world, 0));
        corner *out = &pass->corners[i];
        float x = view.x * pass->focal, y = view.y * pass->focal;
        float half_width = view.z * pass->middle_x, half_height = view.z * pass->middle_y;
        out->view = view;
        out->out = (view.z < NEAR_M ? OUT_NEAR : 0U) | (x < -half_width ? OUT_LEFT : 0U) |
                   (x > half_width ? OUT_RIGHT : 0U) | (y > half_height ? OUT_TOP : 0U) |
                   (y < -half_height ? OUT_BOTTOM : 0U);
        if (view.z >= NEAR_M)
            out->seen = project(pass, view);
    }
}

/* Where an edge crosses the near plane. It is measured from the visible corner, so that the two
 * faces that share the edge get the same point. */
static raster_point cut_at_near(const render_pass *pass, vector in, vector out)
{
    vector cut = mix(in, 1, minus(out, in), (in.z - NEAR_M) / (in.z - out.z));
    cut.z = NEAR_M;
    return project(pass, cut);
}

static int clip(const render_pass *pass, const corner *const *corners, int count,
                raster_point points[RASTER_MAX_CORNERS + 1])
{
    int kept = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        const corner *from = corners[last], *to = corners[i];
        if ((from->out ^ to->out) & OUT_NEAR)
            points[kept++] = to->out & OUT_NEAR ? cut_at_near(pass, from->view, to->view)
                                                : cut_at_near(pass, to->view, from->view);
        if (!(to->out & OUT_NEAR))
            points[kept++] = to->seen;
    }
    return kept;
}

/* Cars turn, so their meshes are lit from overhead and the sun's part is added here. */
static uint32_t sunlit(const render_pass *pass, uint32_t colour, vector normal)
{
    float facing = dot(normal, pass->sun) / sqrtf(dot(normal, normal));
    return facing > 0.75F ? picture_blend(colour, 0xFFFFFF, (uint32_t)((facing - 0.75F) * 110))
                          : picture_blend(colour, 0, (uint32_t)((0.75F - facing) * 26));
}

static uint32_t hazed(const render_pass *pass, uint32_t colour, vector centre)
{
    float range = sqrtf(dot(centre, centre)) / (float)pass->frame->far_m;
    float haze = range / (range + 0.7F) * 1.3F;
    return picture_blend(colour, pass->frame->horizon_colour,
                         (uint32_t)(256 * (haze < MOST_HAZE ? haze : MOST_HAZE)));
}

static void add_flat(render_pass *pass, const chicane_draw *draw, uint32_t style,
                     const corner *const *corners, int count, vector normal)
{
    /* Clockwise corners give a normal that points at the eye, unless the picture is flipped. */
    float distance = dot(normal, corners[0]->view);
    bool reversed = distance > 0;
    if (distance == 0 || (reversed != pass->mirrored && !(style & CHICANE_FACE_TWO_SIDED)))
        return;
    raster_point points[RASTER_MAX_CORNERS + 1];
    int kept = clip(pass, corners, count, points);
    if (kept < 3 || kept > RASTER_MAX_CORNERS)
        return;
    for (int i = 0; reversed && i < kept / 2; i++) {
        raster_point swapped = points[i];
        points[i] = points[kept - 1 - i];
        points[kept - 1 - i] = swapped;
    }

    uint32_t colour = style & CHICANE_FACE_PAINTED ? draw->paints[style & 255] : style & 0xFFFFFF;
    if (draw->flags & CHICANE_DRAW_BACKDROP) {
        pass->backdrop_nearness += 1e-9F;
        raster_add(pass->filler, points, kept, (raster_plane){pass->backdrop_nearness, 0, 0},
                   colour, false);
        return;
    }
    chicane_layer layer = CHICANE_FACE_LAYER(style);
    if (reversed != pass->mirrored && layer != CHICANE_LAYER_SOLID)
        colour = UNDERSIDE_COLOUR;
    if (draw->flags & CHICANE_DRAW_TURNED && layer == CHICANE_LAYER_SOLID)
        colour = sunlit(pass, colour, mix(normal, reversed ? -1 : 1, normal, 0));
    colour = hazed(pass, colour, mix(corners[0]->view, 0.5F, corners[2]->view, 0.5F));
    float pull = layer > CHICANE_LAYER_GROUND ? LAYER_PULL * (float)(layer - 1) : 0;
    float scale = (1 + pull) / (distance * pass->focal);
    raster_plane plane = {
        (normal.z * pass->focal - normal.x * pass->middle_x + normal.y * pass->middle_y) * scale,
        normal.x * scale, -normal.y * scale};
    raster_add(pass->filler, points, kept, plane, colour,
               layer == CHICANE_LAYER_SHADOW || draw->flags & CHICANE_DRAW_FAINT);
}

static void add_face(render_pass *pass, const chicane_draw *draw, const chicane_face *face)
{
    const corner *a = &pass->corners[face->corners[0]], *b = &pass->corners[face->corners[1]];
    const corner *c = &pass->corners[face->corners[2]], *d = &pass->corners[face->corners[3]];
    if (a->out & b->out & c->out & d->out)
        return;
    vector ab = minus(b->view, a->view), ac = minus(c->view, a->view), ad = minus(d->view, a->view);
    vector first = cross(ab, ac), second = cross(ac, ad);
    if (c == d) {
        add_flat(pass, draw, face->style, (const corner *[]){a, b, c}, 3, first);
        return;
    }
    /* A quad is filled whole only if it is convex, and flat compared with how far the eye is from
     * its plane; otherwise it could look concave. */
    vector other = cross(ab, ad), far = cross(minus(c->view, b->view), minus(d->view, b->view));
    if (dot(first, second) > 0 && dot(other, far) > 0 &&
        fabsf(dot(first, ad)) < 0.0004F * fabsf(dot(first, a->view))) {
        add_flat(pass, draw, face->style, (const corner *[]){a, b, c, d}, 4, first);
        return;
    }
    add_flat(pass, draw, face->style, (const corner *[]){a, b, c}, 3, first);
    add_flat(pass, draw, face->style, (const corner *[]){a, c, d}, 3, second);
}

void render_frame(raster *filler, const chicane_frame *frame, const picture *target, bool mirrored)
{
    render_pass pass;
    pass.filler = filler;
    pass.frame = frame;
    pass.camera = camera_of(frame, mirrored);
    pass.sun = seen_by(&pass.camera, TOWARDS_SUN);
    pass.focal = (float)target->height * (float)frame->focal_q12 / 4096;
    pass.middle_x = (float)target->width / 2;
    pass.middle_y = (float)target->height / 2;
    pass.mirrored = mirrored;
    pass.backdrop_nearness = 0;
    raster_begin(filler, target,
                 (raster_sky){pass.middle_y + (float)(frame->horizon_q12 * target->height) / 4096,
                              frame->sky_colour, frame->horizon_colour, frame->ground_colour});
    for (const chicane_draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        place_corners(&pass, draw);
        for (unsigned i = 0; i < draw->mesh->face_count; i++)
            add_face(&pass, draw, &draw->mesh->faces[i]);
    }
    raster_finish(filler);
}
