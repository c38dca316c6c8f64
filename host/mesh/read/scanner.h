// The words, lines and binary numbers of a mesh file in memory. Unlike with a TextReader, a line
// may have any length, and binary data may follow the text.
#pragma once

#include "base/asset.h"
#include "base/hash.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// ---- Text ----

typedef struct {
    const char *start;
    size_t length;
} Word;

// A copy reads ahead without moving the original. The text ends at a zero byte.
typedef struct {
    const Asset *file;
    const char *at;
    uint32_t line;
    bool is_wavefront; // # starts a comment, and a backslash joins two lines
} Scanner;

bool scanner_is_utf16(const Asset *file);

// Replaces the bytes of a file in UTF-16 by UTF-8.
bool scanner_convert(Asset *file, ShoalError *error);

Scanner scanner_start(const Asset *file, bool is_wavefront);

// Skips the rest of this line. Returns false at the end of the text.
bool scanner_next_line(Scanner *scanner);

// Moves to the last of the lines that backslashes join to this one.
void scanner_skip_joined(Scanner *scanner);

// Empty at the end of the line.
Word scanner_word(Scanner *scanner);

// The next word on this line or a later one. Empty at the end of the text.
Word scanner_next_word(Scanner *scanner);

// All that is left of the line, without the blanks around it.
Word scanner_rest(Scanner *scanner);

// Reads a number if one comes next on the line. Otherwise it returns false and does not move. A
// decimal comma is allowed. "nan" and "inf" count as numbers, since exporters write them in unused
// fields.
bool scanner_number(Scanner *scanner, double *number);

// Rejects what comes next, which should have been `expected`. Always false.
bool scanner_reject(const Scanner *scanner, const char *expected, ShoalError *error);

// `keyword` is in lower case, and the word may be in either.
bool word_is(Word word, const char *keyword);

static inline Word word_of(const char *text) {
    return (Word){text, strlen(text)};
}

static inline uint64_t word_hash(Word word) {
    return hash_bytes(HASH_START, word.start, word.length);
}

enum { QUOTE_SIZE = 64 };

// Copies the word's start for a message, with ? for unprintable bytes. Returns `quote`.
const char *word_quote(Word word, char quote[QUOTE_SIZE]);

// ---- Binary numbers ----

typedef enum { SCALAR_UNSIGNED, SCALAR_SIGNED, SCALAR_REAL } ScalarKind;

typedef struct {
    uint8_t size; // bytes: up to 4 for an integer, 4 or 8 for a real
    ScalarKind kind;
} ScalarType;

// The value that stands for 1 in a normalized integer of this type.
static inline double scalar_full(ScalarType type) {
    uint64_t ones = ((UINT64_C(1) << 4 * type.size) << 4 * type.size) - 1;
    return type.kind == SCALAR_REAL ? 1 : (double)(ones >> (type.kind == SCALAR_SIGNED));
}

static inline double scalar_read(const void *from, ScalarType type, bool big_endian) {
    const uint8_t *bytes = from;
    uint64_t bits = 0;
    for (int i = 0; i < type.size; i++) {
        bits = bits << 8 | bytes[big_endian ? i : type.size - 1 - i];
    }
    if (type.kind != SCALAR_REAL) {
        double full = scalar_full(type);
        return (double)bits > full ? (double)bits - 2 * (full + 1) : (double)bits;
    }
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.size == sizeof wide ? wide : (double)narrow;
}
