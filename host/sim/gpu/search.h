// The variants of the neighbor search: compiling, checking and remembering them.
#ifndef SHOAL_SIM_GPU_SEARCH_H
#define SHOAL_SIM_GPU_SEARCH_H

#include "gl/program.h"
#include "sim/backend.h"

typedef struct {
    SearchChoice choice;
    Program school;
} GpuSearch;

// The warning for a search that cannot be used, with its name.
#define SEARCH_LEFT_OUT "the neighbor search %s is left out"

// The FEATURES that a search is compiled with, under its RULES. Two models that agree in these can
// share a search.
uint64_t gpu_search_features(const Model *model);

// After a failure there is nothing to destroy.
bool gpu_search_load(GpuSearch *search, const GlDevice *device, const Model *model,
                     SearchChoice choice, ShoalError *error);
void gpu_search_destroy(GpuSearch *search);

// ---- What GlDevice.cache_folder remembers of searches, for one device and driver ----

// A hash that scenes share if the same search is likely to be their quickest. Never 0.
uint64_t search_scene_kind(const Model *model, uint32_t group_size);

bool search_cache_read(const GlDevice *device, uint64_t scene_kind, SearchChoice *choice);
void search_cache_write(const GlDevice *device, uint64_t scene_kind, SearchChoice choice);

// A search that has given wrong results here is never picked again, for any scene.
void search_cache_ban(const GlDevice *device, uint32_t kind);
bool search_cache_is_banned(const GlDevice *device, uint32_t kind);

// Whether the device's arithmetic was seen to differ from the cpu backend's.
void search_cache_note_own_bits(const GlDevice *device);
bool search_cache_has_own_bits(const GlDevice *device);

// ---- search_check.c: comparing searches with the cpu backend, on a few hundred fish of a scene
// ----

// The result of a few steps. It is all 0 for a search that did not run.
typedef struct {
    uint64_t hash;      // of the fish
    uint64_t neighbors; // of all fish
} SearchResult;

// Returns the hash that a correct search gives: the cpu's if any search gives that, and else the
// commonest, with ties to the first. A search whose count of neighbors is off by more than rounding
// explains has no vote. The result is 0 if none has a vote, or if several have and no two agree.
uint64_t search_standard(const SearchResult *results, size_t count, SearchResult cpu);

typedef struct SearchCheck SearchCheck;

// Keeps nothing of `model` or its scene. `loadable` is a search that the driver is known to take.
SearchCheck *search_check_create(const Model *model, GlDevice *device, SearchChoice loadable,
                                 ShoalError *error);
void search_check_destroy(SearchCheck *check);

// Does not wait. One runs at a time.
void search_check_start(SearchCheck *check, const GpuSearch *search);

// True once, when the answer has come.
bool search_check_collect(SearchCheck *check, SearchResult *result);

SearchResult search_check_cpu_result(const SearchCheck *check);

#endif
