// One invocation an item, as dispatched by pass_dispatch in host/gl/pass.c.

#ifndef GROUP_SIZE
#define GROUP_SIZE 128
#endif

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform uvec2 items; // the first, and one past the last

uint item() {
    return items.x + gl_GlobalInvocationID.x;
}

// The last work group may have more invocations than there are items left.
bool is_past_end() {
    return item() >= items.y;
}
