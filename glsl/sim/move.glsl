// Steers, moves and orients a fish. It is written to its new slot, so the fish stay in bucket order.
#include "fetch.glsl"
#include "fetch_body.glsl"
#include "../model/move.h"
#include "../model/orient.h"
#include "species.glsl"

layout(binding = 0) uniform usamplerBuffer alerts;
layout(binding = 1) uniform usamplerBuffer steerings;
layout(std430, binding = 0) writeonly buffer NextBodies { Body next_bodies[]; };
layout(std430, binding = 1) readonly buffer Minds { Mind minds[]; };
layout(std430, binding = 3) readonly buffer Quarries { Quarry quarries[]; };
layout(std430, binding = 4) writeonly buffer NextMotions { Motion next_motions[]; };
layout(std430, binding = 5) writeonly buffer NextMinds { Mind next_minds[]; };
layout(std430, binding = 6) buffer Totals { Counters totals; };

Alert alert_at(uint slot) {
    vec4 threat = uintBitsToFloat(texelFetch(alerts, 2 * int(slot)));
    uvec4 offer = texelFetch(alerts, 2 * int(slot) + 1);
    return Alert(threat.xyz, threat.w, offer.x, offer.y, offer.z, 0u);
}

Findings findings_for(Life life, uint slot, uint from) {
    Findings found = Findings(remembered(life), no_alert(), Prey(NO_CLAIM, life.motion));
    if (!USES(FEATURE_INTERVAL) || is_due(species, life.motion, step_number)) {
        uvec4 steering = texelFetch(steerings, int(slot));
        found.steering = Steering(uintBitsToFloat(steering.xyz), steering.w);
    }
    if (USES(FEATURE_WATCH) && species.first_watched < species.relations_end) {
        found.alert = alert_at(slot);
    }
    if (USES(FEATURE_HUNTS) && species.temper.hunt > 0.0) {
        Quarry quarry = quarries[from + species.quarry_shift];
        if (quarry.claim != NO_CLAIM) {
            found.prey = Prey(quarry.claim, motion_at(quarry.slot));
        }
    }
    return found;
}

// Returns false, and writes nothing, if the fish is deferred.
bool move_fish(uint slot) {
    uint from = source_of(slot);
    Life life = Life(motion_at(from), USES(FEATURE_MINDS) ? minds[from] : calm_mind());
    life = move(THE_SEA, species, life, findings_for(life, slot, from), step_number);
    if (!USES(FEATURE_CONTACTS) && (life.motion.tally & TALLY_DEFERRED) != 0u) {
        return false;
    }
    next_motions[slot] = life.motion;
    next_bodies[slot] = orient(species, body_at(from), life.motion);
    if (USES(FEATURE_MINDS)) {
        next_minds[slot] = life.mind;
    }

    if ((life.motion.tally & TALLY_CROWDED) != 0u && atomicAdd(totals.crowded_low, 1u) == ~0u) {
        atomicAdd(totals.crowded_high, 1u);
    }
    if ((life.motion.tally & TALLY_STOPPED) != 0u && atomicAdd(totals.stopped_low, 1u) == ~0u) {
        atomicAdd(totals.stopped_high, 1u);
    }
    if (USES(FEATURE_OBSTACLES) && loops_are_spent()) {
        atomicOr(totals.loop_was_cut, 1u);
    }
    return true;
}
