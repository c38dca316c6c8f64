#include "sim/backend.h"

#include "sim/search.h"

#include "glsl/model/spawn.h"

#include <stdlib.h>
#include <string.h>

bool fish_arrays_allocate(FishArrays *fish, uint32_t count, bool with_behaviors,
                          ShoalError *error) {
    fish->motion = allocate(count, sizeof *fish->motion, error);
    fish->body = allocate(count, sizeof *fish->body, error);
    fish->behavior = with_behaviors ? allocate(count, sizeof *fish->behavior, error) : NULL;
    return fish->motion && fish->body && (fish->behavior || !with_behaviors);
}

bool fish_arrays_resize(FishArrays *fish, uint32_t count, ShoalError *error) {
    bool ok = true;
    fish->motion = resize_array(fish->motion, count, sizeof *fish->motion, &ok);
    fish->body = resize_array(fish->body, count, sizeof *fish->body, &ok);
    if (fish->behavior) {
        fish->behavior = resize_array(fish->behavior, count, sizeof *fish->behavior, &ok);
    }
    return ok || FAIL(error, "out of memory");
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

static int compare_with_placement(const void *id, const void *placement) {
    return compare_ids(id, &((const Placement *)placement)->motion.id);
}

void place_fish(Motion *motion, Body *body, BehaviorState *behavior, const Placement *fish,
                uint32_t count) {
    bool is_among = motion->id >= fish[0].motion.id && motion->id <= fish[count - 1].motion.id;
    const Placement *given =
        is_among ? bsearch(&motion->id, fish, count, sizeof *fish, compare_with_placement) : NULL;
    if (given && behavior && is_waiting(*motion, *behavior)) {
        behavior->clock = 0; // or its turn would be taken for a hunter's rest
        behavior->target = 0;
    }
    if (given) {
        bool stays = memcmp(&motion->position, &given->motion.position, sizeof(int3)) == 0;
        motion->position = given->motion.position;
        motion->velocity = given->motion.velocity;
        motion->flags =
            with_place(motion->flags & ~FLAG_ABSENT, stays ? place_in(motion->flags) : 0);
        body->orientation = given->orientation;
    }
}

bool removal_has(Removal removal, uint32_t id) {
    return removal.count > 0 && id >= removal.ids[0] && id <= removal.ids[removal.count - 1] &&
           bsearch(&id, removal.ids, removal.count, sizeof id, compare_ids);
}

void log_catch(CatchLog *log, uint32_t hunter, Motion prey, uint32_t step) {
    uint32_t place = 0;
#pragma omp atomic capture
    place = log->counters.catch_count++;
    if (place < MAX_LOGGED_CATCHES) {
        log->catches[place] = (Catch){prey.position, prey.id, hunter, .step_number = step};
    }
}

const char *const SEARCH_NAMES[SEARCH_KINDS + 1] = {
    "auto", "flat-texture", "flat-storage", "queue-texture", "queue-storage", NULL};
