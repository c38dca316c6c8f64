// What holds widgets: panels, boxes, dialogs and lists.
#include "app/viewer/ui/internal.h"

#include <cmath>

using namespace ui;

namespace {

constexpr float MARGIN = 10; // around a box

bool shows_dialog, shows_list, had_list, closes_list, fills_list;

// Tab hides the panels, so it moves from field to field only while the user types in one.
ImGuiWindowFlags common_flags() {
    return ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
           (ImGui::GetIO().WantTextInput ? 0 : ImGuiWindowFlags_NoNavInputs);
}

} // namespace

void ui::end_popups() {
    // A dialog takes one more frame to close, which stays on the screen during any long work.
    if (!shows_dialog &&
        ImGui::BeginPopupModal("dialog", nullptr, common_flags() | ImGuiWindowFlags_NoBackground)) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    had_list = shows_list;
    closes_list &= shows_list;
    shows_dialog = shows_list = false;
}

bool ui::is_in_list() {
    return fills_list;
}

void ui_begin_panel(const char *name, UiRect place, uint32_t color) {
    ImGui::SetNextWindowPos({std::floor(scaled(place.x)), std::floor(scaled(place.y))});
    ImGui::SetNextWindowSize(
        {std::ceil(scaled(place.width)) + 1, std::ceil(scaled(place.height)) + 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color_of(color));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin(name, nullptr,
                 common_flags() | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollbar |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGui::PushTextWrapPos(0);
}

void ui_begin_box(const char *name, UiRect within, UiPoint anchor, bool takes_pointer) {
    const float width = within.width - 2 * MARGIN;
    ImGui::SetNextWindowPos(scaled({within.x + MARGIN + anchor.x * width,
                                    within.y + MARGIN + anchor.y * (within.height - 2 * MARGIN)}),
                            0, {anchor.x, anchor.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled({8, 6}));
    ImGui::Begin(name, nullptr,
                 common_flags() | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing |
                     (takes_pointer ? 0 : ImGuiWindowFlags_NoInputs));
    ImGui::PopStyleVar();
    ImGui::PushTextWrapPos(scaled(std::fmax(std::fmin(TEXT_WIDTH, width - MARGIN), 160.0F)));
}

void ui_end() {
    ImGui::PopTextWrapPos();
    ImGui::End();
}

// The scroll bar lies in the margin, so that the contents keep their width. It is invisible if all
// of them fitted in the last frame.
void ui_begin_scroll(const char *name, float height) {
    const float width = ImGui::GetContentRegionAvail().x + ImGui::GetStyle().ScrollbarSize;
    ImGuiStorage *storage = ImGui::GetStateStorage();
    const ImGuiID overflows = ImGui::GetID(name);
    ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab,
                          storage->GetBool(overflows) ? color_of(0x3a4a5b) : 0);
    ImGui::BeginChild(name, {width, scaled(height)}, {},
                      common_flags() | ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PopStyleColor();
    storage->SetBool(overflows, ImGui::GetScrollMaxY() > 0);
    ImGui::PushTextWrapPos(0);
}

void ui_end_scroll() {
    ImGui::PopTextWrapPos();
    ImGui::EndChild();
}

void ui_scroll_here() {
    const float top = ImGui::GetWindowPos().y;
    if (ImGui::GetItemRectMin().y < top ||
        ImGui::GetItemRectMax().y > top + ImGui::GetWindowHeight()) {
        ImGui::SetScrollHereY();
    }
}

bool ui_begin_dialog(float width) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float fitted = std::fmin(scaled(width), display.x - scaled(2 * MARGIN));
    shows_dialog = true;
    if (!ImGui::IsPopupOpen("dialog")) {
        ImGui::OpenPopup("dialog");
    }
    ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, 0, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({fitted, 0}, {fitted, display.y - scaled(2 * MARGIN)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled({20, 18}));
    const bool shown = ImGui::BeginPopupModal("dialog", nullptr,
                                              common_flags() | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (shown) {
        ImGui::PushTextWrapPos(0);
    }
    return shown;
}

void ui_end_dialog() {
    ImGui::PopTextWrapPos();
    ImGui::EndPopup();
}

// It drops down, or up where there is more room that way.
bool ui_begin_list(const char *name, bool opens) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    if (opens) {
        ImGui::OpenPopup(name);
    }
    if (!ImGui::IsPopupOpen(name)) {
        return false;
    }
    const bool rises = low.y > 0.6F * display.y;
    const bool is_right = low.x > 0.7F * display.x;
    const float gap = scaled(3);
    ImGui::SetNextWindowPos({is_right ? high.x : low.x, rises ? low.y - gap : high.y + gap}, 0,
                            {is_right ? 1.0F : 0.0F, rises ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints(
        {std::fmax(high.x - low.x, scaled(150)), 0},
        {display.x, (rises ? low.y : display.y - high.y) - 2 * gap});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled({6, 6}));
    const bool shown = ImGui::BeginPopup(name, common_flags());
    ImGui::PopStyleVar();
    shows_list |= shown;
    fills_list = shown;
    if (shown && closes_list) {
        closes_list = false;
        ImGui::CloseCurrentPopup();
    }
    return shown;
}

void ui_end_list() {
    fills_list = false;
    ImGui::EndPopup();
}

bool ui_close_list() {
    closes_list = had_list;
    return had_list;
}

void ui_push_scope(const char *name) {
    ImGui::PushID(name);
}

void ui_pop_scope() {
    ImGui::PopID();
}

void ui_same_line() {
    ImGui::SameLine();
}

void ui_same_line_at_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::fmax(ImGui::GetContentRegionAvail().x - scaled(width), 0.0F));
}

void ui_space(float height) {
    ImGui::Dummy({0, scaled(height)});
}

void ui_rule() {
    ui_space(1);
    ImGui::Separator();
    ui_space(1);
}

void ui_next_width(float width) {
    ImGui::SetNextItemWidth(scaled(width));
}

float ui_width_left() {
    return unscaled(ImGui::GetContentRegionAvail()).x;
}
