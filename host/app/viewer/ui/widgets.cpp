// Text, buttons and displays, and the list of widgets by which tests find them.
#include "app/viewer/ui/internal.h"

extern "C" {
#include "base/output.h"
}

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

using namespace ui;

namespace {

constexpr float PADDING = 9;
constexpr float ICON_WIDTH = 21;    // with the gap after it
constexpr double HELP_DELAY = 0.45; // s

// With SHOAL_WIDGETS set, each frame leaves in that file "frame NUMBER", and then a line for each
// control and text that can be seen: "X Y LABEL", with the pixel at its middle.
const char *widgets_path;
std::string widgets, row_name; // NOLINT(cert-err58-cpp)

void show_text(uint32_t color, const char *format, va_list arguments) {
    char text[2048];
    std::vsnprintf(text, sizeof text, format, arguments);
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(color));
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
    list_item(text);
}

bool press_area(const char *label, float width, float height) {
    const bool pressed = ImGui::InvisibleButton(label, scaled({std::fmax(width, 1.0F), height}));
    list_item(label);
    return pressed;
}

} // namespace

namespace ui {

void list_item(const char *label) {
    const UiRect rect = item_rect();
    const UiPoint middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    if (widgets_path != nullptr &&
        ImGui::IsRectVisible(scaled(middle), scaled({middle.x, middle.y + 1}))) {
        ui_name_point(((*label == '#' ? row_name : "") + label).c_str(), middle);
    }
}

void name_row(const char *name) {
    row_name = name;
}

void open_widget_list() {
    widgets_path = std::getenv("SHOAL_WIDGETS");
}

void write_widget_list() {
    Output output;
    ShoalError unread;
    if (widgets_path != nullptr && output_open(&output, widgets_path, &unread)) {
        std::fprintf(output.file, "frame %d\n%s", ImGui::GetFrameCount(), widgets.c_str());
        output_commit(&output, &unread);
    }
    widgets.clear();
}

} // namespace ui

void ui_name_point(const char *name, UiPoint point) {
    if (widgets_path != nullptr) {
        std::string line = name;
        std::replace(line.begin(), line.end(), '\n', ' ');
        widgets += std::to_string(std::lround(scaled(point.x))) + ' ' +
                   std::to_string(std::lround(scaled(point.y))) + ' ' + line + '\n';
    }
}

void ui_text(uint32_t color, const char *format, ...) { // NOLINT(cert-dcl50-cpp): C calls it
    va_list arguments;
    va_start(arguments, format);
    show_text(color, format, arguments);
    va_end(arguments);
}

void ui_label(uint32_t color, const char *format, ...) { // NOLINT(cert-dcl50-cpp)
    va_list arguments;
    va_start(arguments, format);
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(-1);
    show_text(color, format, arguments);
    ImGui::PopTextWrapPos();
    va_end(arguments);
}

void ui_title(const char *text) {
    push_font(FONT_TITLE);
    ui_text(UI_PLAIN, "%s", text);
    ImGui::PopFont();
}

void ui_heading(const char *text) {
    push_font(FONT_SMALL);
    ImGui::Dummy(scaled({text_width(text), ROW}));
    paint_text({item_rect().x, item_rect().y + ROW / 2}, UI_FAINT, text, TEXT_WIDTH);
    ImGui::PopFont();
}

void ui_help(const char *text) {
    static ImVec2 hovered;
    static double since;
    static int last_frame;
    if (text == nullptr || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) {
        return;
    }
    const ImVec2 corner = ImGui::GetItemRectMin();
    if (corner.x != hovered.x || corner.y != hovered.y || ImGui::GetFrameCount() > last_frame + 1) {
        since = ImGui::GetTime();
    }
    hovered = corner;
    last_frame = ImGui::GetFrameCount();
    if (ImGui::GetTime() - since > HELP_DELAY) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(scaled(TEXT_WIDTH));
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool ui_was_right_clicked() {
    return ImGui::IsItemClicked(ImGuiMouseButton_Right);
}

bool ui_button(const char *label, UiIcon icon, UiLook look) {
    static const struct {
        uint32_t fill, hovered, ink;
    } LOOKS[] = {{UI_LINE, 0x38495b, UI_PLAIN},
                 {0xff000000, HOVERED, UI_PLAIN},
                 {SELECTED, SELECTED, 0xc9f1fb},
                 {UI_ACCENT, 0x86d6ea, UI_BAR},
                 {0xff000000, 0xff000000, 0x4b5866}};
    const std::string text = shown_part(label);
    const float lead = PADDING + (icon != ICON_NONE ? ICON_WIDTH : 0);
    name_row("");
    const bool pressed =
        press_area(label, text.empty() ? ROW + 4 : lead + text_width(text) + PADDING, ROW);
    const UiRect rect = item_rect();
    const float middle = rect.y + ROW / 2;
    ui_paint_rect(rect, ImGui::IsItemHovered() ? LOOKS[look].hovered : LOOKS[look].fill, ROUNDING);
    ui_paint_icon(icon, {rect.x + (text.empty() ? rect.width / 2 : PADDING + 7), middle},
                  LOOKS[look].ink);
    paint_text({rect.x + lead, middle}, LOOKS[look].ink, text, rect.width);
    return pressed && look != UI_DISABLED;
}

bool ui_item(const char *label, UiIcon icon, const char *detail, bool chosen) {
    const std::string text = shown_part(label);
    const float lead = 6 + (icon != ICON_NONE ? ICON_WIDTH + 1 : 2);
    const float tail = 8 + (detail != nullptr ? text_width(detail) + 10 : 0);
    // A list is as wide as its widest line, which then fills it.
    const bool drops = is_in_list();
    if (drops) {
        const ImVec2 start = ImGui::GetCursorPos();
        ImGui::Dummy({scaled(lead + text_width(text) + tail), 0});
        ImGui::SetCursorPos(start);
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, scaled({6, 1}));
    const bool pressed = press_area(label, ui_width_left(), ROW);
    ImGui::PopStyleVar();
    const UiRect rect = item_rect();
    const float middle = rect.y + ROW / 2;
    if (chosen || ImGui::IsItemHovered()) {
        ui_paint_rect(rect, chosen ? SELECTED : HOVERED, ROUNDING);
    }
    ui_paint_icon(icon, {rect.x + 13, middle}, chosen ? UI_ACCENT : UI_FAINT);
    paint_text({rect.x + lead, middle}, UI_PLAIN, text, rect.width - lead - tail);
    if (detail != nullptr) {
        paint_text({rect.x + rect.width - tail + 10, middle}, UI_FAINT, detail, tail);
    }
    if (pressed && drops) {
        ImGui::CloseCurrentPopup();
    }
    return pressed;
}

bool ui_branch(const char *label, bool open_at_first) {
    bool *open = ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label), open_at_first);
    const bool is_open = *open;
    if (ui_item(label, is_open ? ICON_OPEN : ICON_CLOSED, nullptr, false)) {
        ImGui::GetStateStorage()->SetBool(ImGui::GetID(label), !is_open);
    }
    return is_open;
}

