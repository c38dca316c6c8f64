// Text within SVG or HTML.
#ifndef SHOAL_APP_BENCH_MARKUP_H
#define SHOAL_APP_BENCH_MARKUP_H

#include "base/text.h"

#include <string.h>

// Escapes all markup and all that is not ASCII. A control character other than a line feed becomes
// a space.
static inline void markup_write_text(FILE *file, const char *text) {
    while (*text) {
        uint32_t code = text_next_character(&text);
        code = (code < ' ' && code != '\n') || code == 0xFFFE || code == 0xFFFF ? ' ' : code;
        fprintf(file, code < 0x7F && !strchr("<>&\"'", (int)code) ? "%c" : "&#%u;", code);
    }
}

#endif
