#include "base/text.h"

#include "base/os/os.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char MINUS_SIGN[] = "\xE2\x88\x92";

static void refill(TextReader *reader) {
    reader->buffer_at = 0;
    reader->buffer_end = fread(reader->buffer, 1, sizeof reader->buffer, reader->file);
}

static void detect_encoding(TextReader *reader) {
    refill(reader);
    const unsigned char *start = reader->buffer;
    if (reader->buffer_end < 2) {
        return;
    }
    if (memcmp(start, "\xEF\xBB\xBF", 3) == 0) {
        reader->buffer_at = 3;
    } else if (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0) {
        reader->encoding = start[0] == 0xFF ? TEXT_UTF16_LITTLE : TEXT_UTF16_BIG;
        reader->buffer_at = 2;
    } else if ((start[0] == 0) != (start[1] == 0)) {
        reader->encoding = start[0] ? TEXT_UTF16_LITTLE : TEXT_UTF16_BIG;
    }
}

static TextReader *open_stream(FILE *file, const char *name, ShoalError *error) {
    if (!file) {
        error_reject(error, (Place){name, 0}, "cannot be opened: %s", strerror(errno));
        return NULL;
    }
    TextReader *reader = allocate(1, sizeof *reader, error);
    if (!reader) {
        fclose(file);
        return NULL;
    }
    reader->file = file;
    reader->place.file = name;
    detect_encoding(reader);
    return reader;
}

TextReader *text_open(const char *path, ShoalError *error) {
    return open_stream(os_open(path, "rb"), path, error);
}

TextReader *text_open_memory(const char *name, const char *text, ShoalError *error) {
    return open_stream(os_read_memory(text, strlen(text)), name, error);
}

void text_close(TextReader *reader) {
    if (reader) {
        fclose(reader->file);
        free(reader);
    }
}

static int read_byte(TextReader *reader) {
    if (reader->buffer_at == reader->buffer_end) {
        refill(reader);
    }
    return reader->buffer_at < reader->buffer_end ? reader->buffer[reader->buffer_at++] : EOF;
}

// A byte of UTF-8 or a 16-bit unit of UTF-16.
static int read_unit(TextReader *reader) {
    int first = read_byte(reader);
    if (reader->encoding == TEXT_UTF8 || first == EOF) {
        return first;
    }
    int second = read_byte(reader);
    if (second == EOF) {
        return EOF;
    }
    return reader->encoding == TEXT_UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

// Writes the character that starts with `unit` as UTF-8, and returns its length.
static size_t put_character(TextReader *reader, int unit, char *out) {
    if (reader->encoding == TEXT_UTF8 || unit < 0x80) {
        *out = (char)unit;
        return 1;
    }
    int code = unit;
    if (unit >= 0xD800 && unit < 0xDC00) {
        code = 0x10000 + ((unit & 0x3FF) << 10 | (read_unit(reader) & 0x3FF));
    }
    size_t length = 2 + (size_t)(code >= 0x800) + (size_t)(code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3F));
    }
    out[0] = (char)((0xF00 >> length) | code);
    return length;
}

char *text_read_line(TextReader *reader, ShoalError *error) {
    int unit = read_unit(reader);
    if (reader->after_return && unit == '\n') {
        unit = read_unit(reader);
    }
    bool at_end = unit == EOF;
    reader->place.line += !at_end;

    const size_t longest = sizeof reader->line - 5;
    size_t length = 0;
    for (; unit != EOF && unit != '\n' && unit != '\r' && unit != 0 && length < longest;
         unit = read_unit(reader)) {
        length += put_character(reader, unit, reader->line + length);
    }
    reader->line[length] = '\0';
    reader->after_return = unit == '\r';

    if (ferror(reader->file)) {
        error_reject(error, reader->place, "cannot be read: %s", strerror(errno));
    } else if (unit == 0) {
        error_reject(error, reader->place, "this is not a text file: it holds a zero byte");
    } else if (length >= longest) {
        error_reject(error, reader->place, "the line is longer than %zu bytes", longest);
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

bool text_to_number(const char *text, double *number) {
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
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of two adjacent letters.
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

void nearest_offer(Nearest *nearest, const char *word) {
    // A word that holds all that was typed ("speed", "max_speed") counts as two edits away.
    size_t distance = edit_distance(nearest->typed, word);
    if (strlen(nearest->typed) >= 3 && strstr(word, nearest->typed)) {
        distance = least(distance, 2);
    }
    if (!nearest->word || distance < nearest->distance) {
        nearest->word = word;
        nearest->distance = distance;
    }
}
