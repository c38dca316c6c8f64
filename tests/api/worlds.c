#include "worlds.h"

#include <glad/egl.h>

ShoalWorld *world_of(const char *text, ShoalBackend backend, bool with_loader) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene_text = text;
    def.backend = backend;
    def.search = "flat-texture";
    if (with_loader) {
        test_device();
        def.gl_loader = eglGetProcAddress;
    }
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world);
    return world;
}

uint64_t checksum_after(ShoalWorld *world, uint32_t steps) {
    ShoalSummary summary;
    MUST(shoal_step(world, steps, &test_error) && shoal_summarize(world, &summary, &test_error));
    return summary.checksum;
}

const ShoalFish *all_fish(ShoalWorld *world) {
    size_t count = 0;
    const ShoalFish *fish = shoal_read(world, &count, &test_error);
    MUST(fish);
    assert_int_equal(count, shoal_fish_count(world));
    return fish;
}
