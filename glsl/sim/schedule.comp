#version 430 core
// Lists the fish that are due to reconsider their neighbors, so that no lane of the search idles.
#include "fetch.glsl"
#include "list_append.glsl"
#include "../model/school.h"

void main() {
    if (!is_past_end() && is_due(species, motion_at(source_of(item())), step_number)) {
        append_to_list(item());
    }
}
