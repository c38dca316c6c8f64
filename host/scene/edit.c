// An edit goes through the builder, as a file's lines do, and so gets every default and check.
#include "scene/edit.h"

#include "scene/builder.h"
#include "scene/held.h"
#include "scene/timeline.h"
#include "scene/value.h"

#include <string.h>

// What was right before is wrong only because of the edit.
static Location location_of_copies(const Edit *edit) {
    return (Location){edit ? edit->where.file : EDITED_NAME, 0};
}

static bool is_either_of(const Key *a, const Key *b, size_t one, size_t other) {
    return (a->offset == one && b->offset == other) || (a->offset == other && b->offset == one);
}

static bool obstacle_rules_out(const Edit *edit, const Key *key) {
    uint32_t shape = ((const SceneObstacle *)edit->section)->shape;
    ShoalError unread;
    if (edit->key->offset == offsetof(SceneObstacle, shape)) {
        return value_parse(edit->key, edit->text, edit->where, &shape, &unread) &&
               !shape_takes(shape, key);
    }
    // The file's name then tells the shape.
    return edit->key->offset == offsetof(SceneObstacle, file) && !shape_takes(shape, edit->key) &&
           (key->offset == offsetof(SceneObstacle, shape) || !shape_takes(SHAPE_MESH, key));
}

bool edit_rules_out(const Edit *edit, const Key *key) {
    switch (edit->section->kind) {
    case SECTION_SPECIES:
        return is_either_of(edit->key, key, offsetof(SceneSpecies, spawn_size),
                            offsetof(SceneSpecies, spawn_radius));
    case SECTION_PATH:
        return is_either_of(edit->key, key, offsetof(ScenePath, points), offsetof(ScenePath, file));
    case SECTION_OBSTACLE:
        return obstacle_rules_out(edit, key);
    default:
        return false;
    }
}

// The species after one that is removed move down a bit.
static void renumber(SpeciesSet *set, const Scene *scene, const Edit *edit) {
    if (edit && edit->kind == EDIT_REMOVE && edit->section->kind == SECTION_SPECIES && ~*set) {
        SpeciesSet before =
            ((SpeciesSet)1 << ((const SceneSpecies *)edit->section - scene->species)) - 1;
        *set = (*set & before) | (*set >> 1 & ~before);
    }
}

// A relative path leads elsewhere once the working folder has changed.
static void keep_file(char path[PATH_SIZE], const Scene *scene) {
    const HeldFile *file = scene_held_file(scene, HELD_KINDS, path);
    if (file && !held_file_is_at(file, path)) {
        snprintf(path, PATH_SIZE, "%s", source_file_location(file->sources));
    }
}

// Copies what the user gave of one key.
static bool copy_key(Scene *copy, Section *to, const Scene *scene, const Section *from,
                     const Key *key, const Edit *edit, ShoalError *error) {
    const void *field = (const char *)from + key->offset;
    void *own = (char *)to + key->offset;
    Location where = location_of_copies(edit);
    bool is_edited = edit && edit->kind == EDIT_SET && edit->section == from;
    bool is_set = is_edited && edit->key == key;
    if ((is_set && !edit->time) || (is_edited && edit->text && edit_rules_out(edit, key))) {
        return true;
    }
    if (scene_keeps(scene, from, field)) {
        memcpy(own, field, value_size(key));
        section_give(to, own, where);
        if (key->type == KEY_NAMES) {
            renumber(own, scene, edit);
        } else if (key->type == KEY_PATH) {
            keep_file(own, scene);
        }
    }
    if (section_move(from, field) && !is_set) {
        *section_move(to, own) = *section_move(from, field);
        copy->has_moves |= section_move(to, own)->is_under_way;
    }
    Track track = scene_track(scene, field);
    for (size_t i = 1; i < track.count; i++) {
        Keyframe *keyframe = timeline_add(copy, to, key, track.first[i].time, where, false, error);
        if (!keyframe) {
            return false;
        }
        keyframe->value = track.first[i].value;
        if (key->type == KEY_NAMES) {
            renumber(&keyframe->value.set, scene, edit);
        }
    }
    return true;
}

static bool copy_section(Scene *copy, const Scene *scene, const Section *from, const Edit *edit,
                         ShoalError *error) {
    const SectionType *type = &SECTION_TYPES[from->kind];
    bool is_edited = edit && edit->section == from;
    if (is_edited && edit->kind == EDIT_REMOVE) {
        return (type->most > 1 ||
                REJECT(error, edit->where, "[%s] cannot be removed", type->name)) &&
               (from->kind != SECTION_SPECIES || scene->species_count > 1 ||
                REJECT(error, edit->where,
                       "the scene would have no fish; set the count of its last species to 0 "
                       "instead"));
    }
    Section *to = scene_add_section(copy, type, from->name, location_of_copies(edit), error);
    bool ok = to != NULL;
    for (size_t i = 0; ok && i < type->key_count; i++) {
        ok = copy_key(copy, to, scene, from, &type->keys[i], edit, error);
    }
    if (!ok || !is_edited || !edit->text) {
        return ok;
    }
    ok = section_set_key(copy, to, edit->key, edit->time, edit->text, edit->where, true, error);
    if (ok && edit->key->type == KEY_PATH) {
        scene_forget_if_changed(copy, (const char *)to + edit->key->offset);
    }
    return ok;
}

Scene *scene_edited(const Scene *scene, const Edit *edit, ShoalError *error) {
    Scene *copy = scene_create(EDITED_NAME, error);
    bool ok = copy && forces_copy(&copy->forces, &scene->forces, error) &&
              scene_inherit_files(copy, scene, error) &&
              path_list_add_all(&copy->inputs, &scene->inputs, error);
    const Section *section = NULL;
    for (uint32_t i = 0; ok && (section = scene_section((Scene *)scene, i)); i++) {
        ok = copy_section(copy, scene, section, edit, error);
    }
    if (ok && edit && edit->kind == EDIT_ADD) {
        ok = scene_read(copy, text_open_memory(edit->where.file, edit->text, error), error);
    }
    if (!ok || !scene_finalize(copy, error)) {
        scene_free(copy);
        return NULL;
    }
    return copy;
}
