// What a fish of another species adds to a search, for each kind of relation.
#include "../../model/react.h"
#include "../fetch.glsl"
#include "../fetch_body.glsl"
#include "../species.glsl"

layout(std430, binding = 5) readonly buffer Behaviors { BehaviorState behaviors[]; };

// For any relation but that to hunters.
Neighborhood visit_threat(Neighborhood near, bool is_capsule, Relation relation, Swimmer fish, Eye eye,
                          NeighborSample other, uint packed_velocity, uint slot) {
    if (!USES(FEATURE_CAPSULES) || !is_capsule) {
        near = accumulate(near, relation.senses, eye, other, packed_velocity, -1);
    } else {
        near = accumulate_capsule(near, species.tank, relation, fish, other, packed_velocity,
                               body_at(source_of(slot)).orientation);
    }
    return near;
}

Offer visit_hunter(Offer offer, Relation relation, Swimmer fish, NeighborSample other, uint slot) {
    uint from = source_of(slot);
    return consider_hunter(offer, relation, fish.id, other, motion_at(from).id, behaviors[from], from);
}
