// Changing a running world's scene.
#include "api/handle.h"

#include "scene/bake.h"
#include "scene/save.h"
#include "scene/timeline.h"
#include "sim/migrate.h"

#include <math.h>
#include <string.h>

// Takes over a changed scene, or NULL after a failure to make one.
static bool adopt(ShoalWorld *handle, Scene *scene, Place place, ShoalError *error) {
    Scene *old = handle->now.scene;
    double time = shoal_time(handle);
    State state = {0};
    bool ok =
        scene &&
        scene_bake(scene, (BakeOptions){.threads = handle->options.threads, .earlier = old}, error);
    if (ok && world_can_update(handle->world, scene)) {
        ok = world_update(handle->world, scene, error);
    } else if (ok) {
        ok = handle_state(handle, error) && state_copy(&state, &handle->now.state, error) &&
             migrate_state(scene, &state, old, place, error) &&
             handle_rebuild(handle, scene, &state, handle->options, error);
    }
    if (ok && scene->world.time_step != old->world.time_step) {
        handle->now.time_offset = time - handle->world->step * scene->world.time_step;
    }
    handle->now.scene = ok ? scene : old;
    scene_free(ok ? old : scene);
    state_free(&state);
    return ok;
}

static size_t offset_of(const ShoalWorld *handle, const void *field) {
    return (size_t)((const char *)field - (const char *)handle->now.scene);
}

// The move that is under way for a field, or the end of the list.
static Move *move_at(const ShoalWorld *handle, size_t offset) {
    size_t i = 0;
    while (i < handle->move_count && handle->moves[i].offset != offset) {
        i++;
    }
    return handle->moves ? &handle->moves[i] : NULL;
}

static bool set(ShoalWorld *handle, Override override, ShoalError *error) {
    Setting setting;
    if (!setting_parse(&setting, handle->now.scene, override, error)) {
        return false;
    }
    if (setting.section->kind == SECTION_SPECIES &&
        setting.key->offset == offsetof(SceneSpecies, count)) {
        return REJECT(error, override.place,
                      "count is for spawning; use shoal_add_fish or shoal_remove_fish");
    }
    Move *move = move_at(handle, offset_of(handle, setting.section) + setting.key->offset);
    bool taken = adopt(handle, scene_with_setting(handle->now.scene, &setting, override, error),
                       override.place, error);
    if (taken && move && move < handle->moves + handle->move_count) {
        *move = handle->moves[--handle->move_count];
    }
    return taken;
}

bool shoal_set(ShoalWorld *world, const char *setting, ShoalError *error) {
    Call call = call_begin(world, error);
    return call_end(call, call.entered && set(world, (Override){setting, CALLER}, call.error));
}

// One vector of a section that is to get a value.
typedef struct {
    size_t section, offset; // in the Scene
    const double *to;
    bool is_angle, travels;
    double from[3];
} Change;

static double *vector_at(Scene *scene, size_t offset) {
    return (double *)((char *)scene + offset);
}

static Section *section_at(Scene *scene, Change change) {
    return (Section *)((char *)scene + change.section);
}

static bool check_change(ShoalWorld *handle, Change *change, Place place, ShoalError *error) {
    Scene *scene = handle->now.scene;
    const Section *section = section_at(scene, *change);
    const Key *key = section_key(section, vector_at(scene, change->offset));
    const Move *move = move_at(handle, change->offset);
    Moment *moment = handle->world->model.moment;
    moment_seek(moment, handle->world->step);
    memcpy(change->from,
           move < handle->moves + handle->move_count ? move->from
                                                     : vector_at(&moment->now, change->offset),
           sizeof change->from);
    double most = change->is_angle ? MAX_SPIN : scene_max_stride(scene);
    for (int axis = 0; axis < 3; axis++) {
        double way = change->to[axis] - change->from[axis];
        way = change->is_angle ? remainder(way, 360) : way;
        if (!(change->to[axis] >= key->least && change->to[axis] <= key->most)) {
            return REJECT(error, place, "%s cannot be %g; it takes %g to %g", key->name,
                          change->to[axis], key->least, key->most);
        }
        if (change->travels && fabs(way) > most) {
            return REJECT(error, place,
                          "%s of %s would change by %g %s in one step, and the most is %g; "
                          "shoal_set puts it anywhere at once",
                          key->name, section->name, fabs(way), key->unit, most);
        }
        change->from[axis] = change->is_angle ? change->to[axis] - way : change->from[axis];
    }
    return change->is_angle || scene_check_center(scene, section, change->to, place, error);
}

