#include "app/viewer/ui.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

constexpr float FONT_SIZE = 13;
constexpr float LABEL_WIDTH = 172;
constexpr float TEXT_WIDTH = 420; // where a tooltip or a box wraps

ImVec4 color_of(uint32_t color, float opacity = 1) {
    auto level = [color](int shift) { return static_cast<float>(color >> shift & 255) / 255; };
    return {level(16), level(8), level(0), opacity};
}

float scaled(float length) {
    return length * ImGui::GetFontSize() / FONT_SIZE;
}

// With SHOAL_WIDGETS set, each frame leaves in that file a line for each control: "X Y LABEL", with
// the pixel at its middle. A control in a row has the row's label in front of its own. Tests click
// by it.
std::string widgets, row_label; // NOLINT(cert-err58-cpp)

bool listed(const char *label, bool result) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    widgets += std::to_string(std::lround((low.x + high.x) / 2)) + ' ' +
               std::to_string(std::lround((low.y + high.y) / 2)) + ' ' +
               (*label == '#' ? row_label : "") + label + '\n';
    return result;
}

float font_pixels; // 0 until the style is set

void set_style(float scale) {
    ImGuiStyle style;
    ImGui::StyleColorsDark(&style);
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.IndentSpacing = 8;
    style.Colors[ImGuiCol_WindowBg] = color_of(0x0a1622, 0.94F);
    style.Colors[ImGuiCol_Text] = color_of(UI_PLAIN);
    style.Colors[ImGuiCol_FrameBg] = color_of(0x1a3147);
    style.Colors[ImGuiCol_Header] = color_of(0x17506e);
    style.Colors[ImGuiCol_Button] = color_of(0x1d5f82);
    style.Colors[ImGuiCol_SliderGrab] = color_of(0x2b7fa8);
    style.Colors[ImGuiCol_CheckMark] = color_of(0x6fe0ff);
    style.ScaleAllSizes(scale);
    ImGui::GetStyle() = style;

    ImFontConfig font;
    font.SizePixels = font_pixels = std::round(FONT_SIZE * scale);
    ImGui::GetIO().Fonts->Clear();
    ImGui::GetIO().Fonts->AddFontDefault(&font);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
}

} // namespace

bool ui_create(void *window) {
    ImGui::CreateContext();
    font_pixels = 0;
    ImGui::GetIO().IniFilename = nullptr;
    return ImGui_ImplGlfw_InitForOpenGL(static_cast<GLFWwindow *>(window), true) &&
           ImGui_ImplOpenGL3_Init("#version 430 core");
}

void ui_destroy() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(float scale) {
    if (font_pixels != std::round(FONT_SIZE * scale)) {
        set_style(scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (const char *path = std::getenv("SHOAL_WIDGETS")) {
        std::ofstream(path) << widgets;
    }
    widgets.clear();
}

bool ui_wants_pointer() {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys() {
    return ImGui::GetIO().WantTextInput;
}

void ui_begin_panel() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({scaled(UI_PANEL_WIDTH), ImGui::GetIO().DisplaySize.y});
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PushTextWrapPos(0);
}

void ui_begin_box(const char *name, float left, float anchor_x, float anchor_y,
                  bool takes_pointer) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float margin = scaled(10);
    const float width = display.x - scaled(left) - 2 * margin;
    ImGui::SetNextWindowPos(
        {scaled(left) + margin + anchor_x * width, margin + anchor_y * (display.y - 2 * margin)}, 0,
        {anchor_x, anchor_y});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     (takes_pointer ? 0 : ImGuiWindowFlags_NoInputs));
    ImGui::PushTextWrapPos(
        std::fmax(std::fmin(scaled(TEXT_WIDTH), width - margin), scaled(LABEL_WIDTH)));
}

