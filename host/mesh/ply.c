#include "mesh/ply.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENTS = 32, MAX_PROPERTIES = 256, LONGEST_WORD = 64 };

typedef struct {
    uint8_t count_width; // bytes; 0 unless it is a list
    uint8_t width;
} Property;

typedef struct {
    uint64_t count;
    size_t property_count;
    Property properties[MAX_PROPERTIES];
} Element;

typedef struct {
    const Asset *asset;
    size_t at;
    bool binary, big_endian;
    size_t element_count;
    Element elements[MAX_ELEMENTS];
    uint64_t face_count;
    char word[LONGEST_WORD];
} Ply;

// The next word of the line, which is empty at its end.
static const char *next_word(Ply *ply) {
    const char *bytes = ply->asset->bytes;
    ply->at += strspn(bytes + ply->at, " \t");
    size_t length = strcspn(bytes + ply->at, " \t\r\n");
    size_t kept = length < LONGEST_WORD ? length : LONGEST_WORD - 1;
    memcpy(ply->word, bytes + ply->at, kept);
    ply->word[kept] = '\0';
    ply->at += length;
    return ply->word;
}

static bool next_line(Ply *ply) {
    ply->at += strcspn(ply->asset->bytes + ply->at, "\r\n");
    if (!ply->asset->bytes[ply->at]) {
        return false;
    }
    ply->at += asset_has(ply->asset, ply->at, "\r\n") ? 2 : 1;
    return true;
}

static bool read_count(Ply *ply, uint64_t *count) {
    char *end = NULL;
    *count = strtoull(next_word(ply), &end, 10);
    return end != ply->word && !*end && *count <= UINT32_MAX;
}

// 0 for a word that names no type.
static uint8_t width_of(const char *type) {
    static const struct {
        const char *name, *alias;
        uint8_t width;
    } types[] = {{"char", "int8", 1},     {"uchar", "uint8", 1},   {"short", "int16", 2},
                 {"ushort", "uint16", 2}, {"int", "int32", 4},     {"uint", "uint32", 4},
                 {"float", "float32", 4}, {"double", "float64", 8}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(type, types[i].name) == 0 || strcmp(type, types[i].alias) == 0) {
            return types[i].width;
        }
    }
    return 0;
}

static bool read_element(Ply *ply) {
    bool faces = strcmp(next_word(ply), "face") == 0;
    uint64_t count = 0;
    if (ply->element_count == MAX_ELEMENTS || !read_count(ply, &count)) {
        return false;
    }
    ply->elements[ply->element_count++].count = count;
    ply->face_count += faces ? count : 0;
    return true;
}

static bool read_property(Ply *ply) {
    Element *element = ply->element_count ? &ply->elements[ply->element_count - 1] : NULL;
    if (!element || element->property_count == MAX_PROPERTIES) {
        return false;
    }
    Property *property = &element->properties[element->property_count++];
    bool list = strcmp(next_word(ply), "list") == 0;
    property->count_width = list ? width_of(next_word(ply)) : 0;
    property->width = width_of(list ? next_word(ply) : ply->word);
    return property->width && (!list || property->count_width);
}

static bool read_header(Ply *ply) {
    if (!text_same(next_word(ply), "ply") || !next_line(ply) ||
        strcmp(next_word(ply), "format") != 0) {
        return false;
    }
    ply->big_endian = strcmp(next_word(ply), "binary_big_endian") == 0;
    ply->binary = ply->big_endian || strcmp(ply->word, "binary_little_endian") == 0;
    bool ok = ply->binary || strcmp(ply->word, "ascii") == 0;
    while (ok && next_line(ply)) {
        if (strcmp(next_word(ply), "end_header") == 0) {
            return next_line(ply);
        }
        if (strcmp(ply->word, "element") == 0) {
            ok = read_element(ply);
        } else if (strcmp(ply->word, "property") == 0) {
            ok = read_property(ply);
        }
    }
    return false;
}

static bool skip_binary(Ply *ply, Property property) {
    size_t left = ply->asset->size - ply->at;
    if (property.count_width > left) {
        return false;
    }
    uint64_t count = property.count_width
                         ? asset_integer(ply->asset, ply->at, property.count_width, ply->big_endian)
                         : 1;
    if (count > left || count * property.width > left - property.count_width) {
        return false;
    }
    ply->at += property.count_width + count * property.width;
    return true;
}

static bool skip_text(Ply *ply, Property property) {
    uint64_t count = 1;
    bool ok = !property.count_width || read_count(ply, &count);
    for (uint64_t i = 0; ok && i < count; i++) {
        ok = *next_word(ply) != '\0';
    }
    return ok;
}

static bool skip_element(Ply *ply, const Element *element) {
    bool ok = element->property_count > 0 || element->count == 0;
    for (uint64_t i = 0; ok && i < element->count; i++) {
        ply->at += ply->binary ? 0 : strspn(ply->asset->bytes + ply->at, "\r\n");
        for (size_t j = 0; ok && j < element->property_count; j++) {
            ok = (ply->binary ? skip_binary : skip_text)(ply, element->properties[j]);
        }
        if (!ply->binary) {
            next_line(ply);
        }
    }
    return ok;
}

bool ply_is_whole(const Asset *asset, uint64_t *face_count) {
    Ply ply = {.asset = asset};
    bool ok = read_header(&ply);
    *face_count += ply.face_count;
    for (size_t i = 0; ok && i < ply.element_count; i++) {
        ok = skip_element(&ply, &ply.elements[i]);
    }
    return ok;
}
