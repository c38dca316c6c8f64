// Stands in for gl/ in a build without OpenGL. With no device, none of these is reached.
#include "app/bench/benchmark.h"
#include "base/os/context.h"

const ContenderType BASELINE_CONTENDER, DRAW_CONTENDER;

bool machine_describe_device(Report *report, GlDevice *device, ShoalError *error) {
    (void)report, (void)device;
    return FAIL(error, NO_OPENGL);
}
