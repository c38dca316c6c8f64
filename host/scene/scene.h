// What the user describes, in the user's units: meters, seconds and degrees.
// Every field below a `Section` is one row of the key table in keys.c.
#ifndef SHOAL_SCENE_SCENE_H
#define SHOAL_SCENE_SCENE_H

#include "fail.h"

#include <stdint.h>

enum {
    MAX_SPECIES = 64,
    MAX_FISH = 100000000,
    MAX_SECTION_KEYS = 64,
    NAME_SIZE = 64,
    PATH_SIZE = 1024,
};

// Defaults that scale with the fish are stated for a fish this long, in meters.
#define STANDARD_LENGTH 0.2

typedef enum { SECTION_WORLD, SECTION_SPECIES, SECTION_CAMERA, SECTION_KINDS } SectionKind;

typedef struct {
    SectionKind kind;
    char name[NAME_SIZE];
    Place place;                   // of its header; `file` is NULL if it has none
    Place given[MAX_SECTION_KEYS]; // of each key's value; `file` is NULL for a default
} Section;

typedef enum { WALLS_SOFT, WALLS_WRAP, WALLS_OPEN } Walls;

typedef struct {
    Section section;
    double size[3];
    uint32_t walls; // a Walls
    double time_step;
    uint32_t seed;
} SceneWorld;

typedef struct {
    Section section;
    uint32_t count;
    double length;
    double variation;
    uint32_t body;
    char skin[PATH_SIZE];

    double center[3];
    double spawn_size[3];
    double spawn_radius;
    double heading[3];

    double min_speed, cruise_speed, max_speed;
    double turn_rate;

    double field_of_view;
    double separation_radius, alignment_radius, cohesion_radius;
    double separation, alignment, cohesion, wander;

    double vertical_damping;
    bool blended_up, roll_damping, roll_smoothing;
    double roll_rate;
    double banking;
} SceneSpecies;

typedef struct {
    Section section;
    double azimuth, elevation;
    double zoom;
    double field_of_view;
} SceneCamera;

typedef struct {
    const char *file; // borrowed
    SceneWorld world;
    SceneCamera camera;
    uint32_t species_count;
    SceneSpecies species[MAX_SPECIES];
} Scene;

// A "NAME.KEY=VALUE" from outside the file.
typedef struct {
    const char *text;
    Place place;
} Override;

// Reads a file, or else the built-in scene of that name, applies the overrides, fills in the
// defaults and checks the whole. The result is for free(), and borrows `name`.
Scene *scene_load(const char *name, const Override *overrides, size_t override_count,
                  ShoalError *error);

// The same from memory. `name` is for messages and relative paths.
Scene *scene_parse(const char *name, const char *text, const Override *overrides,
                   size_t override_count, ShoalError *error);

// The index of the species of that name, or -1.
int scene_find_species(const Scene *scene, const char *name);

uint64_t scene_fish_count(const Scene *scene);
double scene_shortest_length(const Scene *scene);

// Whether the user set `field`, a member of the struct that `section` heads.
bool section_has(const Section *section, const void *field);

// Where `field` was set; for a default, the section's header.
Place section_place(const Section *section, const void *field);

#endif
