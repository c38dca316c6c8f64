// Shapes and text, for what is no ready-made widget.
#include "app/viewer/ui/internal.h"

#include <cmath>
#include <cstring>

using namespace ui;

namespace {

bool paints_picture;

ImDrawList *surface() {
    return paints_picture ? ImGui::GetBackgroundDrawList() : ImGui::GetWindowDrawList();
}

} // namespace

namespace ui {

float text_width(const std::string &text) {
    return unscaled(ImGui::CalcTextSize(text.c_str())).x;
}

std::string shown_part(const char *label) {
    const char *hidden = std::strstr(label, "##");
    return hidden != nullptr ? std::string(label, hidden) : label;
}

void paint_text(UiPoint left_middle, uint32_t color, const std::string &text, float width) {
    std::string shown = text;
    for (size_t length = text.size(); length > 0 && text_width(shown) > width + 0.5F;) {
        while (--length > 0 && (text[length] & 0xC0) == 0x80) {
        }
        shown = text.substr(0, length) + "\xE2\x80\xA6";
    }
    const ImVec2 place = scaled(left_middle);
    surface()->AddText({std::round(place.x), std::floor(place.y - ImGui::GetFontSize() / 2)},
                       color_of(color), shown.c_str());
}

} // namespace ui

void ui_begin_picture(UiRect place) {
    paints_picture = true;
    surface()->PushClipRect(scaled({place.x, place.y}),
                            scaled({place.x + place.width, place.y + place.height}));
}

void ui_end_picture() {
    surface()->PopClipRect();
    paints_picture = false;
}

// Dear ImGui moves a line by half a pixel.
void ui_paint_line(UiPoint from, UiPoint to, uint32_t color, float thickness) {
    surface()->AddLine({scaled(from.x) - 0.5F, scaled(from.y) - 0.5F},
                       {scaled(to.x) - 0.5F, scaled(to.y) - 0.5F}, color_of(color),
                       scaled(thickness));
}

void ui_paint_polygon(const UiPoint *corners, int count, uint32_t color) {
    for (int i = 0; i < count; i++) {
        surface()->PathLineTo(scaled(corners[i]));
    }
    surface()->PathFillConvex(color_of(color));
}

void ui_paint_disc(UiPoint center, float radius, uint32_t color) {
    surface()->AddCircleFilled(scaled(center), scaled(radius), color_of(color), 24);
}

void ui_paint_rect(UiRect rect, uint32_t color, float rounding) {
    surface()->AddRectFilled(scaled({rect.x, rect.y}),
                             scaled({rect.x + rect.width, rect.y + rect.height}), color_of(color),
                             scaled(rounding));
}

void ui_paint_diamond(UiPoint center, float radius, uint32_t color, bool filled) {
    const UiPoint corners[] = {{center.x, center.y - radius},
                               {center.x + radius, center.y},
                               {center.x, center.y + radius},
                               {center.x - radius, center.y}};
    for (int i = 0; i < 4 && !filled; i++) {
        ui_paint_line(corners[i], corners[(i + 1) % 4], color, 1.2F);
    }
    if (filled) {
        ui_paint_polygon(corners, 4, color);
    }
}

void ui_paint_caption(UiPoint left_middle, uint32_t color, const char *text) {
    push_font(FONT_SMALL);
    paint_text(left_middle, color, text, TEXT_WIDTH);
    ImGui::PopFont();
}
