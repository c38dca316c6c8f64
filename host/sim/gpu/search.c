#include "sim/gpu/search.h"
#include "base/cache.h"
#include "base/embedded.h"
#include "base/hash.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t gpu_search_features(const Model *model) {
    const uint32_t used = FEATURE_FOLDS | FEATURE_MIXED_SCHOOL | FEATURE_ZONES | FEATURE_INTERVAL |
                          FEATURE_ALARM | FEATURE_HUNTS | FEATURE_WRAPS | FEATURE_BLIND_ANGLE |
                          FEATURE_NEAR_COHESION | FEATURE_NEAREST | FEATURE_SAMPLES;
    return (uint64_t)(model->rules & NEIGHBOR_RULES) << 32 | (model->features & used);
}

bool gpu_search_load(GpuSearch *search, const GlDevice *device, const Model *model,
                     SearchChoice choice, ShoalError *error) {
    char defines[128];
    snprintf(defines, sizeof defines,
             "#define GROUP_SIZE %u\n#define FEATURES %uu\n#define RULES %uu\n"
             "#define LOOP %u\n#define FETCH %u\n",
             choice.group_size, (uint32_t)gpu_search_features(model), model->rules & NEIGHBOR_RULES,
             search_loop(choice.kind), search_fetch(choice.kind));
    *search = (GpuSearch){.choice = choice};
    return program_load_compute(&search->school, device, "sim/school.comp", defines, error);
}

void gpu_search_destroy(GpuSearch *search) {
    program_destroy(&search->school);
}

// ---- The cache ----

// In steps of a factor of four.
static int magnitude(double value) {
    return (int)fmin(log2(fmax(value, 1)) / 2, 15);
}

// Fish within a cube of one search radius, at the start.
static double starting_density(const Model *model, uint32_t number) {
    const Species *species = &model->species[number];
    int3 low = species->spawner.volume.low;
    int3 high = species->spawner.volume.high;
    double radius = fmax(model->layers.radii[number] / (double)species->tank.unit, 1);
    return model->slots[number].count / fmax(((double)high.x - low.x) / radius, 1) /
           fmax(((double)high.y - low.y) / radius, 1) / fmax(((double)high.z - low.z) / radius, 1);
}

uint64_t search_scene_kind(const Model *model, uint32_t group_size) {
    uint32_t largest = 0;
    for (uint32_t i = 1; i < model->species_count; i++) {
        largest = model->slots[i].count > model->slots[largest].count ? i : largest;
    }
    // Once a school has formed, its fish are about a separation radius apart.
    double spacing = fmax(model->scene->species[largest].separation_radius, 1e-9);
    const int traits[] = {(int)(uint32_t)gpu_search_features(model),
                          (int)(gpu_search_features(model) >> 32),
                          (int)group_size,
                          magnitude(model->fish_count),
                          magnitude(model->relation_count),
                          magnitude(starting_density(model, largest)),
                          magnitude(pow(model->layers.radii[largest] / spacing, 3))};
    return hash_bytes(HASH_START, traits, sizeof traits) | 1;
}

// An answer lasts until the driver or the shaders change.
static CacheKey key_of(const GlDevice *device, CacheKind kind, uint64_t name) {
    uint64_t version = hash_text(HASH_START, device->version);
    version = hash_text(version, embedded_find(embedded_shaders, "sim/school.comp"));
    version = hash_text(version, embedded_find(embedded_shaders, "sim/move.comp"));
    return (CacheKey){device->cache_folder, kind, hash_text(name, device->name), version};
}

bool search_cache_read(const GlDevice *device, uint64_t scene_kind, SearchChoice *choice) {
    size_t size = 0;
    SearchChoice *stored = cache_read(key_of(device, CACHE_SEARCH, scene_kind), &size);
    bool ok = stored && size == sizeof *stored && stored->kind > SEARCH_AUTO &&
              stored->kind < SEARCH_KINDS && stored->group_size > 0 &&
              !search_cache_is_banned(device, stored->kind);
    if (ok) {
        *choice = *stored;
    }
    free(stored);
    return ok;
}

void search_cache_write(const GlDevice *device, uint64_t scene_kind, SearchChoice choice) {
    cache_write(key_of(device, CACHE_SEARCH, scene_kind), &choice, sizeof choice);
}

void search_cache_ban(const GlDevice *device, uint32_t kind) {
    cache_write(key_of(device, CACHE_BAN, kind), &kind, sizeof kind);
}

static bool is_stored(CacheKey key) {
    size_t size = 0;
    void *stored = cache_read(key, &size);
    bool found = stored != NULL;
    free(stored);
    return found;
}

bool search_cache_is_banned(const GlDevice *device, uint32_t kind) {
    return is_stored(key_of(device, CACHE_BAN, kind));
}

// The note is stored under scene kind 0, which no scene has.
void search_cache_note_own_bits(const GlDevice *device) {
    cache_write(key_of(device, CACHE_SEARCH, 0), &(uint32_t){1}, sizeof(uint32_t));
}

bool search_cache_has_own_bits(const GlDevice *device) {
    return is_stored(key_of(device, CACHE_SEARCH, 0));
}
