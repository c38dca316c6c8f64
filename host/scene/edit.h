// Building a scene: open sections, set keys, then settle. Files and overrides both come this way.
#ifndef SHOAL_SCENE_EDIT_H
#define SHOAL_SCENE_EDIT_H

#include "scene/scene.h"

// An empty scene, for free().
Scene *scene_create(const char *file, ShoalError *error);

// `header` is what stands between the brackets, and is cut up in place.
Section *scene_open_section(Scene *scene, char *header, Place place, ShoalError *error);

// Setting a key twice from one file is an error; an override replaces.
bool section_set(Section *section, const char *name, const char *value, Place place,
                 ShoalError *error);
bool scene_override(Scene *scene, Override override, ShoalError *error);

// Fills in the defaults, then checks what no single key's range can.
bool scene_settle(Scene *scene, ShoalError *error);

#endif
