// Starting and ending a frame, and drawing the last one again under a progress box.
#include "app/viewer/ui/internal.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cmath>
#include <cstdio>
#include <deque>
#include <vector>

using namespace ui;

namespace {

// Dear ImGui spreads quick input over frames, so it may see a shortcut's Ctrl some frames late.
bool stops_typing, has_reached_ctrl;

// This must precede all fields, or the one that had the focus would never learn that it lost it.
void take_focus_away() {
    ImGui::SetNextWindowFocus();
    ImGui::Begin("nowhere", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoInputs);
    ImGui::End();
    stops_typing = false;
}

#if IMGUI_VERSION_NUM < 18700
// Before 1.87, Dear ImGui only sees which keys are down as a frame begins, and misses a key that
// goes down and up within a slow frame. This queue gives each frame one press, and the characters
// before it.
struct KeyEvent {
    int key, action, modifiers;
    unsigned character;
};

std::deque<KeyEvent> key_events; // NOLINT(cert-err58-cpp)

void queue_keys(GLFWwindow *window, GLFWkeyfun own) {
    static GLFWkeyfun windows_own;
    windows_own = own;
    key_events.clear();
    glfwSetKeyCallback(window, [](GLFWwindow *from, int key, int code, int action, int modifiers) {
        windows_own(from, key, code, action, modifiers);
        if (key >= 0 && action != GLFW_REPEAT) {
            key_events.push_back({key, action, modifiers, 0});
        }
    });
    glfwSetCharCallback(window, [](GLFWwindow *, unsigned character) {
        key_events.push_back({0, 0, 0, character});
    });
}

bool is_command(const KeyEvent &event) {
    return (event.key >= GLFW_KEY_ESCAPE && event.key < GLFW_KEY_LEFT_SHIFT) ||
           (event.key < GLFW_KEY_ESCAPE && (event.modifiers & GLFW_MOD_CONTROL) != 0);
}

// Characters are ignored while Ctrl is down, so a change of that waits for the next frame too.
void feed_keys() {
    ImGuiIO &io = ImGui::GetIO();
    for (bool has_typed = false; !key_events.empty();) {
        const KeyEvent event = key_events.front();
        const bool commands =
            event.character == 0 && event.action == GLFW_PRESS && is_command(event);
        const bool is_ctrl =
            event.key == GLFW_KEY_LEFT_CONTROL || event.key == GLFW_KEY_RIGHT_CONTROL;
        if (has_typed && (commands || is_ctrl)) {
            break;
        }
        // A key that has only just gone up must be seen so before it goes down again.
        if (commands && io.KeysDownDuration[event.key] >= 0) {
            io.KeysDown[event.key] = false;
            break;
        }
        key_events.pop_front();
        if (event.character != 0) {
            io.AddInputCharacter(event.character);
            has_typed = true;
        } else {
            io.KeysDown[event.key] = event.action == GLFW_PRESS;
        }
        if (commands) {
            break;
        }
    }
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
}
#else
void queue_keys(GLFWwindow * /*window*/, GLFWkeyfun /*own*/) {
}

void feed_keys() {
}
#endif

// Long work may start in the middle of a frame, and Dear ImGui's frames do not nest. So the
// progress box is a draw list of its own, which is drawn after a copy of the last frame's lists.
constexpr float WIDTH = 340, HEIGHT = 84, PADDING = 16;

std::vector<ImDrawList *> kept_lists;

void paint_bar(ImDrawList &list, UiRect bar, double share, double seconds) {
    // Where the share is not known, a short bar swings from end to end.
    const float length = bar.width * static_cast<float>(share > 0 ? std::fmin(share, 1) : 0.25);
    const float swing = share > 0 ? 0 : static_cast<float>(0.5 - 0.5 * std::cos(1.5 * seconds));
    const float left = bar.x + swing * (bar.width - length);
    const float bottom = bar.y + bar.height;
    list.AddRectFilled(scaled({bar.x, bar.y}), scaled({bar.x + bar.width, bottom}),
                       color_of(UI_LINE), scaled(3));
    list.AddRectFilled(scaled({left, bar.y}), scaled({left + length, bottom}), color_of(UI_ACCENT),
                       scaled(3));
}

// Cut off at the width of `place`.
void paint_line(ImDrawList &list, UiRect place, uint32_t color, const char *text) {
    const ImVec2 corner = scaled({place.x, place.y});
    const ImVec2 end = scaled({place.x + place.width, place.y + place.height});
    const ImVec4 clip = {corner.x, corner.y, end.x, end.y};
    list.AddText(ImGui::GetIO().Fonts->Fonts[0], font_size(FONT_BODY),
                 {std::round(corner.x), std::round(corner.y)}, color_of(color), text, nullptr, 0,
                 &clip);
}

void begin_list(ImDrawList &list, ImVec2 size) {
    list._ResetForNewFrame();
#if IMGUI_VERSION_NUM >= 19200
    list.PushTexture(ImGui::GetIO().Fonts->TexRef);
#else
    list.PushTextureID(ImGui::GetIO().Fonts->TexID);
#endif
    list.PushClipRect({0, 0}, size);
}

void render(ImDrawData &data, ImDrawList *last) {
    std::vector<ImDrawList *> lists = kept_lists;
    lists.push_back(last);
    data.Valid = true;
    data.CmdListsCount = static_cast<int>(lists.size());
#if IMGUI_VERSION_NUM >= 19200
    data.Textures = &ImGui::GetPlatformIO().Textures;
#endif
#if IMGUI_VERSION_NUM >= 18980
    for (ImDrawList *list : lists) {
        data.CmdLists.push_back(list);
    }
#else
    data.CmdLists = lists.data();
#endif
    ImGui_ImplOpenGL3_RenderDrawData(&data);
}

void forget_frame() {
    for (ImDrawList *list : kept_lists) {
        IM_DELETE(list);
    }
    kept_lists.clear();
}

void keep_frame(const ImDrawData &data) {
    forget_frame();
    for (int i = 0; i < data.CmdListsCount; i++) {
        kept_lists.push_back(data.CmdLists[i]->CloneOutput());
    }
}

} // namespace

