#version 430 core
// Moves the fish that move.comp has deferred.
#include "move.glsl"

#define LIST_BINDING 2
#include "list_read.glsl"

void main() {
    if (!is_past_end() && !is_beyond_list()) {
        move_fish(listed[item()]);
    }
}
