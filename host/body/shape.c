#include "body/shape.h"

#include "body/flank.h"
#include "body/loft.h"
#include "scene/files/bake.h"

#include "glsl/render/layout.h"

#include <cglm/cglm.h>

static const uint32_t OWN_TRIANGLES[MESH_LODS] = {30, 120, 700, 60000}; // of the user's mesh
static const float PLAIN_ALONG = 0.62F; // where no built-in skin has markings
static const float OWN_CREASE = 0.2F;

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
            error, section_location(&species->section, species->mesh),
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
static void project_skin(DrawMesh *draw_mesh, const SceneSpecies *species) {
    const Anatomy *anatomy = &ANATOMIES[species->body];
    float top = anatomy_station(anatomy, PLAIN_ALONG).top;
    for (Vertex *vertex = draw_mesh->vertices;
         vertex < draw_mesh->vertices + draw_mesh->vertex_count; vertex++) {
        if (vertex->material.is_set) {
            continue;
        }
        Corner plain = {PLAIN_ALONG, 0.9F * vertex->normal[1] * top, 0};
        float up = has_own_skin(species) ? vertex->position[1] : texcoord_of(anatomy, plain).up;
        vertex->texcoord[0] = has_own_skin(species) ? 0.5F - vertex->position[2] : PLAIN_ALONG;
        vertex->texcoord[1] = 0.5F - up / anatomy->skin_height;
    }
}

bool shape_draw_mesh(DrawMesh *draw_mesh, const SceneSpecies *species, int lod, ShoalError *error) {
    if (!*species->mesh) {
        return loft_body(draw_mesh, &ANATOMIES[species->body], lod, has_own_skin(species), error);
    }
    TriangleMesh mesh;
    *draw_mesh = (DrawMesh){0};
    TriangleMesh bare = species->assets->mesh;
    bare.materials = wears_materials(species) ? bare.materials : NULL;
    bare.textures = NULL;
    bool ok = mesh_copy(&mesh, &bare, error) && pose_mesh(&mesh, species, error) &&
              draw_mesh_from_mesh(draw_mesh, &mesh, OWN_TRIANGLES[lod], OWN_CREASE, error);
    if (ok && (!mesh.texcoords || !has_own_skin(species))) {
        project_skin(draw_mesh, species);
    }
    mesh_free(&mesh);
    return ok;
}

Paint shape_paint(const SceneSpecies *species, const TextureStack *textures, const Vertex *vertex) {
    const float *place = vertex->texcoord;
    return vertex->material.is_set
               ? texture_stack_paint(textures, vertex->material, place)
               : paint_skin(species,
                            spot_at(&ANATOMIES[species->body], place[0],
                                    (0.5F - place[1]) * ANATOMIES[species->body].skin_height),
                            (FinSpot){0}, &(LastFillet){0});
}
