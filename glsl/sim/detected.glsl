// The fish that react.comp and claim.comp take: those that detect.comp has listed. A scene with too many
// predators for detect.comp takes all fish.
#define LIST_BINDING 7
#include "list_read.glsl"

bool is_past_detected() {
    return is_past_end() || (!USES(FEATURE_MANY_OTHERS) && is_beyond_list());
}

uint detected_slot() {
    return USES(FEATURE_MANY_OTHERS) ? item() : listed[item()];
}
