// A world that shares the caller's OpenGL context, and one that has its own.
#include "support.h"

#include "gl/device.h"

#include <glad/egl.h>
#include <glad/gl.h>

enum { FISH = 200, NAMES = 400 };

static ShoalWorld *create_on(ShoalBackend backend, ShoalGlLoader loader) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene_text =
        "[species sardine]\n count = 200\n flees = shark\n rule_interval = 2\n"
        "[species shark]\n count = 2\n hunts = sardine\n [obstacle ball]\n radius = 0.3";
    def.backend = backend;
    def.gl_loader = loader;
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world && shoal_step(world, 3, &test_error) &&
         shoal_set_fish(world, &(ShoalFish){.position = {1, 0, 0}}, &test_error) &&
         shoal_set(world, "sardine.cohesion_radius=1", &test_error) &&
         shoal_step(world, 2, &test_error));
    return world;
}

static ShoalWorld *create(ShoalGlLoader loader) {
    return create_on(SHOAL_BACKEND_GPU, loader);
}

static GLint state_of(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static int live_objects(void) {
    int count = 0;
    for (GLuint name = 1; name < NAMES; name++) {
        count += glIsBuffer(name) + glIsTexture(name) + glIsProgram(name) + glIsShader(name) +
                 glIsQuery(name);
    }
    return count;
}

static void assert_buffers_hold_what_is_read(ShoalWorld *world) {
    ShoalGlBuffers buffers;
    ShoalGlMotion motions[FISH + 2];
    ShoalGlBody bodies[FISH + 2];
    size_t count = 0;
    const ShoalFish *fish = shoal_read(world, &count, &test_error);
    MUST(fish && shoal_gl_buffers(world, 1, &buffers, &test_error));
    assert_int_equal(buffers.first, FISH);
    assert_int_equal(buffers.count, 2);
    glBindBuffer(GL_ARRAY_BUFFER, buffers.motions);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof motions, motions);
    glBindBuffer(GL_ARRAY_BUFFER, buffers.bodies);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof bodies, bodies);
    for (size_t i = 0; i < count; i++) {
        assert_near(motions[i].position[2] * (double)buffers.unit, fish[motions[i].id].position[2],
                    0);
        assert_near(bodies[i].orientation[3], (double)fish[motions[i].id].orientation[3], 0);
    }
}

TEST(the_opengl_buffers_hold_the_same_fish_that_a_read_returns) {
    bool is_software = test_device()->kind == DEVICE_SOFTWARE;
    for (ShoalBackend backend = SHOAL_BACKEND_AUTO; backend <= SHOAL_BACKEND_REFERENCE; backend++) {
        ShoalWorld *world = create_on(backend, eglGetProcAddress);
        ShoalBackend automatic = is_software ? SHOAL_BACKEND_CPU : SHOAL_BACKEND_GPU;
        assert_int_equal(shoal_backend(world), backend == SHOAL_BACKEND_AUTO ? automatic : backend);
        assert_buffers_hold_what_is_read(world);
        MUST(shoal_step(world, 1, &test_error));
        assert_buffers_hold_what_is_read(world);
        MUST(shoal_set_fish(world, &(ShoalFish){.id = 7, .position = {0, 0, 1}}, &test_error));
        assert_buffers_hold_what_is_read(world);
        shoal_destroy(world);
    }
}

TEST(state_that_the_header_does_not_list_is_left_alone) {
    static const GLenum KEPT[] = {GL_ARRAY_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING,
                                  GL_DRAW_INDIRECT_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING};
    static const GLenum TARGETS[] = {GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_DRAW_INDIRECT_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER};
    test_device();
    GLuint own = 0;
    glGenBuffers(1, &own);
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        glBindBuffer(TARGETS[i], own);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 8, own);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, own);
    glActiveTexture(GL_TEXTURE0);
    ShoalWorld *world = create(eglGetProcAddress);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        assert_int_equal(state_of(KEPT[i]), own);
    }
    GLint bound[2];
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 8, &bound[0]);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 2, &bound[1]);
    assert_true(bound[0] == (GLint)own && bound[1] == (GLint)own);
    for (GLenum unit = GL_TEXTURE5; unit < GL_TEXTURE16; unit++) {
        glActiveTexture(unit);
        assert_int_equal(state_of(GL_TEXTURE_BINDING_BUFFER), 0);
    }
    shoal_destroy(world);
    glDeleteBuffers(1, &own);
}

TEST(worlds_leave_no_objects_behind) {
    test_device();
    glUseProgram(0);
    int before = live_objects();
    ShoalWorld *world = create(eglGetProcAddress);
    assert_at_least(live_objects(), before + 20);
    MUST(shoal_add_fish(world, &(ShoalFish){0}, 1, &test_error) &&
         shoal_step(world, 1, &test_error));
    shoal_destroy(world);
    glUseProgram(0);
    assert_int_equal(live_objects(), before);

    world = create_on(SHOAL_BACKEND_CPU, eglGetProcAddress);
    MUST(shoal_gl_buffers(world, 0, &(ShoalGlBuffers){0}, &test_error));
    assert_at_least(live_objects(), before + 2);
    shoal_destroy(world);
    assert_int_equal(live_objects(), before);
}

TEST(a_world_with_its_own_context_leaves_the_callers_current) {
    test_device();
    EGLContext callers = eglGetCurrentContext();
    int before = live_objects();
    ShoalWorld *world = create(NULL);
    assert_ptr_equal(eglGetCurrentContext(), callers);
    assert_int_equal(live_objects(), before);
    shoal_destroy(world);
    assert_ptr_equal(eglGetCurrentContext(), callers);
    assert_non_null(glGetString(GL_VERSION));
}
