#include "scene/scene.h"

#include "scene/keys.h"
#include "scene/text.h"

#include <math.h>

int scene_find_species(const Scene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->species_count; i++) {
        if (text_same(scene->species[i].section.name, name)) {
            return (int)i;
        }
    }
    return -1;
}

uint64_t scene_fish_count(const Scene *scene) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        count += scene->species[i].count;
    }
    return count;
}

double scene_shortest_length(const Scene *scene) {
    double length = scene->species[0].length;
    for (uint32_t i = 1; i < scene->species_count; i++) {
        length = fmin(length, scene->species[i].length);
    }
    return length;
}

static Place given_at(const Section *section, const void *field) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    for (size_t i = 0; i < type->key_count; i++) {
        if ((const char *)section + type->keys[i].offset == field) {
            return section->given[i];
        }
    }
    return (Place){0};
}

bool section_has(const Section *section, const void *field) {
    return given_at(section, field).file != NULL;
}

Place section_place(const Section *section, const void *field) {
    return section_has(section, field) ? given_at(section, field) : section->place;
}
