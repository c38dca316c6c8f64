// The check must be able to fail. Each test breaks a step in one way.
#include "support.h"

#include "sim/analysis/verify.h"

#include <string.h>

static const char SCENE[] = "[world]\n size = 3 2 3\n [species sardine]\n count = 300\n";
static const VerifyPlan PLAN = {.steps = 3, .every = 1, .sample = 300, .threads = 1};

static Verdict judge_step(const Scene *scene, const State *before, const State *after) {
    Verifier *verifier = verifier_create(scene, before->count, &test_error);
    MUST(verifier);
    Verdict verdict = {0};
    verify_step(verifier, before, after, PLAN, &verdict);
    verifier_destroy(verifier);
    return verdict;
}

// Steps `stepped` once, lets `spoil` at the result, and judges that as a step of SCENE.
static Verdict judge(Trial stepped, void (*spoil)(State *after)) {
    Trial truth = trial_of("%s", SCENE);
    trial_run(&stepped, 1);
    if (spoil) {
        spoil(&stepped.state);
    }
    Verdict verdict = judge_step(truth.scene, &truth.state, &stepped.state);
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
    Trial ok = trial_of("%s", SCENE);
    Trial blind = trial_of("%s", SCENE);
    Trial truth = trial_of("%s", SCENE);
    blind.state.count--;
    trial_run(&blind, 1);
    trial_run(&ok, 1);
    for (uint32_t i = 0; i < blind.state.count; i++) {
        ok.state.fish[i] = blind.state.fish[i];
    }
    Verdict verdict = judge_step(truth.scene, &truth.state, &ok.state);
    assert_contains(verdict_fault(&verdict), "neighbors, and the reference");
    trial_free(&ok);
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
    after->fish[7].motion.position.x += 1;
}

TEST(a_nan_is_caught) {
    Verdict verdict = judge(trial_of("%s", SCENE), spoil_velocity);
    assert_contains(verdict_fault(&verdict), "fish 7: its velocity");
    verdict = judge(trial_of("%s", SCENE), spoil_orientation);
    assert_contains(verdict_fault(&verdict), "fish 7: its orientation");
}

TEST(a_position_one_unit_off_is_caught) {
    Verdict verdict = judge(trial_of("%s", SCENE), spoil_position);
    assert_contains(verdict_fault(&verdict), "fish 7: its position");
}

// ---- The whole model ----

enum { PREY = 200, HUNTERS = 20, WARM_UP = 20 };

// Every rule acts in it. Every number that a test changes is spelled out.
static const char SEA[] =
    "[world]\n size = 8 6 8\n current = 0.2 0 0\n"
    "[species sardine]\n count = 200\n spawn_radius = 2\n rule_interval = 2\n turn_noise = 0.2\n"
    "avoids = drone\n avoid = 1\n flees = tuna\n flee = 1\n flee_radius = 0.5\n"
    "alarm_spread = 0.8\n calm_time = 1\n caught = respawn\n"
    "[species tuna]\n count = 20\n spawn_radius = 2\n hunts = sardine, krill\n hunt = 1\n"
    "catch_radius = 0.25\n attack_time = 0.5\n rest_time = 0.05\n"
    "[species krill]\n count = 60\n spawn_radius = 2\n model = couzin\n caught = vanish\n"
    "cruise_speed = 0.5\n"
    "[species drone]\n count = 1\n model = driven\n center@1 = 1 0 0\n"
    "[obstacle ball]\n radius = 0.5\n center = 1 0 0\n center@1 = -3 0 0\n"
    "[obstacle slab]\n size = 1 0.2 1\n center = 0 1 1\n rotation = 0 0 30\n"
    "[obstacle bed]\n shape = heightmap\n resolution = 16\n size = 8 1.5 8\n"
    "[goal food]\n species = sardine\n size = 2 2 2\n weight = 1\n"
    "[home nest]\n species = sardine\n radius = 1\n weight = 0.5\n";

