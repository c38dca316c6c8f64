// The text of what is added to a scene, sized and placed to suit it.
#ifndef SHOAL_APP_VIEWER_ADDITIONS_H
#define SHOAL_APP_VIEWER_ADDITIONS_H

#include "scene/edit/document.h"

typedef enum {
    ADD_SCHOOL,
    ADD_PREDATOR,
    ADD_SPHERE,
    ADD_BOX,
    ADD_CAPSULE,
    ADD_SEABED,
    ADD_GOAL,
    ADD_HOME,
    ADD_PATH,
    ADDITION_KINDS,
} Addition;

extern const char NEW_SCENE[];

// `scene` is the document's. Each function leaves the new section's name in `name`.
typedef struct {
    Document *document;
    const Scene *scene;
    const char *source; // the document's file
    Point place;
    double radius; // of the school, or of what is in view
    char name[NAME_SIZE];
} Site;

// Not a predator.
void add_section(Site *site, Addition addition);

void add_predators(Site *site, const SceneSpecies *prey, uint32_t count);
void add_copy(Site *site, const Section *section);

typedef enum { MESH_AS_SPECIES, MESH_AS_OBSTACLE, MESH_AS_BODY } MeshUse;

// A body is for `species`.
bool add_mesh(Site *site, const char *path, MeshUse use, const SceneSpecies *species,
              ShoalError *error);

bool is_mesh_file(const char *path);

// The first species that hunts this one at any time, or NULL.
const SceneSpecies *find_predator(const Scene *scene, const SceneSpecies *prey);

#endif
