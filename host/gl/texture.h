// Textures of a fixed size. No shader writes one, so they need no barriers of their own.
#ifndef SHOAL_GL_TEXTURE_H
#define SHOAL_GL_TEXTURE_H

#include "gl/buffer.h"

// Whether there are smaller levels, and whether a lookup blends the two nearest.
typedef enum { LEVELS_NONE, LEVELS_NEAREST, LEVELS_BLENDED } Levels;

typedef struct {
    GLenum format;
    int width, height;
    int depth;        // 0 for a flat one
    int layers;       // 0 unless it is an array of flat ones
    uint32_t samples; // 0 or 1 for one
    bool repeats;
    Levels levels;
} TexturePlan;

typedef struct {
    GLuint name;
    GLenum target;
    TexturePlan plan;
} Texture;

// Filtered linearly.
Texture texture_create(TexturePlan plan);
void texture_destroy(Texture *texture);

void texture_bind(const Texture *texture, int unit);

// Each replaces all texels, and makes the smaller levels anew.
void texture_fill(const Texture *texture, GLenum layout, GLenum type, const void *texels);
void texture_copy(const Texture *texture, GLenum layout, GLenum type, GlDevice *device,
                  Buffer *from);

#endif
