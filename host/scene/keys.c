#include "scene/keys.h"

#define WORLD(field) #field, offsetof(SceneWorld, field)
#define SPECIES(field) #field, offsetof(SceneSpecies, field)
#define CAMERA(field) #field, offsetof(SceneCamera, field)

#define NUMBER(unit, standard, least, most)                                                        \
    KEY_NUMBER, SCALES_NOT, unit, standard, least, most, NULL
#define VECTOR(unit, standard, least, most)                                                        \
    KEY_VECTOR, SCALES_NOT, unit, standard, least, most, NULL
#define INTEGER(standard, least, most) KEY_INTEGER, SCALES_NOT, "", standard, least, most, NULL
#define CHOICE(standard, choices) KEY_CHOICE, SCALES_NOT, "", standard, 0, 0, choices
#define SWITCH(standard) KEY_SWITCH, SCALES_NOT, "", standard, 0, 0, NULL
#define PATH KEY_PATH, SCALES_NOT, "", NULL, 0, 0, NULL
#define WEIGHT(standard) NUMBER("", standard, 0, 100)
#define DISTANCE(standard) KEY_NUMBER, SCALES_AS_DISTANCE, "m", standard, 0, 1e4, NULL
#define SPEED(standard) KEY_NUMBER, SCALES_AS_SPEED, "m/s", standard, 0, 1000, NULL
#define RATE(standard) KEY_NUMBER, SCALES_AS_RATE, "deg/s", standard, 0, 1e5, NULL

static const char *const WALLS[] = {"soft", "wrap", "open", NULL};
static const char *const BODIES[] = {"sardine", NULL};

// clang-format off
static const Key WORLD_KEYS[] = {
    {WORLD(size), VECTOR("m", NULL, 0, 1e6),
     "the tank, centered on the origin; 0 on one axis keeps fish in a plane; if left out, fitted to the fish"},
    {WORLD(walls), CHOICE("soft", WALLS),
     "soft: steer away and never leave; wrap: periodic; open: no walls"},
    {WORLD(time_step), NUMBER("s", "1/60", 1e-4, 1),
     "simulated time per step"},
    {WORLD(seed), INTEGER("1", 0, UINT32_MAX),
     "picks every random choice"},
};

static const Key SPECIES_KEYS[] = {
    {SPECIES(count), INTEGER("1000", 0, MAX_FISH),
     "how many fish"},
    {SPECIES(length), NUMBER("m", "0.2", 0.001, 100),
     "nose to tail"},
    {SPECIES(variation), NUMBER("", "0.1", 0, 0.9),
     "each fish's length, speeds and turn rate differ by up to this fraction"},
    {SPECIES(body), CHOICE("sardine", BODIES),
     "the shape that is drawn"},
    {SPECIES(skin), PATH,
     "a PNG or JPEG of the flank, nose at the left; if left out, the body's own"},

    {SPECIES(center), VECTOR("m", "0 0 0", -1e6, 1e6),
     "the middle of the box or ball in which the fish start"},
    {SPECIES(spawn_size), VECTOR("m", NULL, 0, 1e6),
     "start in a box of this size; with neither box nor ball, throughout the tank"},
    {SPECIES(spawn_radius), NUMBER("m", NULL, 0, 1e6),
     "start in a ball of this radius"},
    {SPECIES(heading), VECTOR("", NULL, -1e6, 1e6),
     "the direction in which all start; if left out, random for each"},

    {SPECIES(min_speed), SPEED("0.3"),
     "never slower; if left out, follows cruise_speed"},
    {SPECIES(cruise_speed), SPEED("0.8"),
     "the speed that a fish returns to; at 0 it coasts"},
    {SPECIES(max_speed), SPEED("2.5"),
     "never faster; at 0 the fish hold still; if left out, follows cruise_speed"},
    {SPECIES(turn_rate), RATE("180"),
     "how fast the velocity can turn, at most"},

    {SPECIES(field_of_view), NUMBER("deg", "300", 0, 360),
     "the whole angle within which neighbors are seen; 360 sees all round"},
    {SPECIES(separation_radius), DISTANCE("0.25"),
     "steer away from neighbors within this distance"},
    {SPECIES(alignment_radius), DISTANCE("0.55"),
     "match the velocity of neighbors within this distance"},
    {SPECIES(cohesion_radius), DISTANCE("0.6"),
     "steer toward the center of neighbors within this distance"},
    {SPECIES(separation), WEIGHT("1"),
     "weight of separation; 0 switches it off"},
    {SPECIES(alignment), WEIGHT("1"),
     "weight of alignment; 0 switches it off"},
    {SPECIES(cohesion), WEIGHT("1"),
     "weight of cohesion; 0 switches it off"},
    {SPECIES(wander), WEIGHT("0.2"),
     "weight of each fish's own smooth, random steering; 0 switches it off"},

    {SPECIES(vertical_damping), NUMBER("", "0.3", 0, 1),
     "the share of vertical acceleration removed, and how firmly fish level out; 0 is fully 3D"},
    {SPECIES(blended_up), SWITCH("on"),
     "near vertical, take the fish's own back for up instead of the world's"},
    {SPECIES(roll_damping), SWITCH("on"),
     "limit rolling to roll_rate, and to a tenth of it at vertical"},
    {SPECIES(roll_smoothing), SWITCH("on"),
     "ease toward upright, fast when level and slowly near vertical"},
    {SPECIES(roll_rate), NUMBER("deg/s", "360", 0, 1e5),
     "how fast a level fish can roll about its nose, at most"},
    {SPECIES(banking), NUMBER("deg", "25", 0, 90),
     "how far a fish leans into its tightest turn"},
};

static const Key CAMERA_KEYS[] = {
    {CAMERA(azimuth), NUMBER("deg", "0", -360, 360),
     "where the camera starts on its orbit about the school: 0 on the +z side, 90 on the +x side"},
    {CAMERA(elevation), NUMBER("deg", "-8", -89, 89),
     "its angle above the school; negative looks up from below"},
    {CAMERA(zoom), NUMBER("", "1", 0.01, 1000),
     "1 frames the school; 2 is twice as close"},
    {CAMERA(field_of_view), NUMBER("deg", "45", 1, 150),
     "from the bottom of the picture to its top"},
};
// clang-format on

_Static_assert(COUNT_OF(SPECIES_KEYS) <= MAX_SECTION_KEYS, "Section.given is too short");

const SectionType SECTION_TYPES[SECTION_KINDS] = {
    [SECTION_WORLD] = {"world", false, WORLD_KEYS, COUNT_OF(WORLD_KEYS)},
    [SECTION_SPECIES] = {"species", true, SPECIES_KEYS, COUNT_OF(SPECIES_KEYS)},
    [SECTION_CAMERA] = {"camera", false, CAMERA_KEYS, COUNT_OF(CAMERA_KEYS)},
};
