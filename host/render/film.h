// Makes frames to keep: with motion blur, depth of field, alpha and depth, and read back.
#ifndef SHOAL_RENDER_FILM_H
#define SHOAL_RENDER_FILM_H

#include "render/renderer.h"
#include "render/shutter.h"

typedef struct {
    int width, height; // before supersampling
    int supersample;
    uint32_t sample_count;
    bool wants_pixels, wants_light;
} FilmPlan;

typedef struct {
    FilmPlan plan;
    GlDevice *device;
    Canvas pixels, pixel_sum;
    Canvas light_sum, distances;
} Film;

// Call film_destroy even after a failure.
bool film_create(Film *film, GlDevice *device, FilmPlan plan, ShoalError *error);
void film_destroy(Film *film);

// A frame takes each of its samples in turn, and its depths at any point. Then it is read. Of a
// Frame, these take `lag`, `delay` and `rate`.
bool film_expose(Film *film, Renderer *renderer, uint32_t sample, Frame frame, ShoalError *error);
bool film_measure(Film *film, Renderer *renderer, Frame frame, ShoalError *error);

// 8-bit sRGB, top row first, with 3 channels or with straight alpha as a fourth. `pixels` has room
// for the supersampled picture.
bool film_read_pixels(Film *film, Renderer *renderer, Frame frame, int channels, uint8_t *pixels,
                      ShoalError *error);

// For free(): whole pictures of red, green, blue, alpha and distance, each with its top row first.
// Colors are linear and premultiplied.
float *film_read_light(Film *film, ShoalError *error);

#endif
