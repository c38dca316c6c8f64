#include "mesh/read/scanner.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

// Without a byte-order mark, UTF-16 is recognized by a zero byte in each of the first characters.
bool scanner_is_utf16(const Asset *file) {
    enum { SAMPLE_SIZE = 96 }; // past the header of a binary STL
    size_t at = 0;
    while (at + 1 < file->size && at < SAMPLE_SIZE && !file->bytes[at] != !file->bytes[at + 1]) {
        at += 2;
    }
    return asset_has(file, 0, "\xFF\xFE") || asset_has(file, 0, "\xFE\xFF") || at == SAMPLE_SIZE ||
           at == file->size;
}

bool scanner_convert(Asset *file, ShoalError *error) {
    if (!scanner_is_utf16(file)) {
        return true;
    }
    size_t room = file->size / 2 * 3 + 2;
    char *text = allocate(room, 1, error);
    TextReader *reader = text ? text_open(file->path, error) : NULL;
    size_t size = 0;
    const char *line = NULL;
    while (reader && (line = text_read_line(reader, error)) && size + strlen(line) + 1 < room) {
        size += (size_t)snprintf(text + size, room - size, "%s\n", line);
    }
    bool ok = reader && ((!line && !reader->failed) ||
                         REJECT_ASSET(file, error, "is not plain text; export it again, in UTF-8"));
    text_close(reader);
    free(ok ? file->bytes : text);
    if (ok) {
        file->bytes = text;
        file->size = size;
    }
    return ok;
}

Scanner scanner_start(const Asset *file, bool is_wavefront) {
    return (Scanner){file, file->bytes, 1, is_wavefront};
}

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r' || letter == '\0';
}

// The size of the blank at `at` in bytes, or 0. A byte-order mark counts as a blank, since
// concatenated files have one inside them.
static size_t blank_size(const char *at) {
    if (*at > ' ' && *at <= '~') {
        return 0;
    }
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v') {
        return 1;
    }
    if (strncmp(at, NO_BREAK_SPACE, 2) == 0) {
        return 2;
    }
    return strncmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool joins_lines(const Scanner *scanner, const char *at) {
    return scanner->is_wavefront && *at == '\\' && ends_line(at[1 + strspn(at + 1, " \t")]);
}

static bool ends_word(const Scanner *scanner, const char *at) {
    return ends_line(*at) || blank_size(at) || joins_lines(scanner, at);
}

bool scanner_next_line(Scanner *scanner) {
    scanner->at += strcspn(scanner->at, "\r\n");
    if (!*scanner->at) {
        return false;
    }
    scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    scanner->line++;
    return true;
}

static void skip_blanks(Scanner *scanner) {
    do {
        for (size_t size = 0; (size = blank_size(scanner->at));) {
            scanner->at += size;
        }
    } while (joins_lines(scanner, scanner->at) && scanner_next_line(scanner));
}

Word scanner_word(Scanner *scanner) {
    skip_blanks(scanner);
    const char *start = scanner->at;
    bool is_comment = scanner->is_wavefront && *start == '#';
    while (!is_comment && !ends_word(scanner, scanner->at)) {
        scanner->at++;
    }
    return (Word){start, (size_t)(scanner->at - start)};
}

Word scanner_next_word(Scanner *scanner) {
    Word word = scanner_word(scanner);
    while (!word.length && scanner_next_line(scanner)) {
        word = scanner_word(scanner);
    }
    return word;
}

void scanner_skip_joined(Scanner *scanner) {
    bool continues = scanner->at[strcspn(scanner->at, "\\\r\n")] == '\\';
    while (continues) {
        continues = scanner_word(scanner).length > 0;
    }
}

Word scanner_rest(Scanner *scanner) {
    skip_blanks(scanner);
    Word rest = {scanner->at, 0};
    while (!ends_line(*scanner->at)) {
        size_t blank = blank_size(scanner->at);
        scanner->at += blank ? blank : 1;
        rest.length = blank ? rest.length : (size_t)(scanner->at - rest.start);
    }
    return rest;
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static const char *skip_sign(const char *at) {
    return at + (*at == '-' || *at == '+');
}

static const char *skip_digits(const char *at) {
    while (is_digit(*at)) {
        at++;
    }
    return at;
}

// These two return where the number ends, or NULL if none starts here.
static const char *read_decimal(const char *start, double *number) {
    const char *point = skip_digits(skip_sign(start));
    bool has_point = *point == '.' || (*point == ',' && is_digit(point[1]));
    const char *end = has_point ? skip_digits(point + 1) : point;
    if (*end == 'e' || *end == 'E') {
        end = skip_digits(skip_sign(end + 1));
    }
    char text[512]; // "%f" writes up to 317 bytes
    size_t length = (size_t)(end - start);
    if (length >= sizeof text) {
        return NULL;
    }
    memcpy(text, start, length);
    text[length] = '\0';
    if (has_point) {
        text[point - start] = '.';
    }
    return text_to_number(text, number) ? end : NULL;
}

static const char *read_not_finite(const char *start, double *number) {
    Word name = {skip_sign(start), 0};
    name.length = strspn(name.start, "afintyAFINTY");
    bool is_nan = word_is(name, "nan");
    if (!is_nan && !word_is(name, "inf") && !word_is(name, "infinity")) {
        return NULL;
    }
    *number = is_nan ? (double)NAN : *start == '-' ? -HUGE_VAL : HUGE_VAL;
    return name.start + name.length;
}

bool scanner_number(Scanner *scanner, double *number) {
    skip_blanks(scanner);
    if (ends_line(*scanner->at)) {
        return false;
    }
    const char *end = read_decimal(scanner->at, number);
    end = end ? end : read_not_finite(scanner->at, number);
    // People put commas between numbers, and in fixed-width columns a minus sign replaces the
    // blank.
    end = end && *end == ',' ? end + 1 : end;
    bool ok = end && (ends_word(scanner, end) || *end == '-' || *end == '#');
    ok = ok && !(*end == '#' && end[-1] == '.'); // 1.#INF
    scanner->at = ok ? end : scanner->at;
    return ok;
}

bool scanner_reject(const Scanner *scanner, const char *expected, ShoalError *error) {
    Scanner ahead = *scanner;
    Word word = scanner_word(&ahead);
    if (!word.length || !*ahead.at) {
        return REJECT_ASSET(scanner->file, error,
                            "is cut short on line %u, where %s should be; export it again",
                            ahead.line, expected);
    }
    char quote[QUOTE_SIZE];
    return REJECT_ASSET(scanner->file, error,
                        "has `%s` on line %u, where %s should be; export it again",
                        word_quote(word, quote), ahead.line, expected);
}

bool word_is(Word word, const char *keyword) {
    for (size_t i = 0; i < word.length; i++) {
        int letter = (unsigned char)word.start[i];
        if ((letter >= 'A' && letter <= 'Z' ? letter + 0x20 : letter) != keyword[i]) {
            return false;
        }
    }
    return !keyword[word.length];
}

const char *word_quote(Word word, char quote[QUOTE_SIZE]) {
    size_t length = word.length < QUOTE_SIZE ? word.length : QUOTE_SIZE - 1;
    for (size_t i = 0; i < length; i++) {
        quote[i] = (char)(word.start[i] >= ' ' && word.start[i] <= '~' ? word.start[i] : '?');
    }
    quote[length] = '\0';
    return quote;
}
