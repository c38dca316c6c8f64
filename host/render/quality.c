#include "render/quality.h"

// clang-format off
static const QualitySettings SETTINGS[] = {
    // Samples, plain, least pixels; backdrop, shafts; ripples, photons; shade, shadow; specks; rocks, plants.
    [QUALITY_LOW]    = {1, true,  {11, 56, 110, 220}, 4, 8,  128, 160,  24, 512,  250,  16, 6000,    150},
    [QUALITY_MEDIUM] = {4, false, {5, 14, 36,  100}, 2, 20, 256, 448,  48, 1024, 900,  32, 150000,  1500},
    [QUALITY_HIGH]   = {8, false, {5, 11, 26,  84},  1, 40, 512, 1024, 96, 2048, 1800, 64, 2000000, 6000},
};
// clang-format on

Quality quality_for(const GlDevice *device) {
    static const Quality BY_KIND[] = {[DEVICE_DISCRETE] = QUALITY_HIGH,
                                      [DEVICE_INTEGRATED] = QUALITY_MEDIUM,
                                      [DEVICE_SOFTWARE] = QUALITY_LOW};
    return BY_KIND[device->kind];
}

QualitySettings quality_settings(Quality quality, const GlDevice *device) {
    ASSERT(quality != QUALITY_AUTO);
    QualitySettings settings = SETTINGS[quality];
    while (settings.samples > 1 && settings.samples > device->limits.samples) {
        settings.samples /= 2;
    }
    return settings;
}
