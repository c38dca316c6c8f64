#include "scene/species_assets.h"

#include "mesh/image.h"
#include "mesh/load.h"

#include <string.h>

bool species_assets_allocate(Scene *scene, ShoalError *error) {
    scene->species_assets = allocate(scene->species_count, sizeof *scene->species_assets, error);
    for (uint32_t i = 0; scene->species_assets && i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        species->assets = &scene->species_assets[i];
        const char *path = *species->skin ? species->skin : species->mesh;
        scene->species_assets[i].skin = (Asset){.kind = *species->skin ? "skin" : "picture in",
                                                .path = path,
                                                .place = section_place(&species->section, path)};
    }
    return scene->species_assets != NULL;
}

// A species that names a skin needs no textures. One that names none may still have one, from a
// checkpoint of format 1: the picture within its mesh.
static bool load_mesh(SpeciesAssets *assets, const SceneSpecies *species,
                      const BakeOptions *options, PathList *inputs, ShoalError *error) {
    const Scene *earlier = options->earlier;
    Asset *picture = *species->skin ? NULL : &assets->skin;
    for (uint32_t i = 0; earlier && i < earlier->species_count; i++) {
        const SpeciesAssets *twin = &earlier->species_assets[i];
        if (strcmp(earlier->species[i].mesh, species->mesh) == 0 &&
            !(picture && *earlier->species[i].skin)) {
            return mesh_copy(&assets->mesh, &twin->mesh, error) &&
                   (!picture || !twin->skin.size ||
                    asset_fill(picture, twin->skin.bytes, twin->skin.size, error));
        }
    }
    MeshSource source = {.path = species->mesh,
                         .place = section_place(&species->section, species->mesh),
                         .scale = {1, 1, 1},
                         .skips_textures = !picture,
                         .warner = options->warner,
                         .inputs = inputs,
                         .in_memory = options->in_memory};
    bool animated = false;
    return mesh_load(&assets->mesh, &source, &animated, error);
}

static bool load_skin(Asset *skin, const Scene *earlier, ShoalError *error) {
    for (uint32_t i = 0; earlier && i < earlier->species_count; i++) {
        const Asset *twin = &earlier->species_assets[i].skin;
        if (twin->size > 0 && strcmp(twin->path, skin->path) == 0) {
            return asset_fill(skin, twin->bytes, twin->size, error);
        }
    }
    return asset_read(skin, error) && image_measure(&(Image){0}, skin, error);
}

bool species_assets_load(Scene *scene, const BakeOptions *options, ShoalError *error) {
    bool ok = species_assets_allocate(scene, error);
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        ok =
            (!*species->mesh ||
             load_mesh(&scene->species_assets[i], species, options, &scene->inputs, error)) &&
            (!*species->skin || load_skin(&scene->species_assets[i].skin, options->earlier, error));
    }
    return ok;
}