// A timed path ends where it has got to.
static bool end_path(ShoalWorld *handle, Change change, Place place, ShoalError *error) {
    Scene *scene = handle->now.scene;
    const double *field = vector_at(scene, change.offset);
    if (scene_track(scene, field).count == 0) {
        return true;
    }
    char text[VALUE_TEXT_SIZE];
    const Section *section = section_at(scene, change);
    const Key *key = section_key(section, field);
    value_format(key, change.to, scene, text, sizeof text);
    return adopt(handle, scene_with(scene, section, key, text, error), place, error);
}

static void make_change(ShoalWorld *handle, Change change, Place place) {
    Scene *scene = handle->now.scene;
    Model *model = &handle->world->model;
    Scene *const copies[] = {scene, &model->moment->now, &model->moment->next};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        memcpy(vector_at(copies[i], change.offset), change.to, sizeof change.from);
    }
    section_give(section_at(scene, change), vector_at(scene, change.offset), place);
    model->changes = true;
    if (change.travels) {
        Move *move = move_at(handle, change.offset);
        handle->move_count += move == handle->moves + handle->move_count;
        *move = (Move){change.offset, {change.from[0], change.from[1], change.from[2]}};
        if (change.from[0] == change.to[0] && change.from[1] == change.to[1] &&
            change.from[2] == change.to[2]) {
            *move = handle->moves[--handle->move_count];
        }
    }
}

// Of what can be moved, or NULL.
static double *center_of(const Scene *scene, Section *section) {
    switch (section->kind) {
    case SECTION_OBSTACLE:
        return ((SceneObstacle *)section)->center;
    case SECTION_GOAL:
        return ((SceneGoal *)section)->center;
    case SECTION_HOME:
        return ((SceneHome *)section)->center;
    case SECTION_SPECIES:
        return scene_ever(scene, &((SceneSpecies *)section)->model, STEERS_DRIVEN)
                   ? ((SceneSpecies *)section)->center
                   : NULL;
    default:
        return NULL;
    }
}

static bool move(ShoalWorld *handle, const char *name, const double *center, const double *rotation,
                 Place place, ShoalError *error) {
    handle->moves = handle->moves ? handle->moves : allocate(MAX_MOVES, sizeof(Move), error);
    Section *section =
        handle->moves ? scene_find_section(handle->now.scene, name, place, error) : NULL;
    if (!section) {
        return false;
    }
    const double *own = center_of(handle->now.scene, section);
    if (!own || (rotation && section->kind != SECTION_OBSTACLE)) {
        return REJECT(error, place,
                      own ? "%s is no obstacle, and takes no rotation"
                          : "%s is no goal, home, obstacle or driven species",
                      section->name);
    }
    size_t at = offset_of(handle, section);
    Change changes[2] = {
        {at, offset_of(handle, own), center,
         .travels = section->kind == SECTION_OBSTACLE || section->kind == SECTION_SPECIES},
        {at, at + offsetof(SceneObstacle, rotation), rotation, .is_angle = true, .travels = true}};
    size_t count = rotation ? 2 : 1;
    bool ok = check_change(handle, changes, place, error) &&
              (!rotation || check_change(handle, changes + 1, place, error));
    for (size_t i = 0; ok && i < count; i++) {
        ok = end_path(handle, changes[i], place, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        make_change(handle, changes[i], place);
    }
    return ok;
}

bool shoal_move(ShoalWorld *world, const char *name, const double center[3], const double *rotation,
                ShoalError *error) {
    Call call = call_begin(world, error);
    return call_end(call, call.entered && move(world, name, center, rotation, CALLER, call.error));
}
