#include "support.h"

#include "base/os/os.h"
#include "io/tracks/start.h"
#include "scene/builder.h"
#include "scene/edit/edit.h"
#include "scene/files/bake.h"
#include "sim/analysis/stats.h"
#include "sim/analysis/verify.h"
#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "gl/device.h"

#include <stdlib.h>
#include <string.h>

ShoalError test_error;
static GlDevice *device;
static struct CMUnitTest tests[64];
static size_t test_count, run_count;

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_between(double value, double least, double most, const char *what, const char *file,
                   int line) {
    if (!(value >= least && value <= most)) {
        fail_at(file, line, "%s is %.9g, not from %.9g to %.9g", what, value, least, most);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        fail_at(file, line, "\"%s\" is not in \"%s\"", part, text ? text : "");
    }
}

GlDevice *test_device(void) {
    if (!device) {
        device = headless_open(NULL, (Location){0}, true, &test_error);
        MUST(device);
        // A driver that is asked for and missing must not be stood in for by another.
        const char *driver = getenv("GALLIUM_DRIVER");
        assert_contains(device->name, driver ? driver : "");
    }
    return device;
}

static int count_run(void **unused) {
    (void)unused;
    run_count++;
    return 0;
}

void enter_test(struct CMUnitTest test) {
    if (test_count == COUNT_OF(tests)) {
        abort();
    }
    test.setup_func = count_run;
    tests[test_count++] = test;
}

// An argument picks tests by name, with * and ? as wildcards.
int main(int argc, char **argv) {
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    int failures = _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL);
    headless_close(device);
    if (run_count == 0) {
        print_error("No test was run. Does the filter match a name?\n");
    }
    return failures > 0 || run_count == 0;
}

BackendKind test_backend(void) {
    const char *name = getenv("SHOAL_TEST_BACKEND");
    for (BackendKind backend = 0; name && backend < BACKEND_KINDS; backend++) {
        if (strcmp(name, BACKEND_NAMES[backend]) == 0) {
            return backend;
        }
    }
    assert_null(name);
    return BACKEND_CPU;
}

WorldOptions test_options(BackendKind backend) {
    WorldOptions options = world_default_options(backend);
    options.gpu.device = backend == BACKEND_GPU ? test_device() : NULL;
    const char *simd = getenv("SHOAL_TEST_SIMD");
    while (simd && options.simd > SIMD_PORTABLE && strcmp(simd, SIMD_NAMES[options.simd]) != 0) {
        options.simd--;
    }
    return options;
}

const char *test_bytes(const char *name, const void *bytes, size_t size) {
    FILE *file = os_open(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        fail_at(__FILE__, __LINE__, "cannot write %s", name);
    }
    return name;
}

const char *test_file(const char *name, const char *text) {
    return test_bytes(name, text, strlen(text));
}

void assert_bad_input(const ShoalError *error, const char *place, const char *words) {
    assert_int_equal(error->status, SHOAL_BAD_INPUT);
    assert_contains(error->message, place);
    assert_contains(error->message, words);
}

Scene *saved_and_copied(const Scene *scene) {
    char *text = scene_text(scene, &test_error);
    Scene *saved = text ? scene_parse("saved", text, NULL, 0, &test_error) : NULL;
    Scene *copy = saved ? scene_edited(saved, NULL, &test_error) : NULL;
    free(text);
    scene_free(saved);
    MUST(copy);
    return copy;
}

static Trial spawned(Scene *scene) {
    Trial trial = {.scene = scene};
    MUST(scene && scene_bake(scene, (BakeOptions){0}, &test_error) &&
         spawn_school(scene, &trial.state, &test_error));
    return trial;
}

Trial trial_of(const char *format, ...) {
    static char text[1 << 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Scene *scene = scene_draft("test.ini", text, NULL, 0, &test_error);
    MUST(scene);
    scene_assume_model(scene, SPECIES_REYNOLDS);
    MUST(scene_finalize(scene, &test_error));
    return spawned(scene);
}

Trial trial_built_in(const char *name, const char *settings) {
    static char text[1024];
    Override overrides[32];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", settings);
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        overrides[count++] = (Override){line, {"settings", 1}};
    }
    return spawned(scene_parse(name, NULL, overrides, count, &test_error));
}

