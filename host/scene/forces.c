#include "scene/forces.h"

#include <stdlib.h>
#include <string.h>

bool forces_copy(Forces *forces, const Forces *from, ShoalError *error) {
    forces->of = allocate(from->count, sizeof *from->of, error);
    forces->count = forces->of ? from->count : 0;
    if (forces->count > 0) {
        memcpy(forces->of, from->of, from->count * sizeof *from->of);
    }
    return forces->of != NULL;
}

static int compare_with_force(const void *id, const void *force) {
    return compare_ids(id, &((const OutsideForce *)force)->id);
}

float3 forces_find(const Forces *forces, uint32_t id) {
    if (id < forces->count && forces->of[id].id == id) {
        return forces->of[id].force;
    }
    const OutsideForce *found =
        forces->count ? bsearch(&id, forces->of, forces->count, sizeof *found, compare_with_force)
                      : NULL;
    return found ? found->force : make3(0, 0, 0);
}
