#include "base/os/context.h"
#include "base/os/os.h"

#include <glad/egl.h>

#include <stdlib.h>

enum { MAX_DEVICES = 32 };

struct OsContext {
    EGLDisplay display;
    EGLContext context;
};

// glad has one table for the process, and rewrites it for each display, so this needs os_lock.
// Without enumeration, Mesa's surfaceless platform stands in as one device, a NULL one.
static int list_devices(EGLDeviceEXT devices[MAX_DEVICES]) {
    if (!gladLoaderLoadEGL(EGL_NO_DISPLAY) || !GLAD_EGL_EXT_platform_base) {
        return 0;
    }
    EGLint count = 0;
    if (GLAD_EGL_EXT_platform_device && eglQueryDevicesEXT &&
        eglQueryDevicesEXT(MAX_DEVICES, devices, &count) && count > 0) {
        return count;
    }
    devices[0] = NULL;
    return GLAD_EGL_MESA_platform_surfaceless ? 1 : 0;
}

int os_context_count(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    os_lock();
    int count = list_devices(devices);
    os_unlock();
    return count;
}

static EGLContext create_context(EGLDisplay display, bool debug) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted, &config, 1, &count)) {
        return EGL_NO_CONTEXT;
    }
    // clang-format off
    const EGLint modern[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        debug ? EGL_CONTEXT_OPENGL_DEBUG : EGL_NONE, EGL_TRUE,
        EGL_NONE,
    };
    // clang-format on
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, modern);
    // An older context is only good for telling the user its version.
    return context ? context : eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
}

static bool open_context(OsContext *context, int number, bool debug, ShoalError *error) {
    EGLDeviceEXT devices[MAX_DEVICES];
    if (number >= list_devices(devices)) {
        return FAIL(error, "no OpenGL device was found. Install a graphics driver with EGL (on "
                           "Debian: libegl1, libegl-mesa0 and libgl1-mesa-dri), or simulate with "
                           "`shoal run --backend cpu`");
    }
    EGLenum platform = devices[number] ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, devices[number], NULL);
    if (!display || !eglInitialize(display, NULL, NULL)) {
        return FAIL(error, "device %d does not start (EGL error 0x%04x); is its driver installed?",
                    number, eglGetError());
    }
    context->display = display;
    // Only with a display does EGL tell its version, and so which functions there are to load.
    gladLoaderLoadEGL(display);
    context->context = create_context(display, debug);
    if (!context->context ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context)) {
        return FAIL(
            error,
            "device %d gives no OpenGL context (EGL error 0x%04x), and Shoal needs OpenGL 4.3",
            number, eglGetError());
    }
    return true;
}

OsContext *os_context_open(int device, bool debug, ShoalError *error) {
    OsContext *context = allocate(1, sizeof *context, error);
    os_lock();
    bool ok = context && open_context(context, device, debug, error);
    os_unlock();
    if (!ok) {
        os_context_close(context);
    }
    return ok ? context : NULL;
}

ShoalGlFunction os_context_function(const char *name) {
    return eglGetProcAddress(name);
}

// Until there is a display, glad loads only EGL 1.0, and these two came later.
static EGLContext current_context(void) {
    return ((PFNEGLGETCURRENTCONTEXTPROC)eglGetProcAddress("eglGetCurrentContext"))();
}

static EGLenum current_api(void) {
    return ((PFNEGLQUERYAPIPROC)eglGetProcAddress("eglQueryAPI"))();
}

size_t os_list_adapters(OsAdapter adapters[MAX_ADAPTERS]) {
    (void)adapters;
    return 0;
}

SavedContext os_context_save(void) {
    os_lock();
    if (!eglGetProcAddress) {
        gladLoaderLoadEGL(EGL_NO_DISPLAY);
    }
    os_unlock();
    if (!eglGetProcAddress || !eglGetProcAddress("eglQueryAPI")) {
        return (SavedContext){0};
    }
    return (SavedContext){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                          eglGetCurrentSurface(EGL_READ), current_context(), current_api()};
}

bool os_context_use(OsContext *context, ShoalError *error) {
    return (eglBindAPI(EGL_OPENGL_API) &&
            eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context)) ||
           FAIL(error,
                "the world's own OpenGL context cannot be made current (EGL error 0x%04x); if this "
                "thread has a GLX context, create the world in that one, with gl_loader",
                eglGetError());
}

void os_context_restore(SavedContext saved) {
    if (saved.api && current_context() != saved.context) {
        eglMakeCurrent(saved.context ? saved.display : eglGetCurrentDisplay(), saved.draw,
                       saved.read, saved.context);
    }
    if (saved.api && current_api() != saved.api) {
        eglBindAPI(saved.api);
    }
}

// A display is shared by all in the process that use its device, so it is never terminated.
void os_context_close(OsContext *context) {
    if (context && context->context) {
        if (eglGetCurrentContext() == context->context) {
            eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglDestroyContext(context->display, context->context);
    }
    free(context);
}
