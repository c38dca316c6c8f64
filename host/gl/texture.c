#include "gl/texture.h"

#include "gl/opengl.h"
#include "gl/program.h"

#include <stdlib.h>

// Textures are set up on a unit that no shader reads, so that no pass's binding is disturbed.
static const GLuint SPARE_UNIT = 15;

// How many times `size` can be halved, rounding down, before it is 1.
static int halvings(int size) {
    int count = 0;
    while (size >> (count + 1)) {
        count++;
    }
    return count;
}

void texture_bind(const Texture *texture, GLuint unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture->target, texture->id);
}

// The texture is bound. Only the level that is read is in use, so the next can be drawn to.
static void draw_mipmaps(const Texture *texture) {
    TextureDesc desc = texture->desc;
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(desc.mipmapper->id);
    glBindVertexArray(desc.mipmapper->empty_vertex_array);
    int last = halvings(desc.width | desc.height);
    for (int level = 1; level <= last; level++) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level - 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level - 1);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture->id, level);
        glViewport(0, 0, desc.width >> level ? desc.width >> level : 1,
                   desc.height >> level ? desc.height >> level : 1);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, last);
    glDeleteFramebuffers(1, &framebuffer);
}

static void fill(const Texture *texture, TexelFormat format, const void *texels) {
    TextureDesc desc = texture->desc;
    FormatInfo info = FORMATS[format];
    texture_bind(texture, SPARE_UNIT);
    if (desc.depth || desc.layers) {
        glTexSubImage3D(texture->target, 0, 0, 0, 0, desc.width, desc.height,
                        desc.depth + desc.layers, info.layout, info.type, texels);
    } else {
        glTexSubImage2D(texture->target, 0, 0, 0, desc.width, desc.height, info.layout, info.type,
                        texels);
    }
    if (desc.mipmapper && desc.mipmapper->id) {
        draw_mipmaps(texture);
    } else if (desc.mipmaps != MIPMAPS_NONE) {
        glGenerateMipmap(texture->target);
    }
}

static void set_sampling(GLenum target, TextureDesc desc) {
    const GLint filters[] = {GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR};
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filters[desc.mipmaps]);
    const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    GLint clamp = desc.is_shadow_map ? GL_CLAMP_TO_BORDER : GL_CLAMP_TO_EDGE;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        glTexParameteri(target, axes[i], desc.repeats ? GL_REPEAT : clamp);
    }
    if (desc.min_width) {
        glTexParameteri(target, GL_TEXTURE_MAX_LOD, halvings(desc.width / desc.min_width));
    }
    if (desc.is_shadow_map) {
        glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, (const float[4]){1, 1, 1, 1});
    }
}

Texture texture_create(TextureDesc desc) {
    ASSERT(!desc.depth || (!desc.layers && desc.mipmaps == MIPMAPS_NONE));
    GLenum flat = desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    flat = desc.layers ? GL_TEXTURE_2D_ARRAY : flat;
    Texture texture = {.target = desc.depth ? GL_TEXTURE_3D : flat, .desc = desc};
    texture.desc.texels = NULL;
    GLenum internal = FORMATS[desc.format].internal;
    GLsizei levels = desc.mipmaps == MIPMAPS_NONE ? 1 : 1 + halvings(desc.width | desc.height);
    glGenTextures(1, &texture.id);
    texture_bind(&texture, SPARE_UNIT);
    if (desc.samples > 1) {
        glTexStorage2DMultisample(texture.target, (GLsizei)desc.samples, internal, desc.width,
                                  desc.height, GL_TRUE);
        return texture;
    }
    if (desc.depth || desc.layers) {
        glTexStorage3D(texture.target, levels, internal, desc.width, desc.height,
                       desc.depth + desc.layers);
    } else {
        glTexStorage2D(texture.target, levels, internal, desc.width, desc.height);
    }
    set_sampling(texture.target, desc);
    if (desc.texels) {
        fill(&texture, desc.texel_format ? desc.texel_format : desc.format, desc.texels);
    }
    return texture;
}

void texture_destroy(Texture *texture) {
    glDeleteTextures(1, &texture->id);
    *texture = (Texture){0};
}

