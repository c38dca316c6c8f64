// The built-in bodies' skins.
#ifndef SHOAL_BODY_PAINT_H
#define SHOAL_BODY_PAINT_H

#include "scene/scene.h"

typedef struct {
    float red, green, blue; // sRGB
    float mirror;           // the share of it that is silver
} Paint;

// A point of a fin, in the terms of fin.h. A zeroed one stands for no fin.
typedef struct {
    float ray, span;
    float rays;
    uint8_t kind;   // a FinKind
    uint8_t number; // for fin_of
    bool is_underside;
} FinSpot;

// At a point of the flank's picture, in the terms of anatomy.h. The body hides a fin.
Paint paint_skin(const SceneSpecies *species, float along, float up, FinSpot fin);

double srgb_to_linear(double level);

#endif
