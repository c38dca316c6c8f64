#include "body/anatomy.h"

#include "glsl/render/portable.h"

#include <cglm/cglm.h>

// A pilchard, an anemonefish, a yellowfin tuna, a gray reef shark and a butterflyfish.
// clang-format off
const Anatomy ANATOMIES[BODY_KINDS] = {
    [BODY_SARDINE] = {
        .stations = {{0, .005F, .005F, 0}, {.012F, .017F, -.011F, .009F}, {.05F, .034F, -.035F, .02F},
                     {.11F, .049F, -.054F, .029F}, {.2F, .066F, -.075F, .038F}, {.35F, .079F, -.091F, .044F},
                     {.5F, .073F, -.085F, .039F}, {.64F, .054F, -.06F, .028F}, {.76F, .033F, -.034F, .016F},
                     {.82F, .028F, -.028F, .009F}, {.875F, .024F, -.024F, 0}},
        .keel = .2F,
        .fins = {
            {FIN_TAIL, 0, 22, .04F, {{.805F, .028F, 0}, {.805F, -.028F, 0}}, 9,
             {{.982F, .112F, 0}, {1, .112F, 0}, {.952F, .058F, 0}, {.912F, .02F, 0}, {.897F, 0, 0},
              {.912F, -.02F, 0}, {.952F, -.058F, 0}, {1, -.114F, 0}, {.982F, -.114F, 0}}, 0, 0},
            {FIN_DORSAL, 1, 15, .05F, {{.365F, 0, 0}, {.495F, 0, 0}}, 4,
             {{.435F, .15F, 0}, {.46F, .135F, 0}, {.487F, .103F, 0}, {.53F, .085F, 0}}, 0, 0},
            {FIN_ANAL, 2, 15, .03F, {{.64F, 0, 0}, {.76F, 0, 0}}, 4,
             {{.68F, -.086F, 0}, {.7F, -.069F, 0}, {.745F, -.052F, 0}, {.793F, -.043F, 0}}, 0, 0},
            {FIN_PECTORAL, 2, 12, 0, {{.2F, -.04F, 0}, {.208F, -.058F, 0}}, 4,
             {{.325F, -.05F, .074F}, {.312F, -.066F, .07F}, {.28F, -.078F, .058F}, {.246F, -.08F, .042F}}, 0, 0},
            {FIN_PELVIC, 3, 8, 0, {{.435F, -.08F, 0}, {.455F, -.085F, 0}}, 3,
             {{.505F, -.112F, .032F}, {.503F, -.104F, .022F}, {.494F, -.092F, .011F}}, 0, 0}},
        .eye_along = .064F, .eye_up = .009F, .eye_radius = .0175F, .gill = .19F, .jaw = .058F, .scales = 38,
        .skin_height = 1.0F / 3, .clearness = .65F,
        .sweep = .1F, .waves = .9F, .stiffness = .25F, .rowing = {.14F, .05F}},
    [BODY_REEF] = {
        .stations = {{0, -.025F, -.025F, 0}, {.012F, .02F, -.061F, .024F}, {.05F, .082F, -.102F, .046F},
                     {.11F, .14F, -.142F, .064F}, {.2F, .19F, -.18F, .077F}, {.35F, .22F, -.21F, .08F},
                     {.5F, .21F, -.203F, .066F}, {.64F, .152F, -.15F, .041F}, {.75F, .062F, -.062F, .018F},
                     {.8F, .048F, -.048F, .011F}, {.86F, .048F, -.048F, 0}},
        .keel = .12F, .taper = .85F,
        .fins = {
            {FIN_TAIL, 0, 19, .06F, {{.79F, .047F, 0}, {.79F, -.047F, 0}}, 7,
             {{.915F, .128F, 0}, {.962F, .116F, 0}, {.99F, .062F, 0}, {.998F, 0, 0}, {.99F, -.062F, 0},
              {.962F, -.116F, 0}, {.915F, -.128F, 0}}, 0, 0},
            {FIN_DORSAL, 0, 32, .06F, {{.22F, 0, 0}, {.75F, 0, 0}}, 8,
             {{.26F, .23F, 0}, {.35F, .287F, 0}, {.46F, .275F, 0}, {.57F, .243F, 0}, {.71F, .285F, 0},
              {.825F, .218F, 0}, {.835F, .135F, 0}, {.785F, .07F, 0}}, .08F, 11},
            {FIN_ANAL, 0, 20, .06F, {{.49F, 0, 0}, {.75F, 0, 0}}, 6,
             {{.555F, -.265F, 0}, {.655F, -.288F, 0}, {.76F, -.262F, 0}, {.82F, -.2F, 0}, {.825F, -.13F, 0},
              {.785F, -.07F, 0}}, .07F, 2},
            {FIN_PECTORAL, 2, 14, 0, {{.272F, -.025F, 0}, {.282F, -.068F, 0}}, 5,
             {{.4F, .03F, .128F}, {.432F, .005F, .14F}, {.428F, -.045F, .138F}, {.395F, -.095F, .122F},
              {.35F, -.115F, .098F}}, .014F, 0},
            {FIN_PELVIC, 2, 7, .08F, {{.27F, -.19F, 0}, {.32F, -.2F, 0}}, 4,
             {{.435F, -.32F, .04F}, {.42F, -.285F, .033F}, {.402F, -.25F, .024F}, {.39F, -.222F, .014F}}, .016F, 0}},
        .eye_along = .098F, .eye_up = .036F, .eye_radius = .029F, .gill = .26F, .jaw = .062F, .scales = 40,
        .skin_height = .7F, .clearness = .4F,
        .sweep = .07F, .waves = .7F, .stiffness = .6F, .rowing = {.36F, .12F}},
    [BODY_TUNA] = {
        .stations = {{0, -.003F, -.003F, 0}, {.012F, .013F, -.018F, .013F}, {.05F, .039F, -.043F, .032F},
                     {.12F, .07F, -.075F, .054F}, {.22F, .1F, -.107F, .074F}, {.37F, .118F, -.126F, .085F},
                     {.53F, .103F, -.11F, .072F}, {.68F, .061F, -.064F, .043F}, {.8F, .023F, -.023F, .021F},
                     {.87F, .015F, -.015F, .019F}, {.925F, .024F, -.024F, 0}},
        .keel = .06F,
        .fins = {
            {FIN_TAIL, 0, 30, .1F, {{.865F, .014F, 0}, {.865F, -.014F, 0}}, 9,
             {{.992F, .178F, 0}, {1, .176F, 0}, {.963F, .095F, 0}, {.941F, .035F, 0}, {.938F, 0, 0},
              {.941F, -.035F, 0}, {.963F, -.095F, 0}, {1, -.176F, 0}, {.992F, -.178F, 0}}, 0, 0},
            {FIN_DORSAL, 2, 13, .06F, {{.285F, 0, 0}, {.47F, 0, 0}}, 4,
             {{.338F, .19F, 0}, {.362F, .152F, 0}, {.42F, .13F, 0}, {.482F, .114F, 0}}, .008F, 9},
            {FIN_DORSAL, 1, 10, .11F, {{.49F, 0, 0}, {.575F, 0, 0}}, 5,
             {{.635F, .228F, 0}, {.637F, .22F, 0}, {.585F, .16F, 0}, {.572F, .12F, 0}, {.592F, .097F, 0}}, .014F, 0},
            {FIN_ANAL, 1, 10, .11F, {{.55F, 0, 0}, {.625F, 0, 0}}, 5,
             {{.685F, -.22F, 0}, {.687F, -.212F, 0}, {.637F, -.152F, 0}, {.624F, -.112F, 0}, {.64F, -.085F, 0}}, .014F, 0},
            {FIN_PECTORAL, 2, 12, .05F, {{.243F, .004F, 0}, {.25F, -.016F, 0}}, 4,
             {{.47F, -.026F, .16F}, {.4F, -.034F, .134F}, {.335F, -.037F, .106F}, {.28F, -.029F, .083F}}, .016F, 0},
            {FIN_PELVIC, 3, 6, 0, {{.27F, -.108F, 0}, {.3F, -.115F, 0}}, 3,
             {{.355F, -.15F, .036F}, {.342F, -.136F, .024F}, {.335F, -.124F, .012F}}, .005F, 0}},
        .finlets = 7,
        .eye_along = .082F, .eye_up = .013F, .eye_radius = .0145F, .gill = .235F, .jaw = .085F, .scales = 110,
        .skin_height = .5F, .sweep = .07F, .waves = .65F, .stiffness = 1, .rowing = {.02F, .04F}},
    [BODY_SHARK] = {
        .stations = {{0, -.01F, -.01F, 0}, {.01F, 0, -.017F, .016F}, {.045F, .014F, -.028F, .036F},
                     {.11F, .039F, -.047F, .053F}, {.2F, .061F, -.06F, .061F}, {.33F, .077F, -.068F, .063F},
                     {.48F, .062F, -.058F, .049F}, {.62F, .038F, -.034F, .029F}, {.74F, .02F, -.015F, .016F},
                     {.82F, .041F, .008F, .0095F}, {.95F, .112F, .104F, 0}},
        .keel = -.14F,
        .fins = {
            {FIN_TAIL, 0, 0, .03F, {{.755F, .019F, 0}, {.755F, -.012F, 0}}, 11,
             {{.994F, .147F, 0}, {1, .145F, 0}, {.974F, .101F, 0}, {.952F, .092F, 0}, {.905F, .048F, 0},
              {.858F, .006F, 0}, {.85F, -.018F, 0}, {.862F, -.058F, 0}, {.874F, -.092F, 0}, {.862F, -.096F, 0},
              {.83F, -.078F, 0}}, 0, 0},
            {FIN_DORSAL, 1, 0, .13F, {{.295F, 0, 0}, {.405F, 0, 0}}, 6,
             {{.392F, .171F, 0}, {.412F, .173F, 0}, {.411F, .14F, 0}, {.409F, .104F, 0}, {.422F, .084F, 0},
              {.456F, .073F, 0}}, .02F, 0},
            {FIN_PECTORAL, 1, 0, .1F, {{.198F, -.03F, 0}, {.275F, -.042F, 0}}, 6,
             {{.325F, -.108F, .205F}, {.347F, -.113F, .21F}, {.327F, -.092F, .16F}, {.306F, -.07F, .108F},
              {.305F, -.058F, .078F}, {.312F, -.052F, .056F}}, .026F, 0},
            {FIN_DORSAL, 2, 0, .1F, {{.625F, 0, 0}, {.668F, 0, 0}}, 4,
             {{.662F, .064F, 0}, {.672F, .061F, 0}, {.674F, .042F, 0}, {.702F, .031F, 0}}, .009F, 0},
            {FIN_ANAL, 2, 0, .1F, {{.63F, 0, 0}, {.67F, 0, 0}}, 4,
             {{.672F, -.062F, 0}, {.682F, -.059F, 0}, {.677F, -.038F, 0}, {.702F, -.026F, 0}}, .009F, 0},
            {FIN_PELVIC, 2, 0, .08F, {{.495F, -.044F, 0}, {.55F, -.042F, 0}}, 4,
             {{.548F, -.084F, .058F}, {.56F, -.082F, .056F}, {.563F, -.06F, .034F}, {.582F, -.045F, .014F}}, .012F, 0}},
        .eye_along = .072F, .eye_up = -.002F, .eye_radius = .0058F,
        .skin_height = .4F, .is_unwrapped = true,
        .sweep = .105F, .waves = 1.05F, .stiffness = 0, .rowing = {0, .035F}},
    [BODY_BUTTERFLY] = {
        .stations = {{0, -.04F, -.04F, 0}, {.012F, -.026F, -.053F, .009F}, {.06F, -.003F, -.07F, .017F},
                     {.125F, .062F, -.112F, .033F}, {.22F, .168F, -.178F, .05F}, {.38F, .24F, -.235F, .056F},
                     {.55F, .24F, -.232F, .046F}, {.7F, .16F, -.158F, .027F}, {.8F, .052F, -.052F, .013F},
                     {.84F, .038F, -.038F, .008F}, {.89F, .04F, -.04F, 0}},
        .keel = .05F, .taper = 1,
        .fins = {
            {FIN_TAIL, 0, 17, .03F, {{.83F, .037F, 0}, {.83F, -.037F, 0}}, 5,
             {{.98F, .105F, 0}, {.995F, .06F, 0}, {1, 0, 0}, {.995F, -.06F, 0}, {.98F, -.105F, 0}}, 0, 0},
            {FIN_DORSAL, 0, 34, .04F, {{.26F, 0, 0}, {.8F, 0, 0}}, 8,
             {{.3F, .235F, 0}, {.385F, .295F, 0}, {.5F, .315F, 0}, {.62F, .315F, 0}, {.75F, .295F, 0},
              {.86F, .24F, 0}, {.87F, .14F, 0}, {.825F, .06F, 0}}, .09F, 13},
            {FIN_ANAL, 0, 22, .04F, {{.52F, 0, 0}, {.8F, 0, 0}}, 6,
             {{.585F, -.29F, 0}, {.69F, -.305F, 0}, {.79F, -.275F, 0}, {.85F, -.21F, 0}, {.855F, -.13F, 0},
              {.825F, -.06F, 0}}, .09F, 3},
            {FIN_PECTORAL, 2, 14, 0, {{.27F, -.045F, 0}, {.274F, -.058F, 0}}, 4,
             {{.45F, .005F, .115F}, {.452F, -.035F, .118F}, {.42F, -.08F, .105F}, {.365F, -.1F, .08F}}, .01F, 0},
            {FIN_PELVIC, 2, 6, .08F, {{.3F, -.205F, 0}, {.34F, -.218F, 0}}, 3,
             {{.46F, -.325F, .03F}, {.43F, -.28F, .022F}, {.41F, -.24F, .012F}}, .012F, 0}},
        .eye_along = .15F, .eye_up = .012F, .eye_radius = .024F, .gill = .275F, .jaw = .03F, .scales = 36,
        .skin_height = .7F, .clearness = .4F,
        .sweep = .06F, .waves = .6F, .stiffness = .6F, .rowing = {.36F, .12F}},
};
// clang-format on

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
