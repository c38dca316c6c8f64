#include "gl/canvas.h"

#include <stdlib.h>

static Texture attach(CanvasPlan plan, GLenum attachment, GLenum format) {
    Texture texture =
        texture_create((TexturePlan){format, plan.width, plan.height, .samples = plan.samples});
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture.name, 0);
    return texture;
}

// Returns whether the device had room for it.
static bool assemble(Canvas *canvas, CanvasPlan plan) {
    *canvas = (Canvas){.width = plan.width, .height = plan.height};
    glGenFramebuffers(1, &canvas->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    if (plan.color_format) {
        canvas->color = attach(plan, GL_COLOR_ATTACHMENT0, plan.color_format);
    }
    if (plan.has_depth) {
        canvas->depth = attach(plan, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    }
    glDrawBuffer(plan.color_format ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool canvas_create(Canvas *canvas, GlDevice *device, CanvasPlan plan, ShoalError *error) {
    *canvas = (Canvas){0};
    int most = (int)device->limits.picture_side;
    if (plan.width > most || plan.height > most) {
        return FAIL(error, "%s draws pictures of at most %dx%d, not %dx%d", device->name, most,
                    most, plan.width, plan.height);
    }
    CanvasPlan tried = plan;
    while (!assemble(canvas, tried) && tried.width * tried.height > 1) {
        canvas_destroy(canvas);
        tried.width = (tried.width + 1) / 2;
        tried.height = (tried.height + 1) / 2;
    }
    bool ok = gl_device_check(device, error);
    if (tried.width == plan.width && tried.height == plan.height) {
        return ok;
    }
    canvas_destroy(canvas);
    return FAIL(error,
                "%s has no room to draw %dx%d, but has for %dx%d; or try a lower render.quality",
                device->name, plan.width, plan.height, tried.width, tried.height);
}

void canvas_destroy(Canvas *canvas) {
    glDeleteFramebuffers(1, &canvas->framebuffer);
    texture_destroy(&canvas->color);
    texture_destroy(&canvas->depth);
    *canvas = (Canvas){0};
}

void canvas_bind(const Canvas *canvas) {
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    glViewport(0, 0, canvas->width, canvas->height);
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
