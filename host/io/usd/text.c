#include "io/usd/text.h"

#include "base/text.h"

#include <string.h>

// A name with nothing to replace is kept, and any other gets its number, after a second underscore.
void usd_name(const Section *section, uint32_t number, char name[USD_NAME_SIZE]) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *given = section->name;
    bool starts_well = strspn(given, "0123456789") == 0;
    snprintf(name, USD_NAME_SIZE, "%s%s", starts_well ? "" : "_", given);
    for (char *at = name; *(at += strspn(at, PLAIN));) {
        *at = '_';
    }
    if (strcmp(name, given) != 0 || strstr(name, "__")) {
        text_append(name, USD_NAME_SIZE, "__%u", number);
    }
}

void usd_write_string(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        const char *start = text;
        uint32_t code = text_next_character(&text);
        if (code > 0x7F && text == start + 1) {
            fprintf(file, "%c%c", 0xC0 | code >> 6, 0x80 | (code & 0x3F));
        } else if (code < ' ' || code == '"' || code == '\\') {
            fprintf(file, "\\%03o", code);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
    fputc('"', file);
}

void usd_write_vector(FILE *file, float3 v, int digits) {
    fprintf(file, "(%.*g, %.*g, %.*g)", digits, (double)v.x, digits, (double)v.y, digits,
            (double)v.z);
}

bool usd_pour(FILE **spool, FILE *file) {
    char piece[1 << 16];
    bool ok = fflush(*spool) == 0 && !ferror(*spool) && fseek(*spool, 0, SEEK_SET) == 0;
    for (size_t size = 0; ok && (size = fread(piece, 1, sizeof piece, *spool)) > 0;) {
        ok = fwrite(piece, 1, size, file) == size;
    }
    if (ok && !ferror(*spool)) {
        fclose(*spool);
        *spool = NULL;
    }
    return !*spool;
}
