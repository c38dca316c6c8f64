// Which vector instructions this processor has, and its system keeps the registers of.
#include "sim/backend.h"

const char *const SIMD_NAMES[SIMD_KINDS + 1] = {"portable", "avx2", "avx512", NULL};

#ifdef __x86_64__
#include <cpuid.h>

enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xE6 }; // in XCR0

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

// __builtin_cpu_supports needs a runtime library that clang-cl does not link.
Simd simd_widest(void) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0; // NOLINT(readability-isolate-declaration)
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_POPCNT) ||
        !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        return SIMD_PORTABLE;
    }
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (has_all(saved, AVX512_REGISTERS) &&
        has_all(ebx, bit_AVX2 | bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL)) {
        return SIMD_AVX512;
    }
    return has_all(saved, AVX_REGISTERS) && has_all(ebx, bit_AVX2) ? SIMD_AVX2 : SIMD_PORTABLE;
}
#else
Simd simd_widest(void) {
    return SIMD_PORTABLE;
}
#endif
