#include "render/scenery/sea_fan_texture.h"

#include "body/noise.h"

#include "glsl/model/arithmetic.h"
#include "glsl/model/random.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_TWIGS = 8192 };

// In texels.
static const float TWIG_LENGTH = 6;
static const float TWIG_ROOM = 4.1F; // round its tip, where no other may end
static const float TWIG_RADIUS = 0.85F;
static const float RIB_RADIUS = 0.1F; // more, for the root of the number of twigs that it bears

static const float FORKING = 0.6F; // the chance at each tip
static const float FORK_ANGLE = 0.75F;

typedef float Texels[SEA_FAN_HEIGHT][SEA_FAN_WIDTH][2];

// Its tip is measured from the root.
typedef struct {
    float x, y, heading;
    uint32_t parent, load;
} Twig;

// Antialiased. A texel keeps the most that it is given.
static void draw_disc(Texels texels, float x, float y, float radius, float rib) {
    x += SEA_FAN_WIDTH / 2.0F;
    for (int row = (int)fmaxf(y - radius - 1, 0); row < (int)fminf(y + radius + 2, SEA_FAN_HEIGHT);
         row++) {
        for (int column = (int)fmaxf(x - radius - 1, 0);
             column < (int)fminf(x + radius + 2, SEA_FAN_WIDTH); column++) {
            float away = hypotf((float)column + 0.5F - x, (float)row + 0.5F - y);
            float cover = clamp_float(radius + 0.5F - away, 0, 1);
            texels[row][column][0] = fmaxf(texels[row][column][0], cover);
            texels[row][column][1] = fmaxf(texels[row][column][1], cover * rib);
        }
    }
}

// The outline is lobed, and narrows to a stem.
static bool has_room(Texels taken, Twig twig) {
    float bearing = atan2f(twig.x, twig.y);
    float reach = hypotf(twig.x, twig.y) / SEA_FAN_HEIGHT;
    float lobes = noise_at((const float[]){3.4F * bearing, 2 * reach, 0.37F}, 1 << 16, 3, 5);
    return reach < fminf(0.86F + 0.3F * lobes, 0.98F) &&
           fabsf(twig.x) < 2 * TWIG_LENGTH * reach + 3 + 1.6F * fmaxf(twig.y - 22, 0) &&
           fabsf(bearing) < SEA_FAN_ANGLE * fminf(0.85F + 0.3F * lobes, 0.97F) &&
           taken[(int)twig.y][(int)(twig.x + SEA_FAN_WIDTH / 2.0F)][0] < 0.5F;
}

// Each tip grows on outward, or forks, wherever no other has come first.
static uint32_t grow(Twig *twigs, Texels taken) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < count && count + 3 <= MAX_TWIGS; i++) {
        float3 draw = random_vector(random_bits(0, i, 0, 0));
        float outward = blend(twigs[i].heading, atan2f(twigs[i].x, twigs[i].y), 0.22F);
        const float turns[] = {0.4F * draw.x, copysignf(FORK_ANGLE, draw.y),
                               copysignf(FORK_ANGLE, -draw.y)};
        uint32_t most = count + (fabsf(draw.z) < FORKING ? 2 : 1);
        for (size_t k = 0; k < COUNT_OF(turns) && count < most; k++) {
            float heading = outward + turns[k];
            float length = TWIG_LENGTH * (1 + 0.25F * (float)k * fabsf(draw.x));
            Twig twig = {twigs[i].x + length * sinf(heading), twigs[i].y + length * cosf(heading),
                         heading, i, 1};
            if (has_room(taken, twig)) {
                draw_disc(taken, twig.x, twig.y, TWIG_ROOM, 0);
                twigs[count++] = twig;
            }
        }
    }
    return count;
}

// A branch's section is that of all the twigs that it bears.
static void draw(Texels texels, Twig *twigs, uint32_t count) {
    for (uint32_t i = count - 1; i > 0; i--) {
        Twig *parent = &twigs[twigs[i].parent];
        parent->load += twigs[i].load;
        float rib = RIB_RADIUS * sqrtf((float)twigs[i].load);
        for (int k = 0; k < 10; k++) {
            draw_disc(texels, blend(twigs[i].x, parent->x, 0.1F * (float)k),
                      blend(twigs[i].y, parent->y, 0.1F * (float)k), TWIG_RADIUS + rib,
                      fminf(0.6F * rib, 1));
        }
    }
}

float *sea_fan_texels(ShoalError *error) {
    Twig *twigs = allocate(MAX_TWIGS, sizeof *twigs, error);
    Texels *taken = twigs ? allocate(1, sizeof *taken, error) : NULL;
    Texels *texels = taken ? allocate(1, sizeof *texels, error) : NULL;
    if (texels) {
        draw(*texels, twigs, grow(twigs, *taken));
    }
    free(twigs);
    free(taken);
    return (float *)texels;
}
