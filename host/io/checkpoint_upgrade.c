#include "io/checkpoint_upgrade.h"

#include "scene/builder.h"
#include "scene/save.h"
#include "scene/timeline.h"

#include <stdlib.h>

// Each default that would change with a timed model keeps its value of time 0.
static void hold_defaults(const Scene *scene, Section *species) {
    const SectionType *type = &SECTION_TYPES[SECTION_SPECIES];
    for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
        const void *field = (const char *)species + key->offset;
        if (scene_values(scene, field).count > scene_track(scene, field).count) {
            section_give(species, field, species->where);
        }
    }
}

bool checkpoint_upgrade_text(char **text, const char *path, uint32_t model, ShoalError *error) {
    if (model > LAST_REYNOLDS_MODEL) {
        return true;
    }
    Scene *scene = scene_draft(path, *text, NULL, 0, error);
    if (!scene) {
        return false;
    }
    scene_drop_lines(scene);
    scene_assume_model(scene, STEERS_REYNOLDS);
    SceneWorld *world = &scene->world;
    if (model <= LAST_SAMPLING_MODEL && !HAS(world, crowds)) {
        world->crowds = CROWDS_SAMPLE;
        section_give(&world->section, &world->crowds, world->section.where);
    }
    bool ok = scene_finalize(scene, error);
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        hold_defaults(scene, &scene->species[i].section);
    }
    free(*text);
    *text = ok ? scene_text(scene, error) : NULL;
    scene_free(scene);
    return *text != NULL;
}
