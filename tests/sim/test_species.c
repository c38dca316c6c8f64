// Kinds of fish together, and the rules that each follows alone: noise and the rule interval.
#include "support.h"

#include "glsl/model/arithmetic.h"

#include "sim/analysis/stats.h"

#include <string.h>

static double share_beside_own_kind(const char *keys) {
    Trial trial = trial_of("[world]\n size = 14 7 14\n"
                           "[species a]\n count = 200\n spawn_radius = 1.5\n %s\n"
                           "[species b]\n count = 200\n spawn_radius = 1.5\n %s\n"
                           "[species c]\n count = 200\n spawn_radius = 1.5\n %s\n",
                           keys, keys, keys);
    trial_run(&trial, 1200);
    double alike = 0;
    for (uint32_t i = 0; i < trial.state.count; i++) {
        alike += trial.state.fish[nearest_to(&trial, i)].species == trial.state.fish[i].species;
    }
    trial_free(&trial);
    return alike / 600;
}

TEST(three_species_that_start_mixed_sort_themselves) {
    assert_at_least(share_beside_own_kind("avoids = all"), 0.95);
    assert_at_most(share_beside_own_kind("schools_with = all"), 0.5);
}

// Fish 0 heads along x beside fish 1, of another species, which heads along z.
static Vec change_beside_stranger(const char *keys, uint32_t index) {
    Trial trial = trial_of("[world]\n size = 40 40 40\n"
                           "[species a]\n count = 1\n wander = 0\n variation = 0\n %s\n"
                           "[species b]\n count = 1\n wander = 0\n variation = 0\n max_speed = 9",
                           keys);
    trial_place(&trial, 0, VEC_ZERO, (Vec){0.8, 0, 0});
    trial_place(&trial, 1, (Vec){0, 0, 0.4}, (Vec){0, 0, 0.8});
    Vec before = velocity_of(&trial, index);
    trial_verify(&trial, 1);
    Vec change = vec_sub(velocity_of(&trial, index), before);
    trial_free(&trial);
    return change;
}

TEST(a_fish_reacts_only_to_the_species_that_it_names) {
    assert_at_most(vec_length(change_beside_stranger("", 0)), 1e-6);
    assert_at_least(change_beside_stranger("schools_with = b", 0).z, 0.02);
    assert_at_most(change_beside_stranger("avoids = b", 0).z, -0.02);
    assert_at_most(vec_length(change_beside_stranger("avoids = b\n avoid = 0", 0)), 1e-6);
    assert_at_most(vec_length(change_beside_stranger("avoids = b\n avoid_radius = 0", 0)), 1e-6);
    assert_at_most(vec_length(change_beside_stranger("schools_with = b", 1)), 1e-6);
}

TEST(sixty_four_species_of_all_sizes_match_the_reference) {
    static char text[1 << 14];
    strcpy(text, "[world]\n size = 6 4 6\n");
    for (int i = 0; i < MAX_SPECIES; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "[species s%d]\n count = %d\n length = %g\n avoids = all\n schools_with = s%d\n"
                 "flees = s%d\n hunts = s%d\n",
                 i, i % 25, 0.05 + 0.01 * i, (i + 7) % MAX_SPECIES, (i + 1) % MAX_SPECIES,
                 (i + MAX_SPECIES - 1) % MAX_SPECIES);
    }
    Trial trial = trial_of("%s", text);
    trial_verify(&trial, 6);
    assert_at_least(state_catch_count(&trial.state), 1);
    trial_free(&trial);
}

TEST(each_fish_has_its_own_size_and_speed) {
    Trial trial = trial_of(
        "[world]\n walls = open\n size = 900 900 900\n"
        "[species a]\n count = 300\n variation = 0.25\n wander = 0\n vertical_damping = 0");
    trial_run(&trial, 120);
    double least[2] = {HUGE_VAL, HUGE_VAL};
    double most[2] = {0, 0};
    for (uint32_t i = 0; i < trial.state.count; i++) {
        double factors[2] = {fish_length(trial.scene, &trial.state.fish[i]) / 0.2,
                             vec_length(velocity_of(&trial, i)) / 0.8};
        for (int k = 0; k < 2; k++) {
            least[k] = fmin(least[k], factors[k]);
            most[k] = fmax(most[k], factors[k]);
        }
    }
    for (int k = 0; k < 2; k++) {
        assert_between(least[k], 0.75, 0.77);
        assert_between(most[k], 1.23, 1.25);
    }
    trial_free(&trial);
}

