// What the C++ files of this folder share.
#pragma once

#include "app/viewer/ui/ui.h"

#include <imgui.h>

#include <string>

namespace ui {

enum Font { FONT_BODY, FONT_SMALL, FONT_TITLE, FONT_KINDS };

constexpr float ROW = UI_ROW;
constexpr float ROUNDING = 5;
constexpr float TEXT_WIDTH = 380; // where a tooltip or a box wraps
constexpr uint32_t HOVERED = 0x2e3c4b;
constexpr uint32_t SELECTED = 0x24505f;

// ---- paint.cpp. Dear ImGui works in the window's own coordinates. ----

bool start_drawing(); // with Dear ImGui's OpenGL backend
void forget_theme();
bool set_theme(float scale, float density); // returns whether it loaded the fonts again
float font_size(int font);
void push_font(Font font); // until ImGui::PopFont

float scaled(float points);
ImVec2 scaled(UiPoint point);
UiPoint unscaled(ImVec2 place);
UiRect item_rect();
ImU32 color_of(uint32_t color);

// Cut off with dots at `width`.
void paint_text(UiPoint left_middle, uint32_t color, const std::string &text, float width);
float text_width(const std::string &text);
std::string shown_part(const char *label);

// ---- widgets.cpp ----

void open_widget_list();
void write_widget_list();

// ---- layout.cpp ----

void end_popups(); // once a frame
bool is_in_list();

} // namespace ui
