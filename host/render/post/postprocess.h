// The last of a frame: the layers are joined, and what is bright spills over what is not.
#ifndef SHOAL_RENDER_POST_POSTPROCESS_H
#define SHOAL_RENDER_POST_POSTPROCESS_H

#include "render/context.h"

typedef struct {
    Program glare, bloom, present;
    Canvas halos[2];
} PostProcess;

bool postprocess_create(PostProcess *postprocess, RenderContext *context, const char *defines,
                        ShoalError *error);
void postprocess_destroy(PostProcess *postprocess);
bool postprocess_resize(PostProcess *postprocess, RenderContext *context, int width, int height,
                        ShoalError *error);

void postprocess_present(PostProcess *postprocess, RenderContext *context, const Texture *solids,
                         const Canvas *target, bool has_alpha);

#endif
