#version 430 core
// Once fish are added or removed, copies those of a species that stay to the start of its new slots.
#include "../dispatch.glsl"
#include "../model/layout.h"

layout(location = 1) uniform uvec2 firsts; // the species' first slot, before and after
layout(location = 3) uniform uint removed_count; // of all species; 0 if this one loses none
layout(location = 4) uniform bool has_behaviors;

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Bodies { Body bodies[]; };
layout(std430, binding = 2) readonly buffer Behaviors { BehaviorState behaviors[]; };
layout(std430, binding = 3) writeonly buffer NextMotions { Motion next_motions[]; };
layout(std430, binding = 4) writeonly buffer NextBodies { Body next_bodies[]; };
layout(std430, binding = 5) writeonly buffer NextBehaviors { BehaviorState next_behaviors[]; };
layout(std430, binding = 6) buffer Removal {
    uint kept[DISPATCH_SLOTS]; // so far, by species
    uint removed[];            // ids
};
layout(location = 5) uniform uint species;

#define id_at(place) removed[place]
#include "../find_id.glsl"

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motions[item()];
    uint slot = firsts.y + item() - firsts.x;
    if (removed_count > 0u) {
        if (removed[find_id(motion.id, 0u, removed_count)] == motion.id) {
            return;
        }
        slot = firsts.y + atomicAdd(kept[species], 1u);
    }
    next_motions[slot] = motion;
    next_bodies[slot] = bodies[item()];
    if (has_behaviors) {
        next_behaviors[slot] = behaviors[item()];
    }
}
