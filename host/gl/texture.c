#include "gl/texture.h"

// Set-up happens on a unit that no shader reads, so that it disturbs no binding.
static const int SPARE_UNIT = 15;

static GLsizei level_count(TexturePlan plan) {
    GLsizei levels = 1;
    while (plan.levels != LEVELS_NONE && (plan.width | plan.height) >> levels) {
        levels++;
    }
    return levels;
}

void texture_bind(const Texture *texture, int unit) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(texture->target, texture->name);
}

Texture texture_create(TexturePlan plan) {
    GLenum flat = plan.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    flat = plan.layers ? GL_TEXTURE_2D_ARRAY : flat;
    Texture texture = {.target = plan.depth ? GL_TEXTURE_3D : flat, .plan = plan};
    glGenTextures(1, &texture.name);
    texture_bind(&texture, SPARE_UNIT);
    if (plan.samples > 1) {
        glTexStorage2DMultisample(texture.target, (GLsizei)plan.samples, plan.format, plan.width,
                                  plan.height, GL_TRUE);
        return texture;
    }
    if (plan.depth) {
        glTexStorage3D(texture.target, 1, plan.format, plan.width, plan.height, plan.depth);
    } else if (plan.layers) {
        glTexStorage3D(texture.target, level_count(plan), plan.format, plan.width, plan.height,
                       plan.layers);
    } else {
        glTexStorage2D(texture.target, level_count(plan), plan.format, plan.width, plan.height);
    }
    const GLint filters[] = {GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR};
    glTexParameteri(texture.target, GL_TEXTURE_MIN_FILTER, filters[plan.levels]);
    const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        glTexParameteri(texture.target, axes[i], plan.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    return texture;
}

void texture_destroy(Texture *texture) {
    glDeleteTextures(1, &texture->name);
    *texture = (Texture){0};
}

void texture_fill(const Texture *texture, GLenum layout, GLenum type, const void *texels) {
    TexturePlan plan = texture->plan;
    texture_bind(texture, SPARE_UNIT);
    int slices = plan.depth ? plan.depth : plan.layers;
    if (slices) {
        glTexSubImage3D(texture->target, 0, 0, 0, 0, plan.width, plan.height, slices, layout, type,
                        texels);
    } else {
        glTexSubImage2D(texture->target, 0, 0, 0, plan.width, plan.height, layout, type, texels);
    }
    if (plan.levels != LEVELS_NONE) {
        glGenerateMipmap(texture->target);
    }
}

void texture_copy(const Texture *texture, GLenum layout, GLenum type, GlDevice *device,
                  Buffer *from) {
    buffer_bind(device, from, GL_PIXEL_UNPACK_BUFFER, ACCESS_PIXELS);
    texture_fill(texture, layout, type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}
