#include "mesh/read/decimal.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_DECIMALS = 15, MAX_EXPONENT = 300 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Rounded once from -22 to 22, since up to there a double holds the power exactly.
static double power_of_ten(int exponent) {
    double power = 1;
    for (int i = 0; i < exponent || i < -exponent; i++) {
        power *= 10;
    }
    return exponent < 0 ? 1 / power : power;
}

static bool skip_name(const char **at, const char *name) {
    size_t length = 0;
    while (name[length] && ((*at)[length] | 0x20) == name[length]) {
        length++;
    }
    *at += name[length] ? 0 : length;
    return !name[length];
}

static bool skip_sign(const char **at) {
    bool negative = **at == '-';
    *at += negative || **at == '+';
    return negative;
}

static double read_whole(const char **at) {
    double whole = 0;
    for (; is_digit(**at); ++*at) {
        whole = whole * 10 + (**at - '0');
    }
    return whole;
}

static double read_fraction(const char **at) {
    if (**at != '.' && !(**at == ',' && is_digit((*at)[1]))) {
        return 0;
    }
    double digits = 0;
    int count = 0;
    for (++*at; is_digit(**at); ++*at) {
        if (count < MAX_DECIMALS) {
            digits = digits * 10 + (**at - '0');
            count++;
        }
    }
    return digits * power_of_ten(-count);
}

static int read_exponent(const char **at) {
    const char *next = *at;
    if (!skip_name(&next, "e")) {
        return 0;
    }
    bool negative = skip_sign(&next);
    if (!is_digit(*next)) {
        return 0;
    }
    double size = read_whole(&next);
    *at = next;
    return (negative ? -1 : 1) * (size < MAX_EXPONENT ? (int)size : MAX_EXPONENT);
}

const char *decimal_read(const char *text, DecimalPrecision precision, double *number) {
    bool negative = skip_sign(&text);
    if (skip_name(&text, "nan")) {
        *number = (double)NAN;
    } else if (skip_name(&text, "infinity") || skip_name(&text, "inf")) {
        *number = HUGE_VAL;
    } else if (is_digit(text[*text == '.' || *text == ','])) {
        double whole = read_whole(&text);
        double fraction = read_fraction(&text);
        double power = power_of_ten(read_exponent(&text));
        bool fits = whole <= (double)FLT_MAX && power <= (double)FLT_MAX;
        *number = precision == DECIMAL_FLOAT && fits
                      ? (double)(((float)whole + (float)fraction) * (float)power)
                      : (whole + fraction) * power;
    } else {
        return NULL;
    }
    *number = negative ? -*number : *number;
    return text;
}
