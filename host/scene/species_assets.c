#include "scene/species_assets.h"

#include <stb_image.h>

#include <string.h>

bool outfits_allocate(Scene *scene, ShoalError *error) {
    scene->outfits = allocate(scene->species_count, sizeof *scene->outfits, error);
    for (uint32_t i = 0; scene->outfits && i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        species->outfit = &scene->outfits[i];
        const char *path = *species->skin ? species->skin : species->mesh;
        scene->outfits[i].skin = (Asset){.kind = *species->skin ? "skin" : "picture in",
                                         .path = path,
                                         .place = section_place(&species->section, path)};
    }
    return scene->outfits != NULL;
}

// A species that names no skin wears the picture within its mesh.
static bool load_mesh(Outfit *outfit, const SceneSpecies *species, const Scene *earlier,
                      ShoalError *error) {
    Asset *picture = *species->skin ? NULL : &outfit->skin;
    for (uint32_t i = 0; earlier && i < earlier->species_count; i++) {
        const Outfit *twin = &earlier->outfits[i];
        if (strcmp(earlier->species[i].mesh, species->mesh) == 0 &&
            !(picture && *earlier->species[i].skin)) {
            return mesh_copy(&outfit->mesh, &twin->mesh, error) &&
                   (!picture || !twin->skin.size ||
                    asset_fill(picture, twin->skin.bytes, twin->skin.size, error));
        }
    }
    return mesh_load_painted(&outfit->mesh, picture, species->mesh,
                             section_place(&species->section, species->mesh), error);
}

static bool load_skin(Asset *skin, const Scene *earlier, ShoalError *error) {
    for (uint32_t i = 0; earlier && i < earlier->species_count; i++) {
        const Asset *twin = &earlier->outfits[i].skin;
        if (twin->size > 0 && strcmp(twin->path, skin->path) == 0) {
            return asset_fill(skin, twin->bytes, twin->size, error);
        }
    }
    return asset_read(skin, error) && (stbi_info_from_memory((const stbi_uc *)skin->bytes,
                                                             (int)skin->size, NULL, NULL, NULL) ||
                                       REJECT_ASSET(skin, error, "is not a PNG or JPEG"));
}

bool outfits_load(Scene *scene, const Scene *earlier, ShoalError *error) {
    bool sound = outfits_allocate(scene, error);
    for (uint32_t i = 0; sound && i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        sound = (!*species->mesh || load_mesh(&scene->outfits[i], species, earlier, error)) &&
                (!*species->skin || load_skin(&scene->outfits[i].skin, earlier, error));
    }
    return sound;
}
