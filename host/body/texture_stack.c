#include "body/texture_stack.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TEXELS = 1 << 26 }; // in a stack

static Asset file_of(const TriangleMesh *mesh, uint32_t number, Location where) {
    Asset file = mesh->textures[number];
    return file.kind ? file : (Asset){"texture", "of the mesh", where, file.bytes, file.size};
}

static bool choose_size(TextureStack *stack, const TriangleMesh *mesh, uint32_t max_side,
                        Location where, ShoalError *error) {
    for (uint32_t i = 0; i < mesh->texture_count; i++) {
        Asset file = file_of(mesh, i, where);
        Image image;
        if (!image_measure(&image, &file, error)) {
            return false;
        }
        stack->width = (uint32_t)lesser(greater(stack->width, image.width), max_side);
        stack->height = (uint32_t)lesser(greater(stack->height, image.height), max_side);
    }
    while ((uint64_t)stack->width * stack->height * stack->count > MAX_TEXELS) {
        *(stack->width > stack->height ? &stack->width : &stack->height) /= 2;
    }
    return true;
}

// The pixels under a texel, each weighted by a tent that is at least a pixel wide.
typedef struct {
    double center, radius;
    uint32_t first, last;
} Footprint;

static Footprint footprint_of(uint32_t texel, uint32_t texel_count, uint32_t pixel_count) {
    double ratio = (double)pixel_count / texel_count;
    Footprint under = {.center = (texel + 0.5) * ratio - 0.5, .radius = greater(ratio, 1)};
    under.first = (uint32_t)greater(floor(under.center - under.radius) + 1, 0);
    under.last = (uint32_t)lesser(ceil(under.center + under.radius) - 1, pixel_count - 1);
    return under;
}

static void average(const Image *image, Footprint x, Footprint y, uint8_t texel[4]) {
    const uint8_t *pixels = image->pixels;
    double sums[4] = {0};
    double total = 0;
    for (uint32_t row = y.first; row <= y.last; row++) {
        for (uint32_t column = x.first; column <= x.last; column++) {
            double weight =
                (x.radius - fabs(column - x.center)) * (y.radius - fabs(row - y.center));
            for (size_t i = 0; i < 4; i++) {
                sums[i] += weight * pixels[4 * ((size_t)row * image->width + column) + i];
            }
            total += weight;
        }
    }
    for (int i = 0; i < 4; i++) {
        texel[i] = (uint8_t)(sums[i] / total + 0.5);
    }
}

static void fill_layer(TextureStack *stack, uint32_t layer, const Image *image) {
    size_t count = (size_t)stack->width * stack->height;
    uint8_t(*texel)[4] = stack->texels + layer * count;
    if (image->width == stack->width && image->height == stack->height) {
        memcpy(texel, image->pixels, count * sizeof *texel);
        return;
    }
    for (uint32_t y = 0; y < stack->height; y++) {
        Footprint rows = footprint_of(y, stack->height, image->height);
        for (uint32_t x = 0; x < stack->width; x++) {
            average(image, footprint_of(x, stack->width, image->width), rows, *texel++);
        }
    }
}

bool texture_stack_create(TextureStack *stack, const TriangleMesh *mesh, uint32_t max_side,
                          Location where, ShoalError *error) {
    *stack = (TextureStack){1, 1, mesh->texture_count ? mesh->texture_count : 1, NULL};
    if (choose_size(stack, mesh, max_side, where, error)) {
        stack->texels = allocate((size_t)stack->width * stack->height * stack->count,
                                 sizeof *stack->texels, error);
    }
    for (uint32_t i = 0; stack->texels && i < mesh->texture_count; i++) {
        Asset file = file_of(mesh, i, where);
        Image image;
        if (image_decode(&image, &file, IMAGE_RGBA8, error)) {
            fill_layer(stack, i, &image);
            free(image.pixels);
        } else {
            free(stack->texels);
            stack->texels = NULL;
        }
    }
    return stack->texels != NULL;
}

static size_t texel_at(float place, uint8_t wrap, uint32_t size) {
    double share = (double)place;
    if (wrap == WRAP_REPEAT) {
        share -= floor(share);
    } else if (wrap == WRAP_MIRROR) {
        share = fabs(share - 2 * round(share / 2));
    }
    return (size_t)lesser(greater(share * size, 0), size - 1);
}

Paint texture_stack_paint(const TextureStack *stack, Material material, const float place[2]) {
    const uint8_t *texel = (const uint8_t[]){UINT8_MAX, UINT8_MAX, UINT8_MAX};
    if (material.texture) {
        size_t row = (size_t)(material.texture - 1) * stack->height +
                     texel_at(place[1], material.wraps[1], stack->height);
        texel =
            stack->texels[row * stack->width + texel_at(place[0], material.wraps[0], stack->width)];
    }
    float levels[3];
    for (int i = 0; i < 3; i++) {
        levels[i] = (float)(texel[i] * material.color[i]) / (UINT8_MAX * UINT8_MAX);
    }
    return (Paint){levels[0], levels[1], levels[2], 0};
}
