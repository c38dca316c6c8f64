// The typeface, the colors and the measures, and the shapes and text that are painted with them.
#include "app/viewer/ui/internal.h"

extern "C" {
#include "base/embedded.h"
}

#include <imgui_impl_opengl3.h>

#include <cmath>
#include <cstring>

using namespace ui;

namespace {

constexpr float FONT_SIZES[FONT_KINDS] = {15, 13, 19};

float theme_scale, theme_density; // 0 until the theme is set
ImFont *fonts[FONT_KINDS];
bool paints_picture;

ImDrawList *surface() {
    return paints_picture ? ImGui::GetBackgroundDrawList() : ImGui::GetWindowDrawList();
}

void set_colors(ImGuiStyle &style) {
    const struct {
        ImGuiCol part;
        uint32_t color;
    } colors[] = {
        {ImGuiCol_Text, UI_PLAIN},
        {ImGuiCol_TextDisabled, UI_FAINT},
        {ImGuiCol_TextSelectedBg, ui_faded(UI_ACCENT, 0.35F)},
        {ImGuiCol_WindowBg, ui_faded(UI_BAR, 0.96F)},
        {ImGuiCol_PopupBg, 0x1b2530},
        {ImGuiCol_ModalWindowDimBg, ui_faded(0x04080c, 0.6F)},
        {ImGuiCol_Border, UI_LINE},
        {ImGuiCol_Separator, UI_LINE},
        {ImGuiCol_FrameBg, UI_FIELD},
        {ImGuiCol_FrameBgHovered, HOVERED},
        {ImGuiCol_FrameBgActive, HOVERED},
        {ImGuiCol_ScrollbarBg, ui_faded(0, 0)},
        {ImGuiCol_ScrollbarGrab, UI_LINE},
        {ImGuiCol_ScrollbarGrabHovered, 0x46586b},
        {ImGuiCol_ScrollbarGrabActive, 0x46586b},
        {ImGuiCol_SliderGrab, ui_faded(0, 0)},
        {ImGuiCol_SliderGrabActive, ui_faded(0, 0)},
        {ImGuiCol_NavHighlight, ui_faded(0, 0)},
    };
    for (const auto &entry : colors) {
        style.Colors[entry.part] = ImGui::ColorConvertU32ToFloat4(color_of(entry.color));
    }
}

// In whole pixels, so that no glyph is stretched.
float font_pixels(int font) {
    return std::round(FONT_SIZES[font] * theme_density);
}

void load_fonts() {
    // Latin, Greek and Cyrillic, and punctuation.
    static const ImWchar RANGES[] = {0x20, 0x17F, 0x370, 0x45F, 0x2013, 0x2026, 0};
    ImGuiIO &io = ImGui::GetIO();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    char *bytes = const_cast<char *>(embedded_fonts->text);
    const int size = static_cast<int>(embedded_fonts->size);
#if IMGUI_VERSION_NUM >= 19200
    // Dear ImGui draws each glyph at the size and density that it is needed in.
    if (io.Fonts->Fonts.empty()) {
        io.Fonts->AddFontFromMemoryTTF(bytes, size, 0, &config, RANGES);
    }
    ImGui::GetStyle().FontSizeBase = font_size(FONT_BODY);
#else
    io.Fonts->Clear();
    config.OversampleH = theme_density < 2 ? 3 : 1;
    for (int font = 0; font < FONT_KINDS; font++) {
        fonts[font] =
            io.Fonts->AddFontFromMemoryTTF(bytes, size, font_pixels(font), &config, RANGES);
    }
    io.FontGlobalScale = theme_scale / theme_density;
    // The backend uploads the new glyphs in its next frame. It is restarted, because destroying
    // only its objects would leave 1.86 believing that its buffers still have room.
    ImGui_ImplOpenGL3_Shutdown();
    start_drawing();
#endif
}

} // namespace

namespace ui {

float font_size(int font) {
    return font_pixels(font) * theme_scale / theme_density;
}

bool start_drawing() {
    return ImGui_ImplOpenGL3_Init("#version 430 core");
}

void forget_theme() {
    theme_scale = theme_density = 0;
}

bool set_theme(float scale, float density) {
    if (scale == theme_scale && density == theme_density) {
        return false;
    }
    theme_scale = scale;
    theme_density = density;
    ImGuiStyle style;
    ImGui::StyleColorsDark(&style);
    set_colors(style);
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 0};
    style.ItemSpacing = {6, 4};
    style.ItemInnerSpacing = {3, 4};
    style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = ROUNDING;
    style.WindowRounding = style.PopupRounding = 8;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 1;
    style.ScaleAllSizes(scale);
    style.FramePadding.y = (scaled(ROW) - font_size(FONT_BODY)) / 2;
    ImGui::GetStyle() = style;
    load_fonts();
    return true;
}

void push_font(Font font) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(fonts[font], font_size(font));
#else
    ImGui::PushFont(fonts[font]);
#endif
}

float scaled(float points) {
    return points * theme_scale;
}

ImVec2 scaled(UiPoint point) {
    return {scaled(point.x), scaled(point.y)};
}

UiPoint unscaled(ImVec2 place) {
    return {place.x / theme_scale, place.y / theme_scale};
}

UiRect item_rect() {
    const UiPoint corner = unscaled(ImGui::GetItemRectMin());
    const UiPoint size = unscaled(ImGui::GetItemRectSize());
    return {corner.x, corner.y, size.x, size.y};
}

ImU32 color_of(uint32_t color) {
    return IM_COL32(color >> 16 & 255, color >> 8 & 255, color & 255, 255 - (color >> 24));
}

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
