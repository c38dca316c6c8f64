#include "mesh/read/gltf/uri.h"

#include "mesh/read/sidecar.h"

#include <stdlib.h>

bool uri_holds_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

static int hex_digit(char letter) {
    if (letter >= '0' && letter <= '9') {
        return letter - '0';
    }
    int lower = letter | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

// Undoes %20 and its like, as far as there is room. Returns the size.
static size_t unescape(const char *text, char *bytes, size_t room) {
    size_t size = 0;
    for (; *text && size < room; size++) {
        bool escaped = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        bytes[size] = (char)(escaped ? 16 * hex_digit(text[1]) + hex_digit(text[2]) : *text);
        text += escaped ? 3 : 1;
    }
    return size;
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    if (letter == '+' || letter == '-') {
        return 62;
    }
    return letter == '/' || letter == '_' ? 63 : -1;
}

// In place.
static bool decode_base64(Asset *data) {
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < data->size; i++) {
        int digit = base64_digit(data->bytes[i]);
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (!strchr("= \r\n", data->bytes[i])) {
            return false;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            data->bytes[size++] = (char)(bits >> bit_count & 0xFF);
        }
    }
    data->size = size;
    data->bytes[size] = '\0';
    return true;
}

bool uri_decode(Gltf *gltf, const char *uri, Asset *data) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return gltf_reject(gltf, "a data URI has no data");
    }
    size_t room = strlen(comma);
    data->bytes = allocate(room, 1, gltf->builder->error);
    if (!data->bytes) {
        return gltf_note(gltf, false);
    }
    data->size = unescape(comma + 1, data->bytes, room - 1);
    if (comma - uri >= 7 && strncmp(comma - 7, ";base64", 7) == 0 && !decode_base64(data)) {
        free(data->bytes);
        data->bytes = NULL;
        return gltf_reject(gltf, "a data URI is not valid base64");
    }
    return true;
}

// Some exporters write a file's name as it is, with any % that it has.
void uri_find(const Gltf *gltf, const char *uri, char path[OS_PATH_SIZE]) {
    char name[OS_PATH_SIZE];
    char literal[OS_PATH_SIZE];
    const char *owner = gltf->builder->file.path;
    if (!find_sidecar(owner, (Word){name, unescape(uri, name, sizeof name)}, path) &&
        find_sidecar(owner, word_of(uri), literal)) {
        memcpy(path, literal, OS_PATH_SIZE);
    }
}

void uri_note_files(Gltf *gltf, GltfTable table) {
    for (uint32_t i = 0; i < gltf->counts[table] && !gltf->failed; i++) {
        const char *uri =
            cJSON_GetStringValue(gltf_member(gltf, gltf->items[table][i].json, "uri"));
        if (uri && !uri_holds_data(uri)) {
            char path[OS_PATH_SIZE];
            uri_find(gltf, uri, path);
            gltf_note(gltf, mesh_builder_note(gltf->builder, path));
        }
    }
}
