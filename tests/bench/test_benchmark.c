// The benchmark refuses to time wrong work, and its arithmetic on results.
#include "app/bench/benchmark.h"
#include "support.h"

#include <stdlib.h>

// Races the cpu on `uniform`, beside a second contender if there is one.
static bool run_with(const ContenderType *first, const ContenderType *second, BackendKind backend) {
    Report *report = calloc(1, sizeof *report);
    Bench bench = {.report = report, .options = test_options(BACKEND_GPU)};
    BenchCase bench_case;
    MUST(bench_case_create(&bench_case, workload_find("uniform"), 1500, 1, &test_error));
    Contender contenders[] = {benchmark_contender(&bench, first, &bench_case, BACKEND_CPU),
                              benchmark_contender(&bench, second, &bench_case, backend)};
    bool ok = benchmark_run(&bench, contenders, second ? 2 : 1, &test_error);
    bench_case_free(&bench_case);
    free(report);
    return ok;
}

static bool create_blind(Contender *contender, ShoalError *error) {
    bool created = WORLD_CONTENDER.create(contender, error);
    contender->world->model.relations[0].senses.sight_squared *= 0.8F;
    return created;
}

TEST(a_world_that_misses_neighbors_gets_no_time) {
    ContenderType blind = WORLD_CONTENDER;
    blind.create = create_blind;
    MUST(run_with(&WORLD_CONTENDER, &BASELINE_CONTENDER, BACKEND_GPU));
    assert_false(run_with(&blind, NULL, BACKEND_CPU));
    assert_contains(test_error.message, "counts for nothing");

    blind.verify = NULL;
    assert_false(run_with(&blind, &BASELINE_CONTENDER, BACKEND_GPU));
    assert_contains(test_error.message, "the baseline found");
    assert_false(run_with(&blind, &WORLD_CONTENDER, BACKEND_CPU));
    assert_contains(test_error.message, "gave both");
}

TEST(the_count_for_real_time_lies_on_the_line_between_two_measured_ones) {
    Report *report = calloc(1, sizeof *report);
    const double measured[][2] = {{1000, 1}, {10000, 10}, {100000, 100}, {100000, 400}};
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        assert_int_equal(report_real_time_fish(report, "gpu"), i < 3 ? 0 : 16666);
        report->results[report->result_count++] = (Result){
            .workload = "uniform", .backend = "gpu", .fish = measured[i][0], .ms = measured[i][1]};
    }
    assert_int_equal(report_real_time_fish(report, "gpu"), 16666);
    assert_int_equal(report_real_time_fish(report, "cpu"), 0);
    free(report);
}

static const Model *model_of(Trial *trial, const char *workload) {
    BenchCase bench_case;
    MUST(bench_case_create(&bench_case, workload_find(workload), 5000, 1, &test_error));
    *trial = (Trial){.scene = bench_case.scene, .state = bench_case.start};
    trial_run(trial, 1);
    return &trial->world->model;
}

TEST(rules_that_are_switched_off_leave_no_code_and_no_memory) {
    Trial plain;
    Trial idle;
    assert_int_equal(model_of(&plain, "uniform")->features, FEATURE_WRAPS);
    assert_int_equal(model_of(&idle, "unused")->features, FEATURE_WRAPS);
    assert_int_equal(idle.world->model.layers.entry_count, plain.world->model.layers.entry_count);
    trial_free(&plain);
    trial_free(&idle);
}

TEST(the_schooled_workload_starts_as_schools_in_every_tile) {
    Trial trial;
    model_of(&trial, "schooled");
    double agreement = 0;
    for (uint32_t i = 0; i < 5000; i += 50) {
        agreement +=
            degrees_between(velocity_of(&trial, i), velocity_of(&trial, nearest_to(&trial, i))) /
            100;
    }
    assert_at_most(agreement, 20); // fish that start at random give 90
    assert_at_least(state_mean_neighbors(&trial.state), 15);
    trial_free(&trial);
}
