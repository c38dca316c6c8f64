#include "sim/backend.h"

#include <stdlib.h>
#include <string.h>

bool slotted_allocate(Slotted *fish, uint32_t count, bool with_minds, ShoalError *error) {
    fish->motion = allocate(count, sizeof *fish->motion, error);
    fish->body = allocate(count, sizeof *fish->body, error);
    fish->mind = with_minds ? allocate(count, sizeof *fish->mind, error) : NULL;
    return fish->motion && fish->body && (fish->mind || !with_minds);
}

Slotted slotted_from(Slotted fish, uint32_t first) {
    return (Slotted){fish.motion + first, fish.body + first, fish.mind ? fish.mind + first : NULL};
}

void slotted_copy(Slotted to, Slotted from, uint32_t count) {
    memcpy(to.motion, from.motion, count * sizeof *to.motion);
    memcpy(to.body, from.body, count * sizeof *to.body);
    if (to.mind && from.mind) {
        memcpy(to.mind, from.mind, count * sizeof *to.mind);
    }
}

void slotted_free(Slotted *fish) {
    free(fish->motion);
    free(fish->body);
    free(fish->mind);
    *fish = (Slotted){0};
}

const char *const SIMD_NAMES[SIMD_KINDS + 1] = {"portable", "avx2", "avx512", NULL};

Simd simd_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
                   ? SIMD_AVX512
                   : SIMD_AVX2;
    }
#endif
    return SIMD_PORTABLE;
}

void place_fish(Motion *motion, Body *body, const Fish *fish) {
    motion->position = fish->motion.position;
    motion->velocity = fish->motion.velocity;
    motion->tally &= ~TALLY_ABSENT;
    body->orientation = fish->body.orientation;
}
