// The panel at the window's left.
#include "app/viewer/playground.h"

static void show_search_field(Playground *play) {
    UiArea icon = ui_area("##lens", 20, UI_ROW);
    ui_paint_icon(ICON_SEARCH, (UiPoint){icon.rect.x + 11, icon.rect.y + UI_ROW / 2.0F}, UI_FAINT);
    ui_same_line();
    if (play->focuses_search || icon.released) {
        ui_focus_next();
    }
    play->focuses_search = false;
    ui_next_width(*play->search ? -58 : ui_width_left());
    ui_text_field("##search", "Search all settings", play->search, sizeof play->search);
    if (*play->search) {
        ui_same_line();
        if (ui_button("Clear", ICON_NONE, UI_QUIET)) {
            *play->search = '\0';
        }
    }
    ui_space(2);
}

void show_panel(Playground *play) {
    ui_begin_panel("panel", (UiRect){0, play->picture.y, play->picture.x - 1, play->picture.height},
                   UI_PANEL);
    ui_push_named_scope("search");
    show_search_field(play);
    ui_pop_scope();
    if (*play->search) {
        ui_begin_scroll("found", 0);
        show_search(play);
    } else {
        show_outline(play);
        ui_rule();
        // Each has its own place to which it is scrolled.
        ui_begin_scroll(play_selection(play) ? play->selection : play_school(play)->section.name,
                        0);
        show_inspector(play);
    }
    ui_end_scroll();
    ui_end();
}
