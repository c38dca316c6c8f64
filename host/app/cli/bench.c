#include "app/bench/benchmark.h"
#include "app/bench/report_file.h"
#include "app/bench/table.h"
#include "app/cli/commands.h"
#include "app/cli/setup.h"
#include "base/embedded.h"
#include "base/output.h"
#include "scene/builder.h"

#include <stdlib.h>

static const double SECONDS = 0.6;      // for each contender
static const double TARGET_SECONDS = 3; // a ratio near its target needs more repeats

static bool check_outs(const Options *options, ShoalError *error) {
    bool compares = options_has(options, OPTION_COMPARE);
    for (size_t i = 0; i < options->out_count; i++) {
        const char *path = options->outs[i];
        if (!path_has_extension(path, ".csv") && !path_has_extension(path, ".svg") &&
            (compares || !path_has_extension(path, ".json"))) {
            return REJECT(error, options->out_locations[i],
                          "`shoal bench%s.csv and .svg files, not '%s'",
                          compares ? " --compare` writes " : "` writes .json, ", path);
        }
        for (size_t j = 0; compares && j < options->operand_count; j++) {
            if (!output_check_not_input(path, options->operands[j], options->out_locations[i],
                                        error)) {
                return false;
            }
        }
        if (!output_try(path, error)) {
            return false;
        }
    }
    return true;
}

static bool write_outs(const Options *options, const Report *reports, size_t count,
                       ShoalError *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < options->out_count; i++) {
        Output output;
        if (!output_open(&output, options->outs[i], error)) {
            return false;
        }
        if (path_has_extension(output.path, ".json")) {
            ok = report_print_json(output.file, report_json(reports), error);
        } else {
            (path_has_extension(output.path, ".csv") ? report_write_csv
                                                     : chart_write)(output.file, reports, count);
        }
        ok = ok && output_commit(&output, error);
        output_discard(&output);
    }
    return ok;
}

static bool compare(const Options *options, Report *reports, ShoalError *error) {
    if (options_has(options, OPTION_SET)) {
        return REJECT(error, options->given[OPTION_SET], "--compare reads no scene for --set");
    }
    if (options_has(options, OPTION_LABEL)) {
        return REJECT(error, options->given[OPTION_LABEL],
                      "--compare shows each report's own label; give --label when measuring");
    }
    if (options->operand_count == 0 || options->operand_count > MAX_COMPARED) {
        return REJECT(error, options->given[OPTION_COMPARE],
                      "--compare takes 1 to %d files from `shoal bench --out NAME.json`",
                      MAX_COMPARED);
    }
    for (size_t i = 0; i < options->operand_count; i++) {
        if (!report_read(options->operands[i], &reports[i], error)) {
            return false;
        }
    }
    size_t count = options->operand_count;
    bool json = options_has(options, OPTION_JSON);
    if (!json) {
        compare_print(stdout, reports, count);
    }
    return write_outs(options, reports, count, error) &&
           (!json || report_print_json(stdout, compare_json(reports, count), error));
}

// Those to run, in turn.
typedef struct {
    size_t count;
    Workload of[MAX_OPERANDS];
} Workloads;

static bool add_workload(Workloads *workloads, const char *name, Location where,
                         const Options *options, ShoalError *error) {
    if (path_has_extension(name, ".json") || path_has_extension(name, ".csv")) {
        return REJECT(error, where,
                      "'%s' is no scene or checkpoint; --compare reads reports that are .json",
                      name);
    }
    LoadOptions load = {.name = name,
                        .overrides = options->overrides,
                        .override_count = options->override_count,
                        .baking = {.on_warning = setup_warning_handler()}};
    Workload *workload = &workloads->of[workloads->count++];
    bool ok = workload_open(workload, load, where, error);
    for (size_t i = 0; ok && workload->source.scene && i < options->out_count; i++) {
        ok = scene_check_output(workload->source.scene, options->outs[i], options->out_locations[i],
                                error);
    }
    return ok;
}

