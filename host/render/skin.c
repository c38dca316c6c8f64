#include "render/skin.h"

#include "render/fish_mesh.h"

#include <cglm/cglm.h>
#include <stb_image.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PAINTED_WIDTH = 384, PAINTED_HEIGHT = 128 };

typedef struct {
    float red, green, blue; // sRGB
} Paint;

static const Paint BACK = {0.05F, 0.15F, 0.25F};
static const Paint STRIPE = {0.16F, 0.50F, 0.56F};
static const Paint FLANK = {0.84F, 0.87F, 0.90F};
static const Paint BELLY = {0.95F, 0.95F, 0.93F};
static const Paint GILL = {0.90F, 0.84F, 0.66F};
static const Paint FIN = {0.34F, 0.42F, 0.47F};
static const Paint PUPIL = {0.01F, 0.02F, 0.03F};

static Paint cover(Paint under, Paint over, float share) {
    return (Paint){glm_lerp(under.red, over.red, share), glm_lerp(under.green, over.green, share),
                   glm_lerp(under.blue, over.blue, share)};
}

// 1 inside a shape and 0 outside, given the distance to its edge in lengths.
static float inside(float distance) {
    return 1 - glm_smoothstep(-0.002F, 0.002F, distance);
}

static Paint paint_body(float along, float up) {
    float height = fish_half_height(along);
    float level = up / fmaxf(height, 0.01F);
    Paint paint = cover(BELLY, FLANK, glm_smoothstep(-0.8F, -0.2F, level));
    paint = cover(paint, STRIPE, glm_smoothstep(0.15F, 0.5F, level));
    paint = cover(paint, BACK, glm_smoothstep(0.42F, 0.78F, level));

    float gill = hypotf(along - 0.11F, up) - 0.095F;
    float scales = sinf(190 * (along + up)) * sinf(190 * (along - up));
    paint = cover(paint, BACK, 0.07F * (1 + scales) * (1 - inside(gill)));
    paint = cover(paint, GILL,
                  0.45F * inside(gill) * glm_smoothstep(0.09F, 0.2F, along) * inside(up - 0.03F));
    paint = cover(paint, BACK, 0.5F * inside(fabsf(gill) - 0.0015F) * inside(0.14F - along));

    for (int spot = 0; spot < 7; spot++) {
        float at = 0.255F + 0.052F * (float)spot;
        float radius = 0.0085F - 0.0007F * (float)spot;
        paint = cover(paint, BACK, 0.85F * inside(hypotf(along - at, up - 0.2F * height) - radius));
    }
    float eye = hypotf(along - 0.075F, up - 0.009F);
    paint = cover(paint, BACK, 0.6F * inside(eye - 0.022F));
    paint = cover(paint, BELLY, inside(eye - 0.019F));
    paint = cover(paint, PUPIL, inside(eye - 0.012F));
    return cover(paint, BACK,
                 0.7F * inside(fmaxf(fabsf(up + 0.35F * along) - 0.001F, along - 0.055F)));
}

static Paint paint_sardine(float along, float up) {
    bool tail = along > 0.79F;
    float rays =
        tail ? sinf(46 * atan2f(up, along - 0.76F)) : sinf(330 * (along - 0.7F * fabsf(up)));
    Paint fin = cover(FIN, BACK, 0.2F + 0.15F * rays + 0.5F * glm_smoothstep(0.9F, 1, along));
    float body = inside(fabsf(up) - fish_half_height(along) - 0.003F) *
                 (1 - glm_smoothstep(BODY_END - 0.03F, BODY_END + 0.04F, along));
    return cover(fin, paint_body(along, up), body);
}

static GLuint upload(int width, int height, const uint8_t *pixels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static GLuint create_painted(ShoalError *error) {
    uint8_t *pixels = allocate((size_t)PAINTED_WIDTH * PAINTED_HEIGHT, 4, error);
    if (!pixels) {
        return 0;
    }
    uint8_t *pixel = pixels;
    for (int y = 0; y < PAINTED_HEIGHT; y++) {
        for (int x = 0; x < PAINTED_WIDTH; x++) {
            Paint paint = paint_sardine(((float)x + 0.5F) / PAINTED_WIDTH,
                                        (0.5F - ((float)y + 0.5F) / PAINTED_HEIGHT) * SKIN_HEIGHT);
            *pixel++ = (uint8_t)(255 * paint.red);
            *pixel++ = (uint8_t)(255 * paint.green);
            *pixel++ = (uint8_t)(255 * paint.blue);
            *pixel++ = 255;
        }
    }
    GLuint texture = upload(PAINTED_WIDTH, PAINTED_HEIGHT, pixels);
    free(pixels);
    return texture;
}

static GLuint create_from_file(const GlDevice *device, const char *path, Place place,
                               ShoalError *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_reject(error, place, "the skin %s cannot be opened: %s", path, strerror(errno));
        return 0;
    }
    int width = 0;
    int height = 0;
    int most = (int)device->limits.picture_side;
    uint8_t *pixels = stbi_load_from_file(file, &width, &height, NULL, 4);
    fclose(file);
    GLuint texture = 0;
    if (!pixels) {
        error_reject(error, place, "the skin %s is not a whole PNG or JPEG: %s", path,
                     stbi_failure_reason());
    } else if (width > most || height > most) {
        error_reject(error, place, "the skin %s is %dx%d; the device takes %d a side", path, width,
                     height, most);
    } else {
        texture = upload(width, height, pixels);
    }
    stbi_image_free(pixels);
    return texture;
}

GLuint skin_create(const GlDevice *device, const SceneSpecies *species, ShoalError *error) {
    if (!species->skin[0]) {
        return create_painted(error);
    }
    return create_from_file(device, species->skin, section_place(&species->section, species->skin),
                            error);
}
