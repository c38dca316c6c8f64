// Scene files. inih splits keys from values; it hides empty sections and cuts long names short,
// so headers are taken as the lines go by on their way to it.
#include "embedded.h"
#include "scene/edit.h"
#include "scene/text.h"

#include <ini.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <threads.h>

enum { LONGEST_LINE = 4096 };

typedef struct {
    Scene *scene;
    Section *section;
    TextReader *text;
    ShoalError *error;
    bool failed;
} Parser;

// Debian's inih keeps its settings in globals.
static void configure_inih(void) {
    ini_max_line = LONGEST_LINE + 3;
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
}

// A comment starts at a # or ; that opens the line or follows a space, outside quotes.
static char *strip_comment(char *line) {
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (!quoted && strchr("#;", *at) && (at == line || strchr(" \t]", at[-1]))) {
            *at = '\0';
            break;
        }
    }
    return text_trim(line);
}

static bool inspect_line(Parser *parser, char *line) {
    Place place = parser->text->place;
    size_t length = strlen(line);
    if (length > LONGEST_LINE) {
        return REJECT(parser->error, place, "the line is longer than %d bytes", LONGEST_LINE);
    }
    if (*line != '[') {
        return !*line || strpbrk(line, "=:") ||
               REJECT(parser->error, place, "expected KEY = VALUE or a [section], not '%.80s'",
                      line);
    }
    if (line[length - 1] != ']') {
        return REJECT(parser->error, place, "a section's header must end with ]");
    }
    line[length - 1] = '\0';
    parser->section = scene_open_section(parser->scene, line + 1, place, parser->error);
    *line = '\0';
    return parser->section != NULL;
}

static char *next_line(char *buffer, int size, void *user) {
    Parser *parser = user;
    char *line = parser->failed ? NULL : text_read_line(parser->text, parser->error);
    if (!line) {
        parser->failed |= parser->text->failed;
        return NULL;
    }
    line = strip_comment(text_trim(line));
    if (!inspect_line(parser, line)) {
        parser->failed = true;
        return NULL;
    }
    snprintf(buffer, (size_t)size, "%s", line);
    return buffer;
}

static int take_key(void *user, const char *section, const char *name, const char *value) {
    (void)section;
    Parser *parser = user;
    Place place = parser->text->place;
    char key[LONGEST_LINE + 1];
    char text[LONGEST_LINE + 1];
    snprintf(key, sizeof key, "%s", name);
    snprintf(text, sizeof text, "%s", value);
    if (parser->section) {
        parser->failed = !section_set(parser->scene, parser->section, text_trim(key),
                                      text_trim(text), place, parser->error);
    } else {
        parser->failed = true;
        error_reject(parser->error, place,
                     "'%s' stands before any section; start with [world] or [species NAME]", name);
    }
    return !parser->failed;
}

// Takes ownership of `text`, which may be NULL after a failure.
static Scene *read_scene(TextReader *text, const Override *overrides, size_t override_count,
                         ShoalError *error) {
    static once_flag configured = ONCE_FLAG_INIT;
    call_once(&configured, configure_inih);

    Scene *scene = text ? scene_create(text->place.file, error) : NULL;
    bool sound = scene != NULL;
    if (sound) {
        Parser parser = {.scene = scene, .text = text, .error = error};
        int bad_line = ini_parse_stream(next_line, &parser, take_key, &parser);
        sound = !parser.failed && (!bad_line || REJECT(error, ((Place){scene->file, bad_line}),
                                                       "expected KEY = VALUE"));
    }
    text_close(text);
    for (size_t i = 0; sound && i < override_count; i++) {
        sound = scene_override(scene, overrides[i], error);
    }
    if (!sound || !scene_settle(scene, error)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

Scene *scene_parse(const char *name, const char *text, const Override *overrides,
                   size_t override_count, ShoalError *error) {
    return read_scene(text_open_memory(name, text, error), overrides, override_count, error);
}

Scene *scene_load(const char *name, const Override *overrides, size_t override_count,
                  ShoalError *error) {
    struct stat info;
    bool exists = stat(name, &info) == 0;
    const char *built_in = embedded_find(embedded_scenes, name);
    if (built_in && (!exists || S_ISDIR(info.st_mode))) {
        return scene_parse(name, built_in, overrides, override_count, error);
    }
    if (!exists && !strpbrk(name, "./")) {
        Nearest nearest = {.typed = name};
        for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
            nearest_offer(&nearest, scene->name);
        }
        error_reject(error, (Place){name, 0},
                     "no such file or built-in scene; did you mean '%s'? `shoal scenes` lists all",
                     nearest.word);
        return NULL;
    }
    return read_scene(text_open(name, error), overrides, override_count, error);
}
