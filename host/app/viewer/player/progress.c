#include "app/viewer/player/progress.h"

#include "app/viewer/playground.h"
#include "base/activity.h"
#include "gl/state.h"

#include <stdlib.h>

static const double PATIENCE = 0.3; // s of work that show no box over a running scene
static const double INTERVAL = 0.1; // s of work between two frames of the box
static const double NAP = 0.001;    // s between two questions to a driver that is compiling

static struct {
    Window *window;
    char title[256];
    const Canvas *picture; // NULL until the scene's first frame
    int x, top, width, height;
    double started; // by os_seconds; 0 if there has been no report since the last frame
    double next_frame;
} waiting;

static void show(Activity activity) {
    int width = 0;
    int height = 0;
    window_size(waiting.window, &width, &height);
    if (width == 0 || height == 0) {
        return;
    }
    GlState state;
    gl_state_enter(&state);
    // Dear ImGui restores the program that it finds, which the work may have deleted.
    glUseProgram(0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearBufferfv(GL_COLOR, 0, EMPTY_WATER);
    if (waiting.picture && waiting.picture->width > 0) {
        canvas_show(waiting.picture, waiting.x, height - waiting.top - waiting.height,
                    waiting.width, waiting.height);
    }
    char detail[256];
    snprintf(detail, sizeof detail, "%s %s", activity.action, activity.subject);
    ui_show_progress(waiting.title, detail, activity.share, os_seconds() - waiting.started);
    window_present(waiting.window);
    gl_state_restore(&state);
}

static void on_activity(Activity activity) {
    double now = os_seconds();
    if (waiting.started == 0) {
        waiting.started = now;
        waiting.next_frame = now + PATIENCE;
    }
    bool is_scheduled = now >= waiting.next_frame;
    bool closes = (is_scheduled || activity.is_idle) &&
                  window_answer(waiting.window, activity.is_idle ? NAP : 0);
    if (closes && !waiting.picture) {
        _Exit(EXIT_SUCCESS); // other threads are at work, so no library may be torn down
    }
    if (is_scheduled) {
        show(activity);
        waiting.next_frame = os_seconds() + INTERVAL;
    }
}

void waiting_begin(Window *window, const char *scene_name) {
    snprintf(waiting.title, sizeof waiting.title, "Preparing %s", os_file_name(scene_name));
    if (waiting.window) {
        return;
    }
    waiting.window = window;
    waiting.picture = NULL;
    waiting.started = waiting.next_frame = os_seconds();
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

void waiting_end(void) {
    activity_listen(NULL);
    waiting.window = NULL;
}

void waiting_note_frame(const Canvas *picture, int x, int y, int width, int height) {
    int window_width = 0;
    int window_height = 0;
    window_size(waiting.window, &window_width, &window_height);
    snprintf(waiting.title, sizeof waiting.title, "Updating the scene");
    waiting.picture = picture;
    waiting.x = x;
    waiting.top = window_height - y - height;
    waiting.width = width;
    waiting.height = height;
    waiting.started = 0;
}
