// What the C tests share: comparisons that fail on NaN, an OpenGL device, files, and Trial, which
// holds a scene, its world and a copy of its fish.
#pragma once

#include "sim/analysis/stats.h"
#include "sim/reference/notation.h"
#include "sim/world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

// Defines a test, and enters it in the list that the `main` of support.c runs.
#define TEST(name)                                                                                 \
    static void name(void **unused);                                                               \
    __attribute__((constructor)) static void enter_##name(void) {                                  \
        enter_test((struct CMUnitTest)cmocka_unit_test(name));                                     \
    }                                                                                              \
    static void name(__attribute__((unused)) void **unused)

void enter_test(struct CMUnitTest test);

// Unlike cmocka's own failures, this one is known not to return.
PRINTF_LIKE(3, 4) _Noreturn void fail_at(const char *file, int line, const char *format, ...);
void check_between(double value, double least, double most, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#define assert_between(value, least, most)                                                         \
    check_between((double)(value), least, most, #value, __FILE__, __LINE__)
#define assert_near(value, expected, by) assert_between(value, (expected) - (by), (expected) + (by))
#define assert_at_most(value, most) assert_between(value, -HUGE_VAL, most)
#define assert_at_least(value, least) assert_between(value, least, HUGE_VAL)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

// For a call that takes `&test_error` and must succeed.
extern ShoalError test_error;
#define MUST(call) ((call) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", test_error.message))

// A device in strict mode, opened on first use. Any error that the driver reports fails the test.
GlDevice *test_device(void);

// The backend that SHOAL_TEST_BACKEND names, or cpu.
BackendKind test_backend(void);
WorldOptions test_options(BackendKind backend);

// Writes a file in the test's own folder, and returns `name`.
const char *test_file(const char *name, const char *text);
const char *test_bytes(const char *name, const void *bytes, size_t size);

void assert_bad_input(const ShoalError *error, const char *place, const char *words);

// An unbaked scene that has been through a saved file, and through an edit that changes nothing.
Scene *saved_and_copied(const Scene *scene);

typedef struct {
    Scene *scene;
    State state; // as of the last trial_run
    World *world;
} Trial;

// Parses a scene and spawns its fish. They can be changed until the first trial_run. A species that
// names no model is `reynolds`, so that a test meets only the rules that it switches on.
PRINTF_LIKE(1, 2) Trial trial_of(const char *format, ...);
Trial trial_built_in(const char *name, const char *settings); // one NAME.KEY=VALUE a line
void trial_read(Trial *trial, const char *csv_text);
void trial_place(Trial *trial, uint32_t index, Vec position, Vec velocity);

// Without this, the first trial_run starts on test_backend().
void trial_start(Trial *trial, WorldOptions options);
void trial_run(Trial *trial, uint32_t steps);
void trial_free(Trial *trial);

// Takes the steps on a backend, frees the trial, and returns the last state's checksum.
uint64_t trial_checksum(Trial trial, WorldOptions options, uint32_t steps);

// Takes the steps, and fails unless the reference agrees with each.
void trial_verify(Trial *trial, uint32_t steps);

Vec position_of(const Trial *trial, uint32_t index);
Vec velocity_of(const Trial *trial, uint32_t index);
Quat orientation_of(const Trial *trial, uint32_t index);
double distance_between(const Trial *trial, uint32_t a, uint32_t b);
double degrees_between(Vec a, Vec b);
uint32_t nearest_to(const Trial *trial, uint32_t index);
double candidates_of(const Trial *trial);         // the mean for one fish
ShoalStatistics structure_of(const Trial *trial); // of the first species
Vec centroid_of(const Trial *trial, uint32_t species);
