// A window with an OpenGL 4.3 context and widgets, and what the user did in it. All of GLFW is
// behind here.
#ifndef SHOAL_APP_VIEWER_WINDOW_H
#define SHOAL_APP_VIEWER_WINDOW_H

#include "gl/device.h"

typedef struct Window Window;

typedef enum {
    PRESS_ESCAPE,
    PRESS_PAUSE,
    PRESS_STEP,
    PRESS_RESTART,
    PRESS_HOME,
    PRESS_CAMERA,
    PRESS_COLORING,
    PRESS_PANEL,
    PRESS_HELP,
    PRESS_VIDEO,
    PRESS_FULL_SCREEN,
    PRESS_SCREENSHOT,
    PRESS_FOCUS,
    PRESS_DELETE,
    PRESS_RENAME,
    PRESS_KEY,
    PRESS_ENTER,
    PRESS_TOOL, // and one more for each of the others
    PRESS_LAST_TOOL = PRESS_TOOL + 4,

    // With Ctrl.
    PRESS_SAVE,
    PRESS_SAVE_AS,
    PRESS_OPEN,
    PRESS_NEW,
    PRESS_UNDO,
    PRESS_REDO,
    PRESS_DUPLICATE,
    PRESS_SEARCH,

    PRESS_NEW_SEED, // which only a button has
    PRESS_KINDS,
} Press;

// Since the last window_poll. Drags are right and down, as shares of the window's height.
typedef struct {
    int width, height; // pixels; 0 while minimized
    float density;     // of those pixels, 1 on a usual screen
    float scale;       // the same, of the window's own coordinates
    double seconds;
    bool quit;

    float pointer[2]; // pixels, from the top left
    float orbit[2], pan[2];
    float scroll;
    bool held, clicked; // the left button; a click is a press that did not drag
    bool went_down;     // the same button
    float down_at[2];   // where it last did, in pixels
    bool snaps;         // Ctrl is held
    bool stirred;       // whether the pointer did anything

    uint32_t pressed;   // a bit for each Press
    int undos;          // how many, less the redos, since a slow frame can hold several
    int fly[3];         // -1, 0 or 1 for the keys that are held: right, up and forward
    char dropped[1024]; // a file's path, or empty
} Input;

static inline bool input_has(const Input *input, Press press) {
    return (input->pressed >> press & 1) != 0;
}

// For when something else has taken them. Saving and Enter stay, since they end typing.
void input_drop_pointer(Input *input);
void input_drop_keys(Input *input);

Window *window_open(int width, int height, bool strict, ShoalError *error);
void window_close(Window *window);

GlDevice *window_device(Window *window);
void window_size(Window *window, int *width, int *height); // pixels; 0 while minimized
void window_toggle_full_screen(Window *window);
void window_restore(Window *window);            // from being minimized
Input window_poll(Window *window, double wait); // for up to so many seconds, if there is no input

// Answers the desktop, and keeps the input for the next window_poll. Returns whether the user has
// asked to close the window.
bool window_answer(Window *window, double wait);

void window_present(Window *window);
void window_set_title(Window *window, const char *title);

#endif
