#ifndef SHOAL_IO_USD_CAMERA_H
#define SHOAL_IO_USD_CAMERA_H

#include "io/usd/moments.h"

// The prim /Shoal/Camera. `shutter` is in time codes.
void usd_write_camera(FILE *file, FILE *moments, double shutter);

#endif
