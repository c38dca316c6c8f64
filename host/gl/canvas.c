#include "gl/canvas.h"

#include <stdlib.h>

static void attach(const Canvas *canvas, GLuint renderbuffer, GLenum attachment, uint32_t samples) {
    GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)samples, format, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

bool canvas_create(Canvas *canvas, GlDevice *device, int width, int height, uint32_t samples,
                   ShoalError *error) {
    *canvas = (Canvas){.width = width, .height = height};
    int most = (int)device->limits.picture_side;
    if (width > most || height > most) {
        return FAIL(error, "%s draws pictures of at most %dx%d", device->name, most, most);
    }
    samples = samples < device->limits.samples ? samples : device->limits.samples;
    samples = samples > 1 ? samples : 0;

    glGenRenderbuffers(3, canvas->renderbuffers);
    glGenFramebuffers(1, &canvas->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    attach(canvas, canvas->renderbuffers[0], GL_COLOR_ATTACHMENT0, 0);
    glGenFramebuffers(1, &canvas->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);
    attach(canvas, canvas->renderbuffers[1], GL_COLOR_ATTACHMENT0, samples);
    attach(canvas, canvas->renderbuffers[2], GL_DEPTH_ATTACHMENT, samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        gl_device_report(device, "there is no room for a picture of %dx%d; try a smaller one",
                         width, height);
    }
    return gl_device_check(device, error);
}

void canvas_destroy(Canvas *canvas) {
    glDeleteFramebuffers(1, &canvas->drawn);
    glDeleteFramebuffers(1, &canvas->resolved);
    glDeleteRenderbuffers(3, canvas->renderbuffers);
    *canvas = (Canvas){0};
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

uint8_t *canvas_read(const Canvas *canvas, GlDevice *device, ShoalError *error) {
    int width = canvas->width;
    int height = canvas->height;
    uint8_t *pixels = allocate((size_t)height, 3 * (size_t)width, error);
    if (!pixels) {
        return NULL;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->drawn);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->resolved);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->resolved);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);
    if (!gl_device_check(device, error)) {
        free(pixels);
        return NULL;
    }
    flip_rows(pixels, 3 * (size_t)width, (size_t)height);
    return pixels;
}
