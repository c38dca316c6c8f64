// Writes new sections into a scene's text, with a size and a place that suit the scene.
#pragma once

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

// Where a section is added. `scene` is what the document loads as. Each function below leaves the
// new section's name in `name`.
typedef struct {
    Document *document;
    const Scene *scene;
    const char *source; // the document's file
    Point place;
    double radius; // of the school, or of what is in view
    char name[NAME_SIZE];
} Insertion;

// Adds anything but a predator.
void add_section(Insertion *insertion, Addition addition);

void add_predators(Insertion *insertion, const SceneSpecies *prey, uint32_t count);
void add_copy(Insertion *insertion, const Section *section);

typedef enum { MESH_AS_SPECIES, MESH_AS_OBSTACLE, MESH_AS_BODY } MeshUse;

// With MESH_AS_BODY, the mesh becomes the body of `species`.
bool add_mesh(Insertion *insertion, const char *path, MeshUse use, const SceneSpecies *species,
              ShoalError *error);

bool is_mesh_file(const char *path);

// The first species that hunts this one at any time, or NULL.
const SceneSpecies *find_predator(const Scene *scene, const SceneSpecies *prey);
