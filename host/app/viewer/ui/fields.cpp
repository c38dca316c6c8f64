// The rows in which values are changed.
#include "app/viewer/ui/internal.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstring>

using namespace ui;

namespace {

constexpr float LABEL_SHARE = 0.43F; // of a row
constexpr float KEY_WIDTH = 16;
constexpr float SWITCH_WIDTH = 30;
constexpr double DRAG_POINTS = 500; // of dragging that cross a whole range

UiChange change_of(bool changed) {
    if (ImGui::IsItemDeactivatedAfterEdit()) {
        return UI_DONE;
    }
    return changed ? UI_CHANGING : UI_SAME;
}

bool is_escape_down() {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
    return ImGui::IsKeyDown(ImGuiKey_Escape);
#endif
}

// The format also rounds what is dragged, to about a thousandth of the range.
int decimals_for(UiRange range) {
    const double finest =
        range.logarithmic && range.least > 0 ? range.least : (range.most - range.least) / 100;
    return range.whole
               ? 0
               : static_cast<int>(std::fmin(std::fmax(std::ceil(-std::log10(finest)), 0), 8));
}

float share_of(double value, UiRange range) {
    const double least = range.least > 0 ? range.least : 1;
    const double share =
        range.logarithmic ? std::log(std::fmax(value, least) / least) / std::log(range.most / least)
                          : (value - range.least) / (range.most - range.least);
    return static_cast<float>(std::fmin(std::fmax(share, 0), 1));
}

// The bar is painted here, under a slider that shows only its number.
UiChange slider(const char *label, double *value, UiRange range) {
    const UiPoint corner = unscaled(ImGui::GetCursorScreenPos());
    const float width = unscaled({ImGui::CalcItemWidth(), 0}).x;
    ui_paint_rect({corner.x, corner.y, width, ROW}, UI_FIELD, ROUNDING);
    ImGui::GetWindowDrawList()->PushClipRect(
        scaled(corner),
        scaled({corner.x + (range.is_unset ? 0 : width * share_of(*value, range)), corner.y + ROW}),
        true);
    ui_paint_rect({corner.x, corner.y, width, ROW}, 0x2a596a, ROUNDING);
    ImGui::GetWindowDrawList()->PopClipRect();

    char format[32];
    std::snprintf(format, sizeof format, "%s%%.%df %s", range.is_unset ? "auto##" : "",
                  decimals_for(range), std::strcmp(range.unit, "1/s") == 0 ? "/s" : range.unit);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, color_of(ui_faded(0xffffff, 0.05F)));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, color_of(ui_faded(0xffffff, 0.08F)));
    const bool changed =
        ImGui::SliderScalar(label, ImGuiDataType_Double, value, &range.least, &range.most, format,
                            range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PopStyleColor(3);
    return change_of(changed);
}

} // namespace

bool ui_row(const char *name, const char *help, bool highlighted, bool *on) {
    std::string text = shown_part(name);
    name_row(text.c_str());
    std::replace(text.begin(), text.end(), '_', ' ');
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    const float width =
        std::round(LABEL_SHARE * ui_width_left()) - (on != nullptr ? SWITCH_WIDTH : 0);
    ImGui::Dummy(scaled({std::fmax(width, 1.0F), ROW}));
    const UiRect rect = item_rect();
    paint_text({rect.x, rect.y + ROW / 2}, highlighted ? UI_PLAIN : UI_FAINT, text, width);
    ui_help(help);
    ImGui::SameLine();
    const bool flipped = on != nullptr && ui_switch("##on", on);
    if (on != nullptr) {
        ImGui::SameLine();
    }
    ui_next_width(-KEY_WIDTH - 4);
    return flipped;
}

bool ui_key_button(UiKeyState state) {
    ui_same_line_at_right(KEY_WIDTH);
    const bool pressed = ImGui::InvisibleButton("##key", scaled({KEY_WIDTH, ROW}));
    list_item("##key");
    const UiRect rect = item_rect();
    const uint32_t idle = ImGui::IsItemHovered() ? UI_PLAIN : 0x4b5b6b;
    ui_paint_diamond({rect.x + KEY_WIDTH / 2, rect.y + ROW / 2}, state == UI_KEYED ? 5.5F : 4.5F,
                     state == UI_UNTIMED ? idle : static_cast<uint32_t>(UI_WARNING),
                     state == UI_KEYED);
    return pressed;
}

