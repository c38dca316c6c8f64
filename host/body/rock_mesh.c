#include "body/rock_mesh.h"

#include "body/noise.h"
#include "scene/files/bake.h"

#include <cglm/cglm.h>

#include <string.h>

static const float MESH_CREASE = 0.75F; // a cosine: about 40 degrees
static const float MAX_PITTING = 0.42F; // of the least half size, at a roughness of 1
// At this many times a heightmap's extent, the slope at its edge has faded from the shading.
static const float SKIRT_HEM = 1.1F;

typedef struct {
    vec3 corner, scale;
    float radius, roughness;
    int octaves;
    uint32_t seed;
} Solid;

static Solid solid_of(const SceneObstacle *obstacle, uint32_t seed, int divisions) {
    Solid solid = {.roughness = (float)obstacle->roughness,
                   .octaves = ilogb(divisions) - 1,
                   .seed = 16 * seed};
    bool box = obstacle->shape == SHAPE_BOX;
    for (int axis = 0; axis < 3; axis++) {
        solid.scale[axis] = (float)obstacle->scale[axis];
        solid.corner[axis] = box ? (float)obstacle->size[axis] / 2 : 0;
    }
    if (obstacle->shape == SHAPE_CAPSULE) {
        solid.corner[1] = (float)fmax(obstacle->length / 2 - obstacle->radius, 0);
    }
    // A rough box has worn edges.
    solid.radius =
        box ? 0.7F * solid.roughness * glm_vec3_min(solid.corner) : (float)obstacle->radius;
    glm_vec3_subs(solid.corner, box ? solid.radius : 0, solid.corner);
    return solid;
}

// The point of the surface that stands for a point on the cube from -1 to 1. Roughness only ever
// takes away, so no fish is drawn inside a rock that it is clear of.
static void surface_point(Solid solid, const vec3 on_cube, vec3 point) {
    vec3 core;
    vec3 out;
    for (int axis = 0; axis < 3; axis++) {
        float spread = on_cube[axis] * (solid.corner[axis] + solid.radius);
        core[axis] = glm_clamp(spread, -solid.corner[axis], solid.corner[axis]);
        out[axis] = spread - core[axis];
    }
    glm_vec3_normalize(out);
    glm_vec3_copy(core, point);
    glm_vec3_muladds(out, solid.radius, point);
    float least = glm_vec3_min(solid.corner) + solid.radius;
    if (solid.roughness > 0 && least > 0) {
        vec3 place;
        glm_vec3_scale(point, 0.9F / least, place);
        float pit =
            glm_clamp_zo(0.45F + 1.1F * noise_at(place, 1 << 16, solid.octaves, solid.seed));
        glm_vec3_muladds(out, -MAX_PITTING * solid.roughness * least * pit, point);
    }
    glm_vec3_mul(point, solid.scale, point);
}

static Vertex solid_vertex(Solid solid, int face, float u, float v, float step) {
    const float nudges[][2] = {{0, 0}, {step, 0}, {-step, 0}, {0, step}, {0, -step}};
    int axis = face / 2;
    float side = face % 2 ? -1 : 1;
    vec3 points[COUNT_OF(nudges)];
    for (size_t i = 0; i < COUNT_OF(nudges); i++) {
        vec3 on_cube;
        on_cube[axis] = side;
        on_cube[(axis + 1) % 3] = side * (u + nudges[i][0]);
        on_cube[(axis + 2) % 3] = v + nudges[i][1];
        surface_point(solid, on_cube, points[i]);
    }
    Vertex vertex = {.position = {points[0][0], points[0][1], points[0][2]}};
    glm_vec3_sub(points[1], points[2], points[1]);
    glm_vec3_sub(points[3], points[4], points[3]);
    glm_vec3_normalize(points[1]);
    glm_vec3_normalize(points[3]);
    glm_vec3_crossn(points[1], points[3], vertex.normal);
    return vertex;
}

void rock_draw_mesh_reshape(DrawMesh *draw_mesh, const SceneObstacle *obstacle, uint32_t seed,
                            int divisions) {
    int row = divisions + 1;
    Solid solid = solid_of(obstacle, seed, divisions);
    float step = 2 / (float)divisions;
#pragma omp parallel for
    for (int i = 0; i < 6 * row * row; i++) {
        int line = i / row;
        draw_mesh->vertices[i] = solid_vertex(solid, line / row, step * (float)(i % row) - 1,
                                              step * (float)(line % row) - 1, step / 4);
    }
    // From afar, a vertex joins its neighbor in an even row and column. Those on the cube's edges
    // stay, or the faces would part.
    for (int i = 0; i < 6 * row * row; i++) {
        int x = i % row;
        int y = i / row % row;
        Vertex *vertex = &draw_mesh->vertices[i];
        if (x % divisions > 0 && y % divisions > 0) {
            glm_vec3_sub(vertex[-(x % 2) - y % 2 * row].position, vertex->position, vertex->coarse);
        }
    }
}