// Call close_workloads even after a failure.
static bool open_workloads(Workloads *workloads, const Options *options, ShoalError *error) {
    bool ok = options->operand_count > 0 || options->override_count == 0 ||
              REJECT(error, options->given[OPTION_SET], "--set changes a scene, and none is named");
    for (size_t i = 0; ok && i < options->operand_count; i++) {
        ok = add_workload(workloads, options->operands[i], options->operand_locations[i], options,
                          error);
    }
    for (size_t i = 0; ok && options->operand_count == 0 && WORKLOADS[i].is_default; i++) {
        ok = (options_has(options, OPTION_QUICK) && !WORKLOADS[i].is_live) ||
             add_workload(workloads, WORKLOADS[i].name, argument_location(1), options, error);
    }
    return ok;
}

static void close_workloads(Workloads *workloads) {
    for (size_t i = 0; i < workloads->count; i++) {
        start_free(&workloads->of[i].source);
    }
}

// Whether a run takes the usual workloads at their usual counts, and so ends in a summary.
static bool is_default(const Options *options) {
    return options->operand_count == 0 && options->counts.count == 0 &&
           !options_has(options, OPTION_TARGETS);
}

// What in the command line would make a score unlike other people's, or NULL.
static const char *why_no_score(const Options *options) {
    if (!is_default(options)) {
        return "it takes the usual workloads and counts";
    }
    if (options->backend == BACKEND_CPU) {
        return "it measures the gpu backend";
    }
    if (options_has(options, OPTION_SIZE) &&
        (options->width != LIVE_WIDTH || options->height != LIVE_HEIGHT)) {
        return "--size changes the work";
    }
    if (options->search != SEARCH_AUTO || options->group_sizes.count > 0) {
        return "--search and --group-sizes keep the device from choosing its quickest search";
    }
    return options_has(options, OPTION_SECONDS) && options->seconds < SECONDS
               ? "--seconds is below its default"
               : NULL;
}

static bool check_options(const Options *options, ShoalError *error) {
    bool narrowed =
        options->operand_count || options->counts.count || options_has(options, OPTION_BACKEND);
    return (options->backend != BACKEND_REFERENCE ||
            REJECT(error, options->given[OPTION_BACKEND],
                   "the reference is not built for speed; name gpu or cpu")) &&
           (!options_has(options, OPTION_TARGETS) || !narrowed ||
            REJECT(error, options->given[OPTION_TARGETS],
                   "--targets picks its own workloads, counts and backends")) &&
           (!options_has(options, OPTION_QUICK) || !why_no_score(options) ||
            REJECT(error, options->given[OPTION_QUICK], "--quick measures the score, and %s",
                   why_no_score(options)));
}

// Whether the workload can be scaled to the count, and then fits. A count of 0 is the capacity.
static bool check_count(const Workload *workload, uint32_t count, uint32_t capacity,
                        ShoalError *error) {
    Scene *scene = workload_scene(workload, count ? count : capacity, error);
    bool scales = scene != NULL;
    scene_free(scene);
    return scales &&
           (count <= capacity ||
            FAIL(error, "%u fish are too many for %s on this machine, where %u fit; see --counts",
                 count, workload->name, capacity));
}

static bool check_counts(const Bench *bench, const Workloads *workloads, const Options *options,
                         ShoalError *error) {
    for (size_t i = 0; i < workloads->count; i++) {
        const Workload *workload = &workloads->of[i];
        uint32_t capacity = 0;
        if (options->operand_count > 0 && workload->drawn_at != QUALITY_AUTO &&
            !bench->backends[BACKEND_GPU]) {
            return REJECT(error, options->operand_locations[i], "%s needs the gpu backend",
                          workload->name);
        }
        if (!sweep_capacity(bench, workload, &capacity, error)) {
            return false;
        }
        Numbers counts = sweep_counts(workload, options->counts);
        for (size_t j = 0; j < counts.count; j++) {
            if (!check_count(workload, counts.of[j], capacity, error)) {
                return false;
            }
        }
    }
    return true;
}

