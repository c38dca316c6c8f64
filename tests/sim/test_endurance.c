// Long runs lose no precision: time is an integer, and every sum that grows with it wraps around.
#include "support.h"

typedef struct {
    double speed;
    double turn; // degrees a step, from wander alone
    double beat; // of the tail, a step
} Vigor;

enum { FISH = 16, STEPS = 6000 };

static Vigor vigor_of(Trial *trial) {
    Vigor vigor = {0};
    for (int step = 0; step < STEPS; step++) {
        Vec places[FISH];
        Vec headings[FISH];
        double phases[FISH];
        for (uint32_t i = 0; i < FISH; i++) {
            places[i] = position_of(trial, i);
            headings[i] = velocity_of(trial, i);
            phases[i] = (double)trial->state.fish[i].body.phase;
        }
        trial_run(trial, 1);
        for (uint32_t i = 0; i < FISH; i++) {
            double beat = (double)trial->state.fish[i].body.phase - phases[i];
            vigor.speed +=
                vec_length(vec_sub(position_of(trial, i), places[i])) * 60 / (FISH * STEPS);
            vigor.turn += degrees_between(headings[i], velocity_of(trial, i)) / (FISH * STEPS);
            vigor.beat += (beat - floor(beat)) / (FISH * STEPS);
        }
    }
    return vigor;
}

static void assert_as_vigorous(Trial *trial, Vigor young) {
    Vigor old = vigor_of(trial);
    assert_near(old.speed, young.speed, 0.02 * young.speed);
    assert_near(old.turn, young.turn, 0.2 * young.turn);
    assert_near(old.beat, young.beat, 0.02 * young.beat);
    trial_verify(trial, 20);
}

TEST(a_fish_swims_the_same_after_a_million_steps_and_near_the_last_possible_step) {
    Trial trial =
        trial_of("[world]\n walls = open\n [species lone]\n count = %d\n spawn_radius = 500", FISH);
    trial_run(&trial, 0);
    Vigor young = vigor_of(&trial);
    assert_near(young.speed, 0.8, 0.15);
    assert_at_least(young.turn, 0.1);
    assert_at_least(young.beat, 0.05);
    trial_run(&trial, 1000000);
    assert_as_vigorous(&trial, young);

    trial.state.step = UINT32_MAX - 7000;
    world_write(trial.world, &trial.state);
    assert_as_vigorous(&trial, young);
    trial_free(&trial);
}
