// What the window's frames ask of the GPU. Run it under xvfb-run.
#include "support.h"

#include "app/viewer/viewer.h"
#include "base/os/os.h"
#include "gl_spy.h"
#include "scene/files/bake.h"

#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// Enough for the plots and the totals to be renewed, and for the tuner to be at work.
enum { MIN_FRAMES = 40, MIN_SECONDS = 2 };

static PFNGLBLITFRAMEBUFFERPROC real_blit;
static int frames;
static double start;
static Spied seen;

// Each frame has one.
static void GLAD_API_PTR blit(GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g,
                              GLint h, GLbitfield mask, GLenum filter) {
    real_blit(a, b, c, d, e, f, g, h, mask, filter);
    if (++frames == 1) {
        start = os_seconds();
        spy_begin();
    } else if (frames >= MIN_FRAMES && os_seconds() - start > MIN_SECONDS) {
        seen = spy_end();
        glad_glBlitFramebuffer = real_blit;
        glfwSetWindowShouldClose(glfwGetCurrentContext(), GLFW_TRUE);
    }
}

TEST(no_frame_waits_for_the_gpu) {
    Scene *scene = scene_parse("own", "[species a]\n count = 200", NULL, 0, &test_error);
    MUST(scene && scene_bake(scene, (BakeOptions){0}, &test_error));
    Window *window = window_open(500, 300, true, &test_error);
    MUST(window);
    real_blit = glad_glBlitFramebuffer;
    glad_glBlitFramebuffer = blit;
    ViewerOptions options = {.start.scene = scene,
                             .session.options = world_default_options(BACKEND_GPU)};
    options.session.options.gpu.device = window_device(window);
    MUST(viewer_run(window, options, &test_error));
    window_close(window);
    assert_int_equal(seen.waits, 0);
    assert_at_least(seen.readbacks, 2); // the panel's, of copies that had arrived
}
