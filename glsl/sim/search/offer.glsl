// How a fish offers itself to a hunter, and the buffer for its Alert.
#include "../../model/react.h"

layout(std430, binding = 3) coherent buffer HuntTargets { HuntTarget hunt_targets[]; };
layout(std430, binding = 4) buffer Alerts { Alert alerts[]; };

// Returns the offer, with NO_CLAIM if it has already lost. Thousands of fish offer themselves to one hunter,
// whose best claim only falls. So a claim that even a stale value beats has lost, and can skip the atomic.
Offer make_offer(Offer offer) {
    if (USES(FEATURE_HUNTS) && offer.claim != NO_CLAIM) {
        bool has_lost = offer.claim > hunt_targets[offer.hunt_target].claim ||
                        offer.claim > atomicMin(hunt_targets[offer.hunt_target].claim, offer.claim);
        offer.claim = has_lost ? NO_CLAIM : offer.claim;
    }
    return offer;
}
