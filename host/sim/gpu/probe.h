// Whether a driver's arithmetic can give the cpu backend's bits. OpenGL does not promise it.
#ifndef SHOAL_SIM_GPU_PROBE_H
#define SHOAL_SIM_GPU_PROBE_H

#include "gl/device.h"

typedef struct {
    bool rounds_to_nearest; // with ties to even
    bool honors_precise;    // does not fuse a multiply with an add
} Arithmetic;

bool probe_arithmetic(GlDevice *device, Arithmetic *arithmetic, ShoalError *error);

#endif