void texture_copy_buffer(GlDevice *device, const Texture *texture, Buffer *from) {
    buffer_bind(device, from, GL_PIXEL_UNPACK_BUFFER, ACCESS_PIXELS);
    fill(texture, texture->desc.format, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void texture_copy(const Texture *to, const Texture *from) {
    ASSERT(to->desc.width == from->desc.width && to->desc.height == from->desc.height);
    glCopyImageSubData(from->id, from->target, 0, 0, 0, 0, to->id, to->target, 0, 0, 0, 0,
                       from->desc.width, from->desc.height, 1);
}

// ---- Canvases ----

static Texture attach(CanvasDesc desc, GLenum attachment, TexelFormat format) {
    Texture texture =
        texture_create((TextureDesc){format, desc.width, desc.height, .samples = desc.samples,
                                     .is_shadow_map = desc.is_shadow_map});
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture.id, 0);
    return texture;
}

// Returns whether the device had room for it.
static bool assemble(Canvas *canvas, CanvasDesc desc) {
    *canvas = (Canvas){.width = desc.width, .height = desc.height};
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    if (desc.color_format) {
        canvas->color = attach(desc, GL_COLOR_ATTACHMENT0, desc.color_format);
    }
    if (desc.has_depth) {
        canvas->depth = attach(desc, GL_DEPTH_ATTACHMENT, FORMAT_DEPTH32F);
    }
    glDrawBuffer(desc.color_format ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool canvas_create(Canvas *canvas, GlDevice *device, CanvasDesc desc, ShoalError *error) {
    *canvas = (Canvas){0};
    int most = (int)device->limits.picture_side;
    if (desc.width > most || desc.height > most) {
        return FAIL(error, "%s draws pictures of at most %dx%d, not %dx%d", device->name, most,
                    most, desc.width, desc.height);
    }
    // If the size does not fit, find one that does, for the message.
    CanvasDesc tried = desc;
    while (!assemble(canvas, tried) && tried.width * tried.height > 1) {
        canvas_destroy(canvas);
        tried.width = (tried.width + 1) / 2;
        tried.height = (tried.height + 1) / 2;
    }
    bool ok = gl_device_check(device, error);
    if (tried.width == desc.width && tried.height == desc.height) {
        return ok;
    }
    canvas_destroy(canvas);
    return FAIL(error,
                "%s has no room to draw %dx%d, but has for %dx%d; or try a lower render.quality",
                device->name, desc.width, desc.height, tried.width, tried.height);
}

void canvas_destroy(Canvas *canvas) {
    glDeleteFramebuffers(1, &canvas->framebuffer);
    texture_destroy(&canvas->color);
    texture_destroy(&canvas->depth);
    *canvas = (Canvas){0};
}

void canvas_bind(const Canvas *canvas) {
    if (canvas->external) {
        saved_target_bind(canvas->external);
    } else {
        glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
        glViewport(0, 0, canvas->width, canvas->height);
    }
}

void canvas_clear(const Canvas *canvas, const float *color) {
    ASSERT(!canvas || !canvas->external);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas ? canvas->framebuffer : 0);
    if (!canvas || canvas->color.id) {
        glClearBufferfv(GL_COLOR, 0, color ? color : (const float[4]){0});
    }
    if (canvas && canvas->depth.id) {
        glClearBufferfv(GL_DEPTH, 0, &(float){1});
    }
}

void canvas_show(const Canvas *canvas, int x, int y, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, x, y, x + width, y + height,
                      GL_COLOR_BUFFER_BIT, canvas->width == width ? GL_NEAREST : GL_LINEAR);
}

// OpenGL's first row is the bottom one.
static void flip_rows(uint8_t *pixels, size_t row_size, size_t rows) {
    for (size_t row = 0; row < rows / 2; row++) {
        uint8_t *upper = pixels + row * row_size;
        uint8_t *lower = pixels + (rows - 1 - row) * row_size;
        for (size_t i = 0; i < row_size; i++) {
            uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}

bool canvas_read_into(const Canvas *canvas, GlDevice *device, int channels, uint8_t *pixels,
                      ShoalError *error) {
    ASSERT((channels == 3 || channels == 4) && canvas->color.desc.samples <= 1);
    canvas_bind(canvas);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, canvas->width, canvas->height, channels == 4 ? GL_RGBA : GL_RGB,
                 GL_UNSIGNED_BYTE, pixels);
    flip_rows(pixels, (size_t)channels * (size_t)canvas->width, (size_t)canvas->height);
    return gl_device_check(device, error);
}

uint8_t *canvas_read(const Canvas *canvas, GlDevice *device, ShoalError *error) {
    uint8_t *pixels = allocate((size_t)canvas->height, 3 * (size_t)canvas->width, error);
    if (pixels && !canvas_read_into(canvas, device, 3, pixels, error)) {
        free(pixels);
        return NULL;
    }
    return pixels;
}

void canvas_read_floats(const Canvas *canvas, float *pixels) {
    canvas_bind(canvas);
    glReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_FLOAT, pixels);
}
