// A world has its own OpenGL context, and the caller then opens a window on the same thread.
#include "support.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <glad/gl.h>

TEST(a_world_that_cannot_reach_its_context_deletes_none_of_the_callers_objects) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene = "pair";
    def.backend = SHOAL_BACKEND_GPU;
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world);

    assert_true(glfwInit());
    GLFWwindow *window = glfwCreateWindow(64, 64, "caller", NULL, NULL);
    assert_non_null(window);
    glfwMakeContextCurrent(window);
    GLuint buffers[8];
    glGenBuffers(COUNT_OF(buffers), buffers);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
    }
    assert_false(shoal_step(world, 1, &test_error));
    assert_contains(test_error.message, "gl_loader");
    shoal_destroy(world);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        assert_true(glIsBuffer(buffers[i]));
    }
    glfwTerminate();
}
