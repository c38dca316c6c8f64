// How one finished scene differs from another.
#ifndef SHOAL_SCENE_COMPARE_H
#define SHOAL_SCENE_COMPARE_H

#include "scene/scene.h"

typedef struct {
    bool species; // in number, in name, or in a key that cannot be timed
    bool scenery; // the same of any other section
    bool run;     // in anything that may move a fish, or change which the camera follows
    int renamed;  // a species that differs only in its name, or -1
} SceneDifference;

SceneDifference scene_compare(const Scene *a, const Scene *b);

#endif
