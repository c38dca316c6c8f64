// The fish that watch.comp and claim.comp take: those that glance.comp has listed, or in a scene that
// watches more than a few, all.
#define LIST_BINDING 7
#include "list_read.glsl"

bool is_past_watchers() {
    return is_past_end() || (!USES(FEATURE_WATCH_GRIDS) && is_beyond_list());
}

uint watcher_slot() {
    return USES(FEATURE_WATCH_GRIDS) ? item() : listed[item()];
}