TEST(turn_noise_has_the_stated_deviation) {
    Trial trial =
        trial_of("[world]\n walls = open\n size = 900 900 900\n [species a]\n count = 2000\n"
                 "heading = 1 0 0\n wander = 0\n turn_noise = 2\n turn_rate = 9000");
    trial_verify(&trial, 1);
    double squares = 0;
    for (uint32_t i = 0; i < trial.state.count; i++) {
        squares += pow(degrees_between(velocity_of(&trial, i), (Vec){1, 0, 0}), 2);
    }
    assert_near(sqrt(squares / trial.state.count), 2, 0.1);
    trial_free(&trial);
}

static double order_under_noise(int degrees, int seed) {
    Trial trial = trial_of("[world]\n size = 8 0 8\n walls = wrap\n time_step = 0.1\n seed = %d\n "
                           "[species a]\n count = 300\n model = couzin\n"
                           "separation_radius = 0\n alignment_radius = 1\n cohesion_radius = 0\n "
                           "field_of_view = 360\n cruise_speed = 0.3\n"
                           "turn_rate = 9000\n turn_noise = %d",
                           seed, degrees);
    trial_verify(&trial, 2);
    trial_run(&trial, 300);
    double order = 0;
    for (int i = 0; i < 10; i++) {
        trial_run(&trial, 10);
        order += school_stats(trial.scene, &trial.state, 0).polarization / 10;
    }
    trial_free(&trial);
    return order;
}

TEST(noise_takes_a_flock_through_vicseks_transition) {
    for (int seed = 1; seed <= 3; seed++) {
        assert_at_least(order_under_noise(15, seed), 0.9);
        assert_at_least(order_under_noise(50, seed), 0.4);
        assert_at_most(order_under_noise(120, seed), 0.12);
        assert_at_most(order_under_noise(360, seed), 0.12);
    }
}

TEST(a_rule_interval_of_four_searches_a_quarter_as_often_and_still_schools) {
    Trial trial = trial_of("[species a]\n count = 600\n spawn_radius = 1\n rule_interval = 4");
    trial_verify(&trial, 5);
    State before = {0};
    MUST(state_copy(&before, &trial.state, &test_error));
    trial_verify(&trial, 1);
    double searched = 0;
    for (uint32_t i = 0; i < trial.state.count; i++) {
        searched += !is_zero3(
            subtract3(trial.state.fish[i].behavior.steering, before.fish[i].behavior.steering));
        assert_at_least(fish_neighbors(&trial.state.fish[i]), 1);
    }
    state_free(&before);
    assert_near(searched / trial.state.count, 0.25, 0.06);
    double most = 0;
    for (int i = 0; i < 15; i++) {
        trial_run(&trial, 60);
        most = fmax(most, school_stats(trial.scene, &trial.state, 0).polarization);
    }
    assert_at_least(most, 0.8);
    trial_free(&trial);
}

TEST(zones_match_the_reference_in_any_tank) {
    const char *worlds[] = {"walls = open", "size = 3 3 0", "size = 2 1 2\n walls = wrap"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        Trial trial = trial_of("[world]\n %s\n [species a]\n count = 150\n model = couzin\n"
                               "separation_radius = 0.1\n alignment_radius = 0.3\n turn_noise = 1",
                               worlds[i]);
        trial_verify(&trial, 10);
        assert_at_most(trial.world->totals.stopped, 0.02 * 150 * 10);
        for (uint32_t k = 0; k < 150; k++) {
            if (!(trial.state.fish[k].motion.flags & FLAG_STOPPED)) {
                assert_near(vec_length(velocity_of(&trial, k)), 0.8, 1e-5);
            }
        }
        trial_free(&trial);
    }
}