bool ui_create(void *window) {
    auto *handle = static_cast<GLFWwindow *>(window);
    ImGui::CreateContext();
    forget_theme();
    open_widget_list();
    ImGui::GetIO().IniFilename = nullptr;
    const GLFWkeyfun own = glfwSetKeyCallback(handle, nullptr); // NOLINT(misc-misplaced-const)
    glfwSetKeyCallback(handle, own);
    const bool started = ImGui_ImplGlfw_InitForOpenGL(handle, true) && start_drawing();
    queue_keys(handle, own);
    return started;
}

void ui_destroy() {
    forget_frame();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(float scale, float density) {
    if (set_theme(scale, density)) {
        forget_frame(); // its glyphs are gone
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    feed_keys();
    ImGui::NewFrame();
    stops_typing &= ui_wants_keys();
    if (stops_typing && has_reached_ctrl) {
        take_focus_away();
    }
    has_reached_ctrl = ImGui::GetIO().KeyCtrl;
}

void ui_end_frame() {
    end_popups();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    keep_frame(*ImGui::GetDrawData());
    write_widget_list();
}

bool ui_wants_pointer() {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys() {
    return ImGui::GetIO().WantTextInput;
}

bool ui_is_busy() {
    return ImGui::IsAnyItemActive();
}

void ui_stop_typing() {
    stops_typing = true;
}

void ui_show_progress(const char *title, const char *detail, double share, double seconds) {
    int size[2] = {};
    int pixels[2] = {};
    glfwGetWindowSize(glfwGetCurrentContext(), &size[0], &size[1]);
    glfwGetFramebufferSize(glfwGetCurrentContext(), &pixels[0], &pixels[1]);
    ImDrawData data;
    data.DisplaySize = {std::fmax(static_cast<float>(size[0]), 1.0F),
                        std::fmax(static_cast<float>(size[1]), 1.0F)};
    data.FramebufferScale = {static_cast<float>(pixels[0]) / data.DisplaySize.x,
                             static_cast<float>(pixels[1]) / data.DisplaySize.y};

    const UiPoint screen = unscaled(data.DisplaySize);
    const UiPoint corner = {std::floor((screen.x - WIDTH) / 2),
                            std::floor((screen.y - HEIGHT) / 2)};
    const float left = corner.x + PADDING;
    const float room = WIDTH - 2 * PADDING;
    const float clock_width = 36;
    char clock[32];
    std::snprintf(clock, sizeof clock, "%.0f s", std::floor(seconds));
    ImDrawList list(ImGui::GetDrawListSharedData());
    begin_list(list, data.DisplaySize);
    list.AddRectFilled(scaled(corner), scaled({corner.x + WIDTH, corner.y + HEIGHT}),
                       color_of(ui_faded(UI_BAR, 0.96F)), scaled(8));
    paint_line(list, {left, corner.y + 14, room - clock_width - 6, ROW}, UI_PLAIN, title);
    const float clock_left = left + room -
                             unscaled(ImGui::GetIO().Fonts->Fonts[0]->CalcTextSizeA(
                                          font_size(FONT_BODY), FLT_MAX, 0, clock))
                                 .x;
    paint_line(list, {clock_left, corner.y + 14, WIDTH, ROW}, UI_FAINT, clock);
    paint_bar(list, {left, corner.y + 39, room, 6}, share, seconds);
    paint_line(list, {left, corner.y + 54, room, ROW}, UI_FAINT, detail);
    render(data, &list);
}
