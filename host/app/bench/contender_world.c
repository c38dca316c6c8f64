#include "app/bench/contender.h"
#include "sim/analysis/verify.h"

#include <inttypes.h>
#include <string.h>

static void tune(World *world, Result *result) {
    while (world_tune(world, TUNE_NOW)) {
    }
    const Tuning *tuning = &world->backend->tuning;
    snprintf(result->search, sizeof result->search, "%s", SEARCH_NAMES[tuning->search.kind]);
    result->group_size = tuning->search.group_size;
    for (const SearchTrial *trial = tuning->trials; trial < tuning->trials + tuning->trial_count;
         trial++) {
        const char *name = SEARCH_NAMES[trial->search.kind];
        if (trial->agrees && trial->search.group_size == tuning->trials->search.group_size) {
            timings_add(&result->searches, trial->seconds, "%s", name);
        } else if (trial->agrees) {
            timings_add(&result->searches, trial->seconds, "%s/%u", name, trial->search.group_size);
        }
    }
}

static bool create(Entrant *entrant, ShoalError *error) {
    const Course *course = entrant->course;
    entrant->world = world_create(course->scene, &course->start, entrant->options, error);
    if (entrant->world && entrant->options.backend == BACKEND_GPU) {
        tune(entrant->world, entrant->result);
    }
    return entrant->world != NULL;
}

static bool rewind_world(Entrant *entrant, ShoalError *error) {
    (void)error;
    world_write(entrant->world, &entrant->course->start);
    return true;
}

static bool run(Entrant *entrant, uint32_t steps, ShoalError *error) {
    for (uint32_t i = 0; i < steps; i++) {
        world_step(entrant->world);
    }
    return world_finish(entrant->world, error);
}

static bool describe(Entrant *entrant, ShoalError *error) {
    Result *result = entrant->result;
    State state = {0};
    bool read = world_read(entrant->world, &state, error);
    if (read) {
        snprintf(result->checksum, sizeof result->checksum, "%016" PRIx64, state_checksum(&state));
        result->neighbors = state_mean_neighbors(&state);
        result->candidates = state_mean_candidates(&state);
        result->crowded = (double)entrant->world->totals.crowded / entrant->taken / state.count;
        result->bytes_per_fish = (double)entrant->world->backend->bytes / state.count;
    }
    state_free(&state);
    return read;
}

// Where every fish is capped there is none to compare, and the checksums are the check.
static bool verify(Entrant *entrant, ShoalError *error) {
    const Course *course = entrant->course;
    VerifyPlan plan = {1, 1, verify_default_sample(course->start.count) / 4,
                       .threads = entrant->options.threads};
    Verdict verdict = {0};
    if (!verify_world(course->scene, entrant->world, plan, &verdict, error)) {
        return false;
    }
    entrant->result->verified = (double)verdict.compared;
    return (verdict.mismatched == 0 && (verdict.compared > 0 || verdict.capped > 0)) ||
           FAIL(error, "%s got %s wrong, so its time counts for nothing: %s. See `shoal verify`",
                entrant->result->backend, course->workload->name,
                verdict.mismatched ? verdict.first_mismatch : "no fish was checked");
}

static void destroy(Entrant *entrant) {
    world_destroy(entrant->world);
}

const EntrantType WORLD_ENTRANT = {create, rewind_world, run, describe, verify, destroy};
