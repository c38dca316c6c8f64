// The one kind of edit that is made in place.
#include "scene/edit.h"

#include "scene/builder.h"
#include "scene/timeline.h"

#include <math.h>
#include <string.h>

// Of what can be moved, or NULL.
static double *center_of(const Scene *scene, Section *section) {
    const SceneSpecies *species = (const SceneSpecies *)section;
    bool stays = section->kind == SECTION_SPECIES && !species_can_move(scene, species);
    return stays ? NULL : section_center(section);
}

// One vector of a section that is to get a value.
typedef struct {
    double *field;
    const double *to;
    bool is_angle;
    double from[3];
} Change;

// Finds where it starts from.
static bool check_change(const Scene *scene, const Edit *edit, Change *change, uint32_t step,
                         ShoalError *error) {
    const Key *key = section_key(edit->section, change->field);
    const Move *move = section_move(edit->section, change->field);
    memcpy(change->from, move && move->is_under_way ? move->from : change->field,
           sizeof change->from);
    track_seek(scene_track(scene, change->field), scene_time(scene, step), change->from);
    double most = change->is_angle ? MAX_SPIN : scene_max_stride(scene);
    for (int axis = 0; axis < 3; axis++) {
        double to = change->to[axis];
        double way =
            change->is_angle ? remainder(to - change->from[axis], 360) : to - change->from[axis];
        if (!(to >= key->least && to <= key->most)) {
            return REJECT(error, edit->where, "%s cannot be %g; it takes %g to %g", key->name, to,
                          key->least, key->most);
        }
        if (move && !edit->jumps && fabs(way) > most) {
            return REJECT(error, edit->where,
                          "%s of %s would change by %g %s in one step, and the most is %g; "
                          "shoal_set puts it anywhere at once",
                          key->name, edit->section->name, fabs(way), key->unit, most);
        }
        change->from[axis] = change->is_angle ? to - way : change->from[axis];
    }
    return change->is_angle ||
           scene_check_center(scene, edit->section, change->to, edit->where, error);
}

static void make_change(Scene *scene, const Edit *edit, const Change *change) {
    Move *move = section_move(edit->section, change->field);
    const double *from = change->from;
    if (move) {
        bool stays =
            from[0] == change->to[0] && from[1] == change->to[1] && from[2] == change->to[2];
        *move = (Move){!edit->jumps && !stays, {from[0], from[1], from[2]}};
        scene->has_moves |= move->is_under_way;
    }
    timeline_remove(scene, change->field);
    memmove(change->field, change->to, sizeof change->from);
    section_give((Section *)edit->section, change->field, edit->where);
    scene->revision++;
}

bool scene_move(Scene *scene, const Edit *edit, uint32_t step, ShoalError *error) {
    Section *section = (Section *)edit->section;
    Change center = {.field = center_of(scene, section), .to = edit->center};
    if (!center.field || (edit->rotation && section->kind != SECTION_OBSTACLE)) {
        return REJECT(error, edit->where,
                      center.field ? "%s is no obstacle, and takes no rotation"
                                   : "%s is no goal, home, path, obstacle or driven species, and "
                                     "its fish neither enter nor respawn",
                      section->name);
    }
    Change rotation = {.field = edit->rotation ? ((SceneObstacle *)section)->rotation : NULL,
                       .to = edit->rotation,
                       .is_angle = true};
    if (!check_change(scene, edit, &center, step, error) ||
        (rotation.field && !check_change(scene, edit, &rotation, step, error))) {
        return false;
    }
    make_change(scene, edit, &center);
    if (rotation.field) {
        make_change(scene, edit, &rotation);
    }
    return true;
}

void scene_end_moves(Scene *scene) {
    for (uint32_t i = 0; scene->has_moves && i < scene->species_count; i++) {
        scene->species[i].center_move.is_under_way = false;
    }
    for (uint32_t i = 0; scene->has_moves && i < scene->obstacle_count; i++) {
        scene->obstacles[i].center_move.is_under_way = false;
        scene->obstacles[i].rotation_move.is_under_way = false;
    }
    scene->revision += scene->has_moves;
    scene->has_moves = false;
}
