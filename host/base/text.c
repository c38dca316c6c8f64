#include "base/text.h"

#include "base/os/os.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char MINUS_SIGN[] = "\xE2\x88\x92";

static void read_raw(TextReader *reader) {
    char *end = reader->raw + reader->raw_size;
    size_t room = sizeof reader->raw - reader->raw_size;
    size_t size = reader->file ? fread(end, 1, room, reader->file) : strnlen(reader->rest, room);
    if (!reader->file) {
        memcpy(end, reader->rest, size);
        reader->rest += size;
    }
    reader->raw_size += size;
}

// False at the end, and where what follows cannot be decoded.
static bool refill(TextReader *reader) {
    read_raw(reader);
    char *from = reader->raw;
    char *to = reader->buffer;
    size_t room = sizeof reader->buffer;
    if (reader->is_utf16) {
        reader->failed =
            !os_utf16_to_utf8(reader->is_big_endian, &from, &reader->raw_size, &to, &room) &&
            to == reader->buffer;
        memmove(reader->raw, from, reader->raw_size);
    } else {
        to = (char *)memcpy(to, from, reader->raw_size) + reader->raw_size;
        reader->raw_size = 0;
    }
    reader->buffer_at = 0;
    reader->buffer_end = (size_t)(to - reader->buffer);
    return reader->buffer_end > 0;
}

// UTF-16 is recognized by its byte-order mark, or by a zero byte in its first character.
static TextReader *begin(TextReader *reader) {
    const char *start = reader->raw;
    read_raw(reader);
    reader->is_big_endian = !start[0] || memcmp(start, "\xFE\xFF", 2) == 0;
    reader->is_utf16 = reader->raw_size >= 2 && (start[0] || start[1]) &&
                       (reader->is_big_endian || !start[1] || memcmp(start, "\xFF\xFE", 2) == 0);
    refill(reader);
    reader->buffer_at = memcmp(reader->buffer, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return reader;
}

TextReader *text_open(const char *path, ShoalError *error) {
    TextReader *reader = allocate(1, sizeof *reader, error);
    if (!reader) {
        return NULL;
    }
    reader->where.file = path;
    reader->file = os_open(path, "rb");
    if (!reader->file) {
        error_reject(error, reader->where, "cannot be opened: %s", os_error_message());
        free(reader);
        return NULL;
    }
    return begin(reader);
}

TextReader *text_open_memory(const char *name, const char *text, ShoalError *error) {
    TextReader *reader = allocate(1, sizeof *reader, error);
    if (!reader) {
        return NULL;
    }
    reader->where.file = name;
    reader->rest = text;
    return begin(reader);
}

void text_close(TextReader *reader) {
    if (reader && reader->file) {
        fclose(reader->file);
    }
    free(reader);
}

static int read_byte(TextReader *reader) {
    return reader->buffer_at < reader->buffer_end || refill(reader)
               ? (unsigned char)reader->buffer[reader->buffer_at++]
               : EOF;
}

char *text_read_line(TextReader *reader, ShoalError *error) {
    int byte = read_byte(reader);
    if (reader->after_return && byte == '\n') {
        byte = read_byte(reader);
    }
    bool at_end = byte == EOF;
    reader->where.line += !at_end;

    const size_t longest = sizeof reader->line - 5;
    size_t length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r' && byte != 0 && length < longest;
         byte = read_byte(reader)) {
        reader->line[length++] = (char)byte;
    }
    reader->line[length] = '\0';
    reader->after_return = byte == '\r';

    if (reader->file && ferror(reader->file)) {
        error_reject(error, reader->where, "cannot be read: %s", os_error_message());
    } else if (reader->failed) {
        error_reject(error, reader->where, "this is not valid UTF-16; save it again as UTF-8");
    } else if (byte == 0) {
        error_reject(error, reader->where, "this is not a text file: it holds a zero byte");
    } else if (length >= longest) {
        error_reject(error, reader->where, "the line is longer than %zu bytes", longest);
    } else {
        return at_end ? NULL : reader->line;
    }
    reader->failed = true;
    return NULL;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text) || strncmp(text, NO_BREAK_SPACE, 2) == 0) {
        text += *text == NO_BREAK_SPACE[0] ? 2 : 1;
    }
    char *end = text + strlen(text);
    for (;;) {
        if (end > text && isspace((unsigned char)end[-1])) {
            end--;
        } else if (end - text >= 2 && strncmp(end - 2, NO_BREAK_SPACE, 2) == 0) {
            end -= 2;
        } else {
            break;
        }
    }
    *end = '\0';
    return text;
}

