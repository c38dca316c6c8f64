#include "render/shrink.h"

#include "body/paint.h"

#include <math.h>
#include <stddef.h>

enum { LEVELS = 256 };

// The level whose light is nearest, as the eye judges it.
static uint8_t level_of(const float borders[LEVELS], float light) {
    int level = 0;
    for (int step = LEVELS / 2; step > 0; step /= 2) {
        level += light >= borders[level + step] ? step : 0;
    }
    return (uint8_t)level;
}

void shrink_picture(uint8_t *pixels, int width, int height, int channels, int factor) {
    float lights[LEVELS];
    float borders[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        lights[level] = (float)srgb_to_linear(level / 255.0);
        borders[level] = (float)srgb_to_linear((level - 0.5) / 255);
    }
    size_t side = (size_t)factor;
    size_t size = (size_t)channels;
    uint8_t *next = pixels;
    for (size_t y = 0; y < (size_t)height; y += side) {
        for (size_t x = 0; x < (size_t)width; x += side, next += size) {
            float sums[4] = {0};
            for (size_t i = 0; i < side * side; i++) {
                const uint8_t *pixel =
                    pixels + ((y + i / side) * (size_t)width + x + i % side) * size;
                float alpha = size > 3 ? (float)pixel[3] : 1;
                for (int channel = 0; channel < 4; channel++) {
                    sums[channel] += alpha * (channel < 3 ? lights[pixel[channel]] : 1);
                }
            }
            for (int channel = 0; channel < 3; channel++) {
                next[channel] = sums[3] > 0 ? level_of(borders, sums[channel] / sums[3]) : 0;
            }
            if (size > 3) {
                next[3] = (uint8_t)lroundf(sums[3] / (float)(side * side));
            }
        }
    }
}
