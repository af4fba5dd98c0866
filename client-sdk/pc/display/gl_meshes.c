#include "client-sdk/pc/display/gl_meshes.h"

#include "client-sdk/pc/display/optics.h"
#include "client-sdk/pc/memory.h"

/* Well over the number of meshes that a scene has. */
#define SLOT_BITS 12
#define SLOTS (1 << SLOT_BITS)

/* A face has one colour, so each of its vertices carries all that the colour depends on. */
typedef struct {
    chicane_vertex position;
    vector middle, normal;
    uint32_t style;
} face_vertex;

static const gl_attribute attributes[] = {{3, GL_SHORT, offsetof(face_vertex, position)},
                                          {3, GL_FLOAT, offsetof(face_vertex, middle)},
                                          {3, GL_FLOAT, offsetof(face_vertex, normal)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(face_vertex, style)},
                                          {0}};

/* The scene reuses a mesh's memory for new meshes. We keep a copy, to see whether it has
 * changed. */
typedef struct {
    const chicane_mesh *source;
    uint32_t checked_frame;
    uint8_t *copy; /* Of its vertices, and then its faces. */
    size_t vertex_bytes, face_bytes;
    gl_mesh sent;
} kept_mesh;

struct gl_meshes {
    const gl_api *gl;
    uint32_t frame;
    face_vertex *staged;
    size_t staged_room;
    kept_mesh kept[SLOTS];
};

gl_meshes *gl_meshes_create(const gl_api *gl)
{
    gl_meshes *self = memory_zeroed(sizeof *self);
    self->gl = gl;
    return self;
}

void gl_meshes_destroy(gl_meshes *self)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        free(self->kept[slot].copy);
    free(self->staged);
    free(self);
}

void gl_meshes_begin_frame(gl_meshes *self)
{
    self->frame++;
}

static vector vector_of(chicane_vertex at)
{
    return (vector){at.x, at.y, at.z};
}

static face_vertex *stage_triangle(face_vertex *out, const chicane_mesh *mesh,
                                   const chicane_face *face, int second)
{
    chicane_vertex corners[3] = {mesh->vertices[face->corners[0]],
                                 mesh->vertices[face->corners[second]],
                                 mesh->vertices[face->corners[second + 1]]};
    vector first = vector_of(corners[0]);
    vector normal = cross(minus(vector_of(corners[1]), first), minus(vector_of(corners[2]), first));
    if (dot(normal, normal) == 0)
        return out;
    /* On the diagonal, and so in the plane of both halves. */
    vector middle = mix(first, 0.5F, vector_of(mesh->vertices[face->corners[2]]), 0.5F);
    for (int i = 0; i < 3; i++)
        *out++ = (face_vertex){corners[i], middle, normal, SDL_SwapLE32(face->style)};
    return out;
}

static face_vertex *stage_faces(face_vertex *out, const chicane_mesh *mesh, bool shadows)
{
    for (const chicane_face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        if ((CHICANE_FACE_LAYER(face->style) == CHICANE_LAYER_SHADOW) == shadows)
            out = stage_triangle(stage_triangle(out, mesh, face, 1), mesh, face, 2);
    }
    return out;
}

static void send_mesh(gl_meshes *self, const chicane_mesh *mesh, gl_mesh *sent)
{
    const gl_api *gl = self->gl;
    self->staged = memory_grown(self->staged, &self->staged_room, (size_t)mesh->face_count * 6 + 1,
                                sizeof *self->staged);
    face_vertex *shadows = stage_faces(self->staged, mesh, false);
    sent->solid_count = (GLsizei)(shadows - self->staged);
    sent->count = (GLsizei)(stage_faces(shadows, mesh, true) - self->staged);
    sent->paint_count = 0;
    for (const chicane_face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        if (face->style & CHICANE_FACE_PAINTED)
            sent->paint_count = SDL_max(sent->paint_count, (GLsizei)(face->style & 255) + 1);
    }
    if (!sent->vertices.array)
        sent->vertices = gl_vertices_create(gl, attributes, sizeof(face_vertex));
    gl->BindBuffer(GL_ARRAY_BUFFER, sent->vertices.buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sent->count * (GLsizeiptr)sizeof(face_vertex), self->staged,
                   GL_STATIC_DRAW);
}

/* Finds the mesh's slot, or a free one. If all are taken, it shares one and is sent again each
 * time. */
static kept_mesh *slot_of(gl_meshes *self, const chicane_mesh *mesh)
{
    size_t slot = (uint32_t)(uintptr_t)mesh * 0x9E3779B9U >> (32 - SLOT_BITS);
    for (int tried = 0; tried < SLOTS && self->kept[slot].source && self->kept[slot].source != mesh;
         tried++)
        slot = (slot + 1) % SLOTS;
    return &self->kept[slot];
}

const gl_mesh *gl_meshes_find(gl_meshes *self, const chicane_mesh *mesh)
{
    size_t vertex_bytes = mesh->vertex_count * sizeof *mesh->vertices;
    size_t face_bytes = mesh->face_count * sizeof *mesh->faces;
    kept_mesh *kept = slot_of(self, mesh);
    if (kept->source == mesh && kept->checked_frame == self->frame)
        return &kept->sent;
    kept->source = mesh;
    kept->checked_frame = self->frame;
    if (kept->copy && kept->vertex_bytes == vertex_bytes && kept->face_bytes == face_bytes &&
        memcmp(kept->copy, mesh->vertices, vertex_bytes) == 0 &&
        memcmp(kept->copy + vertex_bytes, mesh->faces, face_bytes) == 0)
        return &kept->sent;
    kept->copy = memory_checked(realloc(kept->copy, vertex_bytes + face_bytes + 1));
    memcpy(kept->copy, mesh->vertices, kept->vertex_bytes = vertex_bytes);
    memcpy(kept->copy + vertex_bytes, mesh->faces, kept->face_bytes = face_bytes);
    send_mesh(self, mesh, &kept->sent);
    return &kept->sent;
}
