// Text as people save and type it. Scenes, state files and options are all read through here.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

#define NO_BREAK_SPACE "\xC2\xA0"

// A list such as "1,2,4" on the command line.
enum { MAX_LISTED_NUMBERS = 11 };
typedef struct {
    size_t count;
    uint32_t of[MAX_LISTED_NUMBERS];
} Numbers;

// Reads a file line by line as UTF-8, whether it is UTF-8 or UTF-16, with or without a
// byte-order mark, and whether its lines end in LF, CRLF or CR.
typedef struct {
    FILE *file;       // NULL when reading from memory
    const char *rest; // from memory: the text that is still to be read
    Location where;   // of the line last read
    bool is_utf16, is_big_endian;
    char raw[1 << 13]; // read, and not yet decoded
    size_t raw_size;
    char buffer[1 << 14];
    size_t buffer_at, buffer_end;
    bool after_return;
    bool failed;
    char line[1 << 16];
} TextReader;

// Both borrow their arguments until text_close.
TextReader *text_open(const char *path, ShoalError *error);
TextReader *text_open_memory(const char *name, const char *text, ShoalError *error);
void text_close(TextReader *reader);

// Returns the next line without its ending, or NULL at the end. On an error it also sets `failed`.
char *text_read_line(TextReader *reader, ShoalError *error);

// Cuts white space, no-break spaces included, off both ends in place.
char *text_trim(char *text);

// Decodes the character at `*text`, and advances past it. A byte that is not valid UTF-8 is read as
// Latin-1.
uint32_t text_next_character(const char **text);

// Copies as many characters as fit, decoded as above, as valid UTF-8. Returns `copy`.
const char *text_to_utf8(const char *text, char *copy, size_t size);

// Whether two names are the same, ignoring the case of ASCII and Latin-1 letters.
bool text_same(const char *a, const char *b);

// Reads the whole of `text` as a finite decimal number, correctly rounded.
bool text_to_number(const char *text, double *number);

// Whether a comma or point in a number could mark thousands as well as decimals: "1,500" is one
// and a half in Paris and fifteen hundred in London.
bool text_could_be_thousands(const char *number);

// Appends to the string in `buffer`, cutting off what does not fit.
PRINTF_LIKE(3, 4) void text_append(char *buffer, size_t size, const char *format, ...);

// Finds the known word that a mistyped one most resembles: offer each, then read `word`.
typedef struct {
    const char *typed;
    const char *word;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *word);