// The cpu backend needs no device, though the baseline beside it does.
static bool find_device(Setup *setup, const Options *options, ShoalError *error) {
    bool needed = options_has(options, OPTION_DEVICE) || options_has(options, OPTION_TARGETS) ||
                  options_has(options, OPTION_QUICK) ||
                  (options_has(options, OPTION_BACKEND) && options->backend == BACKEND_GPU);
    if (!needed && options->backend == BACKEND_CPU) {
        return true;
    }
    if (!setup_device(setup, options, false, error) && !needed) {
        fprintf(stderr, "shoal: %s.\nshoal: measuring the cpu backend alone.\n", error->message);
    }
    return setup->device || !needed;
}

// A plain run shows its results at the end, unless it is verbose.
static void print_beginning(Bench *bench, const Options *options) {
    table_print_machine(stdout, bench->report, "");
    putchar('\n');
    if (options_has(options, OPTION_VERBOSE)) {
        table_print_verbose_head(stdout, bench->report);
        bench->show = table_print_verbose_result;
    } else if (!is_default(options)) {
        table_print_head(stdout);
        bench->show = table_print_result;
    }
    fflush(stdout);
}

static void print_ending(const Bench *bench, const Options *options) {
    fputs(bench->show ? "\n" : "", stdout);
    table_print_checks(stdout, bench->report);
    const char *why = bench->backends[BACKEND_GPU] ? "its workloads do not fit in memory here"
                                                   : "it needs an OpenGL device";
    if (is_default(options)) {
        table_print_summary(stdout, bench->report,
                            why_no_score(options) ? why_no_score(options) : why);
    } else {
        table_print_live(stdout, bench->report);
    }
}

// While no results show, says on standard error what is being timed.
static void announce(const Bench *bench, const Options *options, const char *name) {
    if (!bench->show && is_default(options) && os_is_terminal(stderr)) {
        fprintf(stderr, "Timing %s...\n", name);
    }
}

static bool run_all(Bench *bench, const Workloads *workloads, const Options *options,
                    ShoalError *error) {
    if (bench->options.gpu.device &&
        !machine_describe_device(bench->report, bench->options.gpu.device, error)) {
        return false;
    }
    if (!options_has(options, OPTION_JSON)) {
        print_beginning(bench, options);
    }
    if (options_has(options, OPTION_TARGETS)) {
        return targets_measure(bench, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < workloads->count; i++) {
        announce(bench, options, workloads->of[i].name);
        ok = sweep(bench, &workloads->of[i], options->counts, options->group_sizes, error);
    }
    if (ok && bench->backends[BACKEND_GPU] && !why_no_score(options)) {
        announce(bench, options, "the score's workloads");
        ok = sweep_score(bench, error);
    }
    bench->report->gpu_real_time_fish = report_real_time_fish(bench->report, "gpu");
    bench->report->cpu_real_time_fish = report_real_time_fish(bench->report, "cpu");
    return ok;
}

static bool measure(const Options *options, Report *report, ShoalError *error) {
    Setup setup = {0};
    Workloads workloads = {0};
    bool json = options_has(options, OPTION_JSON);
    bool named = options_has(options, OPTION_BACKEND);
    bool ok = check_options(options, error) && open_workloads(&workloads, options, error) &&
              find_device(&setup, options, error);
    Bench bench = {
        .report = report,
        .options = setup_world_options(options, BACKEND_GPU, setup.device),
        .backends = {setup.device && options->backend == BACKEND_GPU,
                     !named || options->backend == BACKEND_CPU},
        .seconds = options_has(options, OPTION_TARGETS) ? TARGET_SECONDS : SECONDS,
        .width = options_has(options, OPTION_SIZE) ? options->width : LIVE_WIDTH,
        .height = options_has(options, OPTION_SIZE) ? options->height : LIVE_HEIGHT,
    };
    bench.seconds = options_has(options, OPTION_SECONDS) ? options->seconds : bench.seconds;
    label_set(report->label, options->label);
    ok = ok && check_counts(&bench, &workloads, options, error) &&
         machine_describe(report, bench.options, error) &&
         run_all(&bench, &workloads, options, error);
    setup_free(&setup);
    close_workloads(&workloads);
    if (ok && !json) {
        print_ending(&bench, options);
    }
    return ok && write_outs(options, report, 1, error) &&
           (!json || report_print_json(stdout, report_json(report), error));
}

static bool print_scene(const Options *options, ShoalError *error) {
    Workloads workloads = {0};
    bool ok = ((options->operand_count == 1 && options->counts.count <= 1) ||
               REJECT(error, options->given[OPTION_SCENE],
                      "--scene takes one workload, and at most one count")) &&
              open_workloads(&workloads, options, error);
    uint32_t usual = workloads.of->own_fish ? workloads.of->own_fish : STANDARD_BENCH_FISH;
    uint32_t fish = options->counts.of[0] ? options->counts.of[0] : usual;
    Scene *scene = ok ? workload_scene(workloads.of, fish, error) : NULL;
    ok = scene != NULL;
    if (ok) {
        scene_write(stdout, scene);
    }
    scene_free(scene);
    close_workloads(&workloads);
    return ok;
}

static void print_list(void) {
    for (const Workload *workload = WORKLOADS; workload->name; workload++) {
        printf("%-11s version %u  %s\n", workload->name, workload->version, workload->help);
    }
    printf("\nA scene file, a checkpoint or one of these built-in scenes is a workload too:\n ");
    for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
        const Workload *listed = workload_find(scene->name);
        if (!listed || listed->text) {
            printf(" %s%s", listed ? "scene:" : "", scene->name);
        }
    }
    putchar('\n');
}

