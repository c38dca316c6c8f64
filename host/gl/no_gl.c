// Stands in for this folder in a build without OpenGL, where no device ever opens.
#include "gl/headless.h"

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

GlDevice *headless_open_number(int number, bool strict, GlDevice *seen, ShoalError *error) {
    (void)number, (void)strict, (void)seen;
    error_fail(error, NO_OPENGL);
    return NULL;
}

GlDevice *headless_open(const char *choice, Location where, bool strict, ShoalError *error) {
    (void)choice, (void)where;
    return headless_open_number(0, strict, NULL, error);
}

void headless_close(GlDevice *device) {
    (void)device;
}