UiChange ui_numbers(const char *label, double *values, int count, UiRange range) {
    UiChange change = UI_SAME;
    if (count == 1) {
        change = slider(label, values, range);
    } else {
        const double span = range.logarithmic ? std::fmax(std::fabs(values[0]), range.least) * 5
                                              : range.most - range.least;
        const double bounds[2] = {range.least < 0 ? -HUGE_VAL : 0, HUGE_VAL};
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                            {scaled(2), ImGui::GetStyle().FramePadding.y});
        change = change_of(ImGui::DragScalarN(label, ImGuiDataType_Double, values, count,
                                              static_cast<float>(span / DRAG_POINTS), &bounds[0],
                                              &bounds[1], range.is_unset ? "auto##%.4g" : "%.4g"));
        ImGui::PopStyleVar();
    }
    list_item(label);
    return change;
}

UiChange ui_color(const char *label, double srgb[3], bool is_unset) {
    float color[3] = {static_cast<float>(srgb[0]), static_cast<float>(srgb[1]),
                      static_cast<float>(srgb[2])};
    const bool opens =
        ImGui::ColorButton(label, {color[0], color[1], color[2], 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoBorder |
                               ImGuiColorEditFlags_NoDragDrop,
                           {ImGui::CalcItemWidth(), scaled(ROW)});
    list_item(label);
    if (is_unset) {
        const UiRect rect = item_rect();
        ui_paint_rect(rect, UI_FIELD, ROUNDING);
        paint_text({rect.x + (rect.width - text_width("auto")) / 2, rect.y + ROW / 2}, UI_PLAIN,
                   "auto", rect.width);
        std::fill(color, color + 3, 0.6F);
    }
    if (!ui_begin_list("picker", opens)) {
        return UI_SAME;
    }
    ui_next_width(220);
    const bool changed = ImGui::ColorPicker3(
        "##picker", color,
        ImGuiColorEditFlags_Float | ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_NoOptions |
            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview);
    list_item("##picker");
    const UiChange change = change_of(changed);
    for (int i = 0; i < 3 && changed; i++) {
        srgb[i] = std::round(static_cast<double>(color[i]) * 1000) / 1000;
    }
    ui_end_list();
    return change;
}

// The typed text is kept here, because Dear ImGui may not return it once the field loses the focus.
bool ui_text_field(const char *label, const char *hint, char *text, size_t size) {
    static std::string typed;
    if (ImGui::InputTextWithHint(label, hint, text, size, ImGuiInputTextFlags_AutoSelectAll)) {
        typed = text;
    }
    list_item(label);
    if (!ImGui::IsItemDeactivatedAfterEdit() || is_escape_down()) {
        return false;
    }
    std::snprintf(text, size, "%s", typed.c_str());
    return true;
}

void ui_focus_next() {
    ImGui::SetWindowFocus(); // or Dear ImGui 1.90.1 finds no field in another window
    ImGui::SetKeyboardFocusHere();
}

bool ui_begin_choice(const char *label, const char *shown) {
    const bool opens = ImGui::InvisibleButton(label, {ImGui::CalcItemWidth(), scaled(ROW)});
    list_item(label);
    const UiRect rect = item_rect();
    ui_paint_rect(rect, ImGui::IsItemHovered() ? HOVERED : static_cast<uint32_t>(UI_FIELD),
                  ROUNDING);
    paint_text({rect.x + 8, rect.y + ROW / 2}, UI_PLAIN, shown, rect.width - 30);
    ui_paint_icon(ICON_OPEN, {rect.x + rect.width - 12, rect.y + ROW / 2}, UI_FAINT);
    return ui_begin_list(label, opens);
}

bool ui_choice(const char *label, const char *const *choices, uint32_t *index) {
    const uint32_t before = *index;
    if (ui_begin_choice(label, choices[before])) {
        for (uint32_t i = 0; choices[i] != nullptr; i++) {
            *index = ui_item(choices[i], ICON_NONE, nullptr, i == before) ? i : *index;
        }
        ui_end_list();
    }
    return *index != before;
}
