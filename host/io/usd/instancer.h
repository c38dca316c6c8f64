// Fish as a time-sampled PointInstancer. The text keeps all samples of one attribute together, so
// each is spooled to a file of its own, and those are joined at the end.
#ifndef SHOAL_IO_USD_INSTANCER_H
#define SHOAL_IO_USD_INSTANCER_H

#include "io/sink.h"
#include "io/usd/material.h"

typedef struct Instancer Instancer;

// Borrows the sink.
Instancer *instancer_create(const Sink *sink, const UsdMaterials *materials, ShoalError *error);
void instancer_destroy(Instancer *instancer); // may be NULL

// `shown` is the scene at the snapshot's time.
bool instancer_add(Instancer *instancer, const Scene *shown, const Snapshot *snapshot,
                   ShoalError *error);

// The prim /Shoal/Fish. A failure shows in errno.
bool instancer_write(Instancer *instancer, FILE *file);

#endif
