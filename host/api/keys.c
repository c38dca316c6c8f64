// Listing the keys, and reading them back.
#include "api/handle.h"

#include "scene/save.h"
#include "scene/timeline.h"
#include "scene/value.h"

#include <string.h>

_Static_assert((int)SHOAL_KEY_NAMES == KEY_NAMES && (int)SHOAL_KEY_POINTS == KEY_POINTS,
               "ShoalKeyType");

bool shoal_key(uint32_t number, ShoalKey *key) {
    size_t left = number;
    for (const SectionType *type = SECTION_TYPES; key && type < SECTION_TYPES + SECTION_KINDS;
         type++) {
        if (left < type->key_count) {
            const Key *own = &type->keys[left];
            *key = (ShoalKey){type->name, own->name,          own->unit,
                              own->help,  own->default_value, own->choices,
                              own->least, own->most,          (ShoalKeyType)own->type,
                              own->timed};
            return true;
        }
        left -= type->key_count;
    }
    return false;
}

const char *shoal_section_name(const ShoalWorld *world, uint32_t number) {
    const Section *section = world ? scene_section(world->now.scene, number) : NULL;
    return section ? section->name : NULL;
}

const char *shoal_section_kind(const ShoalWorld *world, uint32_t number) {
    const Section *section = world ? scene_section(world->now.scene, number) : NULL;
    return section ? SECTION_TYPES[section->kind].name : NULL;
}

// Where a default is only found while drawing or baking, the field holds zeros until it is set.
static bool has_value(const Scene *scene, const Section *section, const Key *key) {
    const char *field = (const char *)section + key->offset;
    bool is_zero = true;
    for (size_t i = 0; i < value_size(key); i++) {
        is_zero &= field[i] == 0;
    }
    bool is_idle = section->kind == SECTION_OBSTACLE &&
                   !shape_takes(((const SceneObstacle *)section)->shape, key);
    return scene_sets(scene, section, field) || (!is_idle && (key->default_value || !is_zero));
}

static void format(ShoalWorld *handle, const Section *section, const Key *key, double time) {
    const Scene *scene = handle->now.scene;
    const void *field = (const char *)section + key->offset;
    Keyframe then = {0};
    Track track = scene_values(scene, field);
    track_seek(track, time, &then.value);
    if (is_count(section, key)) {
        field = &handle->world->model.slots[(const SceneSpecies *)section - scene->species].count;
    }
    *handle->value = '\0';
    if (has_value(scene, section, key)) {
        value_format(key, track.count ? &then.value : field, scene, handle->value, VALUE_TEXT_SIZE);
    }
}

const char *shoal_get(ShoalWorld *world, const char *name, ShoalKeyType *type, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    Setting parsed;
    double time = shoal_time(world);
    bool ok =
        CALL_HAS(call, name) &&
        setting_parse_name(&parsed, world->now.scene, (Override){name, call.where}, call.error) &&
        setting_time(&parsed, call.where, &time, call.error);
    if (ok && !world->value) {
        world->value = allocate(VALUE_TEXT_SIZE, 1, call.error);
        ok = world->value != NULL;
    }
    if (ok) {
        format(world, parsed.section, parsed.key, time);
    }
    if (ok && type) {
        *type = (ShoalKeyType)parsed.key->type;
    }
    return call_end(call, ok) ? world->value : NULL;
}
