#include "body/paint.h"

#include "body/fin.h"
#include "scene/files/bake.h"

#include "glsl/render/layout.h"
#include "glsl/render/portable.h"

#include <cglm/cglm.h>

#include <stdlib.h>

#define MIRROR 0.965F

static const float ROOT_SPAN = 0.4F; // within which a fin with a fillet takes on its own paint

static const Paint SILVER = {0.90F, 0.92F, 0.91F, MIRROR};
static const Paint PEARL = {0.88F, 0.90F, 0.89F, 0.84F};
static const Paint WHITE = {0.88F, 0.88F, 0.85F, 0.05F};
static const Paint INK = {0.02F, 0.025F, 0.035F, 0.1F};
static const Paint GOLD = {0.93F, 0.82F, 0.55F, MIRROR};
static const Paint ROSE = {0.93F, 0.80F, 0.88F, MIRROR};
static const Paint YELLOW = {0.93F, 0.74F, 0.12F, 0.15F};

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

static Paint with_scales(Paint paint, Spot spot, float depth) {
    Scale scale = scale_at(spot);
    depth *= 1 - inside(behind_gill(spot, 1));
    return darker(paint,
                  depth * (0.22F * glm_smoothstep(0.8F, 1, scale.rim) + 0.05F * scale.tilt[0]));
}

// 1 on a ray, and 0 midway between two.
static float on_ray(FinSpot fin) {
    double wave = fabs((double)cos_float(GLM_PIf * fin.ray * fin.rays));
    return (float)(wave * wave * wave);
}

static Paint with_eye(Paint paint, Spot spot, Paint iris, float pupil) {
    float up = (spot.up - spot.anatomy->eye_up) / spot.anatomy->eye_radius;
    float eye = from_eye(spot);
    paint = darker(paint, 0.22F * (1 - glm_smoothstep(0.95F, 1.5F, eye)));
    iris = darker(iris, 0.5F * glm_smoothstep(0, 0.9F, up) + 0.3F * glm_smoothstep(pupil, 1, eye) +
                            0.12F * mottle(spot, 300, 300));
    paint = cover(paint, iris, 1 - glm_smoothstep(0.92F, 1.02F, eye));
    paint = cover(paint, INK, 1 - glm_smoothstep(pupil - 0.05F, pupil + 0.05F, eye));
    // The cornea mirrors the surface.
    return cover(paint, PEARL, 0.55F * bell(eye - 0.5F, 0.22F) * glm_smoothstep(0.3F, 0.55F, up));
}

// The shadows of the gill cover, of the bone before it, and between the lips.
static Paint with_head(Paint paint, Spot spot) {
    float edge = behind_gill(spot, 1);
    float flank = 1 - glm_smoothstep(0.3F, 0.7F, spot.level);
    paint =
        darker(paint, 0.36F * flank * (1 - inside(edge)) * bell(edge, 0.011F) * bell(edge, 0.011F));
    paint = darker(paint, 0.1F * bell(behind_gill(spot, 0.72F), 0.0035F) *
                              (1 - glm_smoothstep(-0.2F, 0.3F, spot.level)));
    paint = darker(paint,
                   inside(edge) * (0.05F * mottle(spot, 50, 50) + 0.03F * mottle(spot, 170, 170)));
    Seam mouth = mouth_at(spot);
    paint = darker(paint,
                   0.16F * mouth.strength * bell(mouth.away - 0.19F * spot.anatomy->jaw, 0.003F));
    return cover(paint, INK, 0.75F * mouth.strength * bell(mouth.away, 0.0032F));
}

static Paint sardine(Spot spot, Paint own) {
    Paint back = shaded(own, 0.28F, 0.2F);
    float level = spot.level + 0.035F * mottle(spot, 40, 60);
    Paint paint = cover(PEARL, SILVER, glm_smoothstep(-0.95F, -0.6F, level));
    paint = cover(paint, ROSE, 0.2F * bell(level + 0.25F, 0.4F));
    paint = cover(paint, GOLD, 0.4F * bell(level - 0.16F, 0.2F));
    paint = cover(paint, shaded(own, 1.1F, 0.85F), glm_smoothstep(0.22F, 0.38F, level));
    paint = cover(paint, back, glm_smoothstep(0.33F, 0.6F, level));
    float head = inside(behind_gill(spot, 1));
    paint = with_scales(paint, spot, 0.4F);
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
    return with_eye(with_head(paint, spot), spot, shaded(SILVER, 0.66F, MIRROR), 0.62F);
}

