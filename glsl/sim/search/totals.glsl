// What the searches have to tell the host.
#include "../species.glsl"

layout(std430, binding = 2) buffer Totals { Counters totals; };

void report_cut_loops() {
    if (loops_are_spent()) {
        atomicOr(totals.loop_was_cut, 1u);
    }
}
