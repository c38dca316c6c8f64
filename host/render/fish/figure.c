#include "render/fish/figure.h"

#include "render/fish/loft.h"
#include "scene/bake/triangle.h"

#include <cglm/cglm.h>

#include <string.h>

static const uint32_t OWN_TRIANGLES[MESH_TIERS] = {30, 120, 700, 60000}; // of the user's mesh
static const float PLAIN_ALONG = 0.62F; // where no built-in skin has markings
static const float OWN_CREASE = 0.2F;
static const float MOST_SWELLING = 1.4F;
static const float BEND_REACH = 0.3F; // lengths that swimming may add

// The user's mesh in a body's axes, centered, and one length long.
static bool pose_mesh(TriangleMesh *mesh, const SceneSpecies *species, ShoalError *error) {
    Point nose = axis_direction(species->nose);
    Point up = axis_direction(species->up);
    const Point axes[3] = {point_cross(up, nose), up, nose};
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Point point = point_from(mesh->vertices[i]);
        for (int axis = 0; axis < 3; axis++) {
            mesh->vertices[i][axis] = (float)point_dot(point, axes[axis]);
        }
        glm_vec3_minv(box[0], mesh->vertices[i], box[0]);
        glm_vec3_maxv(box[1], mesh->vertices[i], box[1]);
    }
    float length = box[1][2] - box[0][2];
    if (!(length > 1e-3F * glm_aabb_size(box))) {
        return REJECT(
            error, section_place(&species->section, species->mesh),
            "the mesh %s has no length along its nose; set `nose` to the axis that it faces",
            species->mesh);
    }
    vec3 center;
    glm_aabb_center(box, center);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        glm_vec3_sub(mesh->vertices[i], center, mesh->vertices[i]);
        glm_vec3_divs(mesh->vertices[i], length, mesh->vertices[i]);
    }
    return true;
}

// A mesh with no texture coordinates wears its skin as a built-in body does. With no skin of its
// own either, it takes only the shading from back to belly: eyes and gills would miss their places.
static void project_skin(Hull *hull, const SceneSpecies *species) {
    const Anatomy *anatomy = &ANATOMIES[species->body];
    for (Vertex *vertex = hull->vertices; vertex < hull->vertices + hull->vertex_count; vertex++) {
        float up = *species->skin
                       ? vertex->position[1]
                       : 0.9F * vertex->normal[1] * anatomy_station(anatomy, PLAIN_ALONG).top;
        vertex->skin_place[0] = *species->skin ? 0.5F - vertex->position[2] : PLAIN_ALONG;
        vertex->skin_place[1] = 0.5F - up / anatomy->skin_height;
    }
}

static bool load_own(Hull *hulls, const SceneSpecies *species, ShoalError *error) {
    TriangleMesh mesh;
    bool animated = false;
    bool sound = mesh_load(&mesh, species->mesh, (const double[]){1, 1, 1},
                           section_place(&species->section, species->mesh), &animated, error) &&
                 pose_mesh(&mesh, species, error);
    for (int tier = 0; sound && tier < MESH_TIERS; tier++) {
        sound = hull_from_mesh(&hulls[tier], &mesh, OWN_TRIANGLES[tier], OWN_CREASE, error);
        if (sound && (!mesh.skin_places || !*species->skin)) {
            project_skin(&hulls[tier], species);
        }
    }
    mesh_free(&mesh);
    return sound;
}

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
    bool own = species && *species->mesh;
    bool sound = !own || load_own(hulls, species, error);
    for (int tier = 0; sound && !own && tier < MESH_TIERS; tier++) {
        sound = species ? loft_body(&hulls[tier], &ANATOMIES[species->body], tier, error)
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