static Paint sardine_fin(Spot spot, FinSpot fin, Paint own) {
    own = darker(own, 0.2F * mottle(spot, 60, 60));
    float dusk = fin.kind <= FIN_DORSAL ? 0.12F + 0.5F * glm_smoothstep(0.65F, 1, fin.span) : 0;
    return cover(cover((Paint){0.58F, 0.63F, 0.65F, 0.6F}, own, 0.36F), shaded(own, 0.25F, 0.1F),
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

static Paint reef(Spot spot, Paint own) {
    Paint paint = cover(cover(own, WHITE, 0.3F), own, glm_smoothstep(-1, -0.2F, spot.level));
    paint =
        darker(paint, 0.35F * glm_smoothstep(-0.1F, 1, spot.level) + 0.05F * mottle(spot, 16, 16));
    Seam mouth = mouth_at(spot);
    paint = cover(paint, WHITE, 0.25F * mouth.strength * bell(mouth.away, 0.02F));
    paint = with_bars(paint, spot);
    paint = with_scales(paint, spot, 0.5F);
    Paint iris = cover(shaded(own, 0.4F, 0.3F), GOLD, 0.12F);
    return with_eye(with_head(paint, spot), spot, iris, 0.6F);
}

static Paint reef_fin(Spot spot, FinSpot fin, Paint own) {
    Paint paint = cover(darker(own, fin.kind == FIN_DORSAL ? 0.25F : 0), YELLOW, 0.35F * fin.span);
    paint = darker(fin.kind < FIN_PECTORAL ? with_bars(paint, spot) : paint,
                   0.2F * fin.span * on_ray(fin));
    // The black seeps in along the rays.
    float span = fin.span + 0.04F * on_ray(fin) + 0.035F * mottle(spot, 30, 30);
    paint = cover(paint, INK,
                  (fin.kind == FIN_PECTORAL ? 0.45F : 0.9F) * glm_smoothstep(0.68F, 0.88F, span));
    return cover(paint, (Paint){0.5F, 0.52F, 0.5F, 0},
                 0.7F * glm_smoothstep(0.9F, 0.98F, fin.span));
}

// A bar hides its eye, and a false one stands by its tail.
static Paint with_disguise(Paint paint, Spot spot) {
    float bar = spot.along - spot.anatomy->eye_along - 1.3F * spot.up * spot.up -
                0.12F * (spot.up - spot.anatomy->eye_up);
    paint = cover(paint, darker(WHITE, 0.1F), 0.9F * bell(bar - 0.04F, 0.04F));
    paint = cover(paint, INK, 0.95F * inside(fabsf(bar) - 0.024F + 0.05F * fabsf(spot.up)));
    float spot_edge = hypotf(spot.along - 0.71F, spot.up - 0.15F) - 0.036F;
    paint = cover(paint, (Paint){0.6F, 0.8F, 0.95F, 0.2F}, 0.8F * bell(spot_edge - 0.003F, 0.007F));
    return cover(paint, INK, 0.95F * inside(spot_edge));
}

static Paint butterfly(Spot spot, Paint own) {
    float pale = 1 - glm_smoothstep(0.1F, 0.62F, spot.along + 0.5F * spot.up);
    Paint paint = cover(own, (Paint){0.74F, 0.72F, 0.64F, 0.35F}, 0.85F * pale);
    float chevrons = sin_float(150 * (spot.along - 0.6F * fabsf(spot.up - 0.02F)));
    paint = darker(paint, 0.45F * glm_smoothstep(0.55F, 1, chevrons) *
                              bell(spot.along - 0.5F, 0.3F) * bell(spot.level, 1.2F));
    paint = with_disguise(with_head(with_scales(paint, spot, 0.4F), spot), spot);
    return with_eye(paint, spot, shaded(GOLD, 0.42F, 0.3F), 0.6F);
}

static Paint butterfly_fin(Spot spot, FinSpot fin, Paint own) {
    Paint clear = {0.6F, 0.68F, 0.68F, 0.1F};
    if (fin.kind >= FIN_PECTORAL) {
        return cover(clear, own, 0.55F * (1 - 0.5F * fin.span));
    }
    Paint paint = with_disguise(darker(own, 0.12F * on_ray(fin)), spot);
    float hem = fin.span - (fin.kind == FIN_TAIL ? 0.62F : 0.85F) + 0.025F * mottle(spot, 50, 50);
    paint = cover(paint, clear, 0.7F * glm_smoothstep(0, 0.1F, hem));
    return cover(paint, INK,
                 (0.5F + 0.3F * on_ray(fin)) * bell(hem, 0.07F) *
                     glm_smoothstep(0.55F, 0.75F, spot.along));
}

static Paint tuna(Spot spot, Paint own) {
    Paint back = shaded(own, 0.36F, 0.4F);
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
    paint = cover(paint, shaded(own, 1.1F, 0.85F), glm_smoothstep(0.14F, 0.32F, level));
    paint = cover(paint, back, glm_smoothstep(0.26F, 0.55F, level));
    paint = cover(paint, back, 0.85F * glm_smoothstep(0.74F, 0.88F, spot.along));
    paint = with_scales(paint, spot, 0.25F);
    return with_eye(with_head(paint, spot), spot, shaded(GOLD, 0.36F, 0.85F), 0.68F);
}

static Paint tuna_fin(Spot spot, FinSpot fin, Paint own) {
    Paint paint = cover(shaded(own, 0.42F, 0.3F), darker(SILVER, 0.5F),
                        fin.kind >= FIN_PECTORAL ? 0.7F * (1 - 0.6F * fin.span) : 0.1F);
    bool is_sickle = (fin.kind == FIN_DORSAL || fin.kind == FIN_ANAL) && spot.along > 0.487F;
    paint = cover(paint, darker(YELLOW, 0.1F),
                  is_sickle ? 0.95F * glm_smoothstep(0.05F, 0.4F, fin.span) : 0.14F * fin.span);
    paint = cover(paint, INK, is_sickle ? 0.5F * bell(fin.ray, 0.15F) : 0);
    return darker(paint, 0.14F * on_ray(fin));
}

static Paint shark_hide(Spot spot, Paint own) {
    Paint hide = darker(own, 0.09F * mottle(spot, 11, 26) + 0.07F * mottle(spot, 60, 90) +
                                 0.08F * mottle(spot, 260, 260));
    float scars =
        bell(mottle(spot, 9, 34), 0.05F) * glm_smoothstep(0.45F, 0.8F, mottle(spot, 23, 17));
    return cover(hide, WHITE, 0.1F * scars);
}

// Blood shows through it in blotches, and it is darker in its folds.
static Paint shark_belly(Spot spot) {
    Paint belly = cover(darker(WHITE, 0.14F), (Paint){0.66F, 0.56F, 0.54F, 0.05F},
                        0.28F + 0.17F * mottle(spot, 17, 36) + 0.09F * mottle(spot, 70, 110));
    belly = darker(belly, 0.035F * mottle(spot, 280, 280) +
                              0.16F * glm_smoothstep(0.72F, 0.95F, mottle(spot, 130, 150)) *
                                  glm_smoothstep(0, 0.7F, mottle(spot, 13, 30)));
    belly = darker(belly, 0.09F * fmaxf(-throat_folds(spot), 0));
    float vent = bell(spot.along - 0.545F, 0.03F);
    return darker(belly, vent * (0.5F * bell(spot.out, 0.003F) + 0.2F * bell(spot.out, 0.012F)));
}

static Paint with_shark_head(Paint paint, Spot spot) {
    for (int i = 0; i < GILL_SLITS; i++) {
        Seam slit = gill_slit_at(spot, i);
        paint = darker(paint, slit.strength * (0.5F * bell(slit.away, 0.002F) +
                                               0.16F * bell(slit.away - 0.003F, 0.006F)));
    }
    // The mouth hangs a little open, in the upper lip's shadow, and the lower teeth show.
    Seam mouth = underslung_mouth_at(spot);
    float gape = 0.0052F * bell(spot.out, 0.06F);
    float behind = mouth.away - gape;
    paint =
        darker(paint, mouth.strength * (0.34F * bell(behind, 0.013F) * (1 - inside(mouth.away)) +
                                        0.1F * bell(mouth.away, 0.008F)));
    float teeth = glm_smoothstep(0, 0.7F, mottle(spot, 380, 420)) * bell(behind + 0.001F, 0.002F);
    Paint within = cover((Paint){0.2F, 0.13F, 0.13F, 0}, WHITE, 0.4F * teeth);
    paint = cover(paint, within,
                  0.9F * mouth.strength * (1 - inside(mouth.away)) * inside(behind - 0.0004F));
    Seam nostril = nostril_at(spot);
    paint = darker(paint, nostril.strength * (0.45F * bell(nostril.away, 0.0022F) +
                                              0.12F * bell(nostril.away - 0.002F, 0.007F)));
    // The pores with which it feels a heartbeat lie in fields under the snout.
    float field =
        bell(spot.along - 0.035F, 0.06F) * glm_smoothstep(-0.4F, 0.3F, mottle(spot, 45, 60));
    return darker(paint, 0.36F * field * glm_smoothstep(0.5F, 0.85F, mottle(spot, 430, 430)));
}

static Paint shark(Spot spot, Paint own) {
    // The gray comes down to each paired fin, and round the edge of the snout.
    float border =
        -0.5F + 0.2F * bell(spot.along - 0.4F, 0.13F) - 0.12F * bell(spot.along - 0.245F, 0.09F) -
        0.25F * bell(spot.along - 0.53F, 0.07F) - 0.25F * glm_smoothstep(0.5F, 0.7F, spot.along) -
        0.4F * bell(spot.along, 0.035F) + 0.07F * mottle(spot, 22, 40) +
        0.05F * mottle(spot, 90, 130);
    Paint hide = darker(shark_hide(spot, own), 0.3F * glm_smoothstep(-0.2F, 0.9F, spot.level));
    // A pale streak runs forward from the pelvic fin.
    hide =
        cover(hide, WHITE, 0.14F * bell(spot.level + 0.02F, 0.2F) * bell(spot.along - 0.48F, 0.2F));
    Paint paint =
        cover(shark_belly(spot), hide, glm_smoothstep(border - 0.26F, border + 0.18F, spot.level));
    paint = cover(paint, hide, glm_smoothstep(0.56F, 0.84F, spot.along));
    return with_eye(with_shark_head(paint, spot), spot, (Paint){0.2F, 0.22F, 0.17F, 0.5F}, 0.5F);
}

static Paint shark_fin(Spot spot, FinSpot fin, Paint own) {
    float dusk = fin.kind >= FIN_ANAL ? 0.22F * fin.span : 0.2F + 0.1F * fin.span;
    Paint paint = darker(shark_hide(spot, own), dusk);
    if (fin.is_underside) {
        float edge = 0.75F * bell(fin.ray, 0.13F) +
                     0.6F * glm_smoothstep(0.4F, 1, fin.span + 0.08F * mottle(spot, 90, 160));
        paint = cover(darker(WHITE, 0.22F + 0.05F * mottle(spot, 30, 330)), paint, fminf(edge, 1));
    }
    float margin = glm_smoothstep(0.72F, 0.97F, fin.span);
    return cover(paint, INK,
                 fin.kind == FIN_TAIL ? 0.85F * margin : 0.7F * margin * bell(fin.ray, 0.55F));
}

// `own` is the species' `color`.
static const struct {
    Paint (*body)(Spot spot, Paint own);
    Paint (*fin)(Spot spot, FinSpot fin, Paint own);
    Paint own;
} PAINTERS[BODY_KINDS] = {
    [BODY_SARDINE] = {sardine, sardine_fin, {0.16F, 0.42F, 0.52F, 0}},
    [BODY_REEF] = {reef, reef_fin, {1, 0.37F, 0.05F, 0.1F}},
    [BODY_TUNA] = {tuna, tuna_fin, {0.11F, 0.24F, 0.42F, 0}},
    [BODY_SHARK] = {shark, shark_fin, {0.235F, 0.225F, 0.21F, 0.3F}},
    [BODY_BUTTERFLY] = {butterfly, butterfly_fin, {0.92F, 0.64F, 0.04F, 0.1F}},
};

// A paired fin is painted apart from the body, so this finds what its fillet lies on.
static Spot root_spot(const Anatomy *anatomy, const Fin *fin, FinSpot at, LastFillet *last) {
    if (!last->is_known || last->at.ray != at.ray || last->at.number != at.number ||
        last->at.is_underside != at.is_underside) {
        FinFace face = fin_face(anatomy, fin, false);
        face = fin_face(anatomy, fin, is_underside(&face) != at.is_underside);
        *last = (LastFillet){true, at, fin_fillet(&face, at.ray)};
    }
    Corner place = texcoord_of(anatomy, point_corner(fillet_point(&last->fillet, 0.25F * at.span)));
    return spot_at(anatomy, place.along, place.up);
}

Paint paint_skin(const SceneSpecies *species, Spot spot, FinSpot fin, LastFillet *last) {
    const Anatomy *anatomy = spot.anatomy;
    Paint own = PAINTERS[species->body].own;
    if (section_has(&species->section, species->color)) {
        own = (Paint){(float)species->color[0], (float)species->color[1], (float)species->color[2],
                      own.mirror};
    }
    // The body's paint runs on a little into what is no fin, for the sake of a filtered texture.
    float end = anatomy->stations[STATIONS - 1].along;
    float margin = fin.span > 0 ? 0.003F : 0.02F;
    float body = inside(spot.beyond - margin) * (1 - glm_smoothstep(end - 0.05F, end, spot.along));
    Spot under = spot;
    Fin listed;
    if (body < 1 && fin.span < ROOT_SPAN && fin_of(anatomy, fin.number, &listed) &&
        listed.fillet > 0) {
        body = fmaxf(body, 1 - glm_smoothstep(0.3F * FILLET_SPAN, ROOT_SPAN, fin.span));
        under = fin_is_paired(&listed) ? root_spot(anatomy, &listed, fin, last) : spot;
    }
    return cover(body < 1 ? PAINTERS[species->body].fin(spot, fin, own) : own,
                 body > 0 ? PAINTERS[species->body].body(under, own) : own, body);
}

double srgb_to_linear(double level) {
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

// ---- The skin as pixels ----

enum { PAINTED_WIDTH = 768, EDGE_PIECES = 16 };

static const float FIN_MARGIN = 0.12F;
static const float SAMPLES_A_PIXEL = 1.6F; // each way, so that none is missed

uint8_t to_level(float share) {
    return (uint8_t)(255 * glm_clamp_zo(share) + 0.5F);
}

static float distance(Corner a, Corner b) {
    return hypotf(a.along - b.along, a.up - b.up);
}

// Marks the pixels that a fin covers, with so much of it to spare on all sides.
static void map_fin(FinSpot *spots, Image image, const Anatomy *anatomy, const Fin *fin, int number,
                    bool is_underside, float spare) {
    float edge = 0;
    float longest = 0;
    for (int i = 0; i < EDGE_PIECES; i++) {
        Corner tip = fin_texcoord(anatomy, fin, (float)i / EDGE_PIECES, 1, false);
        edge = fmaxf(edge, distance(tip, fin_texcoord(anatomy, fin, (float)(i + 1) / EDGE_PIECES, 1,
                                                      false)));
        longest = fmaxf(
            longest, distance(tip, fin_texcoord(anatomy, fin, (float)i / EDGE_PIECES, 0, false)));
    }
    int rays = 1 + (int)(SAMPLES_A_PIXEL * PAINTED_WIDTH * EDGE_PIECES * edge);
    int spans = 1 + (int)(SAMPLES_A_PIXEL * PAINTED_WIDTH * longest);
    for (int i = 0; i <= rays; i++) {
        float ray = glm_lerp(-spare, 1 + spare, (float)i / (float)rays);
        // A ray is a parabola, which three of its points give.
        Corner at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = fin_texcoord(anatomy, fin, ray, (float)k / 2, is_underside);
        }
        for (int j = 0; j <= spans; j++) {
            float span = glm_lerp(-spare, 1 + spare, (float)j / (float)spans);
            vec3 weights = {(2 * span - 1) * (span - 1), 4 * span * (1 - span),
                            span * (2 * span - 1)};
            float x = glm_vec3_dot(weights, (vec3){at[0].along, at[1].along, at[2].along}) *
                      (float)image.width;
            float y = (0.5F - glm_vec3_dot(weights, (vec3){at[0].up, at[1].up, at[2].up}) /
                                  anatomy->skin_height) *
                      (float)image.height;
            if (x >= 0 && y >= 0 && x < (float)image.width && y < (float)image.height) {
                spots[(size_t)y * image.width + (size_t)x] =
                    (FinSpot){glm_clamp_zo(ray),  glm_clamp_zo(span), fin->rays,
                              (uint8_t)fin->kind, (uint8_t)number,    is_underside};
            }
        }
    }
}

// The margins come first, so that a filtered texture keeps a fin's color up to its edge.
static void map_fins(FinSpot *spots, Image image, const Anatomy *anatomy) {
    Fin fin;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; fin_of(anatomy, i, &fin); i++) {
            for (int face = 0; face <= fin_is_paired(&fin); face++) {
                map_fin(spots, image, anatomy, &fin, i, face, round ? 0 : FIN_MARGIN);
            }
        }
    }
}

