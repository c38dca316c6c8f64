#version 430 core
// Moves each fish. Among obstacles, the few that may collide or are caught are left to collide.comp,
// so that no wave takes the long way for one of them.
#include "move.glsl"
#include "list_append.glsl"

void main() {
    if (!is_past_end() && !move_fish(item())) {
        append_to_list(item());
    }
}
