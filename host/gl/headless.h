// Choosing and opening a device with no window or display.
#ifndef SHOAL_GL_HEADLESS_H
#define SHOAL_GL_HEADLESS_H

#include "gl/device.h"

// Opens a device by its number, and makes it current. After a failure, `seen` holds what could
// be learned about it. `seen` may be NULL.
GlDevice *headless_open_number(int number, bool strict, GlDevice *seen, ShoalError *error);

// `choice` is a number or part of a name. NULL prefers a discrete GPU, then an integrated one,
// then software. A choice that matches nothing is bad input, from `where`.
GlDevice *headless_open(const char *choice, Location where, bool strict, ShoalError *error);

void headless_close(GlDevice *device);

#endif
