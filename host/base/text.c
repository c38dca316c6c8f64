#include "base/text.h"

#include "base/os/os.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char MINUS_SIGN[] = "\xE2\x88\x92";

// False at the end, and where what follows cannot be decoded.
static bool refill(TextReader *reader) {
    reader->raw_size += fread(reader->raw + reader->raw_size, 1,
                              sizeof reader->raw - reader->raw_size, reader->file);
    char *from = reader->raw;
    char *to = reader->buffer;
    size_t room = sizeof reader->buffer;
    if (!reader->is_utf16) {
        to = (char *)memcpy(to, from, reader->raw_size) + reader->raw_size;
        reader->raw_size = 0;
    } else if (iconv(reader->decoder, &from, &reader->raw_size, &to, &room) == (size_t)-1) {
        reader->failed = errno == EILSEQ && to == reader->buffer;
        memmove(reader->raw, from, reader->raw_size);
    }
    reader->buffer_at = 0;
    reader->buffer_end = (size_t)(to - reader->buffer);
    return reader->buffer_end > 0;
}

// iconv must be told the encoding. UTF-16 shows by its byte-order mark, or by a zero beside its
// first letter.
static bool open_decoder(TextReader *reader) {
    const char *start = reader->raw;
    reader->raw_size = fread(reader->raw, 1, 2, reader->file);
    bool is_big = !start[0] || memcmp(start, "\xFE\xFF", 2) == 0;
    if (reader->raw_size == 2 && (start[0] || start[1]) &&
        (is_big || !start[1] || memcmp(start, "\xFF\xFE", 2) == 0)) {
        reader->decoder = iconv_open("UTF-8", is_big ? "UTF-16BE" : "UTF-16LE");
        reader->is_utf16 = (intptr_t)reader->decoder != -1;
        return reader->is_utf16;
    }
    return true;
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
    if (!open_decoder(reader)) {
        error_fail(error, "%s is UTF-16, which this system cannot convert; save it as UTF-8", name);
        text_close(reader);
        return NULL;
    }
    refill(reader);
    reader->buffer_at = memcmp(reader->buffer, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return reader;
}

TextReader *text_open(const char *path, ShoalError *error) {
    return open_stream(os_open(path, "rb"), path, error);
}

TextReader *text_open_memory(const char *name, const char *text, ShoalError *error) {
    return open_stream(os_read_memory(text, strlen(text)), name, error);
}

void text_close(TextReader *reader) {
    if (reader && reader->is_utf16) {
        iconv_close(reader->decoder);
    }
    if (reader) {
        fclose(reader->file);
        free(reader);
    }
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
    reader->place.line += !at_end;

    const size_t longest = sizeof reader->line - 5;
    size_t length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r' && byte != 0 && length < longest;
         byte = read_byte(reader)) {
        reader->line[length++] = (char)byte;
    }
    reader->line[length] = '\0';
    reader->after_return = byte == '\r';

    if (ferror(reader->file)) {
        error_reject(error, reader->place, "cannot be read: %s", strerror(errno));
    } else if (reader->failed) {
        error_reject(error, reader->place, "this is not valid UTF-16; save it again as UTF-8");
    } else if (byte == 0) {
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
