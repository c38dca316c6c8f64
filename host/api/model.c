#include "api/model.h"

#include "api/handle.h"
#include "body/anatomy.h"
#include "body/shape.h"
#include "body/skin_image.h"
#include "scene/files/bake.h"

#include "glsl/render/layout.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(SHOAL_LODS == MESH_LODS, "the public count");

struct LentModel {
    ShoalModel model;
    DrawMesh mesh;
    ShoalVertex *vertices;
    Image skin;
    TextureStack stack;
    ShoalImage textures[1 + MESH_MAX_TEXTURES];
};

void lent_model_destroy(LentModel *lent) {
    if (!lent) {
        return;
    }
    draw_mesh_free(&lent->mesh);
    free(lent->vertices);
    free(lent->skin.pixels);
    free(lent->stack.texels);
    free(lent);
}

static ShoalVertex public_vertex(const Vertex *own) {
    ShoalVertex vertex = {.color = {255, 255, 255, 255}};
    memcpy(vertex.position, own->position, sizeof vertex.position);
    memcpy(vertex.normal, own->normal, sizeof vertex.normal);
    memcpy(vertex.uv, own->skin_place, sizeof vertex.uv);
    if (own->material.is_set) {
        memcpy(vertex.color, own->material.color, sizeof own->material.color);
        vertex.texture = own->material.texture ? own->material.texture : -1;
    }
    return vertex;
}

static bool list_textures(LentModel *lent, const SceneSpecies *species, ShoalError *error) {
    const TriangleMesh *mesh = wears_materials(species) ? &species->assets->mesh : NULL;
    TextureStack *stack = &lent->stack;
    if (!skin_image(&lent->skin, species, UINT32_MAX, error) ||
        (mesh &&
         !texture_stack_create(stack, mesh, UINT32_MAX,
                               section_location(&species->section, species->mesh), error))) {
        return false;
    }
    lent->textures[0] = (ShoalImage){lent->skin.width, lent->skin.height, lent->skin.pixels};
    lent->model.texture_count = 1 + (mesh ? mesh->texture_count : 0);
    for (size_t i = 1; i < lent->model.texture_count; i++) {
        lent->textures[i] = (ShoalImage){stack->width, stack->height,
                                         stack->texels[(i - 1) * stack->width * stack->height]};
    }
    return true;
}

static bool fill(LentModel *lent, const SceneSpecies *species, int lod, ShoalError *error) {
    const DrawMesh *mesh = &lent->mesh;
    if (shape_draw_mesh(&lent->mesh, species, lod, error)) {
        lent->vertices = allocate(mesh->vertex_count, sizeof *lent->vertices, error);
    }
    for (uint32_t i = 0; lent->vertices && i < mesh->vertex_count; i++) {
        lent->vertices[i] = public_vertex(&mesh->vertices[i]);
    }
    const Anatomy *anatomy = &ANATOMIES[species->body];
    lent->model = (ShoalModel){lent->vertices,          mesh->indices,
                               lent->textures,          mesh->vertex_count,
                               mesh->index_count / 3,   .sweep = anatomy->sweep,
                               .waves = anatomy->waves, .stiffness = anatomy->stiffness};
    return lent->vertices && list_textures(lent, species, error);
}

const ShoalModel *shoal_species_model(ShoalWorld *world, uint32_t species, uint32_t lod,
                                      ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    bool ok = call_has_species(call, species) &&
              (lod < SHOAL_LODS || REJECT(call.error, call.where, "`lod` is %u; it takes 0 to %d",
                                          lod, SHOAL_LODS - 1));
    LentModel *lent = ok ? allocate(1, sizeof *lent, call.error) : NULL;
    ok = lent &&
         fill(lent, &world->now.scene->species[species], SHOAL_LODS - 1 - (int)lod, call.error);
    lent_model_destroy(ok ? world->model : lent);
    if (ok) {
        world->model = lent;
    }
    call_end(call, ok);
    return ok ? &lent->model : NULL;
}