uint32_t text_next_character(const char **text) {
    static const uint32_t LEAST[] = {0x80, 0x800, 0x10000}; // that needs 2, 3 and 4 bytes
    const unsigned char *bytes = (const unsigned char *)*text;
    int size = 2 + (*bytes >= 0xE0) + (*bytes >= 0xF0);
    uint32_t code = *bytes & (0x7FU >> size);
    bool ok = *bytes >= 0xC0 && *bytes < 0xF8;
    for (int i = 1; ok && i < size; i++) {
        ok = (bytes[i] & 0xC0) == 0x80;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    ok = ok && code >= LEAST[size - 2] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    *text += ok ? size : 1;
    return ok ? code : *bytes;
}

const char *text_to_utf8(const char *text, char *copy, size_t size) {
    *copy = '\0';
    while (*text && strlen(copy) + 4 < size) {
        const char *start = text;
        uint32_t code = text_next_character(&text);
        if (code > 127 && text == start + 1) {
            text_append(copy, size, "%c%c", (int)(0xC0 | code >> 6), (int)(0x80 | (code & 0x3F)));
        } else {
            text_append(copy, size, "%.*s", (int)(text - start), start);
        }
    }
    return copy;
}

// The byte at `i`, in lower case. In UTF-8, Latin-1's capitals are C3 80 to C3 9E.
static int folded(const char *text, size_t i) {
    int byte = (unsigned char)text[i];
    bool accented = i > 0 && (unsigned char)text[i - 1] == 0xC3 && byte >= 0x80 && byte <= 0x9E;
    return accented || (byte >= 'A' && byte <= 'Z') ? byte + 0x20 : byte;
}

bool text_same(const char *a, const char *b) {
    size_t i = 0;
    while (a[i] && folded(a, i) == folded(b, i)) {
        i++;
    }
    return !a[i] && !b[i];
}

// If the digits and the power of ten are both exact as doubles, one multiplication or division
// rounds correctly (Clinger, "How to Read Floating Point Numbers Accurately", 1990). That covers
// most numbers in large files, several times as fast as strtod.
static bool read_short_number(const char *text, double *number) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { MAX_DIGITS = 15, POWER_COUNT = COUNT_OF(POWERS) };
    const char *at = text + (*text == '-' || *text == '+');
    const char *point = NULL;
    int64_t digits = 0;
    int count = 0;
    for (; (*at == '.' && !point) || (*at >= '0' && *at <= '9' && count < MAX_DIGITS); at++) {
        if (*at == '.') {
            point = at;
        } else {
            digits = 10 * digits + (*at - '0');
            count++;
        }
    }
    double exponent = point ? (double)(point + 1 - at) : 0;
    if ((*at == 'e' || *at == 'E') && at[1] > ' ') {
        char *end = NULL;
        exponent += (double)strtol(at + 1, &end, 10);
        at = end;
    }
    if (*at || count == 0 || fabs(exponent) >= POWER_COUNT) {
        return false;
    }
    double power = POWERS[(size_t)fabs(exponent)];
    *number = exponent < 0 ? (double)digits / power : (double)digits * power;
    *number = *text == '-' ? -*number : *number;
    return true;
}

bool text_to_number(const char *text, double *number) {
    if (read_short_number(text, number)) {
        return true;
    }
    bool typeset_minus = strncmp(text, MINUS_SIGN, 3) == 0 && isdigit((unsigned char)text[3]);
    text += typeset_minus ? 3 : 0;
    // strtod also takes hexadecimal, "nan" and "inf".
    if (!*text || text[strspn(text, "0123456789+-.eE")]) {
        return false;
    }
    char *end = NULL;
    *number = typeset_minus ? -strtod(text, &end) : strtod(text, &end);
    return !*end && isfinite(*number);
}

bool text_could_be_thousands(const char *number) {
    number += strspn(number, "+-");
    size_t before = strspn(number, "0123456789");
    return *number != '0' && before >= 1 && before <= 3 &&
           (number[before] == ',' || number[before] == '.') &&
           strspn(number + before + 1, "0123456789") == 3;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    size_t used = strlen(buffer);
    ASSERT(used < size);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Counts insertions, deletions, replacements and swaps of two adjacent letters (Damerau, "A
// Technique for Computer Detection and Correction of Spelling Errors", 1964).
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t rows = strnlen(a, LONGEST);
    size_t columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (folded(a, i - 1) != folded(b, j - 1)));
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] = swapped ? least(best, cost[i - 2][j - 2] + 1) : best;
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *word) {
    // A word that holds all that was typed ("speed", "max_speed") counts as two edits away.
    size_t distance = edit_distance(suggestion->typed, word);
    if (strlen(suggestion->typed) >= 3 && strstr(word, suggestion->typed)) {
        distance = least(distance, 2);
    }
    if (!suggestion->word || distance < suggestion->distance) {
        suggestion->word = word;
        suggestion->distance = distance;
    }
}
