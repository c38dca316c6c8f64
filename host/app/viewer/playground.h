// All that the window's parts share, and the parts.
#ifndef SHOAL_APP_VIEWER_PLAYGROUND_H
#define SHOAL_APP_VIEWER_PLAYGROUND_H

#include "app/viewer/editor/additions.h"
#include "app/viewer/editor/scene_object.h"
#include "app/viewer/player/camera_rig.h"
#include "app/viewer/player/governor.h"
#include "app/viewer/player/pacer.h"
#include "app/viewer/session/recovery.h"
#include "app/viewer/session/session.h"
#include "io/sink.h"
#include "scene/save.h"

enum { PLOT_POINTS = 120, MAX_SWITCHED_OFF = 64, MAX_GALLERY = 32 };

// In points.
enum { PANEL_WIDTH = 340, BAR_HEIGHT = 44 };

// Where the scene is yet to be drawn.
#define EMPTY_WATER ((const float[]){0.03F, 0.17F, 0.28F, 1})

// What dragging in the picture does. The first three are as GizmoMode.
typedef enum { TOOL_MOVE, TOOL_TURN, TOOL_SCALE, TOOL_LURE, TOOL_SCARE, TOOL_KINDS } Tool;

// It waits until the panel has been drawn, since it replaces the scene that the panel is walking.
typedef struct {
    bool exists;
    Document draft;
    char label[LABEL_SIZE];
    CommitKind kind;
    char selects[NAME_SIZE]; // if it succeeds
    int waits;               // frames more, unless a key is pressed
} PendingEdit;

// Numbers that are being dragged or typed.
typedef struct {
    const Key *key; // NULL for none
    char section[NAME_SIZE];
    double numbers[3];
    double predators; // which is no key while there are none
} Draft;

typedef struct {
    float polarizations[PLOT_POINTS], millings[PLOT_POINTS]; // rings
    uint32_t points;
    uint32_t next_step; // at which a point is due
    uint32_t species;
    double seconds; // since the figures below were renewed
    uint32_t frames, steps;
    double frame_rate, step_rate;
    uint64_t crowded_before;
    bool crowded, was_ever_crowded;
    bool waits; // a slow scene does, while the panel is in use
    bool wants_profile;
    Profile profile;
} Monitor;

// Of a gizmo's handle.
typedef struct {
    bool is_on, has_moved;
    int handle;
    Gizmo gizmo;
    Projection projection;
    UiPoint from;
    Thing start, now;
} Drag;

typedef struct {
    double start, span; // seconds; a span of 0 is fitted to the run
    double reached;     // the latest time so far
    double fitted_span;
    bool wants_seek;
    double seek_time;
    int held;         // the key that is dragged, counted from 1 within its lane
    double held_time; // where it would land
    float held_from;
} Timeline;

typedef enum {
    DIALOG_NONE,
    DIALOG_GALLERY,
    DIALOG_UNSAVED,
    DIALOG_CHANGED,
    DIALOG_SAVE_AS,
    DIALOG_REPLACE,
    DIALOG_MESH,
    DIALOG_RECOVER,
} DialogKind;

// What waits until the edits have been saved or given up.
typedef enum { LEAVE_NOT, LEAVE_OPEN, LEAVE_NEW, LEAVE_QUIT } Leaving;

typedef struct {
    DialogKind kind;
    int age; // in frames
    Leaving leaving;
    char opens[PATH_SIZE];
    char path[PATH_SIZE]; // to save to, to open, or of the mesh
    Point place;          // where that was dropped
    char error[1024];
} Dialog;

typedef struct {
    const char *name;
    char about[512], fish[32];
    Texture picture;
} GalleryScene;

typedef struct {
    uint32_t count; // 0 until it is first shown
    GalleryScene scenes[MAX_GALLERY];
} Gallery;

// There is one, so its members go by topic and not by size.
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding)
    Window *window;
    Session session;
    uint32_t generation; // of the session, when that was last looked at
    CameraRig rig;
    View view; // of a recent frame
    bool has_view;
    UiRect screen, picture; // which fills what the panels leave
    Canvas canvas;
    uint64_t drawn_signature; // of what the canvas shows; 0 if that moves by itself
    double changed_at;
    bool is_still; // the canvas was not drawn anew
    Governor governor;
    Pacer pacer;
    bool paused, single_step, quit;
    double pace; // simulated seconds for each real one

    uint32_t presses; // from buttons, as in Input
    bool hides_panel, shows_help;
    char search[64];
    bool focuses_search, focuses_name, reveals_selection;
    PendingEdit edit;
    Draft draft;
    struct {
        size_t field;
        double weight;
    } switched_off[MAX_SWITCHED_OFF]; // what each such rule had before
    Timeline timeline;
    Dialog dialog;
    Gallery gallery;
    bool file_changed; // and the user is yet to be asked
    uint32_t saves;    // as `presses`, for when typing has ended
    Recovery recovery;
    Leftover leftover;     // that is on offer
    bool offers_any_scene; // and not only the open one's, since the user has named none

    Tool tool;
    char selection[NAME_SIZE]; // a section, or empty
    int selected_point;        // of a path, or WHOLE_THING
    char school[NAME_SIZE];    // the species that the panel shows with no selection
    char ground[NAME_SIZE];    // to select if a click finds no fish
    bool is_inspecting;
    uint32_t inspected; // a fish's id
    Drag drag;
    bool ignores_button; // until it is let go

    Monitor monitor;
    bool wants_screenshot, wants_video;
    Sink video;
    char refusal[512]; // why the last step was refused, or empty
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