void ui_end() {
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void ui_push_scope(const void *scope) {
    ImGui::PushID(scope);
}

void ui_push_named_scope(const char *name) {
    ImGui::PushID(name);
}

void ui_pop_scope() {
    ImGui::PopID();
}

bool ui_section(const char *label, bool open_at_first) {
    return ImGui::CollapsingHeader(label, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool ui_branch(const char *label) {
    return ImGui::TreeNodeEx(label, ImGuiTreeNodeFlags_SpanAvailWidth);
}

void ui_end_branch() {
    ImGui::TreePop();
}

void ui_same_line() {
    ImGui::SameLine();
}

void ui_rule() {
    ImGui::Separator();
}

void ui_text(uint32_t color, const char *format, ...) { // NOLINT(cert-dcl50-cpp): C calls it
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColoredV(color_of(color), format, arguments);
    va_end(arguments);
}

bool ui_label(const char *label, const char *help, bool highlighted, bool *on) {
    bool flipped = false;
    row_label = label;
    if (on != nullptr) {
        flipped = ui_switch("##on", on);
        ImGui::SameLine();
    }
    ImGui::AlignTextToFramePadding();
    ui_text(highlighted ? UI_PLAIN : UI_FAINT, "%s", label);
    ui_help(help);
    ImGui::SameLine(scaled(LABEL_WIDTH));
    ImGui::SetNextItemWidth(-1);
    return flipped;
}

void ui_help(const char *text) {
    if (text != nullptr && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(scaled(TEXT_WIDTH));
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool ui_was_let_go() {
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool ui_was_right_clicked() {
    return ImGui::IsItemClicked(ImGuiMouseButton_Right);
}

bool ui_button(const char *label) {
    return listed(label, ImGui::Button(label));
}

bool ui_option(const char *label, bool chosen) {
    return listed(label, ImGui::RadioButton(label, chosen));
}

bool ui_switch(const char *label, bool *on) {
    return listed(label, ImGui::Checkbox(label, on));
}

bool ui_choice(const char *label, const char *const *choices, uint32_t *index) {
    int count = 0;
    while (choices[count] != nullptr) {
        count++;
    }
    int chosen = static_cast<int>(*index);
    const bool changed = ImGui::Combo(label, &chosen, choices, count, 16);
    *index = static_cast<uint32_t>(chosen);
    return changed;
}

bool ui_text_field(const char *label, char *text, size_t size) {
    return ImGui::InputText(label, text, size);
}

bool ui_color(const char *label, double srgb[3]) {
    float color[3] = {static_cast<float>(srgb[0]), static_cast<float>(srgb[1]),
                      static_cast<float>(srgb[2])};
    const bool changed =
        ImGui::ColorEdit3(label, color, ImGuiColorEditFlags_Float | ImGuiColorEditFlags_NoOptions);
    for (int i = 0; i < 3 && changed; i++) {
        srgb[i] = std::round(static_cast<double>(color[i]) * 1000) / 1000;
    }
    return changed;
}

bool ui_sliders(const char *label, double *values, int count, UiRange range) {
    // The format also rounds what is dragged, to about a thousandth of the range.
    const double finest =
        range.logarithmic && range.least > 0 ? range.least : (range.most - range.least) / 100;
    const int decimals =
        range.whole ? 0
                    : static_cast<int>(std::fmin(std::fmax(std::ceil(-std::log10(finest)), 0), 8));
    char format[32];
    std::snprintf(format, sizeof format, "%%.%df %s", decimals, count == 1 ? range.unit : "");
    return listed(label, ImGui::SliderScalarN(
                             label, ImGuiDataType_Double, values, count, &range.least, &range.most,
                             format, range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
}

void ui_bar(float share, uint32_t color, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, color_of(color));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::ProgressBar(share, {scaled(90), 0}, "");
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGui::SameLine();
    ui_text(color, "%s", text);
}

void ui_plot(const char *caption, const float *values, int count, int first, uint32_t color) {
    ImGui::PushStyleColor(ImGuiCol_PlotLines, color_of(color));
    ImGui::PushID(values);
    ImGui::PlotLines("", values, count, first, caption, -0.02F, 1.4F, {scaled(165), scaled(52)});
    ImGui::PopID();
    ImGui::PopStyleColor();
}
