#include "gl/scan.h"

#include <stdio.h>

static const uint32_t RUN_LENGTH = 16; // values an invocation: see glsl/scan/block.glsl

static uint32_t divide_up(uint32_t count, uint32_t size) {
    return count / size + (count % size != 0);
}

static uint32_t padded_count(uint32_t count) {
    return divide_up(count, RUN_LENGTH) * RUN_LENGTH;
}

void scan_resize(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare) {
    const size_t word = sizeof(uint32_t);
    scan->runs = divide_up(count, RUN_LENGTH);
    uint32_t blocks = divide_up(scan->runs, scan->group_size);
    scan->block_runs = divide_up(blocks, RUN_LENGTH);
    buffer_reserve(device, &scan->values, label, word * ((size_t)padded_count(count) + spare));
    buffer_reserve(device, &scan->block_sums, "block sums", word * padded_count(blocks));
}

bool scan_create(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare,
                 uint32_t group_size, ShoalError *error) {
    *scan = (Scan){.zero = buffer_create(device, "scan zero", sizeof(uint32_t), &(uint32_t){0}),
                   .group_size = group_size};
    scan_resize(scan, device, label, count, spare);
    char defines[64];
    snprintf(defines, sizeof defines, "#define GROUP_SIZE %u\n", group_size);
    return program_load_compute(&scan->reduce, device, "scan/reduce.comp", defines, error) &&
           program_load_compute(&scan->scan, device, "scan/scan.comp", defines, error);
}

static Pass begin_scan(Scan *scan, GlDevice *device, Buffer *values, Buffer *starts, uint32_t runs,
                       uint32_t rounds) {
    Pass pass = PASS_BEGIN(device, &scan->scan, {"Values", values, ACCESS_WRITE},
                           {"BlockStarts", starts, ACCESS_READ});
    PASS_PARAMETERS(pass, uint32_t[], runs, rounds);
    return pass;
}

void scan_run(Scan *scan, GlDevice *device) {
    Pass pass = PASS_BEGIN(device, &scan->reduce, {"Values", &scan->values, ACCESS_READ},
                           {"BlockSums", &scan->block_sums, ACCESS_WRITE});
    pass_dispatch(pass, 0, scan->runs);
    pass_end(pass);

    pass = begin_scan(scan, device, &scan->block_sums, &scan->zero, scan->block_runs,
                      divide_up(scan->block_runs, scan->scan.group_size));
    pass_dispatch(pass, 0, scan->scan.group_size);
    pass_end(pass);

    pass = begin_scan(scan, device, &scan->values, &scan->block_sums, scan->runs, 1);
    pass_dispatch(pass, 0, scan->runs);
    pass_end(pass);
}

void scan_destroy(Scan *scan) {
    program_destroy(&scan->reduce);
    program_destroy(&scan->scan);
    buffer_destroy(&scan->values);
    buffer_destroy(&scan->block_sums);
    buffer_destroy(&scan->zero);
}
