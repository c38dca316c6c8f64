// Scene files. inih would do little here, and its line limit is a global of the whole process.
#include "base/embedded.h"
#include "base/os/os.h"
#include "base/text.h"
#include "scene/builder.h"

#include <string.h>

enum { LONGEST_LINE = 32768 };

// A comment starts at a # or ; that opens the line or follows a space, outside quotes.
size_t comment_start(const char *line, size_t length) {
    bool quoted = false;
    for (const char *at = line; at < line + length; at++) {
        quoted ^= *at == '"';
        bool follows_space = at == line || strchr(" \t]", at[-1]) ||
                             (at > line + 1 && strncmp(at - 2, NO_BREAK_SPACE, 2) == 0);
        if (!quoted && strchr("#;", *at) && follows_space) {
            return (size_t)(at - line);
        }
    }
    return length;
}

static char *strip_comment(char *line) {
    line[comment_start(line, strlen(line))] = '\0';
    return text_trim(line);
}

// `section` is the one that is open, or NULL.
static bool read_line(Scene *scene, Section **section, char *line, Location where,
                      ShoalError *error) {
    size_t length = strlen(line);
    if (length > LONGEST_LINE) {
        return REJECT(error, where, "the line is longer than %d bytes", LONGEST_LINE);
    }
    if (*line == '[') {
        if (line[length - 1] != ']') {
            return REJECT(error, where, "a section's header must end with ]");
        }
        line[length - 1] = '\0';
        *section = scene_open_section(scene, line + 1, where, error);
        return *section != NULL;
    }
    char *sign = strpbrk(line, "=:");
    if (!sign) {
        return !*line ||
               REJECT(error, where, "expected KEY = VALUE or a [section], not '%.80s'", line);
    }
    *sign = '\0';
    char *key = text_trim(line);
    return *section ? section_set(scene, *section, key, text_trim(sign + 1), where, error)
                    : REJECT(error, where,
                             "'%s' stands before any section; start with [world] or [species NAME]",
                             key);
}

bool scene_read(Scene *scene, TextReader *text, ShoalError *error) {
    Section *section = NULL;
    bool ok = scene && text;
    for (char *line = NULL; ok && (line = text_read_line(text, error));) {
        ok = read_line(scene, &section, strip_comment(text_trim(line)), text->where, error);
    }
    ok = ok && !text->failed;
    text_close(text);
    return ok;
}

static TextReader *open_scene(const char *name, ShoalError *error) {
    FileKind kind = os_file_info(name).kind;
    bool exists = kind != FILE_ABSENT;
    const char *built_in = embedded_find(embedded_scenes, name);
    if (built_in && (!exists || kind == FILE_FOLDER)) {
        return text_open_memory(name, built_in, error);
    }
    if (!exists && !strpbrk(name, "./\\")) {
        Nearest nearest = {.typed = name};
        for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
            nearest_offer(&nearest, scene->name);
        }
        error_reject(error, (Location){name, 0},
                     "no such file or built-in scene; did you mean '%s'? `shoal scenes` lists all",
                     nearest.word);
        return NULL;
    }
    return text_open(name, error);
}

static Scene *keep_if(bool ok, Scene *scene) {
    if (!ok) {
        scene_free(scene);
    }
    return ok ? scene : NULL;
}

Scene *scene_draft(const char *name, const char *text, const Override *overrides,
                   size_t override_count, ShoalError *error) {
    TextReader *reader = text ? text_open_memory(name, text, error) : open_scene(name, error);
    Scene *scene = reader ? scene_create(name, error) : NULL;
    bool ok =
        scene_read(scene, reader, error) && (text || path_list_add(&scene->inputs, name, error));
    for (size_t i = 0; ok && i < override_count; i++) {
        ok = scene_override(scene, overrides[i], error);
    }
    return keep_if(ok, scene);
}

Scene *scene_parse(const char *name, const char *text, const Override *overrides,
                   size_t override_count, ShoalError *error) {
    Scene *scene = scene_draft(name, text, overrides, override_count, error);
    return keep_if(scene && scene_finalize(scene, error), scene);
}

Scene *scene_load(const char *name, const Override *overrides, size_t override_count,
                  ShoalError *error) {
    return scene_parse(name, NULL, overrides, override_count, error);
}
