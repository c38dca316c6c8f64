// "Rules without neighbors" of docs/model.md.
#include "sim/reference/stages.h"

#define WANDER_KNOT 65536 // clock counts from one knot to the next
#define WANDER_RATE 8192  // clock counts in one beat of the tempo
#define LEVELING_GAIN 0.25

// ---- Those of glsl/model/rule_keys.h, for a weight of 1 and in units of force ----

static ApproxVec wander(const Swimmer *me) {
    uint32_t rate = (uint32_t)round(WANDER_RATE * me->constants->tempo * me->dt);
    uint32_t time = reference_bits(me, 0, PURPOSE_WANDER_CLOCK) + me->world->step * rate; // T
    uint32_t knot = time / WANDER_KNOT;                                                   // m
    Vec from = reference_vector_of(reference_bits(me, knot, PURPOSE_WANDER));
    Vec to = reference_vector_of(reference_bits(me, (knot + 1) % WANDER_KNOT, PURPOSE_WANDER));
    Vec noise = vec_lerp(from, to, eased((double)(time % WANDER_KNOT) / WANDER_KNOT));
    return avec_within(noise, ROUNDING * vec_length(vec_sub(to, from)));
}

// ---- The others ----

ApproxVec reference_add_listed_rules(const Swimmer *me, ApproxVec force) {
#define ADD(name, ...)                                                                             \
    if (me->species->name > 0) {                                                                   \
        force =                                                                                    \
            avec_add(force, avec_scale(name(me), me->species->name * me->constants->unit_force));  \
    }
    RULE_KEYS(ADD, NO_PARAMETER)
    return force;
}

ApproxVec reference_damp(const Swimmer *me, ApproxVec force) {
    return avec_mul(force, (Vec){1, 1 - me->species->vertical_damping, 1});
}

ApproxVec reference_leveling(const Swimmer *me) {
    double rate = LEVELING_GAIN * me->constants->tempo * me->species->vertical_damping;
    return avec((Vec){0, -rate * me->velocity.y, 0});
}
