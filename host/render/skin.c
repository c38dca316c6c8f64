#include "render/skin.h"

#include "body/anatomy.h"
#include "body/paint.h"
#include "scene/species_assets.h"

#include <cglm/cglm.h>
#include <stb_image.h>

#include <stdlib.h>

enum { PAINTED_WIDTH = 512, MIN_WIDTH = 32 };

static const float MAX_MIRROR = 0.6F;

// The shader decodes the levels, with a square: that is nearly sRGB, and filters faster.
static void upload(Texture *skin, int width, int height, const uint8_t *pixels) {
    TexturePlan plan = skin->plan;
    plan.width = width;
    plan.height = height;
    *skin = texture_create(plan);
    texture_fill(skin, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    // Coarser levels would blend a silver flank with the dark back, and dull a distant school.
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD,
                    fmaxf(floorf(log2f((float)width / MIN_WIDTH)), 0));
}

static uint8_t to_level(float share) {
    return (uint8_t)(255 * glm_clamp_zo(share) + 0.5F);
}

static bool create_painted(Texture *skin, const SceneSpecies *species, ShoalError *error) {
    int height = (int)(PAINTED_WIDTH * ANATOMIES[species->body].skin_height);
    uint8_t(*pixels)[4] = allocate((size_t)PAINTED_WIDTH * (size_t)height, sizeof *pixels, error);
    if (!pixels) {
        return false;
    }
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        float up =
            (0.5F - ((float)y + 0.5F) / (float)height) * ANATOMIES[species->body].skin_height;
        for (int x = 0; x < PAINTED_WIDTH; x++) {
            Paint paint = paint_skin(species, ((float)x + 0.5F) / PAINTED_WIDTH, up);
            const float shares[4] = {paint.red, paint.green, paint.blue, paint.mirror};
            for (int channel = 0; channel < 4; channel++) {
                pixels[y * PAINTED_WIDTH + x][channel] = to_level(shares[channel]);
            }
        }
    }
    upload(skin, PAINTED_WIDTH, height, pixels[0]);
    free(pixels);
    return true;
}

// In a picture of a fish, what is pale and gray is silver.
static void find_silver(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        float least = fminf(pixel[0], fminf(pixel[1], pixel[2])) / 255;
        pixel[3] = to_level(MAX_MIRROR * glm_smoothstep(0.35F, 0.8F, least));
    }
}

static bool create_from_file(Texture *skin, const GlDevice *device, const SceneSpecies *species,
                             ShoalError *error) {
    const Asset asset = species->assets->skin;
    int width = 0;
    int height = 0;
    int most = (int)device->limits.picture_side;
    uint8_t *pixels = stbi_load_from_memory((const uint8_t *)asset.bytes, (int)asset.size, &width,
                                            &height, NULL, 4);
    bool ok =
        (pixels ||
         REJECT_ASSET(&asset, error, "is not a whole PNG or JPEG: %s", stbi_failure_reason())) &&
        ((width <= most && height <= most) ||
         REJECT_ASSET(&asset, error, "is %dx%d; the device takes %d a side", width, height, most));
    if (ok) {
        find_silver(pixels, (size_t)width * (size_t)height);
        upload(skin, width, height, pixels);
    }
    stbi_image_free(pixels);
    return ok;
}

bool skin_create(Texture *skin, const GlDevice *device, const SceneSpecies *species, Levels levels,
                 ShoalError *error) {
    skin->plan = (TexturePlan){GL_RGBA8, .repeats = *species->mesh && has_own_skin(species),
                               .levels = levels};
    return has_own_skin(species) ? create_from_file(skin, device, species, error)
                                 : create_painted(skin, species, error);
}
