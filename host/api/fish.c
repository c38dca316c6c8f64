// Reading, setting, adding and removing fish.
#include "api/handle.h"

#include "sim/model/exact.h"
#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ShoalFish public_fish(const Scene *scene, double unit, const Fish *fish) {
    int3 p = fish->motion.position;
    float3 v = fish->motion.velocity;
    float4 q = fish->body.orientation;
    float3 spin = fish->body.spin;
    return (ShoalFish){.id = fish->motion.id,
                       .species = fish->species,
                       .position = {p.x * unit, p.y * unit, p.z * unit},
                       .velocity = {v.x, v.y, v.z},
                       .orientation = {q.x, q.y, q.z, q.w},
                       .spin = {spin.x, spin.y, spin.z},
                       .length = (float)fish_length(scene, fish),
                       .phase = fish->body.phase,
                       .alarm = fish->behavior.alarm,
                       .neighbors = fish_neighbors(fish),
                       .catches = fish->behavior.catches,
                       .times_caught = fish->behavior.times_caught,
                       .present = fish_is_present(fish)};
}

const ShoalFish *shoal_read(ShoalWorld *world, size_t *count, ShoalError *error) {
    Call call = call_begin(world, error);
    const State *state = call.entered ? handle_state(world, call.error) : NULL;
    if (state && (!world->fish || world->fish_room < state->count)) {
        free(world->fish);
        world->fish = allocate(state->count, sizeof *world->fish, call.error);
        world->fish_room = state->count;
    }
    *count = state && world->fish ? state->count : 0;
    double unit = (double)world->world->model.species[0].tank.unit;
    for (size_t i = 0; i < *count; i++) {
        world->fish[i] = public_fish(world->now.scene, unit, &state->fish[i]);
    }
    return call_end(call, state != NULL) ? world->fish : NULL;
}

static bool own_fish(const ShoalWorld *handle, const ShoalFish *given, Fish *fish, Place place,
                     ShoalError *error) {
    Tank tank = handle->world->model.species[0].tank;
    const double *at = given->position;
    double v[3];
    double q[4];
    double size = 0;
    bool finite = true;
    for (int i = 0; i < 4; i++) {
        q[i] = (double)given->orientation[i];
        size += q[i] * q[i];
    }
    for (int i = 0; i < 3; i++) {
        v[i] = (double)given->velocity[i];
        finite &= fabs(v[i]) <= MAX_GIVEN_SPEED;
    }
    if (!tank_holds(tank, at)) {
        return REJECT(error, place, "%g %g %g is outside the tank", at[0], at[1], at[2]);
    }
    if (!finite || !isfinite(size)) {
        return REJECT(error, place,
                      "a velocity takes up to %g m/s on an axis, and an orientation finite numbers",
                      MAX_GIVEN_SPEED);
    }
    fish->motion.position = tank_inside(tank, at);
    fish->motion.velocity = flush3(multiply3(narrow3(v), tank.freedom));
    fish->body = spawn_body(tank, fish->motion);
    if (size > 0) {
        fish->body.orientation = state_orientation(q);
    }
    return true;
}

static bool reject_id(uint32_t id, Place place, ShoalError *error) {
    return REJECT(error, place, "there is no fish with the id %u", id);
}

// A lone driven fish travels as its species' center does, so the next move must start from here.
static bool move_center(ShoalWorld *handle, const Fish *fish, ShoalError *error) {
    const Scene *scene = handle->now.scene;
    const SceneSpecies *species = &scene->species[fish->species];
    const Model *model = &handle->world->model;
    double unit = (double)model->species[0].tank.unit;
    int3 at = fish->motion.position;
    Edit edit = {EDIT_MOVE,
                 {"shoal_set_fish", 0},
                 &species->section,
                 .center = (const double[]){at.x * unit, at.y * unit, at.z * unit},
                 .jumps = true};
    return model->slots[fish->species].count > 1 ||
           !scene_ever(scene, &species->model, STEERS_DRIVEN) ||
           scene_track(scene, species->center).count > 0 || handle_edit(handle, edit, error);
}

bool shoal_set_fish(ShoalWorld *world, const ShoalFish *fish, ShoalError *error) {
    Call call = call_begin(world, error);
    Backend *backend = world->world->backend;
    int species = world_species_of(world->world, fish->id);
    Fish own = {.motion.id = fish->id, .species = (uint32_t)species};
    bool placed = call.entered && (species >= 0 || reject_id(fish->id, CALLER, call.error)) &&
                  own_fish(world, fish, &own, CALLER, call.error) &&
                  backend->place(backend, &own, call.error);
    world->is_read &= !placed;
    if (placed) {
        move_center(world, &own, &world->unread); // which refuses only the far edge of open water
    }
    return call_end(call, placed);
}

static bool add(ShoalWorld *handle, const State *old, ShoalFish *added, size_t count, Place place,
                ShoalError *error) {
    uint64_t first_id = handle->now.next_id;
    if (count > MAX_FISH - old->count || first_id + count > (uint64_t)UINT32_MAX + 1) {
        return REJECT(error, place, "a world holds %d fish at a time, and gives out 2^32 ids",
                      MAX_FISH);
    }
    State state = {.step = old->step};
    bool ok = state_allocate(&state, old->count + (uint32_t)count, error) &&
              memcpy(state.fish, old->fish, old->count * sizeof(Fish));
    for (size_t i = 0; ok && i < count; i++) {
        Fish *fish = &state.fish[old->count + i];
        *fish = (Fish){.motion.id = (uint32_t)(first_id + i), .species = added[i].species};
        ok = (fish->species < shoal_species_count(handle) ||
              REJECT(error, place, "there is no species %u; the scene has %u", fish->species,
                     shoal_species_count(handle))) &&
             own_fish(handle, &added[i], fish, place, error);
    }
    ok = ok && handle_rebuild(handle, handle->now.scene, &state, handle->options, error);
    for (size_t i = 0; ok && i < count; i++) {
        added[i].id = (uint32_t)handle->now.next_id++;
    }
    state_free(&state);
    return ok;
}

bool shoal_add_fish(ShoalWorld *world, ShoalFish *fish, size_t count, ShoalError *error) {
    Call call = call_begin(world, error);
    const State *state = call.entered ? handle_state(world, call.error) : NULL;
    return call_end(call, state && add(world, state, fish, count, CALLER, call.error));
}

static bool drop(ShoalWorld *handle, const State *old, const uint32_t *ids, size_t count,
                 Place place, ShoalError *error) {
    const uint32_t gone = MAX_SPECIES;
    State state = {0};
    bool ok = state_copy(&state, old, error);
    for (size_t i = 0; ok && i < count; i++) {
        const Fish *fish = state_find(old, ids[i]);
        ok = fish || reject_id(ids[i], place, error);
        if (fish) {
            state.fish[fish - old->fish].species = gone;
        }
    }
    state.count = 0;
    for (uint32_t i = 0; ok && i < old->count; i++) {
        state.fish[state.count] = state.fish[i];
        state.count += state.fish[i].species != gone;
    }
    ok = ok && handle_rebuild(handle, handle->now.scene, &state, handle->options, error);
    state_free(&state);
    return ok;
}

bool shoal_remove_fish(ShoalWorld *world, const uint32_t *ids, size_t count, ShoalError *error) {
    Call call = call_begin(world, error);
    const State *state = call.entered ? handle_state(world, call.error) : NULL;
    return call_end(call, state && drop(world, state, ids, count, CALLER, call.error));
}
