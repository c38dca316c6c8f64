#include "support.h"

#include "sim/analysis/stats.h"

// Over all pairs, and in a wrapping tank of this size over all images.
static double spacing_by_all_pairs(const Trial *trial, Vec period) {
    double total = 0;
    for (uint32_t i = 0; i < trial->state.count; i++) {
        double least = HUGE_VAL;
        for (uint32_t j = 0; j < trial->state.count; j++) {
            Vec d = vec_sub(position_of(trial, j), position_of(trial, i));
            d = (Vec){remainder(d.x, period.x), remainder(d.y, period.y), remainder(d.z, period.z)};
            least = i == j ? least : fmin(least, vec_length(d));
        }
        total += least;
    }
    return total / trial->state.count;
}

TEST(the_nearest_neighbor_distance_is_that_of_all_pairs) {
    const struct {
        const char *world, *fish;
        Vec period;
    } cases[] = {
        {"size = 4 2 8", "count = 700", {1e9, 1e9, 1e9}},
        {"size = 4 2 8\n walls = wrap", "count = 60", {4, 2, 8}},
        {"size = 4 0 8\n walls = wrap", "count = 300", {4, 1e9, 8}},
        {"size = 4 2 8", "count = 2", {1e9, 1e9, 1e9}},
        {"size = 4 2 8", "count = 100\n spawn_radius = 0", {1e9, 1e9, 1e9}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial trial = trial_of("[world]\n %s\n [species a]\n %s", cases[i].world, cases[i].fish);
        double spacing = -1;
        MUST(school_spacing(trial.scene, &trial.state, 0, &spacing, &test_error));
        assert_near(spacing, spacing_by_all_pairs(&trial, cases[i].period), 2e-5);
        trial_free(&trial);
    }
}

TEST(a_ring_mills_and_a_column_is_polarized) {
    Trial trial = trial_of(
        "[world]\n size = 9 9 9\n [species ring]\n count = 12\n [species column]\n count = 12");
    for (uint32_t i = 0; i < 12; i++) {
        Vec out = {cos(PI * i / 6), 0, sin(PI * i / 6)};
        trial_place(&trial, i, out, (Vec){-2 * out.z, 0, 2 * out.x});
        trial_place(&trial, 12 + i, out, (Vec){0, 0, 1});
    }
    assert_near(school_stats(&trial.state, 0).milling, 1, 1e-6);
    assert_near(school_stats(&trial.state, 0).polarization, 0, 1e-6);
    assert_near(school_stats(&trial.state, 0).mean_speed, 2, 1e-6);
    assert_near(school_stats(&trial.state, 1).milling, 0, 1e-6);
    assert_near(school_stats(&trial.state, 1).polarization, 1, 1e-6);
    trial_free(&trial);
}
