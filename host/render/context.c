#include "render/context.h"

#include "body/paint.h"

void dispatch_for_fish(RenderContext *context, Pass pass) {
    const Model *model = &context->world->model;
    for (uint32_t i = 0; i < model->species_count; i++) {
        pass_select_record(pass, "SpeciesDrawBlock", &context->species_draws, i);
        pass_dispatch(pass, model->slots[i].first, model->slots[i].count);
    }
    pass_end(pass);
}

void draw_fullscreen(RenderContext *context, Pass pass) {
    glBindVertexArray(context->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    pass_end(pass);
}

void set_alpha_to_coverage(const RenderContext *context, PFNGLENABLEPROC set) {
    if (context->effects.samples > 1 && !context->is_embedded) {
        set(GL_SAMPLE_ALPHA_TO_COVERAGE);
        set(GL_SAMPLE_ALPHA_TO_ONE);
    }
}

float3 linear_color(const double srgb[3]) {
    return make3((float)srgb_to_linear(srgb[0]), (float)srgb_to_linear(srgb[1]),
                 (float)srgb_to_linear(srgb[2]));
}
