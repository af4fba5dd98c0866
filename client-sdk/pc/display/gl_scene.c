#include "client-sdk/pc/display/gl_scene.h"

#include "client-sdk/pc/display/optics.h"

/* The further off the near plane is, the better a 24-bit depth buffer tells distant things apart.
 * So the plane stands back, unless the camera is in or beside a car. */
#define FAR_OFF_NEAR_M 0.5F
#define BESIDE_CAR_M 4

static const char sky_vertex[] = "layout(location = 0) in vec2 corner;\n"
                                 "out float down;\n"
                                 "void main() {\n"
                                 "    down = corner.y;\n"
                                 "    gl_Position = vec4(corner, 0.0, 1.0);\n"
                                 "}\n";

static const char sky_fragment[] =
    "uniform vec4 sky[3];\n" /* High, at the horizon with where that is, and below. */
    "in float down;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    float height = sky[1].w - down, rest = 1.0 - min(height, 1.0);\n"
    "    vec3 air = mix(sky[0].rgb, sky[1].rgb, rest * (0.4 + 0.6 * rest));\n"
    "    colour = vec4(height < 0.0 ? sky[2].rgb : air, 1.0);\n"
    "}\n";

static const char mesh_vertex[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 middle;\n"
    "layout(location = 2) in vec3 normal;\n"
    "layout(location = 3) in vec4 style;\n"
    "uniform mat3 camera, model;\n"
    "uniform vec4 view[4];\n"
    "uniform ivec4 place;\n"
    "uniform ivec4 paints[64];\n"
    "out vec3 face_colour;\n"
    "#define LENS view[0].xy\n"
    "#define NEAR_M view[0].z\n"
    "#define FAR_M view[0].w\n"
    "#define HORIZON view[1].rgb\n"
    "#define MOST_HAZE view[1].w\n"
    "#define UNDERSIDE view[2].rgb\n"
    "#define LAYER_PULL view[2].w\n"
    "#define SUN view[3].xyz\n"
    "void main() {\n"
    "    int flags = int(style.w), layer = flags & 3, unit = place.w >> 8;\n"
    "    bool two_sided = (flags & 4) != 0, painted = (flags & 8) != 0;\n"
    "    bool backdrop = (place.w & 1) != 0, turned = (place.w & 4) != 0;\n"
    /* Summed in integers, so that neighbouring meshes agree to the bit where they meet. */
    "    ivec3 local = ivec3(position) * unit;\n"
    "    vec3 world = turned ? model * vec3(local) + vec3(place.xyz) : vec3(local + place.xyz);\n"
    "    vec3 seen = world * camera / 65536.0;\n"
    "    vec3 centre = middle * float(unit), outward = normalize(normal);\n"
    "    centre = ((turned ? model * centre : centre) + vec3(place.xyz)) / 65536.0;\n"
    "    outward = turned ? model * outward : outward;\n"
    "    bool behind = dot(outward, centre) > 0.0;\n"
    "    int index = painted ? int(style.x) : 0;\n"
    "    ivec3 paint = (ivec3(paints[index >> 2][index & 3]) >> ivec3(0, 8, 16)) & 255;\n"
    "    vec3 colour = (painted ? vec3(paint) : style.rgb) / 255.0;\n"
    "    if (!backdrop) {\n"
    "        if (behind && layer != 0)\n"
    "            colour = UNDERSIDE;\n"
    "        float lit = dot(behind ? -outward : outward, SUN) - 0.75;\n"
    "        if (turned && layer == 0)\n"
    "            colour = lit > 0.0 ? mix(colour, vec3(1.0), lit * 110.0 / 256.0)\n"
    "                               : colour * (1.0 + lit * 26.0 / 256.0);\n"
    "        float range = length(centre) / FAR_M;\n"
    "        colour = mix(colour, HORIZON, min(range / (range + 0.7) * 1.3, MOST_HAZE));\n"
    "    }\n"
    "    face_colour = colour;\n"
    "    float pull = 1.0 + LAYER_PULL * float(max(layer - 1, 0));\n"
    "    gl_Position = behind && !two_sided\n"
    "        ? vec4(2.0, 2.0, 2.0, 1.0)\n"
    "        : vec4(seen.xy * LENS, seen.z - 2.0 * NEAR_M * pull, seen.z);\n"
    "}\n";

_Static_assert(CHICANE_FACE_TWO_SIDED >> 24 == 4 && CHICANE_FACE_PAINTED >> 24 == 8 &&
                   CHICANE_DRAW_BACKDROP == 1 && CHICANE_DRAW_TURNED == 4,
               "the shader has these as numbers");

/* The alpha matters only in the faint pass, because blending is off in the others. */
static const char mesh_fragment[] = "in vec3 face_colour;\n"
                                    "out vec4 colour;\n"
                                    "void main() { colour = vec4(face_colour, 0.5); }\n";

typedef enum { PASS_BACKDROP, PASS_SOLID, PASS_FAINT } pass;

typedef struct {
    float x, y, z, w;
} four;

bool gl_scene_init(gl_scene *self, const gl_api *gl)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    *self = (gl_scene){.gl = gl, .meshes = gl_meshes_create(gl)};
    self->sky_program = gl_program(gl, sky_vertex, sky_fragment);
    self->mesh_program = gl_program(gl, mesh_vertex, mesh_fragment);
    if (!self->sky_program || !self->mesh_program)
        return false;
    self->sky_at = gl->GetUniformLocation(self->sky_program, "sky");
    self->camera_at = gl->GetUniformLocation(self->mesh_program, "camera");
    self->view_at = gl->GetUniformLocation(self->mesh_program, "view");
    self->model_at = gl->GetUniformLocation(self->mesh_program, "model");
    self->place_at = gl->GetUniformLocation(self->mesh_program, "place");
    self->paints_at = gl->GetUniformLocation(self->mesh_program, "paints");
    self->sky_corners =
        gl_vertices_create(gl, (gl_attribute[]){{2, GL_FLOAT, 0}, {0}}, 2 * sizeof(float));
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    return true;
}

