// Widgets. All of Dear ImGui is behind here. Each is drawn by calling it, and returns whether the
// user has just changed it. What follows ## in a label is not shown.
#ifndef SHOAL_APP_VIEWER_UI_H
#define SHOAL_APP_VIEWER_UI_H

#include "base/error.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// `window` is a GLFWwindow whose context is current.
bool ui_create(void *window);
void ui_destroy(void);

// `scale` is 2 on a screen of twice the usual density.
void ui_begin_frame(float scale);
void ui_end_frame(void);

bool ui_wants_pointer(void);
bool ui_wants_keys(void);

// The panel fills the window's left side, and is this wide at a scale of 1.
enum { UI_PANEL_WIDTH = 372 };
void ui_begin_panel(void);

// A box over the picture that fits its contents. The anchors run from 0 to 1 over all that lies
// right of `left`, which is at a scale of 1.
void ui_begin_box(const char *name, float left, float anchor_x, float anchor_y, bool takes_pointer);
void ui_end(void);

// Widgets of the same label must be in different scopes.
void ui_push_scope(const void *scope);
void ui_push_named_scope(const char *name);
void ui_pop_scope(void);

bool ui_section(const char *label, bool open_at_first);
bool ui_branch(const char *label); // if true, end it with ui_end_branch
void ui_end_branch(void);
void ui_same_line(void);
void ui_rule(void);

// Colors are sRGB, as 0xRRGGBB.
enum { UI_PLAIN = 0xe8eef4, UI_FAINT = 0x93a4b5, UI_WARNING = 0xffd24d, UI_ERROR = 0xff8a80 };
PRINTF_LIKE(2, 3) void ui_text(uint32_t color, const char *format, ...);

// Names the next widget, which fills the rest of the line. With `on`, a switch comes first.
// Returns whether that was flipped.
bool ui_label(const char *label, const char *help, bool highlighted, bool *on);

// Each of these is about the last widget.
void ui_help(const char *text);
bool ui_was_let_go(void);
bool ui_was_right_clicked(void);

bool ui_button(const char *label);
bool ui_option(const char *label, bool chosen);
bool ui_switch(const char *label, bool *on);
bool ui_choice(const char *label, const char *const *choices,
               uint32_t *index); // they end with NULL
bool ui_text_field(const char *label, char *text, size_t size);
bool ui_color(const char *label, double srgb[3]);

typedef struct {
    double least, most; // of the slider; a number that is typed may lie beyond
    bool logarithmic, whole;
    const char *unit;
} UiRange;

bool ui_sliders(const char *label, double *values, int count, UiRange range);

void ui_bar(float share, uint32_t color, const char *text);

// `values` is a ring, from 0 to 1, whose oldest is at `first`.
void ui_plot(const char *caption, const float *values, int count, int first, uint32_t color);

#ifdef __cplusplus
}
#endif
#endif