static bool bench_command(const Options *options, ShoalError *error) {
    if (options_has(options, OPTION_LIST)) {
        print_list();
        return true;
    }
    if (options_has(options, OPTION_SCENE)) {
        return print_scene(options, error);
    }
    Report *reports = allocate(MAX_COMPARED, sizeof *reports, error);
    bool done = reports && check_outs(options, error) &&
                (options_has(options, OPTION_COMPARE) ? compare : measure)(options, reports, error);
    free(reports);
    return done;
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .usage = "[WORKLOAD|SCENE...] [OPTIONS], or --compare A.json B.json ...",
    .summary = "measure this machine",
    .details =
        "With no arguments, it runs for a few minutes and ends in a score, the figure to quote.\n"
        "It times workloads on gpu and cpu, beside a textbook compute step, and verifies what it "
        "timed.\n"
        "`live` finds the most fish that are stepped and drawn 60 times a second.\n"
        "A built-in scene, a scene file or a checkpoint is a workload too. scene:reef names the "
        "scene\nwhere a workload has the same name.",
    .max_operands = MAX_OPERANDS,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_COUNTS] =
                "such as 1e4,1e6,max; by default a scene's own, or all that are quick",
            [OPTION_GROUP_SIZES] =
                "GPU work-group sizes to try side by side, such as 32,64,128,256",
            [OPTION_SECONDS] = "for how long each is timed, in 3 to 21 repeats; 0.6 by default",
            [OPTION_QUICK] = "measure only the score and `live`",
            [OPTION_LABEL] = "your own name for this run, which its report keeps",
            [OPTION_VERBOSE] = "print every result, with its passes, searches and checksum",
            [OPTION_TARGETS] = "measure the ratios that Shoal promises, instead of a sweep",
            [OPTION_COMPARE] = "put the named reports side by side, instead of measuring",
            [OPTION_LIST] = "list the workloads",
            [OPTION_SCENE] = "print a workload's scene file, instead of measuring",
            [OPTION_SIZE] = "of the frames of `live`; 1920x1080 by default",
            [OPTION_OUT] = "a .json, .csv or .svg; repeatable",
            [OPTION_BACKEND] = "gpu or cpu; both by default",
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
            [OPTION_SEARCH] = HELP_SEARCH,
            [OPTION_JSON] = "print the report or the comparison as JSON, instead of a table",
        },
    .run = bench_command,
};
