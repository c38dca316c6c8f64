// Double precision from 32-bit integers, rounded to the nearest as the host rounds it. A driver's own
// doubles need not be, and some GPUs have none. Only numbers from 0 up, far from overflow and underflow.

// 64-bit integers are (low, high).
uvec2 add64(uvec2 a, uvec2 b) {
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 subtract64(uvec2 a, uvec2 b) {
    return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x));
}

bool is_less64(uvec2 a, uvec2 b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// By 0 to 63 bits.
uvec2 shift_left64(uvec2 a, int bits) {
    int rest = bits & 31;
    uvec2 shifted = uvec2(a.x << rest, a.y << rest | a.x >> 1 >> (31 - rest));
    return bits < 32 ? shifted : uvec2(0u, shifted.x);
}

uvec2 shift_right64(uvec2 a, int bits) {
    int rest = bits & 31;
    uvec2 shifted = uvec2(a.x >> rest | a.y << 1 << (31 - rest), a.y >> rest);
    return bits < 32 ? shifted : uvec2(shifted.y, 0u);
}

uvec2 multiply32(uint a, uint b) {
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

// significand * 2^exponent. The significand has 53 bits, at the top of its 64, or is 0.
struct Float64 {
    uvec2 significand;
    int exponent;
};

const Float64 ZERO64 = Float64(uvec2(0u), -4096);

// bits * 2^exponent, and if `inexact`, a little more. Halves go to the even.
Float64 rounded64(uvec2 bits, int exponent, bool inexact) {
    if (bits == uvec2(0u)) {
        return ZERO64;
    }
    int zeros = bits.y != 0u ? 31 - findMSB(bits.y) : 63 - findMSB(bits.x);
    bits = shift_left64(bits, zeros);
    bits = add64(uvec2(bits.x | uint(inexact), bits.y), uvec2(0x3ffu + (bits.x >> 11 & 1u), 0u));
    uint carry = uint(bits.y == 0u);
    return Float64(uvec2(bits.x & ~0x7ffu, bits.y | 0x80000000u), exponent - zeros + int(carry));
}

// The size of the double with these bits.
Float64 unpack_float64(uvec2 bits) {
    int biased = int(bits.y >> 20 & 0x7ffu);
    return biased == 0 ? ZERO64 : Float64(shift_left64(bits, 11) | uvec2(0u, 0x80000000u), biased - 1086);
}

// For x > 0.
Float64 widen(float x) {
    uint bits = floatBitsToUint(x);
    return Float64(uvec2(0u, bits << 8 | 0x80000000u), int(bits >> 23) - 190);
}

// What is too small for a normal float gives 0.
float narrow(Float64 a) {
    uint top = a.significand.y | uint(a.significand.x != 0u);
    uint up = ((top & 0xffu) + 0x7fu + (top >> 8 & 1u)) >> 8;
    int biased = a.exponent + 190;
    return biased < 1 ? 0.0 : uintBitsToFloat((uint(biased - 1) << 23) + (top >> 8) + up);
}

bool is_greater(Float64 a, Float64 b) {
    return a.exponent > b.exponent || (a.exponent == b.exponent && is_less64(b.significand, a.significand));
}

Float64 sum_of(Float64 a, Float64 b) {
    Float64 large = a.exponent < b.exponent ? b : a;
    Float64 small = a.exponent < b.exponent ? a : b;
    // One bit further, which leaves room for a carry.
    int shift = min(large.exponent - small.exponent + 1, 63);
    uvec2 aligned = shift_right64(small.significand, shift);
    return rounded64(add64(shift_right64(large.significand, 1), aligned), large.exponent + 1,
                     shift_left64(aligned, shift) != small.significand);
}

Float64 product_of(Float64 a, Float64 b) {
    uvec2 low = multiply32(a.significand.x, b.significand.x);
    uvec2 middle = add64(multiply32(a.significand.x, b.significand.y), uvec2(low.y, 0u));
    uvec2 other = add64(multiply32(a.significand.y, b.significand.x), uvec2(middle.x, 0u));
    uvec2 high = add64(add64(multiply32(a.significand.y, b.significand.y), uvec2(middle.y, 0u)), uvec2(other.y, 0u));
    return rounded64(high, a.exponent + b.exponent + 64, (low.x | other.x) != 0u);
}

// Long division, to 55 or 56 bits. For b > 0.
Float64 quotient_of(Float64 a, Float64 b) {
    uvec2 rest = shift_right64(a.significand, 1);
    uvec2 divisor = shift_right64(b.significand, 1);
    uvec2 bits = uvec2(0u);
    for (int i = 0; i < 56; i++) {
        bool fits = !is_less64(rest, divisor);
        rest = shift_left64(fits ? subtract64(rest, divisor) : rest, 1);
        bits = shift_left64(bits, 1) | uvec2(uint(fits), 0u);
    }
    return rounded64(bits, a.exponent - b.exponent - 55, rest != uvec2(0u));
}

// Likewise a bit at a time, from two bits of the square each.
Float64 square_root_of(Float64 a) {
    int odd = a.exponent & 1;
    uvec2 square = shift_right64(a.significand, odd);
    uvec2 rest = uvec2(0u);
    uvec2 bits = uvec2(0u);
    for (int i = 0; i < 56; i++) {
        rest = shift_left64(rest, 2) | uvec2(square.y >> 30, 0u);
        square = shift_left64(square, 2);
        uvec2 trial = shift_left64(bits, 2) | uvec2(1u, 0u);
        bool fits = !is_less64(rest, trial);
        rest = fits ? subtract64(rest, trial) : rest;
        bits = shift_left64(bits, 1) | uvec2(uint(fits), 0u);
    }
    return rounded64(bits, ((a.exponent + odd) >> 1) - 24, rest != uvec2(0u));
}
