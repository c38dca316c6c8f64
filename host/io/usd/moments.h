// What a stage keeps of each moment until its end, in a scratch file.
#ifndef SHOAL_IO_USD_MOMENTS_H
#define SHOAL_IO_USD_MOMENTS_H

#include "glsl/render/layout.h"

#include <stdio.h>

typedef struct {
    uint32_t time_code;
    float aperture;
    double time;
    View view;
} UsdMoment;

#define FOR_EACH_MOMENT(moment, moments)                                                           \
    for (rewind(moments); fread(&(moment), sizeof(moment), 1, moments) == 1;)

#endif
