#include "sim/gpu/gpu.h"

#include "gl/pass.h"

// x * y + z, and what it must come to.
typedef struct {
    float x, y, z, result;
} Sum;

static const Sum SUMS[] = {
    // Fused, this gives 2^-24.
    {0x1.001p0F, 0x1.001p0F, -0x1.002p0F, 0},
    // Just past halfway, just short of it, and ties both ways; then the same for products.
    {1, 1, 0x1.8p-24F, 0x1.000002p0F},
    {-1, 1, -0x1.8p-24F, -0x1.000002p0F},
    {1, 1, 0x1p-25F, 1},
    {1, 1, 0x1p-24F, 1},
    {0x1.000002p0F, 1, 0x1p-24F, 0x1.000004p0F},
    {0x1.000002p0F, 1.75F, 0, 0x1.c00004p0F},
    {0x1.000002p0F, 1.25F, 0, 0x1.400002p0F},
};

bool probe_arithmetic(GlDevice *device, Arithmetic *arithmetic, ShoalError *error) {
    Sum sums[COUNT_OF(SUMS)];
    for (size_t i = 0; i < COUNT_OF(SUMS); i++) {
        sums[i] = (Sum){SUMS[i].x, SUMS[i].y, SUMS[i].z, -1};
    }
    Program program = {0};
    bool loaded = program_load_compute(&program, device, "sim/probe.comp", "", error);
    if (loaded) {
        Buffer buffer = buffer_create(device, "probe", sizeof sums, sums);
        Pass pass = PASS_BEGIN(device, &program, {"Operands", &buffer, ACCESS_WRITE});
        pass_dispatch(pass, 0, COUNT_OF(SUMS));
        pass_end(pass);
        buffer_download(device, &buffer, 0, sizeof sums, sums);
        buffer_destroy(&buffer);
    }
    program_destroy(&program);

    *arithmetic = (Arithmetic){true, sums[0].result == SUMS[0].result};
    for (size_t i = 1; i < COUNT_OF(SUMS); i++) {
        arithmetic->rounds_to_nearest &= sums[i].result == SUMS[i].result;
    }
    return loaded && gl_device_check(device, error);
}
