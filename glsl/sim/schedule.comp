#version 430 core
// Lists the fish that search for their neighbors in this step, so that no lane of the search idles.
#include "fetch.glsl"
#include "list_append.glsl"
#include "../model/school.h"

void main() {
    if (!is_past_end() && is_scheduled(species, motion_at(source_of(item())), step_number)) {
        append_to_list(item());
    }
}
