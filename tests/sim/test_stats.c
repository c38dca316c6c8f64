#include "support.h"

#include "sim/analysis/point_tree.h"
#include "sim/analysis/stats.h"

#include "glsl/model/random.h"

#include <stdlib.h>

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
static ShoalStatistics groups_by_all_pairs(const Trial *trial, Vec period, double link) {
    ShoalStatistics found = {0};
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
        ShoalStatistics expected = groups_by_all_pairs(&trial, cases[i].period, 2 * 0.6);
        assert_between(expected.groups, 3, 0.8 * cases[i].count);
        assert_int_equal(structure_of(&trial).groups, expected.groups);
        assert_near(structure_of(&trial).largest_group, expected.largest_group, 0);
        trial_free(&trial);
    }
}

// ---- Two dense clumps, about a link apart ----

typedef enum {
    BALLS,
    SHEETS,
    LINES,
    SHELL_AROUND_BALL,
    SHELL_AROUND_POINT,
    SHELLS,
    SHAPES
} ClumpShape;

static const double UNITS_A_LINK = 1 << 20;

static double chance(uint32_t fish, uint32_t purpose) {
    return ldexp(scramble(scramble(fish) + purpose), -31) - 1;
}

// In links. Odd and even fish make the two clumps, whose surfaces are `gap` apart.
static Vec place_in_clump(ClumpShape shape, uint32_t fish, double gap) {
    double side = fish % 2;
    Vec random = {chance(fish, 1), chance(fish, 2), chance(fish, 3)};
    double size = vec_length(random);
    double radii[] = {[BALLS] = 0.1 * fabs(chance(fish, 4)),
                      [SHELL_AROUND_BALL] = 0.02 + side * gap,
                      [SHELL_AROUND_POINT] = side * gap,
                      [SHELLS] = 0.25 + side * gap};
    double scale = radii[shape] / size;
    Vec own = {random.x * scale, random.y * scale, random.z * scale};
    own.x += shape == BALLS ? side * (gap + 0.2) : 0;
    if (shape == SHEETS || shape == LINES) {
        own = (Vec){side * gap, 0.2 * random.y, shape == SHEETS ? 0.2 * random.z : 0};
    }
    // Turned, so that nothing lies along an axis.
    return (Vec){(2 * own.x - own.y + 2 * own.z) / 3, (2 * own.x + 2 * own.y - own.z) / 3,
                 (-own.x + 2 * own.y + 2 * own.z) / 3};
}

// A wrapping tank has the clumps at its corner.
static int3 *make_clumps(Tank tank, ClumpShape shape, uint32_t count, double gap) {
    int3 *positions = calloc(count, sizeof *positions);
    for (uint32_t i = 0; i < count; i++) {
        Vec at = place_in_clump(shape, i, gap);
        int units[3];
        for (int axis = 0; axis < 3; axis++) {
            double whole = round((const double[]){at.x, at.y, at.z}[axis] * UNITS_A_LINK);
            int half = tank.half_size.x;
            units[axis] = (int)whole + (tank.wraps ? (whole < 0 ? half : -half) : 0);
        }
        positions[i] = (int3){units[0], units[1], units[2]};
    }
    return positions;
}

static Tank clump_tank(bool wraps) {
    return (Tank){.half_size = {1 << 22, 1 << 22, 1 << 22}, .unit = 1, .wraps = wraps};
}

static double gap_between(Tank tank, int3 a, int3 b) {
    double period = tank.wraps ? 2.0 * tank.half_size.x : 1e12;
    return vec_length((Vec){remainder(a.x - b.x, period), remainder(a.y - b.y, period),
                            remainder(a.z - b.z, period)});
}

TEST(two_clumps_are_one_group_exactly_if_their_nearest_pair_is_linked) {
    enum { COUNT = 1200 };
    for (int i = 0; i < 2 * SHAPES; i++) {
        Tank tank = clump_tank(i % 2);
        int3 *positions = make_clumps(tank, (ClumpShape)(i / 2), COUNT, 1);
        double least = HUGE_VAL;
        for (int even = 0; even < COUNT; even += 2) {
            for (int odd = 1; odd < COUNT; odd += 2) {
                least = fmin(least, gap_between(tank, positions[even], positions[odd]));
            }
        }
        Groups groups;
        MUST(find_groups(tank, positions, COUNT, least - 1e-6, &groups, &test_error));
        assert_int_equal(groups.count, 2);
        assert_int_equal(groups.largest, COUNT / 2);
        MUST(find_groups(tank, positions, COUNT, least + 1e-6, &groups, &test_error));
        assert_int_equal(groups.count, 1);
        free(positions);
    }
}

static Spacing spacing_of(Tank tank, int3 *positions, uint32_t count) {
    PointTree tree;
    MUST(point_tree_build(&tree, positions, count, &test_error));
    Spacing spacing = mean_spacing(tank, &tree);
    free(tree.nodes);
    return spacing;
}

TEST(the_spacing_in_clumps_is_that_of_all_pairs) {
    enum { COUNT = 400 };
    for (int i = 0; i < 2 * SHAPES; i++) {
        Tank tank = clump_tank(i % 2);
        int3 *positions = make_clumps(tank, (ClumpShape)(i / 2), COUNT, 1);
        double total = 0;
        for (int one = 0; one < COUNT; one++) {
            double least = HUGE_VAL;
            for (int other = 1; other < COUNT; other++) {
                least = fmin(least,
                             gap_between(tank, positions[one], positions[(one + other) % COUNT]));
            }
            total += round(least);
        }
        assert_near(spacing_of(tank, positions, COUNT).meters, total / COUNT, 0);
        free(positions);
    }
}

// All pairs would be 10,000 comparisons for each fish.
TEST(the_work_on_clumps_just_out_of_reach_is_a_few_comparisons_for_each_fish) {
    enum { COUNT = 40000 };
    for (ClumpShape shape = 0; shape < SHAPES; shape++) {
        Tank tank = clump_tank(false);
        int3 *positions = make_clumps(tank, shape, COUNT, 1.0001);
        Groups groups;
        MUST(find_groups(tank, positions, COUNT, UNITS_A_LINK, &groups, &test_error));
        assert_int_equal(groups.count, 2);
        assert_at_most((double)groups.work / COUNT, 50);
        assert_at_most((double)spacing_of(tank, positions, COUNT).work / COUNT, 30);
        free(positions);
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
