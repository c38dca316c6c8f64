// This keeps to the arithmetic that sim/model/exact.h describes.
#include "sim/spawn.h"

#include "scene/timeline.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"
#include "sim/spawn_path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Uniform in (-1, 1), and symmetric about 0.
static double draw(Tank tank, uint32_t id, uint32_t index, uint32_t purpose) {
    return (random_bits(tank.seed, id, index, purpose) + 0.5) / 2147483648.0 - 1;
}

static double square_length(const double v[3]) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

double spawn_speed(const SceneSpecies *species) {
    Speeds speeds = species_speeds(species);
    return fmax(speeds.cruise, speeds.least);
}

float3 spawn_velocity(const Scene *scene, Tank tank, const Fish *fish, double speed,
                      const double *heading) {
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
    double scale = speed * pace / sqrt(square_length(v));
    return flush3(make3((float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale)));
}

Body spawn_body(Tank tank, Motion motion) {
    return starting_body(tank, motion);
}

// The direction in which all of a species start: its own, or that of its path's first leg.
static bool find_heading(const Scene *scene, const SceneSpecies *species, double heading[3]) {
    bool given = section_has(&species->section, species->heading);
    Track path = scene_track(scene, species->center);
    for (int axis = 0; axis < 3; axis++) {
        heading[axis] = species->heading[axis];
    }
    for (size_t i = 1; !given && i < path.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double leg = path.first[i].value.numbers[axis] - species->center[axis];
            heading[axis] = scene->world.size[axis] > 0 ? leg : 0;
        }
        given = square_length(heading) > 0;
    }
    return given;
}

SpawnCourse spawn_course(const Scene *scene, Tank tank, const SceneSpecies *species) {
    const float freedom[3] = {tank.freedom.x, tank.freedom.y, tank.freedom.z};
    SpawnCourse course = {.speed = spawn_speed(species)};
    bool given = find_heading(scene, species, course.heading);
    for (int axis = 0; axis < 3; axis++) {
        course.heading[axis] *= given ? (double)freedom[axis] : 0;
    }
    course.heading_length = sqrt(square_length(course.heading));
    return course;
}

bool spawn_rests(const Scene *scene, const SceneSpecies *species) {
    double next[3];
    memcpy(next, species->center, sizeof next);
    track_seek(scene_track(scene, species->center), scene->world.time_step, next);
    bool rests = species->model == STEERS_DRIVEN;
    for (int axis = 0; axis < 3; axis++) {
        rests &= next[axis] == species->center[axis] || scene->world.size[axis] == 0;
    }
    return rests;
}

bool spawn_reject(const SceneSpecies *species, ShoalError *error) {
    return REJECT(error, section_place(&species->section, species->center),
                  "%s would start inside an obstacle; move its center, widen its spawn "
                  "volume, or set the obstacle's `scale` or `hollow`",
                  species->section.name);
}

// The fish of this rank in its species enters once the time has come for one more.
static void make_wait(Fish *fish, const Scene *scene, uint32_t rank) {
    double rate = scene->species[fish->species].emit_rate * scene->world.time_step;
    if (rate > 0) {
        fish->motion.flags |= FLAG_ABSENT;
        fish->behavior.clock = -(int32_t)ceil((rank + 1) / rate * (1 - TIME_SLACK));
    }
}

static bool spawn_species(const Scene *scene, uint32_t number, SceneryRef env, Tank tank,
                          Fish *fish, uint32_t first_id, ShoalError *error) {
    const SceneSpecies *species = &scene->species[number];
    SpawnVolume spawn_volume = tank_spawn_volume(tank, scene, species);
    SpawnCourse course = spawn_course(scene, tank, species);
    tank.obstacle_count = species->model == STEERS_DRIVEN ? 0 : tank.obstacle_count;
    SpawnTubes tubes;
    spawn_tubes_list(&tubes, scene, number);
    float length = (float)species->length;
    bool rests = spawn_rests(scene, species);
    bool placed = true;
#pragma omp parallel for reduction(&& : placed)
    for (uint32_t id = first_id; id < first_id + species->count; id++) {
        uint32_t tries = placed ? SPAWN_TRIES : 0;
        TubeSpot start =
            tubes.count
                ? spawn_tubes_spot(&tubes, env, tank, length, id, tries)
                : (TubeSpot){.spot = find_spot(env, tank, spawn_volume, length, id, 0, 0, tries)};
        const double *heading = course.heading_length > 0 ? course.heading : NULL;
        placed = start.spot.found;
        fish[id] = (Fish){.motion = {.position = start.spot.position,
                                     .id = id,
                                     .flags = with_place(0, start.place)},
                          .species = number};
        fish[id].motion.velocity =
            spawn_velocity(scene, tank, &fish[id], course.speed,
                           !heading && tubes.count ? start.direction.at : heading);
        fish[id].body = spawn_body(tank, fish[id].motion);
        fish[id].motion.velocity = rests ? zero3() : fish[id].motion.velocity;
        make_wait(&fish[id], scene, id - first_id);
    }
    return placed || (tubes.count ? REJECT(error, tubes.segments->path->section.place,
                                           "%s would start outside the tank or inside an obstacle; "
                                           "move the path, or set spawn = off",
                                           species->section.name)
                                  : spawn_reject(species, error));
}

bool spawn_needs_host(const Scene *scene) {
    bool needs = false;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        needs |= scene->species[i].emit_rate > 0;
    }
    for (uint32_t i = 0; i < scene->path_count; i++) {
        needs |= scene->paths[i].spawn;
    }
    return needs;
}

bool spawn_school(const Scene *scene, State *state, ShoalError *error) {
    Scenery *scenery = allocate(1, sizeof *scenery, error);
    float *samples = scenery_samples(scene, error);
    bool ok = scenery && samples && state_allocate(state, (uint32_t)scene_fish_count(scene), error);
    Tank tank = tank_of(scene);
    if (ok) {
        state->step = 0;
        scenery_derive(scenery, &tank, scene, scene, 0);
    }
    uint32_t first = 0;
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        ok = spawn_species(scene, i, (SceneryRef){scenery, samples}, tank, state->fish, first,
                           error);
        first += species->count;
    }
    free(scenery);
    free(samples);
    return ok;
}
