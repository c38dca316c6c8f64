// Binning and the neighbor search, at the sizes and shapes where grids go wrong.
#include "support.h"

TEST(every_fish_survives_at_counts_around_a_work_group) {
    const uint32_t counts[] = {0, 1, 2, 63, 64, 65, 127, 128, 129, 255, 257, 1025};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Trial trial = trial_of("[species a]\n count = %u", counts[i]);
        trial_run(&trial, 2);
        assert_int_equal(trial.state.count, counts[i]);
        for (uint32_t id = 0; id < counts[i]; id++) {
            assert_int_equal(trial.state.fish[id].motion.id, id);
        }
        if (counts[i] > 0) {
            trial_verify(&trial, 1);
        }
        trial_free(&trial);
    }
}

TEST(any_tank_and_radius_give_the_neighbors_of_all_pairs) {
    const char *walls[] = {"soft", "wrap", "open"};
    const char *sizes[] = {"3.3 2.1 2.9", "1 1 1", "0.3 5 1.7", "4 4 0", "0 2 9"};
    const double radii[] = {0.37, 0.6, 7};
    for (size_t i = 0; i < COUNT_OF(walls) * COUNT_OF(sizes) * COUNT_OF(radii); i++) {
        Trial trial = trial_of("[world]\n walls = %s\n size = %s\n"
                               "[species a]\n count = 250\n cohesion_radius = %g",
                               walls[i % 3], sizes[i / 3 % 5], radii[i / 15]);
        trial_verify(&trial, 4);
        assert_at_least(state_mean_neighbors(&trial.state), 2);
        trial_free(&trial);
    }
}

TEST(a_school_far_out_in_a_huge_sea_finds_its_neighbors) {
    Trial trial =
        trial_of("[world]\n size = 1e4 1e4 1e4\n"
                 "[species a]\n count = 900\n center = 4000 -3000 4900\n spawn_radius = 2");
    trial_verify(&trial, 5);
    assert_at_least(state_mean_neighbors(&trial.state), 10);
    assert_at_most(trial.world->model.layers.bucket_count, 4096 + 1);
    trial_free(&trial);
}

static uint32_t neighbors_of_first(const char *world, const char *species, Vec first, Vec second) {
    Trial trial = trial_of("[world]\n %s\n [species a]\n count = 2\n %s", world, species);
    trial_place(&trial, 0, first, (Vec){1, 0, 0});
    trial_place(&trial, 1, second, (Vec){1, 0, 0});
    trial_run(&trial, 1);
    uint32_t neighbors = fish_neighbors(&trial.state.fish[0]);
    trial_free(&trial);
    return neighbors;
}

TEST(fish_either_side_of_a_seam_are_neighbors) {
    Vec corner = {4.9, 4.9, 4.9};
    Vec opposite = vec_scale(corner, -1);
    assert_int_equal(neighbors_of_first("size = 10 10 10\n walls = wrap", "", corner, opposite), 1);
    assert_int_equal(neighbors_of_first("size = 10 10 10\n walls = soft", "", corner, opposite), 0);
}

TEST(a_neighbor_in_a_narrow_wrapping_tank_counts_once) {
    assert_int_equal(neighbors_of_first("size = 1 1 1\n walls = wrap",
                                        "cohesion_radius = 3\n field_of_view = 360", VEC_ZERO,
                                        (Vec){0.4, 0.1, 0}),
                     1);
}

TEST(sight_ends_at_the_radius_and_at_the_edge_of_the_view) {
    const char *world = "size = 10 10 10";
    const char *eyes = "cohesion_radius = 1\n field_of_view = 270";
    assert_int_equal(neighbors_of_first(world, eyes, VEC_ZERO, (Vec){0.998, 0, 0}), 1);
    assert_int_equal(neighbors_of_first(world, eyes, VEC_ZERO, (Vec){1.002, 0, 0}), 0);
    assert_int_equal(neighbors_of_first(world, eyes, VEC_ZERO, (Vec){-0.5, 0.51, 0}), 1);
    assert_int_equal(neighbors_of_first(world, eyes, VEC_ZERO, (Vec){-0.5, 0.49, 0}), 0);
}

TEST(thirty_two_neighbors_take_at_most_120_candidates) {
    Trial trial = trial_of("[world]\n size = 14.18 14.18 14.18\n walls = wrap\n"
                           "[species a]\n count = 131072\n field_of_view = 360\n"
                           "cohesion_radius = 0.55\n cohesion = 0.3");
    trial_run(&trial, 2);
    assert_near(state_mean_neighbors(&trial.state), 32, 0.5);
    assert_at_most(candidates_of(&trial), 120);
    trial_free(&trial);
}

TEST(two_thousand_fish_at_one_point_are_exact) {
    Trial trial = trial_of("[species a]\n count = 2000\n spawn_radius = 0");
    trial_verify(&trial, 1);
    assert_int_equal(trial.world->totals.crowded, 0);
    assert_int_equal(fish_neighbors(&trial.state.fish[0]), 1999);
    trial_free(&trial);
}

TEST(an_even_school_with_200_neighbors_is_exact) {
    Trial trial = trial_of("[world]\n size = 4.4 4.4 4.4\n walls = wrap\n"
                           "[species a]\n count = 20000\n field_of_view = 360");
    trial_verify(&trial, 1);
    assert_at_least(state_mean_neighbors(&trial.state), 200);
    assert_int_equal(trial.world->totals.crowded, 0);
    trial_free(&trial);
}
