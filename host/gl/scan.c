#include "gl/scan.h"

#include <stdio.h>

static const uint32_t RUN_LENGTH = 16; // values an invocation: see glsl/scan/block.glsl

static uint32_t divide_up(uint32_t count, uint32_t size) {
    return count / size + (count % size != 0);
}

bool scan_create(Scan *scan, GlDevice *device, const char *label, uint32_t count,
                 uint32_t group_size, ShoalError *error) {
    *scan = (Scan){.zero = buffer_create(device, "scan zero", sizeof(uint32_t), &(uint32_t){0})};
    do {
        uint32_t runs = divide_up(count, RUN_LENGTH);
        scan->runs[scan->levels] = runs;
        scan->values[scan->levels++] =
            buffer_create(device, label, (size_t)runs * RUN_LENGTH * sizeof(uint32_t), NULL);
        count = divide_up(runs, group_size);
    } while (count > 1);

    char defines[64];
    snprintf(defines, sizeof defines, "#define GROUP_SIZE %u\n", group_size);
    return program_load_compute(&scan->reduce, "scan/reduce.comp", defines, error) &&
           program_load_compute(&scan->scan, "scan/scan.comp", defines, error);
}

void scan_run(Scan *scan, GlDevice *device) {
    for (uint32_t level = 0; level + 1 < scan->levels; level++) {
        Pass pass = PASS_BEGIN(device, &scan->reduce, {"Values", &scan->values[level], ACCESS_READ},
                               {"BlockSums", &scan->values[level + 1], ACCESS_WRITE});
        pass_dispatch(pass, 0, scan->runs[level]);
        pass_end(pass);
    }
    for (uint32_t level = scan->levels; level-- > 0;) {
        Buffer *above = level + 1 < scan->levels ? &scan->values[level + 1] : &scan->zero;
        Pass pass = PASS_BEGIN(device, &scan->scan, {"Values", &scan->values[level], ACCESS_WRITE},
                               {"BlockStarts", above, ACCESS_READ});
        pass_dispatch(pass, 0, scan->runs[level]);
        pass_end(pass);
    }
}

void scan_destroy(Scan *scan) {
    program_destroy(&scan->reduce);
    program_destroy(&scan->scan);
    for (uint32_t level = 0; level < scan->levels; level++) {
        buffer_destroy(&scan->values[level]);
    }
    buffer_destroy(&scan->zero);
    scan->levels = 0;
}
