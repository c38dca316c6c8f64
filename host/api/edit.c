// The one way to change a running world's scene.
#include "api/handle.h"

#include "io/origin.h"
#include "scene/builder.h"
#include "sim/migrate.h"

// The gpu keeps its fish where they are.
static bool update_in_place(ShoalWorld *handle, const Scene *scene, ShoalError *error) {
    if (!world_update(handle->world, scene, error)) {
        return false;
    }
    bool ok = handle_notify(handle, handle->world, error);
    if (!ok) {
        world_update(handle->world, handle->now.scene, &handle->unread);
    }
    return ok;
}

static bool rebuild(ShoalWorld *handle, Scene *scene, Place place, ShoalError *error) {
    const Scene *old = handle->now.scene;
    Checkpoint next = {.scene = scene};
    bool ok = (scene_has_same_fish(scene, old) ||
               origin_check_room(&next, handle_device(handle), error)) &&
              handle_state(handle, error) && state_copy(&next.state, &handle->now.state, error);
    next.next_id = handle->now.next_id;
    ok = ok &&
         migrate_fish(scene, &next.state, old, handle->clamps_fish ? NULL : &place, &next.next_id,
                      error) &&
         handle_rebuild(handle, scene, &next.state, handle->options, error);
    handle->now.next_id = ok ? next.next_id : handle->now.next_id;
    state_free(&next.state);
    return ok;
}

static bool replace_scene(ShoalWorld *handle, Scene *scene, const Scene *baked, Place place,
                          ShoalError *error) {
    Scene *old = handle->now.scene;
    if (scene) {
        scene->time_offset =
            scene->world.time_step == old->world.time_step
                ? old->time_offset
                : shoal_time(handle) - handle->world->step * scene->world.time_step;
    }
    bool ok = scene &&
              scene_bake(scene, (BakeOptions){.warner = handle->warner, .earlier = baked}, error);
    if (ok && scene_has_same_fish(scene, old) && world_can_update(handle->world, scene)) {
        ok = update_in_place(handle, scene, error);
    } else if (ok) {
        ok = rebuild(handle, scene, place, error);
    }
    handle->now.scene = ok ? scene : old;
    scene_free(ok ? old : scene);
    return ok;
}

bool handle_edit(ShoalWorld *handle, Edit edit, ShoalError *error) {
    Scene *scene = handle->now.scene;
    if (edit.kind == EDIT_MOVE) {
        return scene_move(scene, &edit, handle->world->step, error);
    }
    return replace_scene(handle, scene_edited(scene, &edit, error), scene, edit.place, error);
}

bool handle_reload(ShoalWorld *handle, Scene *scene, ShoalError *error) {
    return scene && replace_scene(handle, scene, NULL, (Place){scene->file, 0}, error);
}

// ---- The public functions ----

static bool edit_section(ShoalWorld *world, const char *name, Edit edit, ShoalError *error) {
    Call call = call_begin(world, error);
    edit.section = name ? scene_find_section(world->now.scene, name, edit.place, call.error) : NULL;
    bool is_named = edit.section || edit.kind == EDIT_ADD;
    return call_end(call, call.entered && is_named && handle_edit(world, edit, call.error));
}

bool shoal_move(ShoalWorld *world, const char *name, const double center[3], const double *rotation,
                ShoalError *error) {
    return edit_section(world, name,
                        (Edit){EDIT_MOVE, CALLER, .center = center, .rotation = rotation}, error);
}

bool shoal_add_section(ShoalWorld *world, const char *text, ShoalError *error) {
    return edit_section(world, NULL, (Edit){EDIT_ADD, CALLER, .text = text}, error);
}

bool shoal_remove_section(ShoalWorld *world, const char *name, ShoalError *error) {
    return edit_section(world, name, (Edit){.kind = EDIT_REMOVE, .place = CALLER}, error);
}

bool shoal_set(ShoalWorld *world, const char *setting, ShoalError *error) {
    Call call = call_begin(world, error);
    Setting parsed;
    bool ok = call.entered &&
              setting_parse(&parsed, world->now.scene, (Override){setting, CALLER}, call.error);
    if (ok && parsed.section->kind == SECTION_SPECIES &&
        parsed.key->offset == offsetof(SceneSpecies, count)) {
        ok = REJECT(call.error, CALLER,
                    "count is for spawning; use shoal_add_fish or shoal_remove_fish");
    }
    return call_end(call, ok && handle_edit(world,
                                            (Edit){EDIT_SET, CALLER, parsed.section, parsed.key,
                                                   parsed.time, .text = parsed.value},
                                            call.error));
}