static bool paint_image(Image *image, const SceneSpecies *species, ShoalError *error) {
    const Anatomy *anatomy = &ANATOMIES[species->body];
    int height = (int)(PAINTED_WIDTH * anatomy->skin_height);
    size_t count = (size_t)PAINTED_WIDTH * (size_t)height;
    uint8_t(*pixels)[4] = allocate(count, sizeof *pixels, error);
    FinSpot *spots = pixels ? allocate(count, sizeof *spots, error) : NULL;
    *image = (Image){PAINTED_WIDTH, (uint32_t)height, pixels};
    if (!spots) {
        return false;
    }
    map_fins(spots, *image, anatomy);
    Column columns[PAINTED_WIDTH];
    columns_across(columns, PAINTED_WIDTH, anatomy);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < height; y++) {
        float up = (0.5F - ((float)y + 0.5F) / (float)height) * anatomy->skin_height;
        LastFillet last = {0};
        for (int x = 0; x < PAINTED_WIDTH; x++) {
            Paint paint =
                paint_skin(species, spot_in(&columns[x], up), spots[y * PAINTED_WIDTH + x], &last);
            const float shares[4] = {paint.red, paint.green, paint.blue, paint.mirror};
            for (int channel = 0; channel < 4; channel++) {
                pixels[y * PAINTED_WIDTH + x][channel] = to_level(shares[channel]);
            }
        }
    }
    free(spots);
    return true;
}

void find_silver(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        float least = fminf(pixel[0], fminf(pixel[1], pixel[2])) / 255;
        pixel[3] = to_level(SILVER_SHARE * glm_smoothstep(SILVER_FROM, SILVER_TO, least));
    }
}

bool skin_image(Image *image, const SceneSpecies *species, uint32_t max_side, ShoalError *error) {
    *image = (Image){0};
    if (!has_own_skin(species)) {
        return paint_image(image, species, error);
    }
    const Asset *file = &species->assets->skin;
    bool ok = image_decode(image, file, IMAGE_RGBA8, error) &&
              ((image->width <= max_side && image->height <= max_side) ||
               REJECT_ASSET(file, error, "is %ux%u; the device takes %u a side", image->width,
                            image->height, max_side));
    if (ok) {
        find_silver(image->pixels, (size_t)image->width * image->height);
    }
    return ok;
}
