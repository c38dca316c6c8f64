#include "scene/model_defaults.h"

#include "scene/builder.h"
#include "scene/timeline.h"

// Of a key that the user has not set.
static double default_under(const Scene *scene, const SceneSpecies *species, const double *field,
                            uint32_t model) {
    bool applies = model == STEERS_NATURAL;
    if (field == &species->wander || field == &species->variation ||
        field == &species->vertical_damping) {
        applies = model != STEERS_COUZIN;
    } else if (field == &species->meander &&
               scene_sets(scene, &species->section, &species->regroup)) {
        applies = scene_max(scene, &species->regroup) > 0;
    } else if (field == &species->dodge) {
        applies &= !scene_find_undodgeable(scene, species);
    }
    return applies ? key_default(&species->section, section_key(&species->section, field)) : 0;
}

// Gives the key a keyframe wherever a change of the model changes its default.
static bool follow_model(Scene *scene, SceneSpecies *species, double *field, ShoalError *error) {
    const Key *key = section_key(&species->section, field);
    if (!key->timed || scene_sets(scene, &species->section, field)) {
        return true;
    }
    double value = *field;
    bool ok = true;
    for (size_t i = 0; ok && i < scene_track(scene, &species->model).count; i++) {
        Keyframe change = scene_track(scene, &species->model).first[i];
        double next = default_under(scene, species, field, change.value.choice);
        ok = next == value ||
             timeline_add_default(scene, &species->section, key, &change, next, error);
        value = next;
    }
    return ok;
}

bool model_defaults_fill(Scene *scene, SceneSpecies *species, ShoalError *error) {
    double *fields[] = {&species->variation,  &species->wander,  &species->vertical_damping,
                        &species->regroup,    &species->meander, &species->dodge,
                        &species->flee_angle, &species->max_beat};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(fields); i++) {
        if (!section_has(&species->section, fields[i])) {
            *fields[i] = default_under(scene, species, fields[i], species->model);
            ok = follow_model(scene, species, fields[i], error);
        }
    }
    return ok;
}

void scene_assume_model(Scene *scene, Steers model) {
    for (SceneSpecies *species = scene->species; species < scene->species + scene->species_count;
         species++) {
        if (!HAS(species, model)) {
            species->model = model;
            section_give(&species->section, &species->model, species->section.where);
        }
    }
}