bool ui_switch(const char *label, bool *on) {
    constexpr float WIDTH = 24;
    const std::string text = shown_part(label);
    const bool pressed = press_area(label, WIDTH + (text.empty() ? 0 : text_width(text) + 14), ROW);
    *on = *on != pressed;
    const UiRect rect = item_rect();
    const float middle = rect.y + ROW / 2;
    ui_paint_rect({rect.x, middle - 7, WIDTH, 14}, *on ? 0x3b8599 : 0x35434f, 7);
    ui_paint_disc({rect.x + (*on ? WIDTH - 7 : 7), middle}, 5,
                  *on || ImGui::IsItemHovered() ? UI_PLAIN : UI_FAINT);
    paint_text({rect.x + WIDTH + 8, middle}, UI_PLAIN, text, rect.width);
    return pressed;
}

bool ui_card(const char *label, const char *detail, uint32_t texture, UiIcon icon, float width) {
    const float height = std::round(width * 9 / 16);
    const bool pressed = press_area(label, width, height + 34);
    const UiRect rect = item_rect();
    const bool hovered = ImGui::IsItemHovered();
    const UiRect picture = {rect.x + 4, rect.y + 4, width - 8, height - 4};
    if (hovered) {
        ui_paint_rect(rect, SELECTED, 9);
    }
    if (texture != 0) {
        ImGui::GetWindowDrawList()->AddImageRounded(
            (ImTextureID)(intptr_t)texture, // NOLINT(performance-no-int-to-ptr)
            scaled({picture.x, picture.y}), scaled({picture.x + picture.width, rect.y + height}),
            {0, 0}, {1, 1}, IM_COL32_WHITE, scaled(6));
    } else {
        ui_paint_rect(picture, UI_LINE, 6);
        ui_paint_icon(icon, {rect.x + width / 2, rect.y + 2 + height / 2}, UI_PLAIN);
    }
    const float line = rect.y + height + 16;
    push_font(FONT_SMALL);
    const float tail = text_width(detail);
    paint_text({rect.x + width - 7 - tail, line}, UI_FAINT, detail, tail);
    ImGui::PopFont();
    paint_text({rect.x + 7, line}, UI_PLAIN, shown_part(label), width - tail - 18);
    return pressed;
}

UiArea ui_area(const char *name, float width, float height) {
    ImGui::InvisibleButton(name,
                           scaled({std::fmax(width > 0 ? width : ui_width_left(), 1.0F), height}));
    list_item(name);
    const bool hovered = ImGui::IsItemHovered();
    return {item_rect(),
            unscaled(ImGui::GetMousePos()),
            hovered,
            ImGui::IsItemActivated(),
            ImGui::IsItemActive(),
            ImGui::IsItemDeactivated(),
            ui_was_right_clicked(),
            hovered ? ImGui::GetIO().MouseWheel : 0};
}

void ui_bar(float share, uint32_t color, const char *text) {
    constexpr float WIDTH = 80;
    ImGui::Dummy({scaled(WIDTH), ImGui::GetFontSize()});
    const UiRect rect = item_rect();
    const float top = rect.y + rect.height / 2 - 3;
    ui_paint_rect({rect.x, top, WIDTH, 6}, UI_LINE, 3);
    ui_paint_rect({rect.x, top, WIDTH * std::fmin(share, 1.0F), 6}, color, 3);
    ImGui::SameLine();
    ui_text(color, "%s", text);
}

void ui_plot(const char *caption, const float *values, int count, int first, uint32_t color) {
    constexpr float HEIGHT = 52;
    ImGui::Dummy(scaled({ui_width_left(), HEIGHT}));
    list_item(caption);
    const UiRect rect = item_rect();
    auto place = [&](int i) {
        return UiPoint{
            rect.x + 6 + (rect.width - 12) * static_cast<float>(i) / static_cast<float>(count - 1),
            rect.y + HEIGHT - 5 - (HEIGHT - 26) * values[(first + i) % count]};
    };
    ui_paint_rect(rect, UI_FIELD, ROUNDING);
    for (int i = 1; i < count; i++) {
        ui_paint_line(place(i - 1), place(i), color, 1.4F);
    }
    ui_paint_caption({rect.x + 7, rect.y + 11}, UI_FAINT, caption);
}
