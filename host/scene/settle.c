// Defaults, and the checks that involve more than one key. Defaults feed the simulation, so
// they use only operations that IEEE 754 rounds the same way on every machine.
#include "scene/edit.h"

#include "scene/keys.h"
#include "scene/value.h"

#include <math.h>
#include <string.h>

// A fitted tank is twice as wide and deep as it is high.
static const double TANK_VOLUME_PER_FISH = 20; // cubic lengths
static const double TANK_LEAST_HEIGHT = 12;    // lengths

// What 32-bit positions can hold, in lengths of the scene's shortest fish.
static const double MOST_TANK_LENGTHS = 1e7;
static const double MOST_OPEN_LENGTHS = 1e5;
static const double MOST_RADIUS_LENGTHS = 1e4;
static const double MOST_STEP_LENGTHS = 4000;

#define HAS(owner, field) section_has(&(owner)->section, &(owner)->field)
#define PLACE(owner, field) section_place(&(owner)->section, &(owner)->field)

static bool fill_defaults(Section *section, ShoalError *error) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    for (size_t i = 0; i < type->key_count; i++) {
        const Key *key = &type->keys[i];
        if (!section->given[i].file && key->standard &&
            !value_parse(key, key->standard, (Place){"the key table", 0},
                         (char *)section + key->offset, error)) {
            return false;
        }
    }
    return true;
}

static void scale_defaults(SceneSpecies *species) {
    double scale = species->length / STANDARD_LENGTH;
    const double factors[] = {
        [SCALES_AS_DISTANCE] = scale,
        [SCALES_AS_SPEED] = sqrt(scale),
        [SCALES_AS_RATE] = 1 / sqrt(scale),
    };
    const SectionType *type = &SECTION_TYPES[SECTION_SPECIES];
    for (size_t i = 0; i < type->key_count; i++) {
        const Key *key = &type->keys[i];
        if (!species->section.given[i].file && key->scaling != SCALES_NOT) {
            *(double *)((char *)species + key->offset) *= factors[key->scaling];
        }
    }
}

// Leaves min_speed <= cruise_speed <= max_speed, or cruise_speed 0. A default gives way to
// what the user set.
static bool settle_speeds(SceneSpecies *species, double standard_cruise, ShoalError *error) {
    double pace = species->cruise_speed > 0 ? species->cruise_speed / standard_cruise : 1;
    if (!HAS(species, min_speed)) {
        species->min_speed *= pace;
    }
    if (!HAS(species, max_speed)) {
        species->max_speed = fmax(species->max_speed * pace, species->min_speed);
    }
    if (HAS(species, min_speed) && species->max_speed > 0 &&
        species->min_speed > species->max_speed) {
        return REJECT(error, PLACE(species, min_speed),
                      "min_speed (%g) is above max_speed (%g); lower the one or raise the other",
                      species->min_speed, species->max_speed);
    }
    species->min_speed = fmin(species->min_speed, species->max_speed);
    if (species->cruise_speed > 0) {
        species->cruise_speed =
            fmin(fmax(species->cruise_speed, species->min_speed), species->max_speed);
    }
    return true;
}

// A path in a scene's file is relative to that file.
static bool settle_path(const Scene *scene, Place place, char *path, ShoalError *error) {
    const char *slash = strrchr(scene->file, '/');
    if (!*path || *path == '/' || !slash || place.file != scene->file) {
        return true;
    }
    size_t folder = (size_t)(slash + 1 - scene->file);
    if (folder + strlen(path) >= PATH_SIZE) {
        return REJECT(error, place, "the path is longer than %d bytes", PATH_SIZE - 1);
    }
    memmove(path + folder, path, strlen(path) + 1);
    memcpy(path, scene->file, folder);
    return true;
}

static bool settle_species(const Scene *scene, SceneSpecies *species, ShoalError *error) {
    SceneSpecies standard = {.section.kind = SECTION_SPECIES};
    if (!fill_defaults(&species->section, error) || !fill_defaults(&standard.section, error)) {
        return false;
    }
    standard.length = species->length;
    scale_defaults(&standard);
    scale_defaults(species);
    return settle_speeds(species, standard.cruise_speed, error) &&
           settle_path(scene, PLACE(species, skin), species->skin, error);
}

