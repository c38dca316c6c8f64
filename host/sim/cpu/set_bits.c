// The table that list_bits in lanes/vectors.h reads. All instruction sets share it.
#include <stdint.h>

// The place of the nth set bit is the number of places through which at most n are set.
#define BEFORE(byte, n, mask) (__builtin_popcount((byte) & (mask)) <= (n))
#define NTH(b, n)                                                                                  \
    (BEFORE(b, n, 1) + BEFORE(b, n, 3) + BEFORE(b, n, 7) + BEFORE(b, n, 15) + BEFORE(b, n, 31) +   \
     BEFORE(b, n, 63) + BEFORE(b, n, 127))
#define NUMBERS(b)                                                                                 \
    { NTH(b, 0), NTH(b, 1), NTH(b, 2), NTH(b, 3), NTH(b, 4), NTH(b, 5), NTH(b, 6), NTH(b, 7) }

#define FOUR(of, b) of(b), of((b) + 1), of((b) + 2), of((b) + 3)
#define SIXTEEN(of, b) FOUR(of, b), FOUR(of, (b) + 4), FOUR(of, (b) + 8), FOUR(of, (b) + 12)
#define QUARTER(of, b)                                                                             \
    SIXTEEN(of, b), SIXTEEN(of, (b) + 16), SIXTEEN(of, (b) + 32), SIXTEEN(of, (b) + 48)
#define EACH_BYTE(of)                                                                              \
    { QUARTER(of, 0), QUARTER(of, 64), QUARTER(of, 128), QUARTER(of, 192) }

_Alignas(64) const uint8_t SET_BITS[256][8] = EACH_BYTE(NUMBERS);
