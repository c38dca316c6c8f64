// Stands in for the driver in a build without OpenGL, where no context ever opens.
#include "gl/state.h"

bool gl_device_attach(GlDevice *device, GlLoader loader, bool strict, ShoalError *error) {
    (void)device, (void)loader, (void)strict;
    return FAIL(error, NO_OPENGL);
}

void gl_save_units(int textures[KEPT_UNITS]) {
    textures[0] = 0;
}

void gl_restore_units(const int textures[KEPT_UNITS]) {
    (void)textures;
}
