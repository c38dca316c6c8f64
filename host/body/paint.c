#include "body/paint.h"

#include "body/anatomy.h"

#include "glsl/model/random.h"
#include "glsl/render/layout.h"
#include "glsl/render/portable.h"

#include <cglm/cglm.h>

static const Paint SILVER = {0.90F, 0.92F, 0.91F, FLAT_MIRROR};
static const Paint PEARL = {0.88F, 0.90F, 0.89F, 0.72F};
static const Paint WHITE = {0.88F, 0.88F, 0.85F, 0.05F};
static const Paint INK = {0.02F, 0.025F, 0.035F, 0.1F};
static const Paint GOLD = {0.93F, 0.82F, 0.55F, FLAT_MIRROR};
static const Paint ROSE = {0.93F, 0.80F, 0.88F, FLAT_MIRROR};
static const Paint YELLOW = {0.93F, 0.74F, 0.12F, 0.15F};

// A point of the flank's picture, and what lies there.
typedef struct {
    const Anatomy *anatomy;
    float along, up;
    float level; // -1 at the belly and 1 at the back
    FinSpot fin;
    Paint main; // the species' `color`
} Spot;

static Paint cover(Paint under, Paint over, float share) {
    return (Paint){glm_lerp(under.red, over.red, share), glm_lerp(under.green, over.green, share),
                   glm_lerp(under.blue, over.blue, share),
                   glm_lerp(under.mirror, over.mirror, share)};
}

static Paint shaded(Paint paint, float factor, float mirror) {
    return (Paint){paint.red * factor, paint.green * factor, paint.blue * factor, mirror};
}

static Paint darker(Paint paint, float share) {
    return shaded(paint, 1 - share, paint.mirror);
}

// 1 inside a shape and 0 outside, given the distance to its edge in lengths.
static float inside(float distance) {
    return 1 - glm_smoothstep(-0.0011F, 0.0011F, distance);
}

static float bell(float away, float width) {
    return 1 - glm_smoothstep(0, width, fabsf(away));
}

