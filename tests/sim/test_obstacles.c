// Fish stay out of what is solid. Whether one is inside is judged by geometry, not by the field.
#include "support.h"

// A sheet with no thickness, 4 m square, in the plane x = 0.
static const char SHEET[] = "v 0 -2 -2\nv 0 2 -2\nv 0 2 2\nv 0 -2 2\nf 1 2 3 4\n";

// A cube of side 3 with no bottom, and a second one pushed through it.
static const char OPEN_CUBES[] =
    "v -1.5 -1.5 -1.5\nv 1.5 -1.5 -1.5\nv 1.5 1.5 -1.5\nv -1.5 1.5 -1.5\n"
    "v -1.5 -1.5 1.5\nv 1.5 -1.5 1.5\nv 1.5 1.5 1.5\nv -1.5 1.5 1.5\n"
    "v -2 0 0\nv 1 -1 -1\nv 1 1 -1\nv 1 0 1\n"
    "f 4 3 2 1\nf 5 6 7 8\nf 1 5 8 4\nf 2 3 7 6\nf 4 8 7 3\nf 9 11 10\nf 9 12 11\nf 9 10 12\n";

// Whether a fish that went from one point to the other touched the shape.
typedef bool Touches(Vec from, Vec to);

static bool sphere(Vec from, Vec to) {
    (void)from;
    return vec_length(to) <= 2;
}

static bool capsule(Vec from, Vec to) {
    (void)from;
    return vec_length((Vec){to.x, to.y, fmax(fabs(to.z) - 1.5, 0)}) <= 1;
}

static bool turned_box(Vec from, Vec to) {
    (void)from;
    return fabs(to.x + to.z) <= 1.5 * sqrt(2) && fabs(to.x - to.z) <= 1.5 * sqrt(2) &&
           fabs(to.y) <= 2;
}

static bool sheet(Vec from, Vec to) {
    Vec crossing = vec_add(from, vec_scale(vec_sub(to, from), from.x / (from.x - to.x)));
    return from.x * to.x <= 0 && fabs(crossing.y) <= 2 && fabs(crossing.z) <= 2;
}

static bool open_cubes(Vec from, Vec to) {
    (void)from;
    return fabs(to.x) <= 1.5 && fabs(to.z) <= 1.5 && to.y >= -1 && to.y <= 1.5;
}

static const struct {
    const char *keys;
    Touches *touches;
} SHAPES[] = {
    {"radius = 2", sphere},
    {"radius = 1\n length = 5\n rotation = 90 0 0", capsule},
    {"size = 3 4 3\n rotation = 0 45 0", turned_box},
    {"size = 0 4 4", sheet},
    {"file = sheet.obj", sheet},
    {"file = cubes.obj", open_cubes},
};

typedef struct {
    double touches, stop_share;
    double arrived; // the share of the fish that came near the goal
} Crossing;

static Crossing cross(const char *obstacle, const char *fish, Touches *touches, uint32_t steps) {
    enum { COUNT = 100 };
    test_file("sheet.obj", SHEET);
    test_file("cubes.obj", OPEN_CUBES);
    Trial trial = trial_of(
        "[world]\n size = 24 14 14\n"
        "[species a]\n count = %d\n center = -6 0 0\n spawn_radius = 0.8\n heading = 1 0 0\n %s\n"
        "[goal behind]\n center = 6 0 0\n [obstacle it]\n %s",
        COUNT, fish, obstacle);
    Crossing crossing = {0};
    bool arrived[COUNT] = {false};
    trial_verify(&trial, 1);
    for (uint32_t step = 0; step < steps; step++) {
        Vec before[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            before[i] = position_of(&trial, i);
        }
        if (step % 16 == 0) {
            trial_verify(&trial, 1);
        } else {
            trial_run(&trial, 1);
        }
        for (uint32_t i = 0; i < COUNT; i++) {
            Vec at = position_of(&trial, i);
            crossing.touches += touches(before[i], at);
            assert_true(fabs(at.x) <= 12 && fabs(at.y) <= 7 && fabs(at.z) <= 7);
            arrived[i] |= vec_length(vec_sub(at, (Vec){6, 0, 0})) < 2.5;
        }
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        crossing.arrived += arrived[i] / (double)COUNT;
    }
    crossing.stop_share = (double)trial.world->totals.stopped / COUNT / steps;
    trial_free(&trial);
    return crossing;
}

TEST(a_school_at_top_speed_steers_round_any_shape_to_its_goal) {
    const char *flat_out = "min_speed = 2.5\n cruise_speed = 2.5\n max_speed = 2.5";
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        Crossing crossing = cross(SHAPES[i].keys, flat_out, SHAPES[i].touches, 900);
        assert_at_most(crossing.touches, 0);
        assert_at_most(crossing.stop_share, 0.001);
        assert_at_least(crossing.arrived, 0.95);
        assert_at_least(cross("radius = 0", flat_out, SHAPES[i].touches, 200).touches, 50);
    }
}

TEST(a_cruising_school_gets_round_a_wall) {
    Crossing crossing = cross("size = 0.2 4 4", "", sheet, 2100);
    assert_at_most(crossing.touches + crossing.stop_share, 0);
    assert_at_least(crossing.arrived, 0.95);
}

