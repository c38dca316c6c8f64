#include "support.h"

#include "gl/scan.h"

#include "glsl/model/random.h"

#include <stdlib.h>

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
    assert_int_equal(gl_device_kind("Mesa Intel(R) UHD Graphics 620", 0), DEVICE_INTEGRATED);
    assert_int_equal(gl_device_kind("zink (llvmpipe (LLVM 15.0.6))", 64 * gibibyte),
                     DEVICE_SOFTWARE);
}
