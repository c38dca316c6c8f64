// Ends a fish's watch: it keeps what it made of the others, and offers itself to a hunter.
#include "../model/watch.h"
#include "species.glsl"

layout(std430, binding = 3) coherent buffer HuntTargets { HuntTarget hunt_targets[]; };
layout(std430, binding = 4) writeonly buffer Alerts { Alert alerts[]; };

void end_watch(uint slot, Threats threats, SearchCost cost) {
    // Thousands offer themselves to one hunter. Its best claim only falls, so one that is beaten by
    // any value read here has lost, however stale that value is, and need not queue for the atomic.
    Offer offer = threats.offer;
    if (USES(FEATURE_HUNTS) && offer.claim != NO_CLAIM) {
        bool has_lost = offer.claim > hunt_targets[offer.hunt_target].claim ||
                        offer.claim > atomicMin(hunt_targets[offer.hunt_target].claim, offer.claim);
        threats.offer.claim = has_lost ? NO_CLAIM : offer.claim;
    }
    alerts[slot] = watch(species.rules, threats, cost);
}
