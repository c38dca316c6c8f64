// Carrying fish over from one scene into another.
#pragma once

#include "sim/state.h"

// The number that each segment of an earlier scene's paths has in a later one. Paths are matched by
// name, and the segments of one whose line has changed have none.
typedef struct {
    uint32_t numbers[MAX_SEGMENTS];
    bool changes; // whether any of those segments has another number, or none
} SegmentMap;

SegmentMap migrate_segments(const Scene *scene, const Scene *earlier_scene);

// Gives a fish the same place along its path in the later scene, or none.
void migrate_place(const SegmentMap *map, Motion *motion);

// A driven fish goes where its species' center does, also when an edit makes that center jump.
// Gives the jump in meters, or false if there is none.
bool migrate_jump(const Scene *scene, uint32_t species, const Scene *earlier_scene, uint32_t step,
                  double jump[3]);
void migrate_by_jump(Tank tank, const double jump[3], Motion *motion);

// Adapts a state in place to another scene, whose species are matched by name. With the same tank,
// paths and centers, no bit changes. A fish that has no species or lies outside the tank is
// reported as bad input at `where`. If `where` is NULL, every fish must have a species, and is
// moved into the tank.
bool migrate_state(const Scene *scene, State *state, const Scene *earlier_scene,
                   const Location *where, ShoalError *error);

// The species that are new, or whose counts have changed.
SpeciesSet migrate_recounted(const Scene *scene, const Scene *earlier_scene);

// Gives these species their counts. Each keeps its first fish that are present, then those that are
// yet to be emitted, and spawns the rest with ids from `next_id` on.
bool migrate_counts(const Scene *scene, State *state, SpeciesSet species, uint64_t *next_id,
                    ShoalError *error);

// As migrate_state, after an edit. A species that is gone loses its fish, and one that is new or
// whose count has changed gets that count.
bool migrate_fish(const Scene *scene, State *state, const Scene *earlier_scene,
                  const Location *where, uint64_t *next_id, ShoalError *error);
