#include "app/cli/commands.h"
#include "base/os/context.h"

bool render_command(const Options *options, ShoalError *error) {
    (void)options;
    return FAIL(error, NO_OPENGL ", and cannot draw");
}
