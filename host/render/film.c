#include "render/film.h"

#include "body/paint.h"

#include <math.h>
#include <stdlib.h>

static const double GOLDEN_ANGLE = 2.399963229728653;

bool film_create(Film *film, GlDevice *device, FilmPlan plan, ShoalError *error) {
    *film = (Film){.plan = plan, .device = device};
    const struct {
        Canvas *canvas;
        TexelFormat format;
        bool wanted;
    } parts[] = {{&film->pixels, FORMAT_RGBA8, plan.wants_pixels},
                 {&film->pixel_sum, FORMAT_RGBA32F, plan.wants_pixels && plan.sample_count > 1},
                 {&film->light_sum, FORMAT_RGBA32F, plan.wants_light},
                 {&film->distances, FORMAT_R32F, plan.wants_light}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        CanvasDesc canvas = {plan.width * plan.supersample, plan.height * plan.supersample,
                             .color_format = parts[i].format};
        ok = !parts[i].wanted || canvas_create(parts[i].canvas, device, canvas, error);
    }
    return ok;
}

void film_destroy(Film *film) {
    canvas_destroy(&film->pixels);
    canvas_destroy(&film->pixel_sum);
    canvas_destroy(&film->light_sum);
    canvas_destroy(&film->distances);
}

// The points are a sunflower's seeds: Vogel, "A Better Way to Construct the Sunflower Head", 1979.
// They are taken from its middle and its rim in turns, so that no part of the lens is tied to one
// part of the shutter's time.
static void choose_lens_point(uint32_t sample, uint32_t count, float lens[2]) {
    uint32_t seed = sample % 2 ? count - 1 - sample / 2 : sample / 2;
    double radius = count > 1 ? sqrt((seed + 0.5) / count) : 0;
    lens[0] = (float)(radius * cos(GOLDEN_ANGLE * seed));
    lens[1] = (float)(radius * sin(GOLDEN_ANGLE * seed));
}

static bool add_sample(Film *film, Renderer *renderer, const Canvas *sum, uint32_t sample,
                       Frame frame, ShoalError *error) {
    if (sample == 0) {
        canvas_clear(sum, NULL);
    }
    choose_lens_point(sample, film->plan.sample_count, frame.lens);
    return renderer_accumulate(renderer, sum, frame, 1 / (float)film->plan.sample_count, error);
}

bool film_expose(Film *film, Renderer *renderer, uint32_t sample, Frame frame, ShoalError *error) {
    ASSERT(sample < film->plan.sample_count);
    frame.has_alpha = true;
    bool ok = !film->plan.wants_pixels ||
              (film->plan.sample_count > 1
                   ? add_sample(film, renderer, &film->pixel_sum, sample, frame, error)
                   : renderer_draw(renderer, &film->pixels, frame, error));
    frame.keeps_highlights = true;
    return ok && (!film->plan.wants_light ||
                  add_sample(film, renderer, &film->light_sum, sample, frame, error));
}

bool film_measure(Film *film, Renderer *renderer, Frame frame, ShoalError *error) {
    return !film->plan.wants_light ||
           renderer_draw_distances(renderer, &film->distances, frame, error);
}

enum { LEVELS = 256 };

// The nearest sRGB level to a linear value, by binary search.
static uint8_t level_of(const float borders[LEVELS], float light) {
    int level = 0;
    for (int step = LEVELS / 2; step > 0; step /= 2) {
        level += light >= borders[level + step] ? step : 0;
    }
    return (uint8_t)level;
}

// Adds a pixel's linear color, weighted by its alpha, and that weight.
static void add_pixel(float sums[4], const float lights[LEVELS], const uint8_t *pixel,
                      int channels) {
    float alpha = channels > 3 ? (float)pixel[3] : 1;
    for (int channel = 0; channel < 3; channel++) {
        sums[channel] += alpha * lights[pixel[channel]];
    }
    sums[3] += alpha;
}

// Shrinks an 8-bit sRGB picture in place, by `factor` each way. It averages in linear light.
static void downsample_picture(uint8_t *pixels, int width, int height, int channels, int factor) {
    float lights[LEVELS];
    float borders[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        lights[level] = (float)srgb_to_linear(level / 255.0);
        borders[level] = (float)srgb_to_linear((level - 0.5) / 255);
    }
    size_t side = (size_t)factor;
    size_t size = (size_t)channels;
    size_t columns = (size_t)width / side;
    for (size_t at = 0; at < columns * ((size_t)height / side); at++) {
        const uint8_t *corner =
            pixels + (at / columns * (size_t)width + at % columns) * side * size;
        float sums[4] = {0};
        for (size_t i = 0; i < side * side; i++) {
            add_pixel(sums, lights, corner + (i / side * (size_t)width + i % side) * size,
                      channels);
        }
        for (size_t channel = 0; channel < 3; channel++) {
            pixels[at * size + channel] = level_of(borders, sums[channel] / fmaxf(sums[3], 1));
        }
        if (size > 3) {
            pixels[at * size + 3] = (uint8_t)lroundf(sums[3] / (float)(side * side));
        }
    }
}

bool film_read_pixels(Film *film, Renderer *renderer, Frame frame, int channels, uint8_t *pixels,
                      ShoalError *error) {
    ASSERT(film->plan.wants_pixels);
    const Canvas *canvas = &film->pixels;
    bool ok = (film->plan.sample_count == 1 ||
               renderer_present(renderer, &film->pixel_sum, canvas, frame, error)) &&
              canvas_read_into(canvas, film->device, channels, pixels, error);
    if (ok && film->plan.supersample > 1) {
        downsample_picture(pixels, canvas->width, canvas->height, channels, film->plan.supersample);
    }
    return ok;
}

// Copies one channel of an RGBA picture to a plane, top row first. When supersampling, it takes the
// mean of colors and the least of distances.
static void downsample_plane(const Film *film, const Canvas *canvas, const float *whole,
                             float *plane) {
    size_t side = (size_t)film->plan.supersample;
    size_t row = (size_t)canvas->width;
    for (size_t y = (size_t)film->plan.height; y-- > 0;) {
        for (size_t x = 0; x < row; x += side) {
            float sum = 0;
            float least = HUGE_VALF;
            for (size_t i = 0; i < side * side; i++) {
                float value = whole[4 * ((y * side + i / side) * row + x + i % side)];
                sum += value;
                least = fminf(least, value);
            }
            *plane++ = canvas == &film->distances ? least : sum / (float)(side * side);
        }
    }
}

float *film_read_light(Film *film, ShoalError *error) {
    ASSERT(film->plan.wants_light);
    size_t size = (size_t)film->plan.width * (size_t)film->plan.height;
    float *whole = allocate((size_t)film->distances.width * (size_t)film->distances.height,
                            4 * sizeof *whole, error);
    float *planes = whole ? allocate(size, 5 * sizeof *planes, error) : NULL;
    for (size_t i = 0; planes && i < 5; i++) {
        const Canvas *canvas = i < 4 ? &film->light_sum : &film->distances;
        if (i % 4 == 0) {
            canvas_read_floats(canvas, whole);
        }
        downsample_plane(film, canvas, whole + i % 4, planes + i * size);
    }
    free(whole);
    if (planes && !gl_device_check(film->device, error)) {
        free(planes);
        return NULL;
    }
    return planes;
}
