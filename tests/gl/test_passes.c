#include "support.h"

#include "gl/opengl.h"
#include "gl/scan.h"

#include "glsl/model/random.h"

#include <stdlib.h>
#include <string.h>

static void check_scan(uint32_t count, uint32_t group_size) {
    uint32_t *values = allocate(count, sizeof *values, &test_error);
    Scan scan;
    MUST(values && scan_create(&scan, test_device(), "test", count, 0, group_size, &test_error));
    for (uint32_t i = 0; i < count; i++) {
        values[i] = scramble(i) % 9;
    }
    buffer_upload(test_device(), &scan.values, 0, count * sizeof *values, values);
    scan_run(&scan, test_device());
    buffer_download(test_device(), &scan.values, 0, count * sizeof *values, values);
    MUST(gl_device_check(test_device(), &test_error));
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(values[i], sum);
        sum += scramble(i) % 9;
    }
    scan_destroy(&scan);
    free(values);
}

TEST(the_scan_is_right_around_each_block_and_round) {
    const uint32_t group_sizes[] = {1, 8, 128, 1024};
    for (size_t i = 0; i < COUNT_OF(group_sizes); i++) {
        uint32_t block = 16 * group_sizes[i];
        const uint32_t counts[] = {1, 17, block - 1, block, block + 1, 300001};
        for (size_t j = 0; j < COUNT_OF(counts); j++) {
            check_scan(counts[j], group_sizes[i]);
        }
    }
}

TEST(a_pass_that_declares_a_write_as_a_read_is_an_error) {
    Program program;
    MUST(program_load_compute(&program, test_device(), "sim/clear.comp", "", &test_error));
    Buffer buffer = buffer_create(test_device(), "test", 64, NULL);
    pass_end(PASS_BEGIN(test_device(), &program, {"Counts", &buffer, ACCESS_READ}));
    assert_false(gl_device_check(test_device(), &test_error));
    assert_contains(test_error.message, "does not declare Counts");
    buffer_destroy(&buffer);
    program_destroy(&program);
}

TEST(each_dispatch_gets_the_parameters_that_were_last_set) {
    GlDevice *device = test_device();
    Program program;
    MUST(program_load_compute(&program, device, "sim/clear.comp", "", &test_error));
    const uint32_t values[] = {7, 7, 9, 7};
    uint32_t quads[COUNT_OF(values)][4];
    Buffer buffer = buffer_create(device, "test", sizeof quads, NULL);
    Pass pass = PASS_BEGIN(device, &program, {"Counts", &buffer, ACCESS_WRITE});
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        PASS_PARAMETERS(pass, uint32_t, values[i]);
        pass_dispatch(pass, i, 1);
    }
    pass_end(pass);
    buffer_download(device, &buffer, 0, sizeof quads, quads);
    MUST(gl_device_check(device, &test_error));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_int_equal(quads[i][0], values[i]);
    }
    buffer_destroy(&buffer);
    program_destroy(&program);
}

TEST(a_draw_must_declare_its_textures_and_leaves_no_state_behind) {
    GlDevice *device = test_device();
    Program program;
    Canvas canvas;
    MUST(program_load_graphics(&program, device, "render/fullscreen.vert", "render/post/bloom.frag",
                               "", &test_error) &&
         canvas_create(&canvas, device, (CanvasDesc){4, 4, .color_format = FORMAT_RGBA8},
                       &test_error));
    Pass pass = pass_begin(
        device, &(PassDesc){&program, .target = &canvas, .depth = DEPTH_TEST, .blend = BLEND_ADD});
    pass_draw(pass, (DrawCall){.count = 3, .culls_back_faces = true});
    pass_end(pass);
    assert_false(gl_device_check(device, &test_error));
    assert_contains(test_error.message, "does not declare glare");
    GLboolean writes_depth = GL_FALSE;
    glGetBooleanv(GL_DEPTH_WRITEMASK, &writes_depth);
    assert_true(writes_depth);
    assert_false(glIsEnabled(GL_BLEND) || glIsEnabled(GL_DEPTH_TEST) || glIsEnabled(GL_CULL_FACE));
    canvas_destroy(&canvas);
    program_destroy(&program);
}

TEST(an_error_in_a_shader_names_its_file_and_line) {
    Program program;
    test_device();
    assert_false(program_load_compute(&program, test_device(), "sim/clear.comp",
                                      "#define GROUP_SIZE nonsense\n", &test_error));
    assert_contains(test_error.message, "glsl/dispatch.glsl:7");
    program_destroy(&program);
}

TEST(an_error_on_the_debug_callback_is_reported) {
    test_device();
    glBindBuffer(GL_TEXTURE_2D, 0);
    assert_false(gl_device_check(test_device(), &test_error));
    assert_contains(test_error.message, "glBindBuffer");
}