// From about -1 to 1, with so many features a length.
static float mottle(Spot spot, float lengthwise, float upward) {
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

typedef struct {
    float rim;  // from 0 at its root to 1 at its free edge
    float tilt; // from -1 to 1
} Scale;

// Scales are discs in staggered columns, and each lies over those behind it.
static Scale scale_at(Spot spot, float per_length) {
    const float radius = 0.78F;
    float x = (spot.along + 0.012F * spot.level * spot.level) * per_length;
    float y = spot.up * per_length + 64;
    for (int column = (int)ceilf(2 * (x - radius));; column++) {
        float stagger = 0.5F * (float)(column & 1);
        float row = roundf(y - stagger);
        float away = hypotf(x - 0.5F * (float)column, y - stagger - row);
        if (away < radius) {
            return (Scale){away / radius,
                           random_vector(random_bits(0, (uint32_t)column, (uint32_t)row, 0)).x};
        }
    }
}

// A mirror's share also tilts it: see glsl/render/fish.frag.
static Paint with_scales(Paint paint, Spot spot, float per_length, float depth) {
    Scale scale = scale_at(spot, per_length);
    paint.mirror += depth * paint.mirror * (0.1F * scale.tilt + 0.08F * (0.7F - scale.rim));
    return darker(paint, depth * (0.22F * glm_smoothstep(0.8F, 1, scale.rim) + 0.05F * scale.tilt));
}

// 1 on a ray, and 0 midway between two.
static float on_ray(FinSpot fin) {
    return pow_float(fabsf(cos_float(GLM_PIf * fin.ray * fin.rays)), 3);
}

// The distance behind the edge of the gill cover, which is at `along` level with the eye.
static float behind_gill(Spot spot, float along) {
    float level = spot.level + 0.05F;
    return spot.along - along + along * level * level * (level > 0 ? 0.4F : 0.16F - 0.2F * level);
}

static Paint with_eye(Paint paint, Spot spot, Paint iris, float pupil) {
    const Anatomy *anatomy = spot.anatomy;
    float up = (spot.up - anatomy->eye_up) / anatomy->eye_radius;
    float eye = hypotf((spot.along - anatomy->eye_along) / anatomy->eye_radius, up);
    paint = darker(paint, 0.3F * (1 - glm_smoothstep(0.95F, 1.4F, eye)));
    iris =
        darker(iris, 0.55F * glm_smoothstep(0.1F, 0.9F, up) + 0.4F * glm_smoothstep(0.78F, 1, eye));
    paint = cover(paint, iris, 1 - glm_smoothstep(0.92F, 1.02F, eye));
    paint = cover(paint, INK, 1 - glm_smoothstep(pupil - 0.05F, pupil + 0.05F, eye));
    // The cornea mirrors the surface.
    return cover(paint, SILVER, 0.4F * bell(eye - 0.5F, 0.25F) * glm_smoothstep(0.25F, 0.55F, up));
}

// The gill cover with the shadow of its edge, the bone before it, and the jaw.
static Paint with_head(Paint paint, Spot spot, float gill, float jaw) {
    float edge = behind_gill(spot, gill);
    float flank = 1 - glm_smoothstep(0.5F, 0.8F, spot.level);
    paint = darker(paint,
                   flank * (0.42F * (1 - inside(edge)) * bell(edge, 0.012F) * bell(edge, 0.012F)));
    paint = darker(paint, 0.2F * bell(behind_gill(spot, 0.72F * gill), 0.0035F) *
                              (1 - glm_smoothstep(0, 0.4F, spot.level)));
    paint.mirror += flank * inside(edge) * paint.mirror *
                    (0.04F * mottle(spot, 45, 45) + 0.05F * bell(edge + 0.02F, 0.03F));

    float mouth =
        spot.up - spot.anatomy->stations[0].top + spot.along * (0.12F + 0.33F * spot.along / jaw);
    float length = 1 - glm_smoothstep(0.85F * jaw, jaw, spot.along);
    paint = darker(paint, 0.25F * length * bell(mouth - 0.008F, 0.003F));
    return cover(paint, INK, 0.6F * length * bell(mouth, 0.0028F));
}

static Paint sardine(Spot spot) {
    Paint back = shaded(spot.main, 0.28F, 0.2F);
    float level = spot.level + 0.035F * mottle(spot, 40, 60);
    Paint paint = cover(PEARL, SILVER, glm_smoothstep(-0.95F, -0.6F, level));
    paint = cover(paint, ROSE, 0.2F * bell(level + 0.25F, 0.4F));
    paint = cover(paint, GOLD, 0.4F * bell(level - 0.16F, 0.2F));
    paint = cover(paint, shaded(spot.main, 1.1F, 0.85F), glm_smoothstep(0.22F, 0.38F, level));
    paint = cover(paint, back, glm_smoothstep(0.33F, 0.6F, level));
    float head = inside(behind_gill(spot, 0.19F));
    paint = cover(with_scales(paint, spot, 38, 0.55F), paint, head);
    paint = cover(paint, GOLD,
                  0.45F * head * glm_smoothstep(0.1F, 0.18F, spot.along) * bell(level, 0.6F));
    for (int i = 0; i < 6; i++) {
        float away = hypotf(0.8F * (spot.along - 0.24F - 0.056F * (float)i),
                            spot.up - 0.008F + 0.002F * (float)(i % 2));
        paint =
            cover(paint, back, (1 - 0.1F * (float)i) * bell(away, 0.0115F - 0.0006F * (float)i));
    }
    paint = cover(paint, back,
                  0.7F * bell(spot.along, 0.03F) * glm_smoothstep(-0.5F, 0.3F, spot.level));
    return with_eye(with_head(paint, spot, 0.19F, 0.058F), spot, shaded(SILVER, 0.66F, FLAT_MIRROR),
                    0.62F);
}

static Paint sardine_fin(Spot spot) {
    FinSpot fin = spot.fin;
    float dusk = fin.kind <= FIN_DORSAL ? 0.35F + 0.45F * glm_smoothstep(0.6F, 1, fin.span) : 0;
    return cover((Paint){0.38F, 0.5F, 0.54F, 0.45F}, shaded(spot.main, 0.25F, 0.1F),
                 dusk + 0.2F * on_ray(fin));
}

// White bars with dark borders, which run on into the fins.
static Paint with_bars(Paint paint, Spot spot) {
    const float bars[][2] = {
        {0.225F, 0.027F}, {0.49F, 0.033F}, {0.785F, 0.013F}}; // where, half width
    for (size_t i = 0; i < COUNT_OF(bars); i++) {
        float away = fabsf(spot.along - bars[i][0] + 0.8F * spot.up * spot.up - 0.08F * spot.up) -
                     bars[i][1] * (1 - 2 * fabsf(spot.up));
        if (away < 0.02F) {
            away =
                fmaxf(away + 0.004F * mottle(spot, 14, 22), i == 2 ? fabsf(spot.up) - 0.055F : -1);
            paint = cover(paint, INK, 0.9F * (1 - glm_smoothstep(0.003F, 0.012F, away)));
            paint = cover(paint, (Paint){0.84F, 0.88F, 0.92F, 0.15F}, inside(away));
        }
    }
    return paint;
}

static Paint reef(Spot spot) {
    Paint paint =
        cover(cover(spot.main, WHITE, 0.3F), spot.main, glm_smoothstep(-1, -0.2F, spot.level));
    paint = darker(paint, 0.3F * glm_smoothstep(0, 1, spot.level) + 0.04F * mottle(spot, 16, 16));
    paint = with_bars(paint, spot);
    paint = cover(with_scales(paint, spot, 34, 0.7F), paint, inside(behind_gill(spot, 0.26F)));
    Paint iris = cover(shaded(spot.main, 0.55F, 0.5F), GOLD, 0.25F);
    return with_eye(with_head(paint, spot, 0.26F, 0.04F), spot, iris, 0.6F);
}

static Paint reef_fin(Spot spot) {
    FinSpot fin = spot.fin;
    Paint paint =
        cover(darker(spot.main, fin.kind == FIN_DORSAL ? 0.25F : 0), YELLOW, 0.35F * fin.span);
    paint = darker(fin.kind < FIN_PECTORAL ? with_bars(paint, spot) : paint,
                   0.2F * fin.span * on_ray(fin));
    paint =
        cover(paint, INK,
              (fin.kind < FIN_PECTORAL ? 0.85F : 0.3F) * glm_smoothstep(0.76F, 0.88F, fin.span));
    return cover(paint, (Paint){0.6F, 0.8F, 0.95F, 0},
                 0.8F * glm_smoothstep(0.92F, 0.97F, fin.span));
}

static Paint tuna(Spot spot) {
    Paint back = shaded(spot.main, 0.36F, 0.4F);
    float level = spot.level + 0.03F * mottle(spot, 30, 50);
    Paint paint =
        cover(darker(PEARL, 0.12F), darker(SILVER, 0.3F), glm_smoothstep(-0.95F, -0.45F, level));
    float bars = glm_smoothstep(
        0.5F, 1, sin_float(190 * (spot.along + 0.25F * spot.up + 2 * spot.up * spot.up)));
    paint =
        cover(paint, PEARL,
              0.5F * bars * glm_smoothstep(0.3F, 0.42F, spot.along) * bell(level + 0.45F, 0.5F));
    paint = cover(paint, GOLD,
                  0.7F * bell(level - 0.14F, 0.2F) * glm_smoothstep(0.05F, 0.2F, spot.along));
    paint = cover(paint, shaded(spot.main, 1.1F, 0.85F), glm_smoothstep(0.14F, 0.32F, level));
    paint = cover(paint, back, glm_smoothstep(0.26F, 0.55F, level));
    paint = cover(paint, back, 0.85F * glm_smoothstep(0.74F, 0.88F, spot.along));
    paint = with_scales(paint, spot, 110, 0.2F);
    return with_eye(with_head(paint, spot, 0.235F, 0.078F), spot, shaded(GOLD, 0.6F, 0.85F), 0.62F);
}

static Paint tuna_fin(Spot spot) {
    FinSpot fin = spot.fin;
    Paint paint = cover(shaded(spot.main, 0.42F, 0.3F), darker(SILVER, 0.5F),
                        fin.kind >= FIN_PECTORAL ? 0.7F * (1 - 0.6F * fin.span) : 0.1F);
    bool is_sickle = (fin.kind == FIN_DORSAL || fin.kind == FIN_ANAL) && spot.along > 0.487F;
    paint = cover(paint, darker(YELLOW, 0.1F),
                  is_sickle ? 0.95F * glm_smoothstep(0.05F, 0.4F, fin.span) : 0.14F * fin.span);
    paint = cover(paint, INK, is_sickle ? 0.5F * bell(fin.ray, 0.15F) : 0);
    return darker(paint, 0.14F * on_ray(fin));
}

static Paint shark_hide(Spot spot) {
    return darker(spot.main, 0.05F * mottle(spot, 11, 26) + 0.035F * mottle(spot, 60, 90) +
                                 0.035F * mottle(spot, 260, 260));
}

static Paint shark(Spot spot) {
    float border = -0.42F + 0.22F * bell(spot.along - 0.42F, 0.16F) -
                   1.4F * glm_smoothstep(0.62F, 0.82F, spot.along) + 0.07F * mottle(spot, 22, 40);
    Paint hide = darker(shark_hide(spot), 0.25F * glm_smoothstep(-0.2F, 0.9F, spot.level));
    Paint paint = cover(darker(WHITE, 0.08F), hide,
                        glm_smoothstep(border - 0.26F, border + 0.2F, spot.level));
    for (int slit = 0; slit < 5; slit++) {
        float away =
            spot.along - 0.15F - 0.0155F * (float)slit - 5 * spot.up * spot.up + 0.1F * spot.up;
        float height =
            1 - glm_smoothstep(0.012F, 0.023F - 0.001F * (float)slit, fabsf(spot.up + 0.011F));
        paint = darker(paint, height * (0.45F * (1 - inside(away)) * bell(away, 0.007F)));
    }
    // From the side, the crescent of the mouth is a line that leaves the belly.
    float jaw = spot.level + 1 - 0.27F * pow_float(fmaxf(spot.along - 0.07F, 0) / 0.048F, 1.4F);
    paint =
        cover(paint, INK, 0.8F * bell(jaw, 0.06F) * inside(fabsf(spot.along - 0.094F) - 0.025F));
    paint = darker(paint, 0.6F * bell(hypotf(spot.along - 0.036F, 2 * (spot.up + 0.018F)), 0.006F));
    return with_eye(paint, spot, (Paint){0.25F, 0.26F, 0.2F, 0.5F}, 0.6F);
}

static Paint shark_fin(Spot spot) {
    FinSpot fin = spot.fin;
    Paint paint = fin.is_underside
                      ? darker(WHITE, 0.15F)
                      : darker(shark_hide(spot), fin.kind >= FIN_PECTORAL ? 0.3F : 0.2F);
    float margin = glm_smoothstep(0.72F, 0.97F, fin.span);
    return cover(paint, INK,
                 fin.kind == FIN_TAIL ? 0.85F * margin : 0.7F * margin * bell(fin.ray, 0.55F));
}

static const struct {
    Paint (*body)(Spot spot);
    Paint (*fin)(Spot spot);
    Paint main;
} PAINTERS[BODY_KINDS] = {
    [BODY_SARDINE] = {sardine, sardine_fin, {0.16F, 0.42F, 0.52F, 0}},
    [BODY_REEF] = {reef, reef_fin, {0.98F, 0.45F, 0.08F, 0.1F}},
    [BODY_TUNA] = {tuna, tuna_fin, {0.11F, 0.24F, 0.42F, 0}},
    [BODY_SHARK] = {shark, shark_fin, {0.31F, 0.3F, 0.29F, 0.12F}},
};

Paint paint_skin(const SceneSpecies *species, float along, float up, FinSpot fin) {
    const Anatomy *anatomy = &ANATOMIES[species->body];
    Station station = anatomy_station(anatomy, along);
    float half_height = fmaxf((station.top - station.bottom) / 2, 0.004F);
    float above_middle = up - (station.top + station.bottom) / 2;
    Spot spot = {anatomy, along,
                 up,      glm_clamp(above_middle / half_height, -1, 1),
                 fin,     PAINTERS[species->body].main};
    if (section_has(&species->section, species->color)) {
        spot.main = (Paint){(float)species->color[0], (float)species->color[1],
                            (float)species->color[2], spot.main.mirror};
    }
    // The body's paint runs on a little into what is no fin, for the sake of a filtered texture.
    float end = anatomy->stations[STATIONS - 1].along;
    float margin = fin.span > 0 ? 0.003F : 0.02F;
    float body = inside(fabsf(above_middle) - half_height - margin) *
                 (1 - glm_smoothstep(end - 0.05F, end, along));
    if (body == 0 || body == 1) {
        return body == 1 ? PAINTERS[species->body].body(spot) : PAINTERS[species->body].fin(spot);
    }
    return cover(PAINTERS[species->body].fin(spot), PAINTERS[species->body].body(spot), body);
}

double srgb_to_linear(double level) {
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}
