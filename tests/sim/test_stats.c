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
        assert_near(structure_of(&trial).nearest_distance,
                    spacing_by_all_pairs(&trial, cases[i].period), 2e-5);
        trial_free(&trial);
    }
}

// Floods from each fish in turn, over all pairs.
static SchoolStructure groups_by_all_pairs(const Trial *trial, Vec period, double link) {
    SchoolStructure found = {0};
    uint32_t count = trial->state.count;
    uint32_t queue[1000];
    bool seen[1000] = {false};
    for (uint32_t first = 0; first < count; first++) {
        uint32_t size = !seen[first];
        queue[0] = first;
        seen[first] = true;
        for (uint32_t next = 0; next < size; next++) {
            for (uint32_t j = 0; j < count; j++) {
                Vec d = vec_sub(position_of(trial, j), position_of(trial, queue[next]));
                d = (Vec){remainder(d.x, period.x), remainder(d.y, period.y),
                          remainder(d.z, period.z)};
                if (!seen[j] && vec_length(d) < link) {
                    seen[j] = true;
                    queue[size++] = j;
                }
            }
        }
        found.groups += size > 0;
        found.largest_group = fmax(found.largest_group, (double)size / count);
    }
    return found;
}

TEST(the_groups_are_those_of_all_pairs) {
    const struct {
        const char *world;
        int count;
        Vec period;
    } cases[] = {
        {"size = 16 8 16", 700, {1e9, 1e9, 1e9}},
        {"size = 16 8 16\n walls = wrap", 700, {16, 8, 16}},
        {"size = 16 0 32\n walls = wrap", 400, {16, 1e9, 32}},
        {"size = 64 1 2\n walls = wrap", 60, {64, 1, 2}},
        {"size = 16 8 16\n walls = open", 500, {1e9, 1e9, 1e9}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial trial =
            trial_of("[world]\n %s\n [species a]\n count = %d", cases[i].world, cases[i].count);
        SchoolStructure expected = groups_by_all_pairs(&trial, cases[i].period, 2 * 0.6);
        assert_between(expected.groups, 3, 0.8 * cases[i].count);
        assert_int_equal(structure_of(&trial).groups, expected.groups);
        assert_near(structure_of(&trial).largest_group, expected.largest_group, 0);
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
    assert_near(school_stats(trial.scene, &trial.state, 0).milling, 1, 1e-6);
    assert_near(school_stats(trial.scene, &trial.state, 0).polarization, 0, 1e-6);
    assert_near(school_stats(trial.scene, &trial.state, 0).mean_speed, 2, 1e-6);
    assert_near(school_stats(trial.scene, &trial.state, 1).milling, 0, 1e-6);
    assert_near(school_stats(trial.scene, &trial.state, 1).polarization, 1, 1e-6);
    trial_free(&trial);
}

// A ring wider than half the tank too, whose fish are nearer to each other across the seam.
TEST(a_mill_is_a_mill_wherever_it_lies_in_a_wrapping_tank) {
    enum { COUNT = 60 };
    Trial trial =
        trial_of("[world]\n size = 10 10 0\n walls = wrap\n [species a]\n count = %d", COUNT);
    for (int radius = 1; radius <= 4; radius += 3) {
        for (int shift = 0; shift < 10; shift++) {
            for (uint32_t i = 0; i < COUNT; i++) {
                double angle = to_radians(360.0 * i / COUNT);
                Vec place = {remainder(shift + radius * cos(angle), 10),
                             remainder(0.7 * shift + radius * sin(angle), 10), 0};
                trial_place(&trial, i, place, (Vec){-sin(angle), cos(angle), 0});
            }
            assert_near(school_stats(trial.scene, &trial.state, 0).milling, 1, 1e-6);
        }
    }
    trial_free(&trial);
}