static bool create_solid(DrawMesh *draw_mesh, uint32_t divisions, ShoalError *error) {
    uint32_t row = divisions + 1;
    if (!draw_mesh_allocate(draw_mesh, (size_t)6 * row * row, (size_t)12 * divisions * divisions,
                            error)) {
        return false;
    }
    draw_mesh->vertex_count = 6 * row * row;
    for (uint32_t i = 0; i < draw_mesh->vertex_count; i++) {
        if (i % row < divisions && i / row % row < divisions) {
            draw_mesh_add_triangle(draw_mesh, i, i + 1, i + row + 1);
            draw_mesh_add_triangle(draw_mesh, i, i + row + 1, i + row);
        }
    }
    return true;
}

// The ends of the triangle's side that starts at a corner, if that side lies on the heightmap's
// edge.
static bool find_edge(const DrawMesh *bed, uint32_t corner, const float *extent, uint32_t ends[2]) {
    ends[0] = bed->indices[corner];
    ends[1] = bed->indices[corner - corner % 3 + (corner + 1) % 3];
    const float *a = bed->vertices[ends[0]].position;
    const float *b = bed->vertices[ends[1]].position;
    return (a[0] == b[0] && fabsf(a[0]) == extent[0]) || (a[2] == b[2] && fabsf(a[2]) == extent[2]);
}

// Joins a strip to `ends`, out to so many times their distance, and moves `ends` there. A vertex's
// `coarse` is its way out from the edge.
static void add_strip(DrawMesh *draw_mesh, uint32_t ends[2], float factor) {
    uint32_t inner[2] = {ends[0], ends[1]};
    for (int i = 0; i < 2; i++) {
        Vertex vertex = draw_mesh->vertices[inner[i]];
        vec3 way = {(factor - 1) * vertex.position[0], 0, (factor - 1) * vertex.position[2]};
        glm_vec3_add(vertex.position, way, vertex.position);
        glm_vec3_add(vertex.coarse, way, vertex.coarse);
        glm_vec3_copy((vec3){0, 1, 0}, vertex.normal);
        ends[i] = draw_mesh_add_vertex(draw_mesh, vertex);
    }
    draw_mesh_add_triangle(draw_mesh, inner[1], inner[0], ends[0]);
    draw_mesh_add_triangle(draw_mesh, inner[1], ends[0], ends[1]);
}

// Ground goes on forever, so a heightmap's edge is drawn out to where the haze hides it.
static bool add_skirt(DrawMesh *draw_mesh, const DrawMesh *bed, float horizon, ShoalError *error) {
    vec3 extent = {0};
    for (uint32_t i = 0; i < bed->vertex_count; i++) {
        vec3 away;
        glm_vec3_abs(bed->vertices[i].position, away);
        glm_vec3_maxv(extent, away, extent);
    }
    size_t edges = 0;
    uint32_t ends[2];
    for (uint32_t corner = 0; corner < bed->index_count; corner++) {
        edges += find_edge(bed, corner, extent, ends);
    }
    if (!draw_mesh_allocate(draw_mesh, bed->vertex_count + 4 * edges,
                            bed->index_count / 3 + 4 * edges, error)) {
        return false;
    }
    draw_mesh->vertex_count = bed->vertex_count;
    draw_mesh->index_count = bed->index_count;
    memcpy(draw_mesh->vertices, bed->vertices, bed->vertex_count * sizeof *bed->vertices);
    memcpy(draw_mesh->indices, bed->indices, bed->index_count * sizeof *bed->indices);
    for (uint32_t corner = 0; corner < bed->index_count; corner++) {
        if (find_edge(bed, corner, extent, ends)) {
            add_strip(draw_mesh, ends, SKIRT_HEM);
            add_strip(draw_mesh, ends, 1 + horizon / fminf(extent[0], extent[2]));
        }
    }
    return true;
}

bool rock_draw_mesh_create(DrawMesh *draw_mesh, uint32_t *own_indices,
                           const SceneObstacle *obstacle, uint32_t seed, RockDetail detail,
                           ShoalError *error) {
    if (obstacle->shape == SHAPE_HEIGHTMAP && detail.horizon > 0) {
        DrawMesh bed;
        bool ok =
            draw_mesh_from_mesh(&bed, &obstacle->baked_sdf->mesh, detail.triangles, -1, error) &&
            add_skirt(draw_mesh, &bed, (float)detail.horizon, error);
        *own_indices = bed.index_count;
        draw_mesh_free(&bed);
        return ok;
    }
    bool ok = obstacle->baked_sdf
                  ? draw_mesh_from_mesh(draw_mesh, &obstacle->baked_sdf->mesh, detail.triangles,
                                        obstacle->shape == SHAPE_MESH ? MESH_CREASE : -1, error)
                  : create_solid(draw_mesh, (uint32_t)detail.divisions, error);
    if (ok && !obstacle->baked_sdf) {
        rock_draw_mesh_reshape(draw_mesh, obstacle, seed, detail.divisions);
    }
    *own_indices = draw_mesh->index_count;
    return ok;
}

const double *rock_color(const SceneObstacle *obstacle) {
    static const double SAND[3] = {0.78, 0.67, 0.5};
    static const double STONE[3] = {0.58, 0.53, 0.47};
    const double *usual = obstacle->shape == SHAPE_HEIGHTMAP ? SAND : STONE;
    return section_has(&obstacle->section, obstacle->color) ? obstacle->color : usual;
}
