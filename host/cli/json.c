#include "cli/json.h"

#include <stdio.h>

// How many bytes the UTF-8 character at `text` has, or 0 if there is none.
static int character_size(const unsigned char *text) {
    if (*text < 0x80) {
        return 1;
    }
    int size = 2 + (*text >= 0xE0) + (*text >= 0xF0);
    for (int i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return *text >= 0xC2 && *text <= 0xF4 ? size : 0;
}

void json_print_text(const char *name, const char *text) {
    printf("\"%s\": \"", name);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int size = character_size(at);
        if (size == 0 || *at < 0x20 || *at == '"' || *at == '\\') {
            printf("\\u%04x", *at++);
        } else {
            printf("%.*s", size, (const char *)at);
            at += size;
        }
    }
    putchar('"');
}
