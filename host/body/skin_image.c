#include "body/skin_image.h"

#include "body/fin.h"
#include "body/paint.h"
#include "scene/files/bake.h"

#include "glsl/render/layout.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum { PAINTED_WIDTH = 768, EDGE_PIECES = 16 };

static const float FIN_MARGIN = 0.12F;
static const float SAMPLES_A_PIXEL = 1.6F; // each way, so that none is missed

uint8_t to_level(float share) {
    return (uint8_t)(255 * glm_clamp_zo(share) + 0.5F);
}

static float distance(Corner a, Corner b) {
    return hypotf(a.along - b.along, a.up - b.up);
}

// Marks the pixels that a fin covers, with so much of it to spare on all sides.
static void map_fin(FinSpot *spots, Image image, const Anatomy *anatomy, const Fin *fin, int number,
                    bool is_underside, float spare) {
    float edge = 0;
    float longest = 0;
    for (int i = 0; i < EDGE_PIECES; i++) {
        Corner tip = fin_texcoord(anatomy, fin, (float)i / EDGE_PIECES, 1, false);
        edge = fmaxf(edge, distance(tip, fin_texcoord(anatomy, fin, (float)(i + 1) / EDGE_PIECES, 1,
                                                      false)));
        longest = fmaxf(
            longest, distance(tip, fin_texcoord(anatomy, fin, (float)i / EDGE_PIECES, 0, false)));
    }
    int rays = 1 + (int)(SAMPLES_A_PIXEL * PAINTED_WIDTH * EDGE_PIECES * edge);
    int spans = 1 + (int)(SAMPLES_A_PIXEL * PAINTED_WIDTH * longest);
    for (int i = 0; i <= rays; i++) {
        float ray = glm_lerp(-spare, 1 + spare, (float)i / (float)rays);
        // A ray is a parabola, which three of its points give.
        Corner at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = fin_texcoord(anatomy, fin, ray, (float)k / 2, is_underside);
        }
        for (int j = 0; j <= spans; j++) {
            float span = glm_lerp(-spare, 1 + spare, (float)j / (float)spans);
            vec3 weights = {(2 * span - 1) * (span - 1), 4 * span * (1 - span),
                            span * (2 * span - 1)};
            float x = glm_vec3_dot(weights, (vec3){at[0].along, at[1].along, at[2].along}) *
                      (float)image.width;
            float y = (0.5F - glm_vec3_dot(weights, (vec3){at[0].up, at[1].up, at[2].up}) /
                                  anatomy->skin_height) *
                      (float)image.height;
            if (x >= 0 && y >= 0 && x < (float)image.width && y < (float)image.height) {
                spots[(size_t)y * image.width + (size_t)x] =
                    (FinSpot){glm_clamp_zo(ray),  glm_clamp_zo(span), fin->rays,
                              (uint8_t)fin->kind, (uint8_t)number,    is_underside};
            }
        }
    }
}

// The margins come first, so that a filtered texture keeps a fin's color up to its edge.
static void map_fins(FinSpot *spots, Image image, const Anatomy *anatomy) {
    Fin fin;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; fin_of(anatomy, i, &fin); i++) {
            for (int face = 0; face <= fin_is_paired(&fin); face++) {
                map_fin(spots, image, anatomy, &fin, i, face, round ? 0 : FIN_MARGIN);
            }
        }
    }
}

static bool paint_image(Image *image, const SceneSpecies *species, ShoalError *error) {
    const Anatomy *anatomy = &ANATOMIES[species->body];
    int height = (int)(PAINTED_WIDTH * anatomy->skin_height);
    size_t count = (size_t)PAINTED_WIDTH * (size_t)height;
    uint8_t(*pixels)[4] = allocate(count, sizeof *pixels, error);
    FinSpot *spots = pixels ? allocate(count, sizeof *spots, error) : NULL;
    *image = (Image){PAINTED_WIDTH, (uint32_t)height, pixels};
    if (!spots) {
        return false;
    }
    map_fins(spots, *image, anatomy);
    Column columns[PAINTED_WIDTH];
    columns_across(columns, PAINTED_WIDTH, anatomy);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < height; y++) {
        float up = (0.5F - ((float)y + 0.5F) / (float)height) * anatomy->skin_height;
        LastFillet last = {0};
        for (int x = 0; x < PAINTED_WIDTH; x++) {
            Paint paint =
                paint_skin(species, spot_in(&columns[x], up), spots[y * PAINTED_WIDTH + x], &last);
            const float shares[4] = {paint.red, paint.green, paint.blue, paint.mirror};
            for (int channel = 0; channel < 4; channel++) {
                pixels[y * PAINTED_WIDTH + x][channel] = to_level(shares[channel]);
            }
        }
    }
    free(spots);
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
