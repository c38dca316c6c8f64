#include "body/skin_image.h"

#include "body/anatomy.h"
#include "body/paint.h"
#include "scene/species_assets.h"

#include "glsl/render/layout.h"

#include <cglm/cglm.h>

enum { PAINTED_WIDTH = 512 };

uint8_t to_level(float share) {
    return (uint8_t)(255 * glm_clamp_zo(share) + 0.5F);
}

static bool paint_image(Image *image, const SceneSpecies *species, ShoalError *error) {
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
    *image = (Image){PAINTED_WIDTH, (uint32_t)height, pixels};
    return true;
}

void find_silver(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        float least = fminf(pixel[0], fminf(pixel[1], pixel[2])) / 255;
        pixel[3] = to_level(SILVER_SHARE * glm_smoothstep(SILVER_FROM, SILVER_TO, least));
    }
}

bool skin_image(Image *image, const SceneSpecies *species, uint32_t max_side, ShoalError *error) {
    *image = (Image){0};
    if (!has_own_skin(species)) {
        return paint_image(image, species, error);
    }
    const Asset *file = &species->assets->skin;
    bool ok = image_decode(image, file, IMAGE_RGBA8, error) &&
              ((image->width <= max_side && image->height <= max_side) ||
               REJECT_ASSET(file, error, "is %ux%u; the device takes %u a side", image->width,
                            image->height, max_side));
    if (ok) {
        find_silver(image->pixels, (size_t)image->width * image->height);
    }
    return ok;
}
