// All that the window's parts share, and the parts.
#ifndef SHOAL_APP_VIEWER_PLAYGROUND_H
#define SHOAL_APP_VIEWER_PLAYGROUND_H

#include "app/viewer/camera_rig.h"
#include "app/viewer/pacer.h"
#include "app/viewer/session.h"
#include "io/sink.h"
#include "scene/save.h"

enum { PLOT_POINTS = 120, MAX_SWITCHED_OFF = 64 };

// What dragging in the picture does.
typedef enum { TOOL_LOOK, TOOL_LURE, TOOL_SCARE, TOOL_MOVE, TOOL_KINDS } Tool;

// It waits until the panel has been drawn, since it replaces the scene that the panel is walking.
typedef struct {
    const Section *section; // NULL for none
    const Key *key;
    bool resets; // to the default
    char value[VALUE_TEXT_SIZE];
} PendingEdit;

// A value that is being dragged or typed, and takes effect when it is let go.
typedef struct {
    size_t field; // its offset in the scene; 0 for none
    double numbers[3];
    char text[VALUE_TEXT_SIZE];
} Draft;

typedef struct {
    float polarizations[PLOT_POINTS], millings[PLOT_POINTS]; // rings
    uint32_t points;
    uint32_t next_step; // at which a point is due
    bool awaits_order;
    uint32_t species;
    double seconds; // since the figures below were renewed
    uint32_t frames;
    double frame_rate;
    uint64_t crowded_before;
    bool crowded;
    bool waits; // a slow scene does, while the panel is in use
    bool wants_profile;
    Profile profile;
} Monitor;

typedef struct {
    Window *window;
    Session session;
    CameraRig rig;
    Canvas canvas; // the picture, which fills what the panel leaves
    Pacer pacer;
    bool paused, single_step;
    double pace; // simulated seconds for each real one

    bool hides_panel, shows_help;
    PendingEdit edit;
    Draft draft;
    struct {
        size_t field;
        double weight;
    } switched_off[MAX_SWITCHED_OFF]; // what each such rule had before
    char save_path[PATH_SIZE];
    bool may_overwrite, has_saved;

    Tool tool;
    bool has_selected;
    uint32_t selected; // an id
    bool is_moving;
    uint32_t moved; // the number of a section
    float3 grip;    // from the pointer to its center
    float grip_depth;

    Monitor monitor;
    Sink video;
    char notice[1024];
    bool notice_is_error;
    double notice_seconds; // left; an error stays until something succeeds
} Playground;

static inline Scene *play_scene(const Playground *play) {
    return session_scene(&play->session);
}

static inline World *play_world(const Playground *play) {
    return session_world(&play->session);
}

// actions.c. Each says in a notice how it went.
PRINTF_LIKE(2, 3) void play_notify(Playground *play, const char *format, ...);
bool play_check(Playground *play, bool succeeded, const ShoalError *error);
void play_ask(Playground *play, const Section *section, const void *field, const char *value);
void play_apply_edit(Playground *play);
void play_open(Playground *play, const char *name); // NULL for the scene that the session has
void play_restart(Playground *play, bool new_seed);
void play_watch_file(Playground *play);
void play_save(Playground *play);
void play_select(Playground *play, uint32_t id);
void play_let_go(Playground *play);

// capture.c
void capture_picture(Playground *play);
void capture_toggle_video(Playground *play);
void capture_frame(Playground *play);

// tools.c. Takes from `input` the drag that a tool uses.
void tools_use(Playground *play, Input *input, const float clip_pointer[2]);

// monitor.c
void monitor_update(Playground *play, double seconds);
void monitor_show(Playground *play);

// key_rows.c
void show_key(Playground *play, const Section *section, const void *field, const char *label);
void show_section(Playground *play, const Section *section, bool open_at_first);

// panel.c and boxes.c
void show_panel(Playground *play);
void show_boxes(Playground *play);

#endif