void gl_scene_release(gl_scene *self)
{
    if (self->meshes)
        gl_meshes_destroy(self->meshes);
    self->meshes = NULL;
}

static four colour_with(uint32_t colour, float other)
{
    return (four){(float)(colour & 255) / 255, (float)(colour >> 8 & 255) / 255,
                  (float)(colour >> 16 & 255) / 255, other};
}

static void draw_sky(const gl_scene *self, const chicane_frame *frame)
{
    const gl_api *gl = self->gl;
    four sky[] = {colour_with(frame->sky_colour, 0),
                  colour_with(frame->horizon_colour, (float)frame->horizon_q12 / 2048),
                  colour_with(frame->ground_colour, 0)};
    gl->UseProgram(self->sky_program);
    gl->Uniform4fv(self->sky_at, SDL_arraysize(sky), (const GLfloat *)sky);
    gl->BindVertexArray(self->sky_corners.array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

static float near_plane_m(const chicane_frame *frame)
{
    for (const chicane_placing *car = frame->cars; car < frame->cars + frame->car_count; car++) {
        const chicane_vec3 *at = &car->pose.position_m_q16, *eye = &frame->eye_m_q16;
        if (hypotf((float)at->x - (float)eye->x, (float)at->z - (float)eye->z) <
            BESIDE_CAR_M * CHICANE_METRE)
            return NEAR_M;
    }
    return FAR_OFF_NEAR_M;
}

static void aim(const gl_scene *self, const chicane_frame *frame, SDL_Rect area, bool mirrored)
{
    const gl_api *gl = self->gl;
    axes camera = camera_of(frame, mirrored);
    float lens = (float)frame->focal_q12 / 2048;
    four view[] = {
        {lens * (float)area.h / (float)area.w, -lens, near_plane_m(frame), (float)frame->far_m},
        colour_with(frame->horizon_colour, MOST_HAZE),
        colour_with(UNDERSIDE_COLOUR, LAYER_PULL),
        {TOWARDS_SUN.x, TOWARDS_SUN.y, TOWARDS_SUN.z, 0}};
    gl->UseProgram(self->mesh_program);
    gl->UniformMatrix3fv(self->camera_at, 1, GL_FALSE, (const GLfloat *)&camera);
    gl->Uniform4fv(self->view_at, SDL_arraysize(view), (const GLfloat *)view);
}

static void draw_part(const gl_scene *self, const chicane_draw *draw, const gl_mesh *mesh,
                      GLint first, GLint end)
{
    const gl_api *gl = self->gl;
    if (first == end)
        return;
    GLint place[] = {draw->offset_m_q16.x, draw->offset_m_q16.y, draw->offset_m_q16.z,
                     (CHICANE_METRE >> draw->mesh->unit_shift) << 8 | draw->flags};
    gl->Uniform4iv(self->place_at, 1, place);
    if (draw->flags & CHICANE_DRAW_TURNED) {
        axes model = axes_of(draw->yaw, draw->pitch, draw->roll);
        gl->UniformMatrix3fv(self->model_at, 1, GL_FALSE, (const GLfloat *)&model);
    }
    if (mesh->paint_count) {
        GLint paints[256] = {0};
        memcpy(paints, draw->paints, (size_t)mesh->paint_count * sizeof *paints);
        gl->Uniform4iv(self->paints_at, (mesh->paint_count + 3) / 4, paints);
    }
    gl->BindVertexArray(mesh->vertices.array);
    gl->DrawArrays(GL_TRIANGLES, first, end - first);
}

static void draw_pass(const gl_scene *self, const chicane_frame *frame, pass which)
{
    for (const chicane_draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        if (!(draw->flags & CHICANE_DRAW_BACKDROP) == (which == PASS_BACKDROP))
            continue;
        const gl_mesh *mesh = gl_meshes_find(self->meshes, draw->mesh);
        GLint solid_end = draw->flags & CHICANE_DRAW_FAINT ? 0 : mesh->solid_count;
        draw_part(self, draw, mesh, which == PASS_FAINT ? solid_end : 0,
                  which == PASS_SOLID ? solid_end : mesh->count);
    }
}

void gl_scene_draw(gl_scene *self, const chicane_frame *frame, SDL_Rect area, bool mirrored)
{
    const gl_api *gl = self->gl;
    gl_meshes_begin_frame(self->meshes);
    gl->Viewport(area.x, area.y, area.w, area.h);
    gl->Scissor(area.x, area.y, area.w, area.h);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Disable(GL_BLEND);
    gl->DepthMask(GL_TRUE);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    draw_sky(self, frame);
    aim(self, frame, area, mirrored);
    draw_pass(self, frame, PASS_BACKDROP);
    gl->Enable(GL_DEPTH_TEST);
    draw_pass(self, frame, PASS_SOLID);
    gl->DepthMask(GL_FALSE);
    gl->Enable(GL_BLEND);
    draw_pass(self, frame, PASS_FAINT);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_SCISSOR_TEST);
}
