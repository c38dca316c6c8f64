#include "render/lod_mesh.h"

#include "body/loft.h"
#include "body/shape.h"
#include "mesh/bake/triangle.h"

#include <cglm/cglm.h>

#include <string.h>

static const float MOST_SWELLING = 1.4F;
static const float BEND_REACH = 0.3F; // lengths that swimming may add

// Seen along an axis, a closed mesh shows half of its faces' projections.
static float3 areas_of(const Hull *hull) {
    vec3 sum = {0};
    for (uint32_t corner = 0; corner < hull->index_count; corner += 3) {
        vec3 face;
        hull_face_normal(hull, corner, face);
        glm_vec3_abs(face, face);
        glm_vec3_muladds(face, 0.25F, sum);
    }
    return make3(sum[0], sum[1], sum[2]);
}

// A coarse mesh cuts corners. Swollen until it covers as much, it keeps a school as dense.
static void swell(Hull *hull, float3 areas) {
    float3 own = areas_of(hull);
    float wider = glm_clamp(areas.y / fmaxf(own.y, FLT_MIN), 1, MOST_SWELLING);
    float higher = glm_clamp(areas.x / fmaxf(own.x, FLT_MIN), 1, MOST_SWELLING);
    for (Vertex *vertex = hull->vertices; vertex < hull->vertices + hull->vertex_count; vertex++) {
        vertex->position[0] *= wider;
        vertex->position[1] *= higher;
    }
}

// A tier starts out shrunk onto the one below, and grows its detail from there: so nothing pops.
static void find_coarse(Hull *hull, const Hull *below) {
#pragma omp parallel for
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        Vertex *vertex = &hull->vertices[i];
        Point point = point_from(vertex->position);
        double least = HUGE_VAL;
        for (uint32_t corner = 0; corner < below->index_count; corner += 3) {
            Triangle triangle = {0};
            for (uint32_t k = 0; k < 3; k++) {
                memcpy(triangle.corners[k], below->vertices[below->indices[corner + k]].position,
                       sizeof(vec3));
            }
            Point nearest = triangle_nearest(&triangle, point);
            if (point_gap_squared(nearest, point) < least) {
                least = point_gap_squared(nearest, point);
                point_store(vertex->coarse, nearest);
            }
        }
    }
}

static void join_tiers(Figure *figure, Hull *hulls) {
    figure->areas = areas_of(&hulls[MESH_TIERS - 1]);
    Draw next = {0};
    for (int tier = 0; tier < MESH_TIERS; tier++) {
        Hull *hull = &hulls[tier];
        swell(hull, figure->areas);
        find_coarse(hull, tier ? hull - 1 : hull);
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            figure->reach =
                fmaxf(figure->reach, glm_vec3_norm(hull->vertices[i].position) + BEND_REACH);
        }
        next.index_count = hull->index_count;
        figure->draws[tier] = next;
        next.first_index += hull->index_count;
        next.base_vertex += hull->vertex_count;
    }
}

bool figure_create(Figure *figure, GlDevice *device, const SceneSpecies *species,
                   ShoalError *error) {
    *figure = (Figure){0};
    Hull hulls[MESH_TIERS] = {0};
    bool sound = true;
    for (int tier = 0; sound && tier < MESH_TIERS; tier++) {
        sound = species ? shape_hull(&hulls[tier], species, tier, error)
                        : loft_ball(&hulls[tier], tier, error);
    }
    if (sound) {
        join_tiers(figure, hulls);
        figure->geometry = geometry_create(device, hulls, MESH_TIERS);
    }
    for (int tier = 0; tier < MESH_TIERS; tier++) {
        hull_free(&hulls[tier]);
    }
    return sound;
}