TEST(a_fish_that_cannot_turn_never_crosses_a_thin_wall) {
    for (size_t i = 3; i < 5; i++) {
        Crossing crossing =
            cross(SHAPES[i].keys, "cruise_speed = 60\n min_speed = 60\n turn_rate = 0", sheet, 40);
        assert_at_most(crossing.touches, 0);
        assert_at_least(crossing.stop_share, 0.1);
    }
}

TEST(a_fish_that_skims_an_obstacle_takes_a_smooth_path) {
    const char *obstacles[] = {"radius = 3\n center = 0 0 3.3", "size = 6 6 2\n center = 0 0 1.3",
                               "file = sheet.obj\n rotation = 0 80 0\n center = 0 0 0.1"};
    test_file("sheet.obj", SHEET);
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        Trial trial = trial_of(
            "[world]\n walls = open\n [species a]\n count = 1\n wander = 0\n center = -5 0 0\n"
            "spawn_radius = 0\n heading = 1 0 0\n [goal ahead]\n center = 30 0 9\n [obstacle it]\n "
            "%s",
            obstacles[i]);
        double last_turn = 0;
        double hardest = 0;
        int reversals = 0;
        for (int step = 0; step < 600; step++) {
            Vec before = velocity_of(&trial, 0);
            trial_run(&trial, 1);
            Vec after = velocity_of(&trial, 0);
            double turn = copysign(degrees_between(before, after), vec_cross(before, after).y);
            if (fabs(turn) > 0.05) {
                reversals += turn * last_turn < 0;
                last_turn = turn;
            }
            hardest = fmax(hardest, vec_cross(before, after).y);
        }
        assert_at_least(hardest, 1e-3);
        assert_at_most(reversals, 6);
        assert_int_equal(trial.world->totals.stopped, 0);
        trial_free(&trial);
    }
}

TEST(a_moving_obstacle_sweeps_fish_aside) {
    Trial trial =
        trial_of("[world]\n size = 20 10 10\n [species a]\n count = 300\n spawn_radius = 1.5\n"
                 "[goal stay]\n [obstacle ball]\n center = -6 0 0\n center@2 = 6 0 0\n"
                 "[obstacle paddle]\n size = 0.1 1 4\n center = 0 -3 0\n rotation@2 = 0 360 0");
    double nearest = HUGE_VAL;
    for (int step = 1; step <= 120; step++) {
        trial_verify(&trial, 1);
        for (uint32_t i = 0; i < trial.state.count; i++) {
            Vec center = {-6 + 0.1 * step, 0, 0};
            nearest = fmin(nearest, vec_length(vec_sub(position_of(&trial, i), center)));
        }
    }
    assert_between(nearest, 1, 1.2);
    trial_free(&trial);
}

TEST(fish_start_outside_obstacles_and_stay_above_a_seabed) {
    // A ramp from the floor at x = -4 to 2 m above it at x = 4.
    test_file("ramp.pgm", "P2 2 2 255\n0 255\n0 255\n");
    Trial trial = trial_of(
        "[world]\n size = 8 6 8\n [species a]\n count = 800\n [obstacle ball]\n radius = 2\n"
        "[obstacle bed]\n file = ramp.pgm\n size = 8 2 8\n [goal down]\n center = 2 -9 2");
    double lowest = HUGE_VAL;
    for (int round = 0; round < 40; round++) {
        for (uint32_t i = 0; i < trial.state.count; i++) {
            Vec at = position_of(&trial, i);
            assert_false(sphere(at, at));
            lowest = fmin(lowest, at.y - (-2 + at.x / 4));
        }
        trial_verify(&trial, 1);
        trial_run(&trial, 9);
    }
    assert_between(lowest, 0, 0.2);
    trial_free(&trial);
}

TEST(a_small_rock_in_a_large_sea_keeps_its_shape) {
    test_file("cubes.obj", OPEN_CUBES);
    Trial trial =
        trial_of("[world]\n size = 1000 100 1000\n [species a]\n count = 4000\n length = 0.02\n"
                 "center = 400 0 0\n spawn_size = 0.6 0.1 0.6\n"
                 "[obstacle rock]\n file = cubes.obj\n scale = 0.1\n center = 400 0 0");
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; i < trial.state.count; i++) {
        Vec at = position_of(&trial, i);
        nearest = fmin(nearest, fmax(fabs(at.x - 400), fabs(at.z)));
    }
    assert_between(nearest, 0.15, 0.16);
    trial_verify(&trial, 2);
    trial_free(&trial);
}

TEST(a_fish_that_a_file_puts_inside_comes_out) {
    Trial trial =
        trial_of("[world]\n size = 9 9 9\n [species a]\n count = 2\n [obstacle ball]\n radius = 2");
    trial_read(&trial, "x,y\n0,0\n0.5,1\n");
    trial_run(&trial, 1);
    assert_at_least(vec_length(position_of(&trial, 0)), 2);
    assert_at_least(vec_length(position_of(&trial, 1)), 2);
    trial_free(&trial);
}
