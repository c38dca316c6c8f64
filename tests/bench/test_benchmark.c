// The benchmark refuses to time a wrong simulation, and computes its figures correctly.
#include "app/bench/benchmark.h"
#include "support.h"

#include <math.h>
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
    contender->world->model.relations[0].senses.radius_squared *= 0.8F;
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

// Its parts take 1, 2, 4, 8 and 16 ms, whose geometric mean is 4 ms.
static Report *scored_report(void) {
    Report *report = calloc(1, sizeof *report);
    for (const ScorePart *part = SCORE_PART; part < SCORE_PART + SCORE_PARTS; part++) {
        double ms = pow(2, (double)report->result_count);
        Result *result = &report->results[report->result_count++];
        *result = (Result){.version = workload_find(part->workload)->version,
                           .backend = "gpu",
                           .fish = 1048576,
                           .ms = ms,
                           .ms_low = 0.99 * ms,
                           .ms_high = 1.02 * ms,
                           .steady = true,
                           .in_score = true,
                           .width = part->width,
                           .height = part->height};
        label_set(result->workload, part->workload);
    }
    return report;
}

// This also fails when a scored workload gets a new version, which needs a new SCORE_VERSION.
TEST(the_score_is_a_hundred_times_the_geometric_mean_of_the_rates) {
    Report *report = scored_report();
    report_compute_score(report);
    assert_between(report->score, 24999.99, 25000.01);
    assert_between(report->score_spread, 0.0299, 0.0301);
    assert_true(report->score_steady);
    report->results[2].steady = false;
    report_compute_score(report);
    assert_false(report->score_steady);
    free(report);
}

TEST(a_report_with_different_workloads_gets_no_score) {
    for (int change = 0; change < 6; change++) {
        Report *report = scored_report();
        Result *last = &report->results[SCORE_PARTS - 1];
        report->result_count -= change == 0;
        last->fish -= change == 1;
        last->version += change == 2;
        last->height -= change == 3;
        last->in_score = change != 4;
        label_set(last->backend, change == 5 ? "cpu" : "gpu");
        report_compute_score(report);
        assert_true(report->score == 0);
        free(report);
    }
}

TEST(the_slowest_percent_is_the_mean_of_the_longest_times) {
    double times[300];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        times[i] = (double)(i * 7 % 300 + 1);
    }
    assert_true(benchmark_slowest_percent(times, 300) == 299);
    assert_true(benchmark_slowest_percent((double[]){2, 9, 4}, 3) == 9);
}

// The linker sends each call of os_seconds here. While `uneven_until` is set, only steps pass time.
static double now, uneven_until;
// NOLINTBEGIN(bugprone-reserved-identifier)
double __real_os_seconds(void);
double __wrap_os_seconds(void) {
    return uneven_until > 0 ? now : __real_os_seconds();
}
// NOLINTEND(bugprone-reserved-identifier)

// A step takes 40 to 80 ms at first, and 40 ms from `uneven_until` on.
static bool run_unevenly(Contender *contender, uint32_t steps, ShoalError *error) {
    (void)error;
    now += 0.04 * steps * (now < uneven_until ? 1 + 0.25 * (contender->taken_in_all % 5) : 1);
    return true;
}

static Result result_when_uneven_until(double seconds) {
    Report *report = calloc(1, sizeof *report);
    Bench bench = {.report = report, .options = test_options(BACKEND_CPU), .seconds = 1};
    BenchCase bench_case;
    MUST(bench_case_create(&bench_case, workload_find("uniform"), 600, 1, &test_error));
    ContenderType uneven = WORLD_CONTENDER;
    uneven.run = run_unevenly;
    Contender contender = benchmark_contender(&bench, &uneven, &bench_case, BACKEND_CPU);
    now = 0;
    uneven_until = seconds;
    bool ran = benchmark_run(&bench, &contender, 1, &test_error);
    uneven_until = 0;
    MUST(ran);
    Result result = *report->results;
    bench_case_free(&bench_case);
    free(report);
    return result;
}

TEST(a_figure_is_taken_again_until_it_is_steady_or_else_is_marked) {
    Result even = result_when_uneven_until(0.01);
    assert_true(even.steady && even.rounds == 1);
    Result settling = result_when_uneven_until(1.2);
    assert_true(settling.steady && settling.rounds == 2);
    assert_between(settling.ms, 39.99, 40.01);
    Result restless = result_when_uneven_until(1000);
    assert_true(!restless.steady && restless.rounds == 5);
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
