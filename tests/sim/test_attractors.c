// Goals, homes and the current.
#include "support.h"

static double share_at_home(double weight, uint32_t count) {
    Trial trial = trial_of("[world]\n size = 30 14 30\n"
                           "[species a]\n count = %u\n center = 5 0 0\n spawn_radius = 2\n"
                           "[home nest]\n center = 5 0 0\n radius = 3\n weight = %g",
                           count, weight);
    double within = 0;
    for (int round = 0; round < 60; round++) {
        trial_run(&trial, 29);
        trial_verify(&trial, 1);
        for (uint32_t i = 0; i < count; i++) {
            within += vec_length(vec_sub(position_of(&trial, i), (Vec){5, 0, 0})) <= 1.25 * 3;
        }
    }
    trial_free(&trial);
    return within / 60 / count;
}

TEST(fish_with_a_home_keep_to_it) {
    assert_at_least(share_at_home(1, 1), 0.9);
    assert_at_least(share_at_home(1, 400), 0.9);
    assert_at_most(share_at_home(0, 400), 0.5);
}

TEST(a_home_does_nothing_inside_its_radius) {
    const char *scene =
        "[world]\n size = 60 60 60\n [species a]\n count = 50\n spawn_radius = 1\n %s";
    WorldOptions options = test_options(test_backend());
    assert_int_equal(trial_checksum(trial_of(scene, "[home nest]\n radius = 9"), options, 60),
                     trial_checksum(trial_of(scene, ""), options, 60));
}

TEST(a_goal_draws_only_the_species_that_it_names) {
    Trial trial = trial_of("[world]\n walls = open\n"
                           "[species a]\n count = 50\n spawn_radius = 1\n heading = -1 0 0\n"
                           "[species b]\n count = 50\n spawn_radius = 1\n heading = -1 0 0\n"
                           "[goal there]\n species = b\n center = 8 2 0");
    trial_verify(&trial, 10);
    trial_run(&trial, 900);
    assert_at_most(centroid_of(&trial, 0).x, -8);
    assert_at_most(vec_length(vec_sub(centroid_of(&trial, 1), (Vec){8, 2, 0})), 1.5);
    trial_free(&trial);
}

TEST(a_goal_across_a_seam_draws_the_short_way) {
    Trial trial = trial_of(
        "[world]\n size = 20 20 20\n walls = wrap\n [species a]\n count = 1\n"
        "center = 8 0 0\n spawn_radius = 0\n heading = 0 0 1\n [goal there]\n center = -7 0 0");
    trial_verify(&trial, 90);
    assert_at_least(velocity_of(&trial, 0).x, 0.5);
    trial_free(&trial);
}

TEST(a_roaming_goal_stays_in_its_box_and_moves_on_time) {
    Trial trial = trial_of("[world]\n size = 30 30 30\n [species a]\n count = 1\n"
                           "[goal drift]\n center = 1 2 3\n size = 8 4 0\n interval = 0.5");
    trial_run(&trial, 0);
    const Model *model = &trial.world->model;
    int3 last = model->scenery->attractors[0].center;
    for (uint32_t step = 0; step < 300; step++) {
        trial_verify(&trial, 1);
        int3 at = model->scenery->attractors[0].center;
        double unit = (double)model->species[0].tank.unit;
        assert_int_equal(at.x != last.x || at.y != last.y, step > 0 && step % 30 == 0);
        assert_near(at.x * unit, 1, 4);
        assert_near(at.y * unit, 2, 2);
        assert_near(at.z * unit, 3, 0);
        last = at;
    }
    trial_free(&trial);
}

TEST(a_current_carries_the_school_and_changes_nothing_else) {
    const char *scene =
        "[world]\n walls = open\n current = %s\n [species a]\n count = 1\n spawn_radius = 0";
    Trial still = trial_of(scene, "0 0 0");
    Trial carried = trial_of(scene, "0.5 0 -2");
    trial_run(&still, 120);
    trial_verify(&carried, 120);
    Vec drift = vec_sub(position_of(&carried, 0), position_of(&still, 0));
    assert_at_most(vec_length(vec_sub(drift, (Vec){1, 0, -4})), 1e-3);
    assert_at_most(vec_length(vec_sub(velocity_of(&carried, 0), velocity_of(&still, 0))), 0);
    trial_free(&still);
    trial_free(&carried);
}
