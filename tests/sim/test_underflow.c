// Vector code works out both sides of a choice and drops one, which raises flags that mean nothing.
// So this program links a copy of the portable stages that is compiled as it is written.
#include "support.h"

#include <fenv.h>

TEST(nothing_underflows_where_a_gpu_would_flush) {
    const char *scenes[] = {
        "[species a]\n count = 200",
        "[world]\n size = 4 0 4\n [species a]\n count = 50\n wander = 0",
        "[world]\n walls = open\n [species a]\n count = 3\n wander = 0\n vertical_damping = 1",
        "[species a]\n count = 20\n spawn_radius = 0\n min_speed = 0\n cruise_speed = 0",
        "[world]\n size = 8 5 8\n current@9 = 0.2 0 0\n [species a]\n count = 150\n flees = b\n "
        "avoids = c\n caught = respawn\n rule_interval = 2\n"
        "[species b]\n count = 3\n length = 0.8\n hunts = a\n [species c]\n count = 30\n model = "
        "couzin\n turn_noise = 1\n"
        "[obstacle bed]\n shape = heightmap\n [obstacle ball]\n center@20 = 3 0 0\n scale = 1 0.5 "
        "1\n"
        "[obstacle slab]\n size = 2 0 2\n rotation@50 = 90 720 0\n [goal g]\n size = 6 3 6\n [home "
        "h]\n species = c\n radius = 1",
        "[world]\n walls = open\n [species a]\n count = 3\n wander = 0\n spawn_radius = 0.1\n "
        "center = -3 0 0\n heading = 1 0 0\n"
        "[obstacle wall]\n size = 1 2 2\n [goal g]\n center = 3 0 0\n [home h]\n radius = 5",
        ("[species a]\n count = 20\n wander = 0\n [path p]\n points = -4 0 0 | 0 0 0 | 3 1 2\n"
         "spawn = on\n radius = 0.01\n [path q]\n points = 3 1 2 | 3 1 -4"),
    };
    WorldOptions options = test_options(BACKEND_CPU);
    options.threads = 1; // the flag belongs to a thread
    options.simd = SIMD_PORTABLE;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Trial trial = trial_of("%s", scenes[i]);
        feclearexcept(FE_ALL_EXCEPT);
        trial_checksum(trial, options, 3000);
        assert_false(fetestexcept(FE_UNDERFLOW | FE_OVERFLOW | FE_INVALID));
        assert_true(fetestexcept(FE_INEXACT));
    }
}
