// False colors, and the key to them in the picture's corner.
#ifndef SHOAL_RENDER_OVERLAY_LEGEND_H
#define SHOAL_RENDER_OVERLAY_LEGEND_H

#include "render/context.h"

typedef struct LegendVertex LegendVertex;

typedef struct {
    Buffer buffer;
    VertexInput input;
    LegendVertex *vertices;
    int count;
} Legend;

// The sRGB color that stands for a species.
void legend_species_color(uint32_t species, double color[3]);

// Sets the fields of `env` that say how fish are colored.
void legend_set_coloring(Environment *env, const Scene *scene);

// Start from a zeroed one, and call legend_destroy even after a failure.
bool legend_create(Legend *legend, RenderContext *context, ShoalError *error);
void legend_destroy(Legend *legend);

// Draws nothing unless fish have false colors.
void legend_draw(Legend *legend, RenderContext *context, const Canvas *target);

#endif
