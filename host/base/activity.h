// Long work reports its progress here, so that a window can stay responsive meanwhile. Each thread
// has its own listener. Without one, a report costs almost nothing.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *action, *subject; // such as "Baking" and an obstacle's name
    double share;                 // the fraction that is done, or 0 if unknown
    bool is_idle; // another thread is doing the work, so the listener should sleep briefly
} Activity;

// A listener may draw in the thread's OpenGL context, but must restore the context's state.
typedef void ActivityListener(Activity activity);

void activity_listen(ActivityListener *listener); // NULL for none
bool activity_has_listener(void);

void activity_report(Activity activity);
