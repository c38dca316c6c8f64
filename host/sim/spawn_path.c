// This keeps to the arithmetic that sim/model/exact.h describes.
#include "sim/spawn_path.h"

#include "sim/model/tank.h"

#include "glsl/model/paths.h"

void spawn_tubes_list(SpawnTubes *tubes, const Scene *scene, uint32_t species) {
    const double *size = scene->world.size;
    bool is_planar = size[0] * size[1] * size[2] == 0;
    double volume = 0;
    uint32_t first = 0;
    tubes->count = 0;
    for (const ScenePath *path = scene->paths; path < scene->paths + scene->path_count; path++) {
        bool spawns = path->spawn && set_has(path->species, species) &&
                      scene->species[species].model != STEERS_DRIVEN;
        double section = path->radius * (is_planar ? 1 : path->radius * path->aspect);
        for (uint32_t i = 0; spawns && i + 1 < path->line.count; i++) {
            const Point *from = &path->line.points[i];
            volume += section * point_length(point_sub(from[1], from[0]));
            tubes->segments[tubes->count].path = path;
            tubes->segments[tubes->count].from = from;
            tubes->segments[tubes->count].number = first + i;
            tubes->segments[tubes->count++].volume = volume;
        }
        first += path->line.count - 1;
    }
}

// In (0, 1).
static double draw(uint32_t bits, uint32_t index) {
    return (random_more(bits, index) + 0.5) / 4294967296.0;
}

static uint32_t segment_holding(const SpawnTubes *tubes, double volume) {
    uint32_t low = 0;
    for (uint32_t high = tubes->count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (tubes->segments[middle].volume < volume) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A point of a ball about a point of the line, which leaves no gap at a bend. It is kept only
// within a slab across the line, since the whole ball would crowd the middle.
TubeSpot spawn_tubes_spot(const SpawnTubes *tubes, SceneryRef env, Tank tank, float fish_length,
                          uint32_t id, uint32_t tries) {
    const double slab = 0.25; // of the radius, to each side
    const float freedom[3] = {tank.freedom.x, tank.freedom.y, tank.freedom.z};
    uint32_t bits = random_bits(tank.seed, id, 0, PURPOSE_SPAWN_PLACE);
    Spot spot = {make_int3(0, 0, 0), false};
    Point direction = {{1, 1, 1}};
    uint32_t segment = 0;
    for (uint32_t i = 0; i < tries && !spot.found; i++) {
        double volume = draw(bits, 5 * i) * tubes->segments[tubes->count - 1].volume;
        uint32_t number = segment_holding(tubes, volume);
        const ScenePath *path = tubes->segments[number].path;
        const Point *from = tubes->segments[number].from;
        Point point = point_mix(from[0], from[1], draw(bits, 5 * i + 1));
        Point ball;
        for (uint32_t axis = 0; axis < 3; axis++) {
            ball.at[axis] = (2 * draw(bits, 5 * i + 2 + axis) - 1) * (double)freedom[axis];
            point.at[axis] += path->center[axis] * (double)freedom[axis] +
                              ball.at[axis] * path->radius * (axis == 1 ? path->aspect : 1);
        }
        direction = point_sub(from[1], from[0]);
        segment = tubes->segments[number].number;
        if (point_dot(ball, ball) <= 1 &&
            fabs(point_dot(ball, direction)) <= slab * point_length(direction) &&
            (tank.wraps || tank_holds(tank, point.at))) {
            spot.position = tank_position(tank, point.at);
            spot.found = is_clear(env, tank, spot.position, fish_length);
        }
    }
    return (TubeSpot){spot, direction, pack_place(segment, PROGRESS_FOLLOWING)};
}