void trial_read(Trial *trial, const char *csv_text) {
    LastMoment moment;
    double time = 0;
    state_free(&trial->state);
    MUST(last_moment_read(&moment, test_file("start.csv", csv_text), trial->scene,
                          (TrackOptions){0}, (WarningHandler){0}, &test_error) &&
         last_moment_to_state(&moment, trial->scene, &trial->state, &time, (WarningHandler){0},
                              &test_error));
    free(moment.fish);
}

void trial_place(Trial *trial, uint32_t index, Vec position, Vec velocity) {
    Tank tank = tank_of(trial->scene);
    Vec units = vec_scale(position, 1 / (double)tank.unit);
    Fish *fish = &trial->state.fish[index];
    fish->motion.position =
        make_int3((int)round(units.x), (int)round(units.y), (int)round(units.z));
    fish->motion.velocity = make3((float)velocity.x, (float)velocity.y, (float)velocity.z);
    fish->body = spawn_body(tank, fish->motion);
}

void trial_start(Trial *trial, WorldOptions options) {
    trial->world = world_create(trial->scene, &trial->state, options, &test_error);
    MUST(trial->world);
}

void trial_run(Trial *trial, uint32_t steps) {
    if (!trial->world) {
        trial_start(trial, test_options(test_backend()));
    }
    for (uint32_t i = 0; i < steps; i++) {
        world_step(trial->world);
    }
    MUST(world_read(trial->world, &trial->state, &test_error));
}

void trial_free(Trial *trial) {
    world_destroy(trial->world);
    state_free(&trial->state);
    scene_free(trial->scene);
    *trial = (Trial){0};
}

uint64_t trial_checksum(Trial trial, WorldOptions options, uint32_t steps) {
    trial_start(&trial, options);
    trial_run(&trial, steps);
    uint64_t checksum = state_checksum(&trial.state);
    trial_free(&trial);
    return checksum;
}

void trial_verify(Trial *trial, uint32_t steps) {
    Verdict verdict;
    VerifyPlan plan = {.steps = steps, .every = 1, .sample = 1000, .threads = 2};
    trial_run(trial, 0);
    MUST(verify_world(trial->scene, trial->world, plan, &verdict, &test_error));
    if (verdict_fault(&verdict)) {
        fail_at(__FILE__, __LINE__, "%s", verdict_fault(&verdict));
    }
    trial_run(trial, 0);
}

static Vec units_of(const Trial *trial, uint32_t index) {
    int3 p = trial->state.fish[index].motion.position;
    return (Vec){p.x, p.y, p.z};
}

Vec position_of(const Trial *trial, uint32_t index) {
    return vec_scale(units_of(trial, index), (double)tank_of(trial->scene).unit);
}

Vec velocity_of(const Trial *trial, uint32_t index) {
    float3 v = trial->state.fish[index].motion.velocity;
    return (Vec){(double)v.x, (double)v.y, (double)v.z};
}

Quat orientation_of(const Trial *trial, uint32_t index) {
    float4 q = trial->state.fish[index].body.orientation;
    return (Quat){{(double)q.x, (double)q.y, (double)q.z}, (double)q.w};
}

double distance_between(const Trial *trial, uint32_t a, uint32_t b) {
    return vec_length(vec_sub(position_of(trial, a), position_of(trial, b)));
}

double degrees_between(Vec a, Vec b) {
    return to_degrees(atan2(vec_length(vec_cross(a, b)), vec_dot(a, b)));
}

uint32_t nearest_to(const Trial *trial, uint32_t index) {
    uint32_t nearest = index;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < trial->state.count; i++) {
        Vec apart = vec_sub(units_of(trial, i), units_of(trial, index));
        if (i != index && vec_dot(apart, apart) < least) {
            least = vec_dot(apart, apart);
            nearest = i;
        }
    }
    return nearest;
}

Vec centroid_of(const Trial *trial, uint32_t species) {
    Vec sum = VEC_ZERO;
    double count = 0;
    for (uint32_t i = 0; i < trial->state.count; i++) {
        if (trial->state.fish[i].species == species) {
            sum = vec_add(sum, position_of(trial, i));
            count++;
        }
    }
    return vec_scale(sum, 1 / count);
}

double candidates_of(const Trial *trial) {
    double mean = 0;
    MUST(mean_candidates(&trial->world->model, &trial->state, &mean, &test_error));
    return mean;
}

ShoalStatistics structure_of(const Trial *trial) {
    ShoalStatistics structure;
    MUST(school_measure(trial->scene, &trial->state, 0, &structure, &test_error));
    return structure;
}
