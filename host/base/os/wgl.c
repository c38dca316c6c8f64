// On Windows a context needs a window, which here is never shown. There is one device: the one
// that Windows gives the program.
#define COBJMACROS
#include "base/os/context.h"
#include "base/os/win32.h"

#include <initguid.h>

#include <dxgi1_4.h>
#include <stdlib.h>
#include <string.h>

// From WGL_ARB_create_context and WGL_ARB_create_context_profile.
enum {
    MAJOR_VERSION = 0x2091,
    MINOR_VERSION = 0x2092,
    CONTEXT_FLAGS = 0x2094,
    PROFILE_MASK = 0x9126,
    DEBUG_BIT = 1,
    CORE_PROFILE_BIT = 1,
};
typedef HGLRC(WINAPI *CreateContextAttribs)(HDC surface, HGLRC shared, const int *attributes);

struct OsContext {
    HANDLE thread, ready;
    HWND window;
    HDC surface;
    HGLRC context;
};

int os_context_count(void) {
    return 1;
}

// A window dies with the thread that made it, and stalls other programs' broadcasts unless that
// thread answers them. A world may outlive its caller's thread, so the window has its own.
static DWORD WINAPI keep_window(void *user) {
    OsContext *context = user;
    const WNDCLASSW kind = {.style = CS_OWNDC,
                            .lpfnWndProc = DefWindowProcW,
                            .hInstance = GetModuleHandleW(NULL),
                            .lpszClassName = L"Shoal hidden window"};
    RegisterClassW(&kind); // which fails harmlessly from the second on
    HWND window = CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 16, 16, NULL, NULL,
                                kind.hInstance, NULL);
    context->window = window;
    context->surface = window ? GetDC(window) : NULL;
    SetEvent(context->ready);
    MSG message;
    while (window && GetMessageW(&message, NULL, 0, 0) > 0) {
        DispatchMessageW(&message);
    }
    DestroyWindow(window);
    return 0;
}

static bool open_window(OsContext *context) {
    context->ready = CreateEventW(NULL, TRUE, FALSE, NULL);
    context->thread = context->ready ? CreateThread(NULL, 0, keep_window, context, 0, NULL) : NULL;
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .iPixelType = PFD_TYPE_RGBA,
                                          .cColorBits = 24};
    return context->thread && WaitForSingleObject(context->ready, INFINITE) == WAIT_OBJECT_0 &&
           context->surface &&
           SetPixelFormat(context->surface, ChoosePixelFormat(context->surface, &format), &format);
}

// The function that creates a modern context can only be loaded from a legacy one. If no modern
// context is available, the legacy one is kept to report its version.
static bool create_context(OsContext *context, bool debug) {
    context->context = wglCreateContext(context->surface);
    if (!context->context || !wglMakeCurrent(context->surface, context->context)) {
        return false;
    }
    // clang-format off
    const int attributes[] = {
        MAJOR_VERSION, 4,
        MINOR_VERSION, 3,
        PROFILE_MASK, CORE_PROFILE_BIT,
        CONTEXT_FLAGS, debug ? DEBUG_BIT : 0,
        0,
    };
    // clang-format on
    CreateContextAttribs create =
        (CreateContextAttribs)os_context_function("wglCreateContextAttribsARB");
    HGLRC modern = create ? create(context->surface, NULL, attributes) : NULL;
    if (modern) {
        wglMakeCurrent(NULL, NULL);
        wglDeleteContext(context->context);
        context->context = modern;
    }
    return wglMakeCurrent(context->surface, context->context);
}

OsContext *os_context_open(int device, bool debug, ShoalError *error) {
    (void)device;
    OsContext *context = allocate(1, sizeof *context, error);
    if (context && !(open_window(context) && create_context(context, debug))) {
        error_fail(error,
                   "no OpenGL device was found (Windows error %lu). Install the graphics card's "
                   "own driver, or simulate with `shoal run --backend cpu`",
                   GetLastError());
        os_context_close(context);
        return NULL;
    }
    return context;
}

// The driver exports everything but OpenGL 1.1, which is in opengl32.dll. Some drivers report a
// missing function as 1, 2, 3 or -1.
ShoalGlFunction os_context_function(const char *name) {
    PROC function = wglGetProcAddress(name);
    if ((intptr_t)function >= -1 && (intptr_t)function <= 3) {
        function = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    }
    return (ShoalGlFunction)function;
}

SavedContext os_context_save(void) {
    return (SavedContext){.draw = wglGetCurrentDC(), .context = wglGetCurrentContext(), .api = 1};
}

bool os_context_use(OsContext *context, ShoalError *error) {
    return wglMakeCurrent(context->surface, context->context) ||
           FAIL(error, "the world's own OpenGL context cannot be made current (Windows error %lu)",
                GetLastError());
}

void os_context_restore(SavedContext saved) {
    if (saved.api && wglGetCurrentContext() != saved.context) {
        wglMakeCurrent(saved.draw, saved.context);
    }
}

void os_context_close(OsContext *context) {
    if (context && context->context) {
        wglDeleteContext(context->context); // which also releases it, if it is current
    }
    if (context && context->thread) {
        PostThreadMessageW(GetThreadId(context->thread), WM_QUIT, 0, 0);
        WaitForSingleObject(context->thread, INFINITE);
        CloseHandle(context->thread);
    }
    if (context && context->ready) {
        CloseHandle(context->ready);
    }
    free(context);
}

// ---- Adapters ----
// DXGI knows each graphics adapter's memory, whoever made its driver.

// To a card, the host's memory is "non-local". A GPU that shares it has no budget of that kind,
// however much the firmware has set aside for it. Windows says so from version 10 on.
static bool shares_memory(IDXGIAdapter1 *adapter) {
    IDXGIAdapter3 *newer = NULL;
    if (FAILED(IDXGIAdapter1_QueryInterface(adapter, &IID_IDXGIAdapter3, (void **)&newer))) {
        return false;
    }
    DXGI_QUERY_VIDEO_MEMORY_INFO info = {0};
    HRESULT result =
        IDXGIAdapter3_QueryVideoMemoryInfo(newer, 0, DXGI_MEMORY_SEGMENT_GROUP_NON_LOCAL, &info);
    IDXGIAdapter3_Release(newer);
    return SUCCEEDED(result) && info.Budget == 0;
}

size_t os_list_adapters(OsAdapter adapters[MAX_ADAPTERS]) {
    IDXGIFactory1 *factory = NULL;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory))) {
        return 0;
    }
    size_t count = 0;
    IDXGIAdapter1 *adapter = NULL;
    for (UINT i = 0;
         i < MAX_ADAPTERS && SUCCEEDED(IDXGIFactory1_EnumAdapters1(factory, i, &adapter)); i++) {
        DXGI_ADAPTER_DESC1 description;
        if (SUCCEEDED(IDXGIAdapter1_GetDesc1(adapter, &description))) {
            OsAdapter *next = &adapters[count++];
            *next = (OsAdapter){.dedicated_bytes = description.DedicatedVideoMemory,
                                .shares_memory = shares_memory(adapter)};
            memcpy(&next->luid, &description.AdapterLuid, sizeof next->luid);
            WideCharToMultiByte(CP_UTF8, 0, description.Description, -1, next->name,
                                sizeof next->name - 1, NULL, NULL);
        }
        IDXGIAdapter1_Release(adapter);
    }
    IDXGIFactory1_Release(factory);
    return count;
}
