#include "gl/headless.h"

#include <glad/egl.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 32 };

typedef struct {
    GlDevice device;
    EGLDisplay display;
    EGLContext context;
} Headless;

// glad has one table for the process, and rewrites it for each display.
static pthread_mutex_t glad_lock = PTHREAD_MUTEX_INITIALIZER;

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

int headless_count(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    pthread_mutex_lock(&glad_lock);
    int count = list_devices(devices);
    pthread_mutex_unlock(&glad_lock);
    return count;
}

static EGLContext create_context(EGLDisplay display, bool strict) {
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
        strict ? EGL_CONTEXT_OPENGL_DEBUG : EGL_NONE, EGL_TRUE,
        EGL_NONE,
    };
    // clang-format on
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, modern);
    // An older context is of no use except to say how old it is.
    return context ? context : eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
}

static bool open_context(Headless *headless, int number, bool strict, ShoalError *error) {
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
    headless->display = display;
    // Only with a display does EGL tell its version, and so which functions there are to load.
    gladLoaderLoadEGL(display);
    headless->context = create_context(display, strict);
    if (!headless->context ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
        return FAIL(
            error,
            "device %d gives no OpenGL context (EGL error 0x%04x), and Shoal needs OpenGL 4.3",
            number, eglGetError());
    }
    return gl_device_attach(&headless->device, eglGetProcAddress, strict, error);
}

GlDevice *headless_open_number(int number, bool strict, GlDevice *seen, ShoalError *error) {
    Headless *headless = allocate(1, sizeof *headless, error);
    if (!headless) {
        return NULL;
    }
    pthread_mutex_lock(&glad_lock);
    bool opened = open_context(headless, number, strict, error);
    pthread_mutex_unlock(&glad_lock);
    if (seen) {
        *seen = headless->device;
    }
    if (!opened) {
        headless_close(&headless->device);
        return NULL;
    }
    return &headless->device;
}

// Opens each device in turn to learn what it is. One that works beats any that does not, and of two
// of a kind, the one with more memory wins.
static int find_device(const char *name, int count) {
    int best = -1;
    int best_rank = 0;
    uint64_t best_memory = 0;
    for (int number = 0; number < count; number++) {
        GlDevice seen = {0};
        ShoalError ignored;
        GlDevice *device = headless_open_number(number, false, &seen, &ignored);
        int rank = device ? (int)seen.kind : DEVICE_SOFTWARE + 1 + !seen.name[0];
        headless_close(device);
        uint64_t memory = seen.limits.memory_bytes;
        bool better = best < 0 || rank < best_rank || (rank == best_rank && memory > best_memory);
        if (better && (!name || gl_device_is_named(&seen, name))) {
            best_memory = memory;
            best = number;
            best_rank = rank;
        }
    }
    return best;
}

GlDevice *headless_open(const char *choice, Place place, bool strict, ShoalError *error) {
    int count = headless_count();
    if (count == 0 || (count == 1 && !choice)) {
        return headless_open_number(0, strict, NULL, error);
    }
    // Digits past the last device's number are part of a name: "4090".
    long number =
        choice && !choice[strspn(choice, "0123456789")] ? strtol(choice, NULL, 10) : count;
    if (number >= count) {
        number = choice && strlen(choice) < 2 ? -1 : find_device(choice, count);
    }
    if (number < 0) {
        error_reject(error, place, "no device matches '%s'; `shoal devices` lists them", choice);
        return NULL;
    }
    return headless_open_number((int)number, strict, NULL, error);
}

// Until there is a display, glad loads only EGL 1.0, and these two came later.
static EGLContext current_context(void) {
    return ((PFNEGLGETCURRENTCONTEXTPROC)eglGetProcAddress("eglGetCurrentContext"))();
}

static EGLenum current_api(void) {
    return ((PFNEGLQUERYAPIPROC)eglGetProcAddress("eglQueryAPI"))();
}

HeadlessScope headless_save(void) {
    pthread_mutex_lock(&glad_lock);
    if (!eglGetProcAddress) {
        gladLoaderLoadEGL(EGL_NO_DISPLAY);
    }
    pthread_mutex_unlock(&glad_lock);
    if (!eglGetProcAddress || !eglGetProcAddress("eglQueryAPI")) {
        return (HeadlessScope){0};
    }
    return (HeadlessScope){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                           eglGetCurrentSurface(EGL_READ), current_context(), current_api()};
}

bool headless_use(GlDevice *device, ShoalError *error) {
    const Headless *headless = (Headless *)device;
    return (eglBindAPI(EGL_OPENGL_API) &&
            eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) ||
           FAIL(error,
                "the world's own OpenGL context cannot be made current (EGL error 0x%04x); if this "
                "thread has "
                "a GLX context, create the world in that one, with gl_loader",
                eglGetError());
}

void headless_restore(HeadlessScope scope) {
    if (scope.api && current_context() != scope.context) {
        eglMakeCurrent(scope.context ? scope.display : eglGetCurrentDisplay(), scope.draw,
                       scope.read, scope.context);
    }
    if (scope.api && current_api() != scope.api) {
        eglBindAPI(scope.api);
    }
}

// A display is shared by all in the process that use its device, so it is never terminated.
void headless_close(GlDevice *device) {
    Headless *headless = (Headless *)device;
    if (headless && headless->context) {
        if (eglGetCurrentContext() == headless->context) {
            eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglDestroyContext(headless->display, headless->context);
    }
    free(headless);
}
