#include "render/fish/lod_mesh.h"

#include "body/shape.h"
#include "mesh/bake/triangle.h"

#include <cglm/cglm.h>

#include <string.h>

static const float MAX_SWELLING = 1.4F;
static const float BEND_REACH = 0.3F; // lengths that swimming may add

enum { SILHOUETTE_SIDE = 96 };

// Its corners are in cells. A cell is covered if its middle is.
static void fill_triangle(bool cells[SILHOUETTE_SIDE][SILHOUETTE_SIDE], vec2 corners[3]) {
    int first[2];
    int last[2];
    for (int axis = 0; axis < 2; axis++) {
        vec3 at = {corners[0][axis], corners[1][axis], corners[2][axis]};
        first[axis] = (int)fmaxf(ceilf(glm_vec3_min(at) - 0.5F), 0);
        last[axis] = (int)fminf(floorf(glm_vec3_max(at) - 0.5F), SILHOUETTE_SIDE - 1);
    }
    for (int y = first[1]; y <= last[1]; y++) {
        for (int x = first[0]; x <= last[0]; x++) {
            vec3 sides;
            for (int i = 0; i < 3; i++) {
                const float *a = corners[i];
                const float *b = corners[(i + 1) % 3];
                sides[i] = (b[0] - a[0]) * ((float)y + 0.5F - a[1]) -
                           (b[1] - a[1]) * ((float)x + 0.5F - a[0]);
            }
            cells[y][x] |= glm_vec3_min(sides) > 0 || glm_vec3_max(sides) < 0;
        }
    }
}

// What it covers, seen along each axis. A fin that lies before the body adds nothing.
static float3 areas_of(const DrawMesh *draw_mesh) {
    vec3 reach = {1e-6F, 1e-6F, 1e-6F};
    for (uint32_t i = 0; i < 3 * draw_mesh->vertex_count; i++) {
        reach[i % 3] = fmaxf(reach[i % 3], fabsf(draw_mesh->vertices[i / 3].position[i % 3]));
    }
    vec3 areas = {0};
    for (int axis = 0; axis < 3; axis++) {
        bool cells[SILHOUETTE_SIDE][SILHOUETTE_SIDE] = {0};
        const int across[2] = {(axis + 1) % 3, (axis + 2) % 3};
        for (uint32_t corner = 0; corner < draw_mesh->index_count; corner += 3) {
            vec2 corners[3];
            for (uint32_t i = 0; i < 6; i++) {
                float at =
                    draw_mesh->vertices[draw_mesh->indices[corner + i / 2]].position[across[i % 2]];
                corners[i / 2][i % 2] = (0.5F + 0.5F * at / reach[across[i % 2]]) * SILHOUETTE_SIDE;
            }
            fill_triangle(cells, corners);
        }
        float cell = 4 * reach[across[0]] * reach[across[1]] / (SILHOUETTE_SIDE * SILHOUETTE_SIDE);
        for (int i = 0; i < SILHOUETTE_SIDE * SILHOUETTE_SIDE; i++) {
            areas[axis] += cells[i / SILHOUETTE_SIDE][i % SILHOUETTE_SIDE] ? cell : 0;
        }
    }
    return make3(areas[0], areas[1], areas[2]);
}

// A coarse mesh cuts corners. Swollen until it covers as much, it keeps a school as dense.
static void swell(DrawMesh *draw_mesh, float3 areas) {
    float3 own = areas_of(draw_mesh);
    float wider = glm_clamp(areas.y / fmaxf(own.y, FLT_MIN), 1, MAX_SWELLING);
    float higher = glm_clamp(areas.x / fmaxf(own.x, FLT_MIN), 1, MAX_SWELLING);
    for (Vertex *vertex = draw_mesh->vertices;
         vertex < draw_mesh->vertices + draw_mesh->vertex_count; vertex++) {
        vertex->position[0] *= wider;
        vertex->position[1] *= higher;
    }
}

// Whether all of a triangle lies farther along some axis than `reach`.
static bool is_beyond(const Triangle *triangle, const float point[3], float reach) {
    for (int axis = 0; axis < 3; axis++) {
        vec3 away = {triangle->corners[0][axis] - point[axis],
                     triangle->corners[1][axis] - point[axis],
                     triangle->corners[2][axis] - point[axis]};
        if (glm_vec3_min(away) > reach || glm_vec3_max(away) < -reach) {
            return true;
        }
    }
    return false;
}

// An LOD starts out shrunk onto the one below, and grows its detail from there: so nothing pops.
static void find_coarse(DrawMesh *draw_mesh, const DrawMesh *below) {
    const float margin = 1e-4F; // lengths, far more than any rounding
#pragma omp parallel for
    for (uint32_t i = 0; i < draw_mesh->vertex_count; i++) {
        Vertex *vertex = &draw_mesh->vertices[i];
        Point point = point_from(vertex->position);
        double least = HUGE_VAL;
        // No triangle is farther than its corners, so the nearest of those bounds the search.
        float reach = FLT_MAX;
        for (uint32_t corner = 0; corner < below->index_count; corner++) {
            reach =
                glm_min(reach, glm_vec3_distance2(below->vertices[below->indices[corner]].position,
                                                  vertex->position));
        }
        reach = sqrtf(reach) + margin;
        for (uint32_t corner = 0; corner < below->index_count; corner += 3) {
            Triangle triangle = {0};
            for (uint32_t k = 0; k < 3; k++) {
                memcpy(triangle.corners[k], below->vertices[below->indices[corner + k]].position,
                       sizeof(vec3));
            }
            if (is_beyond(&triangle, vertex->position, reach)) {
                continue;
            }
            Point nearest = triangle_nearest(&triangle, point);
            if (point_gap_squared(nearest, point) < least) {
                least = point_gap_squared(nearest, point);
                point_store(vertex->coarse, nearest);
            }
        }
    }
}

static void join_lods(LodMesh *lod_mesh, DrawMesh *draw_meshes) {
    lod_mesh->areas = areas_of(&draw_meshes[MESH_LODS - 1]);
    DrawArgs next = {0};
    for (int lod = 0; lod < MESH_LODS; lod++) {
        DrawMesh *draw_mesh = &draw_meshes[lod];
        swell(draw_mesh, lod_mesh->areas);
        find_coarse(draw_mesh, lod ? draw_mesh - 1 : draw_mesh);
        for (uint32_t i = 0; i < draw_mesh->vertex_count; i++) {
            lod_mesh->reach =
                fmaxf(lod_mesh->reach, glm_vec3_norm(draw_mesh->vertices[i].position) + BEND_REACH);
        }
        next.index_count = draw_mesh->index_count;
        lod_mesh->draws[lod] = next;
        next.first_index += draw_mesh->index_count;
        next.base_vertex += draw_mesh->vertex_count;
    }
}

bool lod_mesh_create(LodMesh *lod_mesh, GlDevice *device, const SceneSpecies *species,
                     ShoalError *error) {
    *lod_mesh = (LodMesh){0};
    DrawMesh draw_meshes[MESH_LODS] = {0};
    bool ok = true;
    for (int lod = 0; ok && lod < MESH_LODS; lod++) {
        ok = species ? shape_draw_mesh(&draw_meshes[lod], species, lod, error)
                     : loft_ball(&draw_meshes[lod], lod, error);
    }
    if (ok) {
        join_lods(lod_mesh, draw_meshes);
        lod_mesh->geometry = geometry_create(device, draw_meshes, MESH_LODS);
    }
    for (int lod = 0; lod < MESH_LODS; lod++) {
        draw_mesh_free(&draw_meshes[lod]);
    }
    return ok;
}
