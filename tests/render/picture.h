// Rendering a trial, and measuring what is in the picture.
#pragma once

#include "support.h"

#include "render/renderer.h"

enum { SIDE = 256 };

// Black water, in which each fish glows in its species' color.
#define DARK_WATER "[sun]\n brightness = 0\n [render]\n color_by = species\n legend = off\n"

typedef struct {
    uint8_t pixels[SIDE][SIDE][3];
    uint64_t lods[MESH_LODS + 1];
    uint64_t drawn;
} Picture;

typedef struct {
    Trial trial;
    Renderer *renderer;
    Canvas canvas;
    Picture *picture; // the last one drawn
} Rendering;

// Starts the trial on the gpu unless it has started, and owns it from then on.
Rendering rendering_of(Trial trial, Quality quality);
const Picture *rendering_draw(Rendering *rendering, Frame frame);
void rendering_free(Rendering *rendering);

// The middle of the pixels that are chosen, from the picture's center with y up, and in z their
// number.
Vec middle_of(const Picture *picture, bool (*chosen)(const uint8_t *pixel));

// The sum of one channel, in linear light.
double total_light(const Picture *picture, int channel);

bool is_lit(const uint8_t *pixel);
bool is_red(const uint8_t *pixel);
bool is_green(const uint8_t *pixel);
