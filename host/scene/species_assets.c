#include "scene/species_assets.h"

#include "scene/held.h"

bool species_assets_allocate(Scene *scene, ShoalError *error) {
    scene->species_assets = allocate(scene->species_count, sizeof *scene->species_assets, error);
    for (uint32_t i = 0; scene->species_assets && i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        species->assets = &scene->species_assets[i];
        const char *path = *species->skin ? species->skin : species->mesh;
        scene->species_assets[i].skin = (Asset){.kind = *species->skin ? "skin" : "picture in",
                                                .path = path,
                                                .where = section_location(&species->section, path)};
    }
    return scene->species_assets != NULL;
}

// A species that names a skin needs no textures. One that names none may still have one, from a
// checkpoint of format 1: the picture within its mesh.
static bool load_mesh(Scene *scene, uint32_t index, const BakeOptions *options, ShoalError *error) {
    const SceneSpecies *species = &scene->species[index];
    SpeciesAssets *assets = &scene->species_assets[index];
    Asset named = {.kind = "mesh",
                   .path = species->mesh,
                   .where = section_location(&species->section, species->mesh)};
    HeldRequest request = {HELD_MESH,
                           named.path,
                           named.where,
                           .may_be_partial = *species->skin != '\0',
                           .warner = options->warner,
                           .in_memory = options->in_memory};
    const HeldFile *file = scene_open_file(scene, request, error);
    return file && mesh_copy(&assets->mesh, &file->mesh, error) &&
           mesh_scale(&assets->mesh, (const double[]){1, 1, 1}, &named, error) &&
           (*species->skin || !file->picture.size ||
            asset_fill(&assets->skin, file->picture.bytes, file->picture.size, error));
}

static bool load_skin(Scene *scene, Asset *skin, ShoalError *error) {
    const HeldFile *file =
        scene_open_file(scene, (HeldRequest){HELD_SKIN, skin->path, .where = skin->where}, error);
    return file && asset_fill(skin, file->picture.bytes, file->picture.size, error);
}

bool species_assets_load(Scene *scene, const BakeOptions *options, ShoalError *error) {
    bool ok = species_assets_allocate(scene, error);
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        ok = (!*species->mesh || load_mesh(scene, i, options, error)) &&
             (!*species->skin || load_skin(scene, &scene->species_assets[i].skin, error));
    }
    return ok;
}
