#include "app/cli/json.h"

#include "base/text.h"

void json_print_text(const char *name, const char *text) {
    printf("\"%s\": \"", name);
    while (*text) {
        const char *start = text;
        uint32_t code = text_next_character(&text);
        if (code < ' ' || code == '"' || code == '\\' || (code > 0x7F && text == start + 1)) {
            printf("\\u%04x", code);
        } else {
            printf("%.*s", (int)(text - start), start);
        }
    }
    putchar('"');
}