// Room for the school to form and turn, and for every place that fish are told to start in.
static void fit_tank(Scene *scene) {
    double volume = 0;
    double longest = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        double length = scene->species[i].length;
        volume += scene->species[i].count * TANK_VOLUME_PER_FISH * length * length * length;
        longest = fmax(longest, length);
    }
    double height = TANK_LEAST_HEIGHT * longest;
    while (4 * height * height * height < volume) {
        height += longest;
    }
    for (int axis = 0; axis < 3; axis++) {
        double size = axis == 1 ? height : 2 * height;
        for (uint32_t i = 0; i < scene->species_count; i++) {
            const SceneSpecies *species = &scene->species[i];
            size = fmax(size, 2 * (fabs(species->center[axis]) + species->spawn_radius) +
                                  species->spawn_size[axis]);
        }
        scene->world.size[axis] = size;
    }
}

static bool check_tank(const Scene *scene, ShoalError *error) {
    const double *size = scene->world.size;
    Place place = HAS(&scene->world, size) ? PLACE(&scene->world, size) : (Place){scene->file, 1};
    if ((size[0] == 0) + (size[1] == 0) + (size[2] == 0) > 1) {
        return REJECT(error, place, "size may be 0 on one axis only, which makes a plane");
    }
    double shortest = scene_shortest_length(scene);
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] > MOST_TANK_LENGTHS * shortest ||
            (size[axis] > 0 && size[axis] < shortest / 100)) {
            return REJECT(error, place,
                          "a size of %g m does not suit fish %g m long; it takes 0, or %g to %g m",
                          size[axis], shortest, shortest / 100, MOST_TANK_LENGTHS * shortest);
        }
    }
    return true;
}

static bool check_start(const Scene *scene, const SceneSpecies *species, ShoalError *error) {
    if (HAS(species, spawn_size) && HAS(species, spawn_radius)) {
        return REJECT(error, PLACE(species, spawn_radius),
                      "%s has both spawn_size (a box) and spawn_radius (a ball); keep one",
                      species->section.name);
    }
    const SceneWorld *world = &scene->world;
    bool open = world->walls == WALLS_OPEN;
    bool has_direction = false;
    for (int axis = 0; axis < 3; axis++) {
        if (world->size[axis] == 0) {
            continue;
        }
        double limit = fmax(world->size[axis] / 2,
                            open ? MOST_OPEN_LENGTHS * scene_shortest_length(scene) : 0);
        if (fabs(species->center[axis]) > limit) {
            return REJECT(error, PLACE(species, center),
                          "center is outside the %s: %c must be from %g to %g",
                          open ? "reach of open water" : "tank", "xyz"[axis], -limit, limit);
        }
        has_direction |= fabs(species->heading[axis]) > 1e-30;
    }
    return has_direction || !HAS(species, heading) ||
           REJECT(error, PLACE(species, heading),
                  "heading has no direction that fish can swim in; leave it out for random ones");
}

static bool check_reach(const Scene *scene, const SceneSpecies *species, ShoalError *error) {
    double shortest = scene_shortest_length(scene);
    const double *radii[] = {&species->separation_radius, &species->alignment_radius,
                             &species->cohesion_radius};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        if (*radii[i] > MOST_RADIUS_LENGTHS * shortest) {
            return REJECT(error, section_place(&species->section, radii[i]),
                          "a radius of %g m is too wide beside fish %g m long; the most is %g m",
                          *radii[i], shortest, MOST_RADIUS_LENGTHS * shortest);
        }
    }
    double room = MOST_STEP_LENGTHS * shortest;
    for (int axis = 0; axis < 3; axis++) {
        if (scene->world.walls == WALLS_WRAP && scene->world.size[axis] > 0) {
            room = fmin(room, 0.99 * scene->world.size[axis]);
        }
    }
    double stride = species->max_speed * (1 + species->variation) * scene->world.time_step;
    return stride <= room ||
           REJECT(error, PLACE(species, max_speed),
                  "at max_speed %s would swim %g m in one step, and this world allows %g m; lower "
                  "max_speed or time_step",
                  species->section.name, stride, room);
}

bool scene_settle(Scene *scene, ShoalError *error) {
    if (scene->species_count == 0) {
        return REJECT(error, ((Place){scene->file, 1}),
                      "the scene has no fish; add a section such as [species sardine]");
    }
    if (!fill_defaults(&scene->world.section, error) ||
        !fill_defaults(&scene->camera.section, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->species_count; i++) {
        if (!settle_species(scene, &scene->species[i], error)) {
            return false;
        }
        if (scene_fish_count(scene) > MAX_FISH) {
            return REJECT(error, PLACE(&scene->species[i], count),
                          "a scene holds at most %d fish in all", MAX_FISH);
        }
    }
    if (!HAS(&scene->world, size)) {
        fit_tank(scene);
    }
    bool sound = check_tank(scene, error);
    for (uint32_t i = 0; sound && i < scene->species_count; i++) {
        sound = check_start(scene, &scene->species[i], error) &&
                check_reach(scene, &scene->species[i], error);
    }
    return sound;
}
