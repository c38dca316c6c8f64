#include "viewer/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <stdlib.h>

struct Window {
    GLFWwindow *handle;
    GlDevice device;
    Input input;
    double pointer[2];
    double last_poll;
};

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    Input *input = &((Window *)glfwGetWindowUserPointer(handle))->input;
    input->single_step |= key == GLFW_KEY_PERIOD && action != GLFW_RELEASE;
    if (action == GLFW_PRESS) {
        input->quit |= key == GLFW_KEY_ESCAPE;
        input->toggle_pause ^= key == GLFW_KEY_SPACE;
        input->reset_camera |= key == GLFW_KEY_HOME;
        input->next_camera |= key == GLFW_KEY_C;
        input->next_coloring |= key == GLFW_KEY_K;
    }
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    Window *window = glfwGetWindowUserPointer(handle);
    int height = 0;
    glfwGetWindowSize(handle, NULL, &height);
    bool orbits = glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    bool pans = glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS;
    if ((orbits || pans) && height > 0) {
        float *drag = pans ? window->input.pan : window->input.orbit;
        drag[0] += (float)((x - window->pointer[0]) / height);
        drag[1] += (float)((y - window->pointer[1]) / height);
    }
    window->pointer[0] = x;
    window->pointer[1] = y;
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    ((Window *)glfwGetWindowUserPointer(handle))->input.scroll += (float)y;
}

static GLFWwindow *create_handle(int width, int height, bool strict) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, strict);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    GLFWwindow *handle = glfwCreateWindow(width, height, "Shoal", NULL, NULL);
    if (!handle) {
        // An older context is of no use except to say how old it is.
        glfwDefaultWindowHints();
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        handle = glfwCreateWindow(width, height, "Shoal", NULL, NULL);
    }
    return handle;
}

static bool fail_to_open(ShoalError *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return FAIL(error,
                "no window could be opened (%s). `shoal render SCENE --out picture.png` needs none",
                reason ? reason : "no reason given");
}

static bool open_context(Window *window, int width, int height, bool strict, ShoalError *error) {
    window->handle = create_handle(width, height, strict);
    if (!window->handle) {
        return fail_to_open(error);
    }
    glfwMakeContextCurrent(window->handle);
    return gl_device_attach(&window->device, glfwGetProcAddress, strict, error);
}

Window *window_open(int width, int height, bool strict, ShoalError *error) {
    Window *window = allocate(1, sizeof *window, error);
    bool opened = window && (glfwInit() || fail_to_open(error)) &&
                  open_context(window, width, height, strict, error);
    if (!opened) {
        window_close(window);
        return NULL;
    }
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetCursorPosCallback(window->handle, on_pointer);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwShowWindow(window->handle);
    glfwGetCursorPos(window->handle, &window->pointer[0], &window->pointer[1]);
    return window;
}

void window_close(Window *window) {
    if (window) {
        glfwTerminate();
        free(window);
    }
}

GlDevice *window_device(Window *window) {
    return &window->device;
}

Input window_poll(Window *window) {
    window->input = (Input){0};
    // A minimized window has no vertical blank to wait for, and would spin.
    if (glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) {
        glfwWaitEventsTimeout(0.1);
    } else {
        glfwPollEvents();
        glfwGetFramebufferSize(window->handle, &window->input.width, &window->input.height);
    }
    const int keys[3][2] = {
        {GLFW_KEY_D, GLFW_KEY_A}, {GLFW_KEY_E, GLFW_KEY_Q}, {GLFW_KEY_W, GLFW_KEY_S}};
    for (int axis = 0; axis < 3; axis++) {
        window->input.fly[axis] =
            glfwGetKey(window->handle, keys[axis][0]) - glfwGetKey(window->handle, keys[axis][1]);
    }
    double now = glfwGetTime();
    window->input.seconds = window->last_poll > 0 ? now - window->last_poll : 0;
    window->last_poll = now;
    window->input.quit |= glfwWindowShouldClose(window->handle) != 0;
    return window->input;
}

void window_present(Window *window) {
    glfwSwapBuffers(window->handle);
}

void window_set_title(Window *window, const char *title) {
    glfwSetWindowTitle(window->handle, title);
}
