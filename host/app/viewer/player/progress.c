#include "app/viewer/player/progress.h"

#include "base/activity.h"
#include "base/os/os.h"
#include "gl/state.h"

#include <stdio.h>
#include <stdlib.h>

static const double PATIENCE = 0.3; // s of work before the box covers a running scene
static const double INTERVAL = 0.1; // s of work between two frames of the box
static const double NAP = 0.001;    // s between two polls of a driver that is compiling

// An activity listener takes no argument of the caller's, and a process has one window.
static struct {
    Window *window;
    char title[256];
    const Canvas *picture; // NULL until the scene's first frame
    PixelRect viewport;
    int window_height; // in that frame, so that the picture keeps its distance from the top
    double started;    // by os_seconds; 0 if there has been no report since the last frame
    double next_frame;
} box;

static void show(Activity activity) {
    int width = 0;
    int height = 0;
    window_size(box.window, &width, &height);
    if (width == 0 || height == 0) {
        return;
    }
    GlState state;
    gl_state_enter(&state);
    canvas_clear(NULL, EMPTY_WATER);
    if (box.picture && box.picture->width > 0) {
        canvas_show(box.picture, box.viewport.x, box.viewport.y + height - box.window_height,
                    box.viewport.width, box.viewport.height);
    }
    char detail[256];
    snprintf(detail, sizeof detail, "%s %s", activity.action, activity.subject);
    ui_show_progress(box.title, detail, activity.share, os_seconds() - box.started);
    window_present(box.window);
    gl_state_restore(&state);
}

static void on_activity(Activity activity) {
    double now = os_seconds();
    if (box.started == 0) {
        box.started = now;
        box.next_frame = now + PATIENCE;
    }
    bool is_due = now >= box.next_frame;
    bool closes = (is_due || activity.is_idle) &&
                  window_handle_events(box.window, activity.is_idle ? NAP : 0);
    if (closes && !box.picture) {
        _Exit(EXIT_SUCCESS); // other threads are at work, so no library may be torn down
    }
    if (is_due) {
        show(activity);
        box.next_frame = os_seconds() + INTERVAL;
    }
}

void progress_box_begin(Window *window, const char *scene_name) {
    snprintf(box.title, sizeof box.title, "Preparing %s", os_file_name(scene_name));
    if (box.window) {
        return;
    }
    box.window = window;
    box.picture = NULL;
    box.started = box.next_frame = os_seconds();
    // An empty frame loads the typeface.
    Input input = window_poll(window, 0);
    ui_begin_frame(input.scale, input.density);
    ui_end_frame();
    if (input.quit) {
        _Exit(EXIT_SUCCESS);
    }
    on_activity((Activity){.action = "Loading", .subject = "the scene"});
    activity_listen(on_activity);
}

void progress_box_end(void) {
    activity_listen(NULL);
    box.window = NULL;
}

void progress_box_note_frame(const Canvas *picture, PixelRect viewport) {
    ASSERT(box.window);
    window_size(box.window, &(int){0}, &box.window_height);
    snprintf(box.title, sizeof box.title, "Updating the scene");
    box.picture = picture;
    box.viewport = viewport;
    box.started = 0;
}
