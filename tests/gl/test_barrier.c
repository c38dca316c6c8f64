#include "support.h"

#include "gl/barrier.h"

#include <glad/gl.h>

static uint32_t touch(BarrierLog *log, BufferHistory *buffer, Access access) {
    return barriers_for(log, &(BufferAccess){buffer, access}, 1);
}

TEST(after_a_write_the_bit_names_the_consumer) {
    const uint32_t bits[ACCESS_KINDS] = {
        [ACCESS_READ] = GL_SHADER_STORAGE_BARRIER_BIT,
        [ACCESS_WRITE] = GL_SHADER_STORAGE_BARRIER_BIT,
        [ACCESS_TEXELS] = GL_TEXTURE_FETCH_BARRIER_BIT,
        [ACCESS_UNIFORM] = GL_UNIFORM_BARRIER_BIT,
        [ACCESS_VERTICES] = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
        [ACCESS_INDICES] = GL_ELEMENT_ARRAY_BARRIER_BIT,
        [ACCESS_COMMANDS] = GL_COMMAND_BARRIER_BIT,
        [ACCESS_PIXELS] = GL_PIXEL_BUFFER_BARRIER_BIT,
        [ACCESS_DOWNLOAD] = GL_BUFFER_UPDATE_BARRIER_BIT,
        [ACCESS_UPLOAD] = GL_BUFFER_UPDATE_BARRIER_BIT,
    };
    for (Access access = 0; access < ACCESS_KINDS; access++) {
        BarrierLog log = {0};
        BufferHistory buffer = {0};
        assert_int_equal(touch(&log, &buffer, ACCESS_WRITE), 0);
        assert_int_equal(touch(&log, &buffer, access), bits[access]);
    }
}

TEST(a_write_after_a_read_needs_one_and_a_read_after_a_read_does_not) {
    BarrierLog log = {0};
    BufferHistory buffer = {0};
    assert_int_equal(touch(&log, &buffer, ACCESS_UPLOAD), 0);
    assert_int_equal(touch(&log, &buffer, ACCESS_TEXELS), 0);
    assert_int_equal(touch(&log, &buffer, ACCESS_READ), 0);
    assert_int_equal(touch(&log, &buffer, ACCESS_WRITE), GL_SHADER_STORAGE_BARRIER_BIT);
}

TEST(a_barrier_covers_other_buffers_but_not_other_consumers) {
    BarrierLog log = {0};
    BufferHistory first = {0};
    BufferHistory second = {0};
    touch(&log, &first, ACCESS_WRITE);
    touch(&log, &second, ACCESS_WRITE);
    assert_int_equal(touch(&log, &first, ACCESS_READ), GL_SHADER_STORAGE_BARRIER_BIT);
    assert_int_equal(touch(&log, &second, ACCESS_READ), 0);
    assert_int_equal(touch(&log, &second, ACCESS_TEXELS), GL_TEXTURE_FETCH_BARRIER_BIT);
}

TEST(a_barrier_does_not_cover_the_pass_that_it_precedes) {
    BarrierLog log = {0};
    BufferHistory first = {0};
    BufferHistory second = {0};
    touch(&log, &first, ACCESS_WRITE);
    barriers_for(&log, (BufferAccess[]){{&first, ACCESS_READ}, {&second, ACCESS_WRITE}}, 2);
    assert_int_equal(touch(&log, &second, ACCESS_READ), GL_SHADER_STORAGE_BARRIER_BIT);
}
