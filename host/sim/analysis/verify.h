// Comparing a backend with the reference.
//
// Flocking is chaotic, so two long runs of different arithmetic cannot be compared. Instead both
// take one step from the same state, and then both go on from the backend's result.
#pragma once

#include "sim/world.h"

// The parts of a fish that are floats, and so have a tolerance.
typedef enum {
    CHECK_VELOCITY,
    CHECK_STEERING,
    CHECK_ALARM,
    CHECK_ORIENTATION,
    CHECK_SPIN,
    CHECK_PHASE,
    CHECK_KINDS,
} Check;

extern const char *const CHECK_NAMES[CHECK_KINDS];

// Counts are of fish-steps.
typedef struct {
    uint64_t compared;
    uint64_t capped;           // crowded or affected by one that was, so not compared
    uint64_t excused;          // off, but by a decision that lay within rounding of its threshold
    uint64_t mismatched;       // off, or not a valid fish at all
    double worst[CHECK_KINDS]; // the largest error as a share of its tolerance, excused ones aside
    char first_mismatch[256];
    uint64_t trail; // a hash of every state that was checked
} Verdict;

typedef struct {
    uint32_t steps;
    uint32_t every;  // check the first step of every so many
    uint32_t sample; // fish of each species that the reference recomputes in a step, on average
    int threads;
    void (*progress)(void *user, uint32_t steps_taken); // may be NULL
    void *user;
} VerifyPlan;

// A sample that keeps a checked step to a fraction of a second.
uint32_t verify_default_sample(uint32_t fish_count);

typedef struct Verifier Verifier;

// For states of `fish_count` fish. Borrows `scene`, which must be baked.
Verifier *verifier_create(const Scene *scene, uint32_t fish_count, ShoalError *error);
void verifier_destroy(Verifier *verifier);

// Adds one step to `verdict`. Every fish is checked for a valid state, and a seeded sample
// against the reference. Allocates nothing.
void verify_step(Verifier *verifier, const State *before, const State *after, VerifyPlan plan,
                 Verdict *verdict);

// Steps `world`, and checks it against `scene`. Fails only if the world cannot be run.
bool verify_world(const Scene *scene, World *world, VerifyPlan plan, Verdict *verdict,
                  ShoalError *error);

// Why the verdict is a failure, or NULL if it is a pass.
const char *verdict_fault(const Verdict *verdict);
