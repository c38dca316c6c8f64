// New fish: those of step 0, those that a higher count adds later, and those that an emitter lets
// in.
#pragma once

#include "sim/model/spawner.h"
#include "sim/state.h"

// Every fish of a baked scene, numbered from 0 in the order of its species.
bool spawn_school(const Scene *scene, State *state, ShoalError *error);

// Adds `counts[i]` fish of species i, with ids from `next_id` on, where the scene has room for them
// at the state's step. Those of a species that emits wait behind any that wait already. After a
// failure nothing has changed.
bool spawn_more(const Scene *scene, State *state, const uint32_t counts[MAX_SPECIES],
                uint64_t *next_id, ShoalError *error);

// A scene as it stands between two steps, for fish that are spawned then.
typedef struct {
    SceneStep *scene_step;
    Scenery *scenery;
    Tank tank;
} SpawnSetting;

// Call spawn_setting_free even after a failure.
bool spawn_setting_create(SpawnSetting *setting, const Scene *scene, uint32_t step,
                          ShoalError *error);
void spawn_setting_free(SpawnSetting *setting);
Spawner spawn_setting_spawner(const SpawnSetting *setting, uint32_t species);

// Reports that a fish of this species found no free spot. Returns false.
bool spawn_reject(const Scene *scene, uint32_t species, Spawner spawner, ShoalError *error);

// `speed` at the fish's own pace, along a seeded heading.
float3 spawn_velocity(const Scene *scene, Tank tank, const Fish *fish, double speed);

// Upright, with the nose along the velocity and the tail at a seeded point of its beat.
Body spawn_body(Tank tank, Motion motion);

// ---- The queue of fish that are yet to be emitted. glsl/model/spawn.h counts it down ----

// The species whose fish enter over time. `scene` may be a draft.
SpeciesSet emitter_species(const Scene *scene);

// Completes a state that was read from a table, and so has only the present fish, with those that
// the emitters have yet to release. They get the ids that a run of the scene would give them,
// unless the table uses one of those.
bool emitter_resume(const Scene *scene, State *state, uint64_t *next_id, ShoalError *error);

// Lengthens or shortens the queues of these species, so that in the end as many fish have entered
// as their counts say. Those that have entered stay, with a warning if they are more.
bool emitter_recount(const Scene *scene, State *state, SpeciesSet species, uint64_t *next_id,
                     WarningHandler on_warning, ShoalError *error);

// Converts a state from an older version of the model, in which a waiting fish's clock was minus
// its steps left.
void emitter_convert_step_counts(const Scene *scene, State *state);
