#include "mesh/read/sidecar.h"

#include "base/text.h"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

static size_t folder_length(Word path) {
    while (path.length > 0 && !is_separator(path.start[path.length - 1])) {
        path.length--;
    }
    return path.length;
}

static void join(Word folder, const char *within, Word name, char path[OS_PATH_SIZE]) {
    snprintf(path, OS_PATH_SIZE, "%.*s%s", (int)folder.length, folder.start, within);
    char typed[OS_PATH_SIZE];
    size_t length = name.length < OS_PATH_SIZE ? name.length : OS_PATH_SIZE - 1;
    for (size_t i = 0; i < length; i++) {
        typed[i] = (char)(is_separator(name.start[i]) ? '/' : name.start[i]);
        typed[i] = (char)((unsigned char)typed[i] < ' ' ? '?' : typed[i]);
    }
    typed[length] = '\0';
    size_t used = strlen(path);
    text_to_utf8(typed, path + used, OS_PATH_SIZE - used);
}

static bool exists(const char *path) {
    return os_file_info(path).kind != FILE_ABSENT;
}

bool find_sidecar(const char *owner, Word name, char path[OS_PATH_SIZE]) {
    if (name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"') {
        name = (Word){name.start + 1, name.length - 2};
    }
    Word folder = {owner, folder_length(word_of(owner))};
    Word last = {name.start + folder_length(name), name.length - folder_length(name)};
    bool is_full = name.length >= 2 && (is_separator(name.start[0]) || name.start[1] == ':');
    // A file from elsewhere must not make this machine call another.
    bool is_remote = is_full && is_separator(name.start[1]);
    join(is_full && !is_remote ? word_of("") : folder, "", is_remote ? last : name, path);
    if (exists(path)) {
        return true;
    }
    const char *const places[] = {"", "textures/"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char other[OS_PATH_SIZE];
        join(folder, places[i], last, other);
        if (exists(other)) {
            memcpy(path, other, OS_PATH_SIZE);
            return true;
        }
    }
    return false;
}
