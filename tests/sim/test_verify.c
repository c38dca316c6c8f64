// The check must be able to fail. Each test breaks a step in one way.
#include "support.h"

#include "sim/verify.h"

static const char SCENE[] = "[world]\n size = 3 2 3\n [species sardine]\n count = 300\n";
static const VerifyPlan PLAN = {.steps = 3, .every = 1, .sample = 300, .threads = 1};

// Steps `stepped` once, lets `spoil` at the result, and judges that as a step of SCENE.
static Verdict judge(Trial stepped, void (*spoil)(State *after)) {
    Trial truth = trial_of("%s", SCENE);
    trial_run(&stepped, 1);
    if (spoil) {
        spoil(&stepped.state);
    }
    Verdict verdict = {0};
    verify_step(truth.scene, &truth.state, &stepped.state, PLAN, &verdict);
    trial_free(&truth);
    trial_free(&stepped);
    return verdict;
}

TEST(a_sound_step_passes) {
    Verdict verdict = judge(trial_of("%s", SCENE), NULL);
    assert_null(verdict_fault(&verdict));
    assert_int_equal(verdict.compared, 300);
}

TEST(a_dropped_neighbor_is_caught) {
    // The backend never learns of the last fish, whose own result is then taken from a sound step.
    Trial sound = trial_of("%s", SCENE);
    Trial blind = trial_of("%s", SCENE);
    Trial truth = trial_of("%s", SCENE);
    blind.state.count--;
    trial_run(&blind, 1);
    trial_run(&sound, 1);
    for (uint32_t i = 0; i < blind.state.count; i++) {
        sound.state.fish[i] = blind.state.fish[i];
    }
    Verdict verdict = {0};
    verify_step(truth.scene, &truth.state, &sound.state, PLAN, &verdict);
    assert_contains(verdict_fault(&verdict), "neighbors, and the reference");
    trial_free(&sound);
    trial_free(&blind);
    trial_free(&truth);
}

TEST(a_weight_that_is_wrong_by_one_percent_is_caught) {
    const char *wrong[] = {"separation = 1.01", "alignment = 1.01", "cohesion = 1.01",
                           "wander = 0.202"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        Verdict verdict = judge(trial_of("%s%s", SCENE, wrong[i]), NULL);
        assert_contains(verdict_fault(&verdict), "velocity is off");
    }
}

TEST(a_wrong_bank_is_caught) {
    Verdict verdict = judge(trial_of("%s banking = 26", SCENE), NULL);
    assert_contains(verdict_fault(&verdict), "orientation is off");
}

static void spoil_velocity(State *after) {
    after->fish[7].motion.velocity.y = NAN;
}

static void spoil_orientation(State *after) {
    after->fish[7].body.orientation.w = NAN;
}

static void spoil_position(State *after) {
    after->fish[7].motion.position.x += 3;
}

TEST(a_nan_is_caught) {
    Verdict verdict = judge(trial_of("%s", SCENE), spoil_velocity);
    assert_contains(verdict_fault(&verdict), "fish 7: its velocity");
    verdict = judge(trial_of("%s", SCENE), spoil_orientation);
    assert_contains(verdict_fault(&verdict), "fish 7: its orientation");
}

TEST(a_position_three_units_off_is_caught) {
    Verdict verdict = judge(trial_of("%s", SCENE), spoil_position);
    assert_contains(verdict_fault(&verdict), "fish 7: its position");
}

TEST(a_check_of_no_fish_fails) {
    Trial trial = trial_of("[species sardine]\n count = 0");
    Verdict verdict;
    trial_run(&trial, 0);
    MUST(verify_world(trial.scene, trial.world, PLAN, &verdict, &test_error));
    assert_contains(verdict_fault(&verdict), "no fish");
    trial_free(&trial);
}

TEST(more_than_one_excuse_in_a_thousand_fails) {
    assert_null(verdict_fault(&(Verdict){.compared = 1000, .excused = 1}));
    assert_contains(verdict_fault(&(Verdict){.compared = 1000, .excused = 2}), "0.1%");
}
