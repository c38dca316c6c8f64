// The last of a frame: the layers are joined, and what is bright spills over what is not.
#ifndef SHOAL_RENDER_POSTPROCESS_H
#define SHOAL_RENDER_POSTPROCESS_H

#include "render/context.h"

typedef struct {
    Program glare, bloom, present;
    Canvas halos[2];
} Lens;

bool lens_create(Lens *lens, Studio *studio, ShoalError *error);
void lens_destroy(Lens *lens);
bool lens_resize(Lens *lens, Studio *studio, int width, int height, ShoalError *error);

void lens_present(Lens *lens, Studio *studio, const Texture *solids, const Canvas *target);

#endif
