// What explain.comp tells of one fish: how the step that is about to be taken will treat it.
#ifndef SHOAL_GLSL_INSPECT_LAYOUT_H
#define SHOAL_GLSL_INSPECT_LAYOUT_H

#include "../model/layout.h"

#define MAX_INSPECTIONS 24
#define MAX_LISTED 256

STRUCT(Inspection) {
    Motion motion;
    Body body;
    BehaviorState behavior;
    float3 next_velocity; // if it reconsiders its neighbors in this step, before any hard stop
    uint slot;            // NO_CLAIM for none
    uint species;
    uint neighbor_count;
    float room;        // its own separation radius, in meters
    uint listed_count; // of `neighbors`
    // Each rule's own force in m/s^2, before priorities apply, by its number in rule_table.h. w is
    // 1 if the rule applies to this fish, and else 0.
    float4 forces[RULE_COUNT];
    float4 neighbors[MAX_LISTED]; // offsets in meters, in no order
};

#endif
