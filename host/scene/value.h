// From the text of one value to the field that its key describes.
#ifndef SHOAL_SCENE_VALUE_H
#define SHOAL_SCENE_VALUE_H

#include "scene/keys.h"

// Checks `text` against the key's type and range, and stores it in `field`. Not for lists.
bool value_parse(const Key *key, const char *text, Location where, void *field, ShoalError *error);

// A list of the scene's species, "all" or "none". `text` is cut up in place.
bool value_parse_names(const Key *key, char *text, const Scene *scene, Location where,
                       SpeciesSet *set, ShoalError *error);

// The bytes of the key's field, and how many doubles those are; 0 for a field of another type.
size_t value_size(const Key *key);
size_t value_numbers(const Key *key);

// What the key accepts: "0 to 360", "soft | wrap | open".
void value_describe_range(const Key *key, char *buffer, size_t size);

#endif
