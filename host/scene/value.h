// From the text of one value to the field that its key describes.
#ifndef SHOAL_SCENE_VALUE_H
#define SHOAL_SCENE_VALUE_H

#include "scene/keys.h"

// Checks `text` against the key's type and range, and stores it in `field`.
bool value_parse(const Key *key, const char *text, Place place, void *field, ShoalError *error);

// What the key accepts: "0 to 360", "soft | wrap | open".
void value_describe_range(const Key *key, char *buffer, size_t size);

#endif