// The text of SEA with the first `right` in it replaced.
static Trial sea_with(const char *right, const char *wrong) {
    const char *at = strstr(SEA, right);
    assert_non_null(at);
    return trial_of("%.*s%s%s", (int)(at - SEA), SEA, wrong, at + strlen(right));
}

static void copy_state(State *to, const State *from) {
    MUST(state_allocate(to, from->count, &test_error));
    memcpy(to->fish, from->fish, from->count * sizeof *from->fish);
    to->step = from->step;
}

// A backend runs `stepped`, and is judged by SEA.
static Verdict judge_run(Trial stepped) {
    Trial truth = trial_of("%s", SEA);
    VerifyPlan plan = PLAN;
    plan.steps = WARM_UP;
    Verdict verdict;
    trial_run(&stepped, 0);
    MUST(verify_world(truth.scene, stepped.world, plan, &verdict, &test_error));
    trial_free(&truth);
    trial_free(&stepped);
    return verdict;
}

TEST(a_sound_run_of_the_whole_model_passes) {
    Verdict verdict = judge_run(trial_of("%s", SEA));
    assert_null(verdict_fault(&verdict));
    assert_int_equal(verdict.compared, 281 * WARM_UP);
}

TEST(any_rule_that_is_slightly_wrong_is_caught) {
    const struct {
        const char *right, *wrong, *fault;
    } cases[] = {
        {"avoid = 1", "avoid = 1.01", "velocity is off"},
        {"flee = 1", "flee = 1.01", "velocity is off"},
        {"hunt = 1", "hunt = 1.01", "velocity is off"},
        {"weight = 1", "weight = 1.01", "velocity is off"},
        {"weight = 0.5", "weight = 0.505", "velocity is off"},
        {"radius = 1\n", "radius = 1.01\n", "velocity is off"},
        {"size = 2 2 2", "size = 2 2.02 2", "velocity is off"},
        {"turn_noise = 0.2", "turn_noise = 0.202", "velocity is off"},
        {"cruise_speed = 0.5", "cruise_speed = 0.505", "velocity is off"},
        {"center@1 = 1 0 0", "center@1 = 1.01 0 0", "velocity is off"},
        {"center = 0 1 1", "center = 0 1.002 1", "velocity is off"},
        {"rotation = 0 0 30", "rotation = 0 0 30.3", "velocity is off"},
        {"size = 8 1.5 8", "size = 8 1.515 8", "velocity is off"},
        {"center@1 = -3 0 0", "center@1 = -3.04 0 0", "velocity is off"},
        {"current = 0.2", "current = 0.202", "is off"},
        {"count = 200", "count = 200\n cohesion = 1.01", "steering is off"},
        {"alarm_spread = 0.8", "alarm_spread = 0.808", "alarm is off"},
        {"calm_time = 1", "calm_time = 1.01", "alarm is off"},
        {"rule_interval = 2", "rule_interval = 2.02", "fish"},
        {"attack_time = 0.5", "attack_time = 0.52", "its clock is"},
        {"rest_time = 0.05", "rest_time = 0.07", "its clock is"},
        {"caught = vanish", "caught = escape", "absent flag"},
        {"spawn_radius = 2", "spawn_radius = 2.02", "position is off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Verdict verdict = judge_run(sea_with(cases[i].right, cases[i].wrong));
        if (!verdict.mismatched || !strstr(verdict.first_mismatch, cases[i].fault)) {
            fail_at(__FILE__, __LINE__, "%s gave \"%s\"", cases[i].wrong, verdict.first_mismatch);
        }
    }
}

// A step of SEA in which a hunter catches a sardine.
typedef struct {
    Trial trial; // after the step
    State before;
    Fish *hunter, *prey;
} Bite;

static Bite find_bite(void) {
    Bite bite = {.trial = trial_of("%s", SEA)};
    for (int step = 0; step < 100; step++) {
        copy_state(&bite.before, &bite.trial.state);
        trial_run(&bite.trial, 1);
        for (uint32_t i = PREY; i < PREY + HUNTERS; i++) {
            const BehaviorState *was = &bite.before.fish[i].behavior;
            Fish *hunter = &bite.trial.state.fish[i];
            Fish *prey = &bite.trial.state.fish[was->target];
            if (hunter->behavior.catches > was->catches && was->target < PREY &&
                prey->behavior.times_caught > bite.before.fish[was->target].behavior.times_caught) {
                bite.hunter = hunter;
                bite.prey = prey;
                return bite;
            }
        }
    }
    fail_at(__FILE__, __LINE__, "no sardine was caught");
}

static Verdict judge_bite(const Bite *bite) {
    return judge_step(bite->trial.scene, &bite->before, &bite->trial.state);
}

static void bite_free(Bite *bite) {
    state_free(&bite->before);
    trial_free(&bite->trial);
}

// Expects `fault`, and makes `fish` the `ok` one again.
static void expect_fault(const Bite *bite, Fish *fish, Fish ok, const char *fault) {
    Verdict verdict = judge_bite(bite);
    assert_contains(verdict_fault(&verdict), fault);
    assert_int_equal(verdict.mismatched, 1);
    *fish = ok;
}

TEST(a_lost_catch_or_any_other_slip_of_the_behavior_is_caught) {
    Bite bite = find_bite();
    Fish hunter = *bite.hunter;
    Fish prey = *bite.prey;
    bite.hunter->behavior.catches--;
    expect_fault(&bite, bite.hunter, hunter, "count of catches");
    bite.hunter->behavior.clock--;
    expect_fault(&bite, bite.hunter, hunter, "clock");
    bite.hunter->behavior.target++;
    expect_fault(&bite, bite.hunter, hunter, "target");
    bite.hunter->behavior.steering.x = 1e-6F;
    expect_fault(&bite, bite.hunter, hunter, "steering is off");
    bite.prey->behavior.times_caught--;
    expect_fault(&bite, bite.prey, prey, "times caught");
    bite.prey->behavior.alarm += 1e-4F;
    expect_fault(&bite, bite.prey, prey, "alarm is off");
    bite.prey->behavior.alarm = NAN;
    expect_fault(&bite, bite.prey, prey, "not a valid number");
    bite.prey->motion.flags ^= FLAG_ABSENT;
    expect_fault(&bite, bite.prey, prey, "absent flag");
    bite.prey->motion.flags ^= FLAG_REMEMBERS;
    expect_fault(&bite, bite.prey, prey, "remembers flag");
    bite.prey->motion.flags = with_place(prey.motion.flags, 1);
    expect_fault(&bite, bite.prey, prey, "place along its path");
    bite.prey->motion.flags ^= FLAG_STOPPED;
    expect_fault(&bite, bite.prey, prey, "hard stop flag");
    bite_free(&bite);
}

TEST(a_hunter_is_not_compared_if_its_prey_sampled_the_hunters) {
    Bite bite = find_bite();
    bite.hunter->behavior.catches--;
    bite.prey->motion.flags |= FLAG_SAMPLED;
    Verdict verdict = judge_bite(&bite);
    assert_int_equal(verdict.capped, 1);
    assert_contains(verdict_fault(&verdict), "count of catches");

    bite.prey->motion.flags |= FLAG_OTHERS_SAMPLED;
    verdict = judge_bite(&bite);
    assert_between(verdict.capped, 2, 2 + HUNTERS);
    assert_null(verdict_fault(&verdict));
    bite_free(&bite);
}

TEST(a_crowd_of_hunters_that_its_prey_must_sample_passes) {
    Trial trial = trial_of("[world]\n size = 20 8 8\n crowds = sample\n"
                           "[species sardine]\n count = 600\n"
                           "[species tuna]\n count = 2500\n spawn_radius = 1\n hunts = sardine\n"
                           "catch_radius = 0.4\n hunt_radius = 3");
    Verdict verdict;
    trial_run(&trial, 0);
    MUST(verify_world(trial.scene, trial.world, PLAN, &verdict, &test_error));
    assert_null(verdict_fault(&verdict));
    assert_at_least(verdict.capped, 100);
    assert_at_least(verdict.compared, 100);
    trial_free(&trial);
}

TEST(a_slide_along_an_obstacle_is_checked) {
    const char *scene = "[world]\n size = 9 9 9\n [species a]\n count = 50\n center = -0.5 0 0\n"
                        "spawn_radius = 0.2\n heading = 1 0 0\n cruise_speed = 30\n"
                        "[obstacle wall]\n size = %g 4 4";
    Trial truth = trial_of(scene, 0.2);
    Trial stepped = trial_of(scene, 0.2);
    trial_run(&stepped, 1);
    assert_at_least(stepped.world->totals.stopped, 10);
    Verdict verdict = judge_step(truth.scene, &truth.state, &stepped.state);
    assert_null(verdict_fault(&verdict));

    // A hundredth of the clearance.
    for (Fish *fish = stepped.state.fish; fish < stepped.state.fish + 50; fish++) {
        fish->motion.position.x += fish->motion.flags & FLAG_STOPPED ? 33 : 0;
    }
    verdict = judge_step(truth.scene, &truth.state, &stepped.state);
    assert_int_equal(verdict.mismatched + verdict.excused, stepped.world->totals.stopped);
    assert_at_most(verdict.excused, 3);
    trial_free(&truth);
    trial_free(&stepped);
}

TEST(a_planar_world_on_the_border_of_two_cells_needs_no_excuse) {
    Trial trial = trial_of("[world]\n size = 8 4 0\n [species a]\n count = 200\n"
                           "[obstacle bed]\n shape = heightmap\n size = 10 2 10");
    trial_verify(&trial, 30);
    trial_free(&trial);
}

TEST(a_ball_that_crosses_a_seam_is_measured_the_short_way) {
    Trial trial =
        trial_of("[world]\n size = 4 4 1\n walls = wrap\n"
                 "[species sardine]\n count = 200\n center = 0 0 0.4\n spawn_radius = 0.9\n"
                 "caught = respawn\n [species tuna]\n count = 60\n hunts = sardine\n"
                 "catch_radius = 0.4\n rest_time = 0");
    trial_verify(&trial, 30);
    assert_at_least(state_catch_count(&trial.state), 100);
    trial_free(&trial);
}

TEST(the_reference_as_a_backend_carries_the_whole_state) {
    Trial trials[2] = {trial_of("%s", SEA), trial_of("%s", SEA)};
    trial_start(&trials[0], test_options(BACKEND_REFERENCE));
    trial_verify(&trials[0], WARM_UP);
    trial_run(&trials[1], WARM_UP);
    assert_at_least(state_catch_count(&trials[0].state), 5);
    assert_at_most(state_present_count(&trials[0].state), 280);
    // Chaos has had little time to part the two.
    double stopped = (double)trials[1].world->totals.stopped;
    assert_at_least(stopped, 5);
    assert_near(trials[0].world->totals.stopped, stopped, stopped / 5);
    trial_free(&trials[0]);
    trial_free(&trials[1]);
}

// ---- The verdict ----

TEST(a_check_of_no_fish_fails) {
    Trial trial = trial_of("[species sardine]\n count = 0");
    Verdict verdict;
    trial_run(&trial, 0);
    MUST(verify_world(trial.scene, trial.world, PLAN, &verdict, &test_error));
    assert_contains(verdict_fault(&verdict), "no fish");
    trial_free(&trial);
}

TEST(a_check_fails_if_more_than_one_fish_in_a_thousand_is_excused) {
    assert_null(verdict_fault(&(Verdict){.compared = 1000, .excused = 1}));
    assert_contains(verdict_fault(&(Verdict){.compared = 1000, .excused = 2}), "0.1%");
}
