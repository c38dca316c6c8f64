#include "body/flank.h"

#include "glsl/model/random.h"

Spot spot_at(const Anatomy *anatomy, float along, float up) {
    Station station = anatomy_station(anatomy, along);
    float half_height = fmaxf((station.top - station.bottom) / 2, 0.004F);
    float above_middle = up - (station.top + station.bottom) / 2;
    return (Spot){anatomy, along, up, glm_clamp(above_middle / half_height, -1, 1),
                  fabsf(above_middle) - half_height};
}

float mottle(Spot spot, float lengthwise, float upward) {
    float x = (spot.along + 1) * lengthwise;
    float y = (spot.up + 1) * upward + 0.37F * x;
    float corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = (float)(int32_t)scramble((uint32_t)x + i % 2 + (((uint32_t)y + i / 2) << 16)) *
                     0x1p-31F;
    }
    float across = glm_smooth(x - (float)(uint32_t)x);
    return glm_lerp(glm_lerp(corners[0], corners[1], across),
                    glm_lerp(corners[2], corners[3], across), glm_smooth(y - (float)(uint32_t)y));
}

// Scales are discs in staggered columns, and each lies over those behind it.
Scale scale_at(Spot spot) {
    const float radius = 0.78F;
    float x = (spot.along + 0.012F * spot.level * spot.level) * spot.anatomy->scales;
    float y = spot.up * spot.anatomy->scales + 64;
    for (int column = (int)ceilf(2 * (x - radius));; column++) {
        float stagger = 0.5F * (float)(column & 1);
        float row = roundf(y - stagger);
        float away = hypotf(x - 0.5F * (float)column, y - stagger - row);
        if (away < radius) {
            float3 draw = random_vector(random_bits(0, (uint32_t)column, (uint32_t)row, 0));
            return (Scale){away / radius, {draw.x, draw.y}};
        }
    }
}

float from_eye(Spot spot) {
    const Anatomy *anatomy = spot.anatomy;
    return hypotf(spot.along - anatomy->eye_along, spot.up - anatomy->eye_up) / anatomy->eye_radius;
}

// The cover ends in a lobe level with the eye, and sweeps forward under the throat.
float behind_gill(Spot spot, float share) {
    float level = spot.level + 0.05F;
    float sweep = level * level * (level > 0 ? 0.42F : 0.1F - 0.3F * level);
    return spot.along -
           share * spot.anatomy->gill * (1 - sweep + 0.035F * bell(level - 0.15F, 0.35F));
}

Seam mouth_at(Spot spot) {
    float share = spot.along / spot.anatomy->jaw;
    return (Seam){spot.up - spot.anatomy->stations[0].top + spot.along * (0.12F + 0.25F * share),
                  1 - glm_smoothstep(0.85F, 1.05F, share)};
}

Seam underslung_mouth_at(Spot spot) {
    float out_squared = 1 - spot.level * spot.level;
    return (Seam){spot.along - MOUTH_ALONG - MOUTH_CURVE * out_squared,
                  1 - glm_smoothstep(-0.74F, -0.66F, spot.level)};
}

// They bow forward, and run on under the throat but for the last two, which end over the pectoral
// fin.
Seam gill_slit_at(Spot spot, int slit) {
    float number = (float)slit;
    float height = spot.up + (slit < 3 ? 0.022F : 0.008F);
    float bow = spot.up + 0.012F;
    return (Seam){
        spot.along - 0.148F - (0.018F - 0.0008F * number) * number - 11 * bow * bow + 0.12F * bow,
        1 - glm_smoothstep(0.004F, (slit < 3 ? 0.034F : 0.02F) - 0.001F * number, fabsf(height))};
}
