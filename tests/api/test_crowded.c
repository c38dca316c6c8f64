// The errors and warnings that a caller gets about crowds, on the backend under test.
#include "support.h"

static void count_warning(void *user, const char *message) {
    assert_contains(message, "`neighbors` is an estimate");
    ++*(int *)user;
}

static ShoalWorld *create(int *warnings) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = FIXTURES "/late-crowd.ini";
    def.backend = test_backend() == BACKEND_GPU ? SHOAL_BACKEND_GPU : SHOAL_BACKEND_CPU;
    def.warn = count_warning;
    def.user = warnings;
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world);
    return world;
}

static void assert_refused_at(const ShoalWorld *world, uint32_t step) {
    assert_int_equal(test_error.status, SHOAL_FAILURE);
    assert_contains(test_error.message, " shy ");
    assert_contains(test_error.message, "`crowds = sample`");
    assert_int_equal(shoal_step_number(world), step);
}

TEST(a_world_that_refused_a_crowd_resumes_with_sampling_and_warns_once) {
    int warnings = 0;
    ShoalSummary summary;
    ShoalWorld *world = create(&warnings);
    assert_false(shoal_step(world, 1000000, &test_error)); // with no call that waits
    assert_refused_at(world, 4);
    MUST(shoal_summarize(world, &summary, &test_error));
    assert_int_equal(summary.crowded + (uint64_t)warnings, 0);

    MUST(shoal_set(world, "world.crowds=sample", &test_error));
    for (uint64_t steps = 1; steps <= 2; steps++) {
        MUST(shoal_step(world, 1, &test_error) && shoal_summarize(world, &summary, &test_error));
        assert_int_equal(summary.crowded, steps * 135000);
        assert_int_equal(warnings, 1);
    }

    MUST(shoal_reset(world, "world.crowds", &test_error));
    assert_false(shoal_step(world, 2, &test_error) && shoal_read(world, &(size_t){0}, &test_error));
    assert_refused_at(world, 6);
    ShoalSummary again;
    MUST(shoal_summarize(world, &again, &test_error));
    assert_int_equal(again.checksum, summary.checksum);
    shoal_destroy(world);
}

TEST(the_step_count_matches_the_fish_if_sampling_starts_before_a_refusal_is_reported) {
    int warnings = 0;
    ShoalWorld *world = create(&warnings);
    ShoalError ignored;
    shoal_step(world, 6, &ignored); // the cpu refuses here, and the gpu at the next wait
    MUST(shoal_set(world, "world.crowds=sample", &test_error));
    shoal_step(world, 1, &ignored);
    shoal_finish(world, &ignored);

    ShoalWorld *twin = create(&warnings);
    ShoalSummary got;
    ShoalSummary expected;
    MUST(shoal_step(twin, 4, &test_error) && shoal_set(twin, "world.crowds=sample", &test_error) &&
         shoal_step(twin, shoal_step_number(world) - 4, &test_error) &&
         shoal_summarize(twin, &expected, &test_error) &&
         shoal_summarize(world, &got, &test_error));
    assert_int_equal(got.checksum, expected.checksum);
    shoal_destroy(twin);
    shoal_destroy(world);
}
