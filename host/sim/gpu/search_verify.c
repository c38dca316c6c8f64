#include "sim/gpu/search_verify.h"

#include "sim/gpu/search_cache.h"

static bool run(const Scene *scene, const State *start, WorldOptions options, uint32_t steps,
                uint64_t *checksum, ShoalError *error) {
    World *world = world_create(scene, start, options, error);
    for (uint32_t i = 0; world && i < steps; i++) {
        world_step(world);
    }
    State end = {0};
    bool ok = world && world_read(world, &end, error);
    *checksum = state_checksum(&end);
    state_free(&end);
    world_destroy(world);
    return ok;
}

bool verify_searches(const Scene *scene, const State *start, WorldOptions options, uint32_t steps,
                     SearchVerdict *verdict, ShoalError *error) {
    uint64_t expected = 0;
    options.backend = BACKEND_CPU;
    bool ok = run(scene, start, options, steps, &expected, error);

    options.backend = BACKEND_GPU;
    uint64_t checksums[SEARCH_KINDS] = {0};
    bool any_same = false;
    for (uint32_t kind = SEARCH_DEFAULT; ok && kind < SEARCH_KINDS; kind++) {
        options.gpu.search = kind;
        ok = run(scene, start, options, steps, &checksums[kind], error);
        verdict->same_bits[kind] = checksums[kind] == expected;
        any_same |= verdict->same_bits[kind];
    }

    verdict->steps = steps;
    for (uint32_t kind = SEARCH_DEFAULT; ok && kind < SEARCH_KINDS; kind++) {
        verdict->failed[kind] =
            checksums[kind] != (any_same ? expected : checksums[SEARCH_DEFAULT]);
        if (verdict->failed[kind]) {
            search_cache_ban(options.gpu.device, kind);
        }
    }
    return ok;
}
