// What a world asks of the thing that does its arithmetic. Backends check nothing and decide
// nothing: the world has done both.
#ifndef SHOAL_SIM_BACKEND_H
#define SHOAL_SIM_BACKEND_H

#include "base/profile.h"
#include "sim/model/model.h"
#include "sim/search.h"

typedef struct GlDevice GlDevice;

// Fish by slot. A backend may reorder the fish of a species among that species' slots.
typedef struct {
    Motion *motion;
    Body *body;
    BehaviorState *behavior;
} FishArrays;

// Fish-steps, over a whole run.
typedef struct {
    uint64_t crowded; // in which a search was capped
    uint64_t stopped; // by a wall or an obstacle, because steering did not suffice
} Totals;

typedef enum { TUNE_NOW, TUNE_WHILE_STEPPING } TuneMode;

typedef struct Backend Backend;
struct Backend {
    // Takes the step that the model stands at. May return before the work is done.
    void (*step)(Backend *backend);
    // Waits for all steps.
    bool (*finish)(Backend *backend, Totals *totals, ShoalError *error);
    // The slots are all of one species, and `fish` starts with the first of them.
    void (*read)(Backend *backend, Slots slots, FishArrays fish);
    void (*write)(Backend *backend, Slots slots, FishArrays fish);
    void (*destroy)(Backend *backend);
    // May be NULL. The model was recreated, from `earlier`. A refusal leaves the backend as it was.
    bool (*update)(Backend *backend, const Model *earlier, ShoalError *error);

    // Gives the fish of this id and species another position, velocity and orientation,
    // and makes it present.
    bool (*place)(Backend *backend, const Fish *fish, ShoalError *error);

    // May be NULL. Gives every fish its state at step 0, as spawn_school would.
    bool (*spawn)(Backend *backend, ShoalError *error);
    // May be NULL. See world_tune.
    bool (*tune)(Backend *backend, TuneMode mode);

    Tuning tuning;    // gpu
    size_t bytes;     // that it holds for the fish and the grid
    Profile *profile; // cpu: if set, each stage adds its time. The gpu uses its device's.
};

// What the cpu backend's vector loops are compiled for. All give the same bits.
typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512, SIMD_KINDS } Simd;

extern const char *const SIMD_NAMES[SIMD_KINDS + 1]; // ends with NULL

// The widest that this processor has. It has the narrower ones too.
Simd simd_widest(void);

typedef struct {
    GlDevice *device;    // borrowed, and current on this thread
    uint32_t group_size; // a power of two up to 1,024; 0 for the default, and the search's own best
    uint32_t search;     // SEARCH_AUTO, or one to keep to
    bool tunes_afresh;   // even if the cache has an answer
    const Tuning *earlier; // may be NULL: of a world that this one replaces. Read only at creation
} GpuOptions;

// Each borrows the model for as long as it lives. Its fish are undefined until they are written.
Backend *cpu_create(const Model *model, int threads, Simd simd, ShoalError *error);
Backend *gpu_create(const Model *model, GpuOptions options, ShoalError *error);
Backend *reference_backend_create(const Model *model, int threads, ShoalError *error);

// Backend.place, for one fish in memory.
void place_fish(Motion *motion, Body *body, const Fish *fish);

// Without behavior states, `behavior` is NULL. Behavior states are copied only if both sides have
// them.
bool fish_arrays_allocate(FishArrays *fish, uint32_t count, bool with_behaviors, ShoalError *error);
FishArrays fish_arrays_from(FishArrays fish, uint32_t first);
void fish_arrays_copy(FishArrays to, FishArrays from, uint32_t count);
void fish_arrays_free(FishArrays *fish);

#endif
