// The one table of scene keys. It drives parsing, --set, defaults, ranges and `shoal keys`.
#ifndef SHOAL_SCENE_KEYS_H
#define SHOAL_SCENE_KEYS_H

#include "scene/scene.h"

typedef enum {
    KEY_NUMBER,  // double
    KEY_INTEGER, // uint32_t
    KEY_VECTOR,  // double[3]
    KEY_CHOICE,  // uint32_t, an index into `choices`
    KEY_SWITCH,  // bool
    KEY_PATH,    // char[PATH_SIZE]
} KeyType;

// How a default follows the fish's length. Together these keep a school's look at any scale.
typedef enum {
    SCALES_NOT,
    SCALES_AS_DISTANCE, // with the length
    SCALES_AS_SPEED,    // with its square root
    SCALES_AS_RATE,     // with the inverse of that root
} Scaling;

typedef struct {
    const char *name;
    size_t offset; // from the start of the section's struct
    KeyType type;
    Scaling scaling;
    const char *unit;
    const char *standard; // the default, as it would be typed; NULL if the help says
    double least, most;
    const char *const *choices; // ends with NULL
    const char *help;
} Key;

typedef struct {
    const char *name;
    bool repeats; // [species NAME] as against [world]
    const Key *keys;
    size_t key_count;
} SectionType;

extern const SectionType SECTION_TYPES[SECTION_KINDS];

#endif
