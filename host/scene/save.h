// Writing a scene back out, and changing one key of it.
#ifndef SHOAL_SCENE_SAVE_H
#define SHOAL_SCENE_SAVE_H

#include "scene/builder.h"

#include <stdio.h>

// Writes every key that was set, so that loading the text gives the same scene. Paths are written
// relative to `folder` where they lie within it, and else in full. `folder` may be NULL.
void scene_write(FILE *file, const Scene *scene, const char *folder);

// The same into memory, for free(), with paths in full.
char *scene_text(const Scene *scene, ShoalError *error);

// A new scene in which one key of one of the sections of `scene` has a value, for all time; or its
// default, if `value` is NULL. With no section it is a copy. It needs scene_bake.
Scene *scene_with(const Scene *scene, const Section *section, const Key *key, const char *value,
                  ShoalError *error);

// The same with an override, of which `setting` is the parse. One with a time adds to the key's
// others.
Scene *scene_with_setting(const Scene *scene, const Setting *setting, Override override,
                          ShoalError *error);

// A field's value as it would be typed, with just enough digits to read back exactly.
void value_format(const Key *key, const void *field, const Scene *scene, char *text, size_t size);

enum { VALUE_TEXT_SIZE = MAX_SPECIES * (NAME_SIZE + 2) };

// What stands for the file of a scene that scene_with has made.
#define EDITED_NAME "settings"

#endif
