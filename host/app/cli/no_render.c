#include "app/cli/commands.h"
#include "app/cli/real_time.h"
#include "base/os/context.h"

bool render_command(const Options *options, ShoalError *error) {
    (void)options;
    return FAIL(error, NO_OPENGL ", and cannot draw");
}

bool real_time_count(const Scene *scene, WorldOptions options, int width, int height,
                     uint32_t *count, ShoalError *error) {
    (void)scene, (void)options, (void)width, (void)height;
    *count = 0;
    return FAIL(error, NO_OPENGL);
}
