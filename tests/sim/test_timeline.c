// Timed keys, and fish that follow a path.
#include "support.h"

#include "scene/timeline.h"

#include "sim/analysis/stats.h"

TEST(a_number_is_interpolated_and_then_holds) {
    Trial trial = trial_of("[world]\n walls = open\n [species a]\n count = 1\n model = couzin\n"
                           "cruise_speed = 1\n cruise_speed@1 = 1\n cruise_speed@2 = 3");
    const double speeds[] = {1, 1, 2, 3, 3, 3};
    trial_verify(&trial, 1);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        trial_verify(&trial, 30);
        assert_near(vec_length(velocity_of(&trial, 0)), speeds[i], 1e-5);
    }
    trial_free(&trial);
}

TEST(a_shot_can_be_directed_calm_then_a_ball_then_scatter) {
    Trial trial =
        trial_of("[world]\n walls = open\n [species a]\n count = 300\n spawn_radius = 1.2\n"
                 "cohesion@3 = 1\n cohesion@4 = 8\n cohesion@7 = 8\n cohesion@7.1 = 0\n"
                 "separation_radius@7 = 0.25\n separation_radius@7.1 = 1.5");
    double spacings[3];
    for (int i = 0; i < 3; i++) {
        trial_run(&trial, 195);
        trial_verify(&trial, 5);
        spacings[i] = structure_of(&trial).nearest_distance;
    }
    assert_at_most(spacings[1], 0.8 * spacings[0]);
    assert_at_least(spacings[2], 2 * spacings[0]);
    trial_free(&trial);
}

TEST(words_and_lists_switch_at_their_time) {
    Trial trial =
        trial_of("[world]\n size = 3 3 3\n [species a]\n count = 80\n model@0.2 = couzin\n"
                 "rule_interval@0.3 = 3\n rule_interval@0.4 = 1\n flees@0.1 = b\n"
                 "[species b]\n count = 20\n schools_with@0.25 = a\n hunts@0.3 = a");
    trial_verify(&trial, 6);
    assert_at_most(school_stats(trial.scene, &trial.state, 0).mean_alarm, 0);
    trial_verify(&trial, 1);
    assert_at_least(school_stats(trial.scene, &trial.state, 0).mean_alarm, 0.1);
    trial_verify(&trial, 30);
    trial_free(&trial);
}

TEST(a_driven_fish_hits_its_marks_nose_first) {
    Trial trial = trial_of("[world]\n size = 30 10 30\n current = 1 0 0\n [obstacle ignored]\n"
                           "[species hero]\n count = 1\n length = 2\n model = driven\n"
                           "center = -4 0 0\n center@1 = 4 0 0\n center@3 = 4 1 7.3");
    trial_verify(&trial, 60);
    assert_at_most(vec_length(vec_sub(position_of(&trial, 0), (Vec){4, 0, 0})), 1e-4);
    trial_verify(&trial, 150);
    assert_at_most(vec_length(vec_sub(position_of(&trial, 0), (Vec){4, 1, 7.3})), 1e-4);
    assert_at_most(
        degrees_between(body_to_world(orientation_of(&trial, 0), (Vec){0, 0, 1}), (Vec){0, 1, 7.3}),
        0.1);
    trial_free(&trial);
}

TEST(a_driven_fish_that_waits_starts_at_rest_and_faces_the_way_it_will_go) {
    Trial trial =
        trial_of("[world]\n size = 30 10 30\n [species waits]\n count = 1\n model = driven\n"
                 "center@1 = 0 0 0\n center@6 = -6 0 8\n"
                 "[species goes]\n count = 1\n model = driven\n center@6 = -6 0 8");
    uint64_t on_the_host = state_checksum(&trial.state);
    state_free(&trial.state); // so that the backend spawns them
    for (uint32_t steps = 0; steps <= 30; steps += 30) {
        trial_run(&trial, steps);
        assert_true(steps > 0 || state_checksum(&trial.state) == on_the_host);
        assert_at_most(vec_length(velocity_of(&trial, 0)), 0);
        assert_at_least(vec_length(velocity_of(&trial, 1)), 0.5);
        assert_at_most(degrees_between(body_to_world(orientation_of(&trial, 0), (Vec){0, 0, 1}),
                                       (Vec){-6, 0, 8}),
                       0.1);
    }
    trial_free(&trial);
}

TEST(a_run_that_is_resumed_midway_gives_the_same_bits) {
    const char *settings = "sardine.count=300\nshark.hunt@0.5=1\nsardine.rule_interval=2";
    uint64_t whole =
        trial_checksum(trial_built_in("bait-ball", settings), test_options(BACKEND_CPU), 200);
    Trial trial = trial_built_in("bait-ball", settings);
    trial_run(&trial, 100);
    world_destroy(trial.world);
    assert_int_equal(trial_checksum(trial, test_options(test_backend()), 100), whole);
}

static Vec center_at(const Scene *scene, double time) {
    double center[3];
    track_seek(scene_track(scene, scene->goals[0].center), time, center);
    return vec_from(center);
}

static Vec velocity_at(const Scene *scene, double time, double side) {
    return vec_scale(vec_sub(center_at(scene, time + side * 1e-6), center_at(scene, time)),
                     side * 1e6);
}

TEST(a_smooth_path_passes_its_marks_with_no_kink_and_waits_where_it_is_held) {
    Trial trial =
        trial_of("[world]\n interpolation = smooth\n [species a]\n count = 1\n cohesion@2 = 3\n"
                 "[camera]\n elevation@1 = 89\n elevation@1.5 = 80\n elevation@9 = 0\n"
                 "[goal g]\n center@1 = 4 0 0\n center@3 = 4 0 6\n center@4 = 0 2 6\n"
                 "center@6 = 0 2 6\n center@7 = 0 0 0");
    const Scene *scene = trial.scene;
    assert_near(vec_length(vec_sub(center_at(scene, 3), (Vec){4, 0, 6})), 0, 1e-12);
    assert_near(velocity_at(scene, 1, 1).z, 2,
                1e-4); // from the mark before to the mark after: 6 m in 3 s
    for (int mark = 1; mark <= 7; mark++) {
        assert_at_most(
            vec_length(vec_sub(velocity_at(scene, mark, 1), velocity_at(scene, mark, -1))), 1e-3);
    }
    assert_near(vec_length(vec_sub(center_at(scene, 4.7), (Vec){0, 2, 6})), 0, 0);
    double last = 89;
    for (int tenth = 10; tenth <= 90; tenth++) {
        double elevation = 0;
        track_seek(scene_track(scene, &scene->camera.elevation), tenth / 10.0, &elevation);
        assert_between(elevation, 0, last);
        last = elevation;
    }
    double cohesion = 0;
    track_seek(scene_track(scene, &scene->species[0].cohesion), 0.5, &cohesion);
    assert_near(cohesion, 1.5, 0);
    trial_free(&trial);
}

TEST(a_smooth_turn_is_checked_at_its_quickest) {
    const char *text =
        "[world]\n interpolation = smooth\n [species a]\n [obstacle o]\n rotation@1 = 0 0 0\n"
        "rotation@2 = 0 1100 0"; // 18 degrees a step on average
    assert_null(scene_parse("turn.ini", text, NULL, 0, &test_error));
    assert_bad_input(&test_error, "turn.ini:6: ", "the most is 20");
}
