// What is too fine for a built-in body's mesh: gill covers, lips, muscle and scales.
#ifndef SHOAL_BODY_RELIEF_H
#define SHOAL_BODY_RELIEF_H

#include "body/anatomy.h"

typedef struct {
    int width, height;
    float (*slopes)[2]; // toward the tail and toward the back
} Relief;

// Laid out as the skin's picture. Free the slopes even after a failure.
bool relief_create(Relief *relief, const Anatomy *anatomy, ShoalError *error);

#endif
