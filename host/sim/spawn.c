// Like model.c, this keeps to operations that give the same bits on every machine.
#include "sim/spawn.h"

#include "sim/model.h"

#include "glsl/sim/quaternion.h"
#include "glsl/sim/swimmer.h"

#include <math.h>

// Uniform in (-1, 1), and symmetric about 0.
static double draw(Tank tank, uint32_t id, uint32_t index, uint32_t purpose) {
    return (random_bits(tank.seed, id, index, purpose) + 0.5) / 2147483648.0 - 1;
}

static double square_length(const double v[3]) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

// Uniform over the part of the species' box or ball that lies in the tank.
static int3 spawn_position(const Scene *scene, Tank tank, const SceneSpecies *species,
                           uint32_t id) {
    bool ball = section_has(&species->section, &species->spawn_radius);
    bool box = section_has(&species->section, &species->spawn_size);
    const int half[3] = {tank.half_size.x, tank.half_size.y, tank.half_size.z};
    double unit = (double)tank.unit;
    double radius = species->spawn_radius / unit;

    double center[3];
    double low[3];
    double high[3];
    for (int axis = 0; axis < 3; axis++) {
        // Open water has no tank to fill, so there the world's size is a box about the center.
        double extent =
            scene->world.walls == WALLS_OPEN ? scene->world.size[axis] / 2 / unit : HUGE_VAL;
        if (ball || box) {
            extent = ball ? radius : species->spawn_size[axis] / 2 / unit;
        }
        double top = half[axis] - (tank.wraps && half[axis]);
        center[axis] = fmin(fmax(species->center[axis] / unit, -half[axis]), top);
        low[axis] = fmax(center[axis] - extent, -half[axis]);
        high[axis] = fmin(center[axis] + extent, top);
    }

    double offset[3];
    uint32_t index = 0;
    do {
        for (int axis = 0; axis < 3; axis++) {
            double share = (draw(tank, id, index++, PURPOSE_SPAWN_PLACE) + 1) / 2;
            offset[axis] = low[axis] - center[axis] + share * (high[axis] - low[axis]);
        }
    } while (ball && square_length(offset) > radius * radius);
    return make_int3((int)round(center[0] + offset[0]), (int)round(center[1] + offset[1]),
                     (int)round(center[2] + offset[2]));
}

float3 spawn_velocity(const Scene *scene, Tank tank, const Fish *fish, const double *heading) {
    const SceneSpecies *species = &scene->species[fish->species];
    const float freedom[3] = {tank.freedom.x, tank.freedom.y, tank.freedom.z};
    uint32_t id = fish->motion.id;
    double v[3];
    uint32_t index = 0;
    do {
        for (int axis = 0; axis < 3; axis++) {
            v[axis] = heading ? heading[axis] : draw(tank, id, index++, PURPOSE_SPAWN_HEADING);
            v[axis] *= (double)freedom[axis];
        }
    } while (!heading && square_length(v) > 1);

    double pace = (double)traits_of(tank.seed, id, (float)species->variation).pace;
    double scale = fmax(species->cruise_speed, species->min_speed) * pace / sqrt(square_length(v));
    return flush3(make3((float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale)));
}

Body spawn_body(Tank tank, Motion motion) {
    float3 heading = swimmer_from(tank, (Build){0}, motion, 0).heading;
    float level = polar(make3(heading.x, 0.0F, heading.z)).size;
    float4 yaw = rotation_about(make3(0.0F, 1.0F, 0.0F), angle_of(heading.z, heading.x));
    float4 pitch = rotation_about(make3(-1.0F, 0.0F, 0.0F), angle_of(level, heading.y));
    uint32_t phase = random_bits(tank.seed, motion.id, 0, PURPOSE_SPAWN_PHASE) >> 16;
    return (Body){.orientation = renormalize(compose(yaw, pitch)), .phase = (float)phase / 65536};
}

bool spawn_school(const Scene *scene, State *state, ShoalError *error) {
    if (!state_allocate(state, (uint32_t)scene_fish_count(scene), error)) {
        return false;
    }
    state->step = 0;
    Tank tank = model_tank(scene);
    uint32_t first = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        bool headed = section_has(&species->section, &species->heading);
#pragma omp parallel for
        for (uint32_t id = first; id < first + species->count; id++) {
            Fish *fish = &state->fish[id];
            *fish = (Fish){.motion.id = id, .species = i};
            fish->motion.position = spawn_position(scene, tank, species, id);
            fish->motion.velocity =
                spawn_velocity(scene, tank, fish, headed ? species->heading : NULL);
            fish->body = spawn_body(tank, fish->motion);
        }
        first += species->count;
    }
    return true;
}
