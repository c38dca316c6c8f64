#include "scene/compare.h"

#include "scene/timeline.h"
#include "scene/value.h"

#include <string.h>

static bool same_value(const Key *key, const void *a, const void *b) {
    if (key->type == KEY_POINTS) {
        const Polyline *one = a;
        const Polyline *other = b;
        return one->count == other->count &&
               memcmp((const void *)one->points, other->points, one->count * sizeof(Point)) == 0;
    }
    return (key->type == KEY_PATH ? strcmp(a, b) : memcmp(a, b, value_size(key))) == 0;
}

// Sections at the same place of their scenes. A default may act otherwise than the same value does
// when it is set.
static bool same_key(const Scene *a, const Section *in_a, const Scene *b, const Section *in_b,
                     const Key *key) {
    const void *one = (const char *)in_a + key->offset;
    const void *other = (const char *)in_b + key->offset;
    Track first = scene_track(a, one);
    Track second = scene_track(b, other);
    bool same = first.count == second.count && same_value(key, one, other) &&
                section_has(in_a, one) == section_has(in_b, other);
    for (size_t i = 0; same && i < first.count; i++) {
        same = first.first[i].time == second.first[i].time &&
               same_value(key, &first.first[i].value, &second.first[i].value);
    }
    return same;
}

// A heightmap's size is the one key that can be timed elsewhere and yet needs a new mesh.
static bool is_fixed(const Section *section, const Key *key) {
    return !key->timed ||
           (section->kind == SECTION_OBSTACLE && key->offset == offsetof(SceneObstacle, size) &&
            ((const SceneObstacle *)section)->shape == SHAPE_HEIGHTMAP);
}

static bool changes_run(SectionKind kind, const Key *key) {
    return kind < SECTION_CAMERA ||
           (kind == SECTION_CAMERA && (key->offset == offsetof(SceneCamera, follow) ||
                                       key->offset == offsetof(SceneCamera, fish)));
}

static void compare_sections(const Scene *a, const Section *in_a, const Scene *b,
                             const Section *in_b, SceneDifference *difference) {
    const SectionType *type = &SECTION_TYPES[in_a->kind];
    bool is_species = in_a->kind == SECTION_SPECIES;
    bool same = true;
    for (const Key *key = type->keys; key < type->keys + type->key_count; key++) {
        if (!same_key(a, in_a, b, in_b, key)) {
            *(is_species ? &difference->species : &difference->scenery) |= is_fixed(in_a, key);
            difference->run |= changes_run(in_a->kind, key);
            same = false;
        }
    }
    if (is_species && strcmp(in_a->name, in_b->name) != 0) {
        bool is_renamed = same && a->species_count == b->species_count &&
                          scene_find_species(a, in_b->name) < 0 &&
                          scene_find_species(b, in_a->name) < 0;
        difference->species = true;
        difference->run |= !is_renamed;
        difference->renamed =
            is_renamed ? (int)((const SceneSpecies *)in_a - a->species) : difference->renamed;
    }
}

SceneDifference scene_compare(const Scene *a, const Scene *b) {
    SceneDifference difference = {.renamed = -1};
    for (const SectionType *type = SECTION_TYPES; type < SECTION_TYPES + SECTION_KINDS; type++) {
        uint32_t count = type->most > 1 ? *scene_section_count((Scene *)a, type) : 1;
        if (type->most > 1 && count != *scene_section_count((Scene *)b, type)) {
            *(type == &SECTION_TYPES[SECTION_SPECIES] ? &difference.species : &difference.scenery) =
                difference.run = true;
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            compare_sections(a, scene_section_of((Scene *)a, type, i), b,
                             scene_section_of((Scene *)b, type, i), &difference);
        }
    }
    return difference;
}