TEST(a_device_is_discrete_by_the_memory_that_its_driver_reports) {
    const uint64_t gibibyte = 1 << 30;
    assert_int_equal(gl_device_kind("AMD Radeon Graphics (navi31)", 24 * gibibyte),
                     DEVICE_DISCRETE);
    assert_int_equal(gl_device_kind("Mesa Intel(R) Graphics (BMG G21)", 12 * gibibyte),
                     DEVICE_DISCRETE);
    assert_int_equal(gl_device_kind("AMD Radeon RX Vega 11 Graphics", gibibyte), DEVICE_INTEGRATED);
    assert_int_equal(gl_device_kind("AMD Radeon 780M (radeonsi, gfx1103_r1)", 8 * gibibyte),
                     DEVICE_INTEGRATED);
    assert_int_equal(gl_device_kind("AMD Radeon 890M Graphics (radeonsi, strix1)", 8 * gibibyte),
                     DEVICE_INTEGRATED);
    assert_int_equal(gl_device_kind("Mesa Intel(R) UHD Graphics 620", 0), DEVICE_INTEGRATED);
    assert_int_equal(gl_device_kind("zink (llvmpipe (LLVM 15.0.6))", 64 * gibibyte),
                     DEVICE_SOFTWARE);
}

TEST(a_laptops_adapter_is_found_by_its_luid_or_else_by_its_whole_name) {
    const OsAdapter adapters[] = {{.name = "AMD Radeon(TM) Graphics", .luid = 11},
                                  {.name = "NVIDIA GeForce RTX 3060", .luid = 12},
                                  {.name = "NVIDIA GeForce RTX 3060 Ti", .luid = 13},
                                  {.name = "AMD Radeon(TM) Graphics", .luid = 14}};
    const size_t count = COUNT_OF(adapters);
    assert_ptr_equal(gl_find_adapter(adapters, count, 14, "AMD Radeon(TM) Graphics"), adapters + 3);
    assert_ptr_equal(gl_find_adapter(adapters, count, 0, "AMD Radeon(TM) Graphics"), adapters);
    assert_ptr_equal(gl_find_adapter(adapters, count, 0, "NVIDIA GeForce RTX 3060 Ti/PCIe/SSE2"),
                     adapters + 2);
    assert_null(gl_find_adapter(adapters, count, 15, "Intel(R) Arc(TM) A770 Graphics"));
}

// The driver at hand poses as AMD's own, whose only word on memory is GL_ATI_meminfo.
static const GLubyte *GLAD_API_PTR radeon_string(GLenum name) {
    PFNGLGETSTRINGPROC real = (PFNGLGETSTRINGPROC)os_context_function("glGetString");
    return name == GL_RENDERER ? (const GLubyte *)"AMD Radeon RX 6650 XT" : real(name);
}

static const GLubyte *GLAD_API_PTR radeon_extension(GLenum name, GLuint index) {
    (void)name, (void)index;
    return (const GLubyte *)"GL_ATI_meminfo";
}

static void GLAD_API_PTR radeon_integers(GLenum name, GLint *values) {
    if (name == 0x87FB) {
        memcpy(values, (GLint[]){7 << 20, 1 << 20, 15 << 20, 1 << 20}, 4 * sizeof *values);
    } else {
        ((PFNGLGETINTEGERVPROC)os_context_function("glGetIntegerv"))(name, values);
    }
}

static GlFunction radeon_loader(const char *name) {
    return strcmp(name, "glGetString") == 0     ? (GlFunction)radeon_string
           : strcmp(name, "glGetStringi") == 0  ? (GlFunction)radeon_extension
           : strcmp(name, "glGetIntegerv") == 0 ? (GlFunction)radeon_integers
                                                : os_context_function(name);
}

TEST(a_radeon_without_the_extension_of_nvidia_is_discrete) {
    test_device();
    GlDevice radeon;
    MUST(gl_device_attach(&radeon, radeon_loader, false, &test_error));
    gladLoadGL(os_context_function);
    assert_int_equal(radeon.kind, DEVICE_DISCRETE);
    assert_int_equal(radeon.limits.memory_bytes, UINT64_C(7) << 30);
}

// This one lists the same extension, and then refuses its query.
static void GLAD_API_PTR refusing_integers(GLenum name, GLint *values) {
    const GLenum unknown = 0x7fff;
    ((PFNGLGETINTEGERVPROC)os_context_function("glGetIntegerv"))(name == 0x87FB ? unknown : name,
                                                                 values);
}

static GlFunction refusing_loader(const char *name) {
    return strcmp(name, "glGetIntegerv") == 0 ? (GlFunction)refusing_integers : radeon_loader(name);
}

TEST(a_refused_query_for_memory_fails_neither_the_device_nor_later_work) {
    GlDevice *listener = test_device();
    GlDevice radeon;
    bool is_attached = gl_device_attach(&radeon, refusing_loader, false, &test_error);
    gladLoadGL(os_context_function);
    assert_true(is_attached);
    assert_int_equal(radeon.limits.memory_bytes, 0);
    MUST(gl_device_check(&radeon, &test_error));
    // The test's own device has the debug callback, which shows that the query did fail.
    assert_false(gl_device_check(listener, &test_error));
}
