#include "sim/backend.h"

#include <stdlib.h>
#include <string.h>

bool fish_arrays_allocate(FishArrays *fish, uint32_t count, bool with_behaviors,
                          ShoalError *error) {
    fish->motion = allocate(count, sizeof *fish->motion, error);
    fish->body = allocate(count, sizeof *fish->body, error);
    fish->behavior = with_behaviors ? allocate(count, sizeof *fish->behavior, error) : NULL;
    return fish->motion && fish->body && (fish->behavior || !with_behaviors);
}

FishArrays fish_arrays_from(FishArrays fish, uint32_t first) {
    return (FishArrays){fish.motion + first, fish.body + first,
                        fish.behavior ? fish.behavior + first : NULL};
}

void fish_arrays_copy(FishArrays to, FishArrays from, uint32_t count) {
    memcpy(to.motion, from.motion, count * sizeof *to.motion);
    memcpy(to.body, from.body, count * sizeof *to.body);
    if (to.behavior && from.behavior) {
        memcpy(to.behavior, from.behavior, count * sizeof *to.behavior);
    }
}

void fish_arrays_free(FishArrays *fish) {
    free(fish->motion);
    free(fish->body);
    free(fish->behavior);
    *fish = (FishArrays){0};
}

void place_fish(Motion *motion, Body *body, const Fish *fish) {
    motion->position = fish->motion.position;
    motion->velocity = fish->motion.velocity;
    motion->flags &= ~FLAG_ABSENT;
    body->orientation = fish->body.orientation;
}
