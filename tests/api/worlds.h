// What the library's tests share.
#pragma once

#include "support.h"

// With a loader, it runs in the context of test_device.
ShoalWorld *world_of(const char *text, ShoalBackend backend, bool with_loader);

uint64_t checksum_after(ShoalWorld *world, uint32_t steps);
const ShoalFish *all_fish(ShoalWorld *world);

// For a call that takes `&test_error`.
#define assert_refused(call, function, words)                                                      \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_bad_input(&test_error, function ": ", words);                                       \
    } while (0)
