#include "body/anatomy.h"

#include "glsl/render/portable.h"

#include <cglm/cglm.h>

// Over the root of `along`, in which a rounded nose is a straight line.
static float parabola(const Station *three, float along, float a, float b, float c) {
    const float at[] = {sqrtf(three[0].along), sqrtf(three[1].along), sqrtf(three[2].along)};
    float first = (b - a) / (at[1] - at[0]);
    float second = (c - b) / (at[2] - at[1]);
    float bend = (second - first) / (at[2] - at[0]);
    return a + (sqrtf(along) - at[0]) * (first + (sqrtf(along) - at[1]) * bend);
}

static Station through(const Station *s, float along) {
    return (Station){along, parabola(s, along, s[0].top, s[1].top, s[2].top),
                     parabola(s, along, s[0].bottom, s[1].bottom, s[2].bottom),
                     parabola(s, along, s[0].half_width, s[1].half_width, s[2].half_width)};
}

// Between two stations, one's parabola fades into the other's, which leaves no kink.
Station anatomy_station(const Anatomy *anatomy, float along) {
    const Station *stations = anatomy->stations;
    along = fminf(fmaxf(along, 0), stations[STATIONS - 1].along);
    int i = 0;
    while (along > stations[i + 1].along) {
        i++;
    }
    Station a = through(&stations[i > 0 ? i - 1 : 0], along);
    Station b = through(&stations[i < STATIONS - 2 ? i : i - 1], along);
    float share = (along - stations[i].along) / (stations[i + 1].along - stations[i].along);
    return (Station){along, a.top + (b.top - a.top) * share,
                     a.bottom + (b.bottom - a.bottom) * share,
                     a.half_width + (b.half_width - a.half_width) * share};
}

float anatomy_roundness(const Anatomy *anatomy, float along) {
    return 2 - anatomy->taper * glm_smoothstep(0.04F, 0.36F, along);
}

float anatomy_out(const Anatomy *anatomy, Station station, float level) {
    float rest = fmaxf(1 - level * level, 0);
    float out = anatomy->taper > 0 ? pow_float(rest, 1 / anatomy_roundness(anatomy, station.along))
                                   : sqrtf(rest);
    return station.half_width * out * (1 + anatomy->keel * level);
}

float anatomy_flank(const Anatomy *anatomy, float along, float up) {
    Station station = anatomy_station(anatomy, along);
    float level =
        (2 * up - station.top - station.bottom) / fmaxf(station.top - station.bottom, 1e-6F);
    return anatomy_out(anatomy, station, level);
}