// As if its key had been pressed, once the panel has been drawn.
static inline void play_press(Playground *play, Press press) {
    play->presses |= 1U << press;
}

// ---- notices.c ----

PRINTF_LIKE(2, 3) void play_notify(Playground *play, const char *format, ...);
bool play_check(Playground *play, bool succeeded, const ShoalError *error);
void show_notices(const Playground *play);

// ---- crowds.c ----

// After a call that has failed: if that was for a refused step, pauses and returns true.
bool play_pause_if_refused(Playground *play, const ShoalError *error);
void show_refusal(Playground *play);

// ---- selection.c ----

void play_select(Playground *play, const char *name);
const Section *play_selection(const Playground *play); // or NULL
const SceneSpecies *play_school(const Playground *play);
void play_inspect(Playground *play, uint32_t id);
void play_let_go(Playground *play);
void play_frame_selection(Playground *play);

// After anything that may have given the session a new renderer.
void play_take_over(Playground *play);

// ---- edits.c. Each says in a notice if it fails. ----

// The text to change, until play_commit. The label names the edit, for undo.
PRINTF_LIKE(3, 4) Document *play_draft(Playground *play, CommitKind kind, const char *label, ...);
void play_commit(Playground *play);
void play_undo(Playground *play, int count); // below 0, it redoes

// The present time, or that of the key's value that is within half a step of it.
double play_key_time(const Playground *play, const Section *section, const Key *key);
UiKeyState play_key_state(const Playground *play, const Section *section, const Key *key);

// A key that is timed gets the value at the present time, and any other for all time. NULL is the
// default, for all time.
void play_set(Playground *play, const Section *section, const Key *key, const char *value,
              CommitKind kind);
void play_set_key(Playground *play, const Section *section, const Key *key, const char *value);
void play_toggle_key(Playground *play, const Section *section, const Key *key);
void play_remove_key(Playground *play, const Section *section, const Key *key, double time);
void play_move_key(Playground *play, const Section *section, const Key *key, double from,
                   double to);

// What the user has done to the camera becomes the scene's, or with `keys`, its present key.
void play_keep_view(Playground *play, bool keys);

// ---- sections.c ----

void play_add(Playground *play, Addition addition);
void play_add_predators(Playground *play, const SceneSpecies *prey, uint32_t count);
void play_add_mesh(Playground *play, const char *path, MeshUse use, Point place);
void play_duplicate(Playground *play);
void play_delete(Playground *play); // a path's point, if one is selected
void play_rename(Playground *play, const Section *section, char *name);
void play_add_point(Playground *play);

// ---- files.c. None loses an edit without asking. ----

void play_begin_scene(Playground *play);
void play_leave(Playground *play, Leaving leaving, const char *name);
void play_leave_now(Playground *play);
void play_restart(Playground *play, bool new_seed);
void play_watch_file(Playground *play);
void play_reload(Playground *play);
void play_save(Playground *play, bool asks_name);
void play_save_to(Playground *play, bool may_replace);
void play_drop(Playground *play, const char *path, UiPoint pointer);

// Brings the recovery file up to date.
void play_keep_edits(Playground *play);

// Asks about the edits that an earlier window left, if there are any. The others are the answers.
void play_offer_recovery(Playground *play);
void play_recover(Playground *play);
void play_discard_leftover(Playground *play);

// ---- commands.c ----

void play_obey(Playground *play, const Input *input);

// ---- picture.c ----

// Into the canvas, which may be smaller than this.
bool picture_update(Playground *play, int width, int height, ShoalError *error);
void picture_govern(Playground *play, double seconds); // with the length of each frame

// ---- capture.c ----

void capture_picture(Playground *play);
void capture_toggle_video(Playground *play);
void capture_frame(Playground *play);

// ---- tools.c. Takes from `input` the drag that a tool uses. ----

void tools_use(Playground *play, Input *input);
bool tools_cancel(Playground *play); // returns whether there was a drag

// The selection as it is shown, if it has a place.
bool tools_selected_thing(const Playground *play, Thing *thing);

// Whether a section has a mark in the picture, and where. A path's is at its first point.
bool tools_marker(const Playground *play, const Section *section, UiPoint *place);

// ---- monitor.c ----

void monitor_update(Playground *play, double seconds);
void monitor_show(Playground *play);
void monitor_show_rates(const Playground *play);

// ---- key_rows.c ----

// `label` and `range` may be NULL.
void show_key(Playground *play, const Section *section, const void *field, const char *label,
              const UiRange *range);

// Whether it has any effect, given its section's other keys.
bool key_applies(const Playground *play, const Section *section, const Key *key);

// ---- The parts of the window, each in the file of its name ----

void show_top_bar(Playground *play);
void show_panel(Playground *play);
void show_outline(Playground *play);
void show_inspector(Playground *play);
void show_search(Playground *play);
void show_timeline(Playground *play, UiRect place);
float timeline_height(const Playground *play);
void show_handles(Playground *play, UiPoint pointer);
void show_boxes(Playground *play);
void show_fish_box(Playground *play);

void dialog_open(Playground *play, DialogKind kind);
void dialog_close(Playground *play);
void dialog_fail(Playground *play, const ShoalError *error); // shows it in the open one
void show_dialog(Playground *play, bool confirms);
void show_gallery(Playground *play, bool confirms);
void gallery_destroy(Gallery *gallery);

UiIcon section_icon(SectionKind kind);
const char *section_title(const Section *section);

// With commas between thousands.
const char *format_count(uint64_t count, char text[32]);

#endif
