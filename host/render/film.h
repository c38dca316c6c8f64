// Makes frames for export and reads them back. Motion blur and depth of field are the mean of
// several samples: Haeberli and Akeley, "The Accumulation Buffer", 1990.
#pragma once

#include "render/renderer.h"
#include "render/shutter.h"

typedef struct {
    int width, height; // before supersampling
    int supersample;
    uint32_t sample_count;
    bool wants_pixels; // 8-bit sRGB
    bool wants_light;  // linear floats with distances, for EXR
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

// For each frame, expose its samples in order, measure its distances once at any point, and then
// read it. The caller sets only the Frame's `lag`, `delay` and `rate`.
bool film_expose(Film *film, Renderer *renderer, uint32_t sample, Frame frame, ShoalError *error);
bool film_measure(Film *film, Renderer *renderer, Frame frame, ShoalError *error);

// 8-bit sRGB, top row first, with 3 channels or with straight alpha as a fourth. `pixels` has room
// for the supersampled picture.
bool film_read_pixels(Film *film, Renderer *renderer, Frame frame, int channels, uint8_t *pixels,
                      ShoalError *error);

// Returns five planes for free(): red, green, blue, alpha and distance, each with its top row
// first. Colors are linear and premultiplied.
float *film_read_light(Film *film, ShoalError *error);
