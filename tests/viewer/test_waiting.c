// The window stays alive through long work. Run it under xvfb-run. The linker sends the calls of
// four functions through their __wrap_ twins here.
#include "support.h"

#include "app/cli/commands.h"
#include "app/cli/setup.h"
#include "app/viewer/player/progress.h"
#include "mesh/field.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <glad/gl.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SCHOOL "[species a]\ncount = 20\n[render]\nquality = low\n"
#define SEABED "[obstacle bed]\nshape = heightmap\nsize = 4 0.2 4\nresolution = 16\n"

enum { COMPLETION_STATUS = 0x91B1, SLOW_LINKS = 2, SLOW_LINK_NANOSECONDS = 400000000 };

typedef enum { OPENING, EDITING, PHASES } Phase;

static PFNGLLINKPROGRAMPROC real_link;
static PFNGLGETPROGRAMIVPROC real_get;
static bool compiles_in_background;

static struct {
    Phase phase;
    int presents, frames; // all that were shown, and those of the running scene
    int presents_before_bake, presents_before_link;
    int links[PHASES];
    int presents_at_link;
    int presented_in[PHASES]; // slow links after which a frame came before the next link
    int blocking_questions;
} seen;

static bool is_link_slow(void) {
    return seen.links[seen.phase] > 0 && seen.links[seen.phase] <= SLOW_LINKS;
}

static void GLAD_API_PTR link_program(GLuint program) {
    if (seen.links[OPENING] == 0) {
        seen.presents_before_link = seen.presents;
    }
    seen.presented_in[seen.phase] += is_link_slow() && seen.presents > seen.presents_at_link;
    seen.presents_at_link = seen.presents;
    seen.links[seen.phase]++;
    real_link(program);
    if (is_link_slow() && !compiles_in_background) {
        nanosleep(&(struct timespec){.tv_nsec = SLOW_LINK_NANOSECONDS}, NULL);
    }
    // The request must outlast the wait, or the window would never close.
    if (seen.phase == EDITING && seen.links[EDITING] == 1) {
        glfwSetWindowShouldClose(glfwGetCurrentContext(), GLFW_TRUE);
    }
}

// In the background, a slow link takes as long as two frames.
static void GLAD_API_PTR get_program(GLuint program, GLenum name, GLint *value) {
    bool is_busy =
        compiles_in_background && is_link_slow() && seen.presents < seen.presents_at_link + 2;
    if (name == COMPLETION_STATUS) {
        *value = !is_busy;
    } else {
        seen.blocking_questions += is_busy;
        real_get(program, name, value);
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
__typeof__(window_present) __real_window_present, __wrap_window_present;
__typeof__(progress_box_note_frame) __real_progress_box_note_frame, __wrap_progress_box_note_frame;
__typeof__(field_bake) __real_field_bake, __wrap_field_bake;
__typeof__(default_cache_folder) __wrap_default_cache_folder;

// With no cache, each program is linked.
const char *__wrap_default_cache_folder(void) {
    return NULL;
}

void __wrap_window_present(Window *window) {
    if (seen.presents++ == 0) {
        real_link = glad_glLinkProgram;
        real_get = glad_glGetProgramiv;
        glad_glLinkProgram = link_program;
        glad_glGetProgramiv = get_program;
        window_device(window)->compiles_in_background = compiles_in_background;
    }
    __real_window_present(window);
}

void __wrap_progress_box_note_frame(const Canvas *picture, PixelRect viewport) {
    __real_progress_box_note_frame(picture, viewport);
    if (seen.frames++ == 0) {
        seen.phase = EDITING;
        test_file("scene.ini", SCHOOL SEABED "[obstacle rock]\nradius = 0.5\n");
    }
    assert_at_most(seen.frames, 1000);
}

bool __wrap_field_bake(DistanceField *field, const TriangleMesh *mesh, BakePlan plan,
                       ShoalError *error) {
    seen.presents_before_bake = seen.phase == OPENING ? seen.presents : seen.presents_before_bake;
    return __real_field_bake(field, mesh, plan, error);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

static void open_and_edit(bool in_background) {
    compiles_in_background = in_background;
    setenv("SHOAL_STRICT_GL", "1", 1);
    memset(&seen, 0, sizeof seen);
    test_file("scene.ini", SCHOOL SEABED);
    char *words[] = {"shoal", "view", "scene.ini", "--backend", "cpu", "--size", "500x300"};
    Options options;
    MUST(options_parse(&options, &VIEW_COMMAND, 2, COUNT_OF(words), words, &test_error));
    MUST(VIEW_COMMAND.run(&options, &test_error));
    assert_at_least(seen.presents_before_bake, 1);
    assert_at_least(seen.presents_before_link, 1);
    assert_int_equal(seen.presented_in[OPENING], SLOW_LINKS);
    assert_int_equal(seen.presented_in[EDITING], SLOW_LINKS);
    assert_int_equal(seen.blocking_questions, 0);
}

TEST(frames_are_shown_before_the_bake_and_between_links) {
    open_and_edit(false);
}

TEST(frames_are_shown_while_the_driver_links_in_the_background) {
    open_and_edit(true);
}
