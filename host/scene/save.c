#include "scene/save.h"

#include "base/os/os.h"
#include "base/text.h"
#include "scene/files/resource.h"
#include "scene/keys.h"
#include "scene/timeline.h"

#include <stdarg.h>

static void append_number(char *text, size_t size, double number) {
    char digits[32];
    double read = 0;
    int precision = 15;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
    } while (++precision <= 17 && !(text_to_number(digits, &read) && read == number));
    text_append(text, size, "%s%s", *text ? " " : "", digits);
}

static void format_names(SpeciesSet set, const Scene *scene, char *text, size_t size) {
    for (uint32_t i = 0; ~set && i < scene->species_count; i++) {
        if (set_has(set, i)) {
            text_append(text, size, "%s%s", *text ? ", " : "", scene->species[i].section.name);
        }
    }
    if (!*text) {
        text_append(text, size, "%s", set ? "all" : "none");
    }
}

static void format_points(const Polyline *line, char *text, size_t size) {
    for (uint32_t i = 0; i < line->count; i++) {
        text_append(text, size, "%s", i ? " |" : "");
        for (int axis = 0; axis < 3; axis++) {
            append_number(text, size, line->points[i].at[axis]);
        }
    }
}

void value_format(const Key *key, const void *field, const Scene *scene, char *text, size_t size) {
    *text = '\0';
    for (size_t i = 0; i < value_numbers(key); i++) {
        append_number(text, size, ((const double *)field)[i]);
    }
    if (key->type == KEY_INTEGER) {
        text_append(text, size, "%u", *(const uint32_t *)field);
    } else if (key->type == KEY_NAMES) {
        format_names(*(const SpeciesSet *)field, scene, text, size);
    } else if (key->type == KEY_CHOICE) {
        text_append(text, size, "%s", key->choices[*(const uint32_t *)field]);
    } else if (key->type == KEY_SWITCH) {
        text_append(text, size, "%s", *(const bool *)field ? "on" : "off");
    } else if (key->type == KEY_PATH) {
        text_append(text, size, "%s", (const char *)field);
    } else if (key->type == KEY_POINTS) {
        format_points(field, text, size);
    }
}

typedef struct {
    FILE *file; // NULL to write to `text`
    char *text; // NULL to only measure the size
    size_t size, room;
    const Scene *scene;
    bool embeds_points;
} SceneWriter;

PRINTF_LIKE(2, 3) static void put(SceneWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (writer->file) {
        vfprintf(writer->file, format, arguments);
    } else {
        size_t room = writer->room > writer->size ? writer->room - writer->size : 0;
        writer->size +=
            (size_t)vsnprintf(room ? writer->text + writer->size : NULL, room, format, arguments);
    }
    va_end(arguments);
}

static void write_path(SceneWriter *writer, const Key *key, const char *path) {
    char full[OS_PATH_SIZE];
    const Resource *resource = scene_find_resource(writer->scene, RESOURCE_KINDS, path);
    const char *written = resource ? source_file_location(resource->sources) : path;
    if (!resource && !is_in_memory(path) && os_full_path(path, full)) {
        written = full;
    }
    put(writer, "%s = \"%s\"\n", key->name, written);
}

static void write_key(SceneWriter *writer, const Section *section, const Key *key) {
    const void *field = (const char *)section + key->offset;
    char text[VALUE_TEXT_SIZE];
    bool embeds = writer->embeds_points && section->kind == SECTION_PATH;
    if (key->type == KEY_PATH) {
        if (section_has(section, field) && !embeds) {
            write_path(writer, key, field);
        }
    } else if (scene_keeps(writer->scene, section, field) || (embeds && key->type == KEY_POINTS)) {
        value_format(key, field, writer->scene, text, sizeof text);
        put(writer, "%s = %s\n", key->name, text);
    }
    Track track = scene_track(writer->scene, field);
    for (size_t i = 1; i < track.count; i++) {
        char time[32] = "";
        append_number(time, sizeof time, track.first[i].time);
        value_format(key, &track.first[i].value, writer->scene, text, sizeof text);
        put(writer, "%s@%s = %s\n", key->name, time, text);
    }
}

static void write_sections(SceneWriter *writer) {
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section((Scene *)writer->scene, i)); i++) {
        const SectionType *type = &SECTION_TYPES[section->kind];
        bool named = type->most > 1;
        put(writer, "%s[%s%s%s]\n", i ? "\n" : "", type->name, named ? " " : "",
            named ? section->name : "");
        for (size_t key = 0; key < type->key_count; key++) {
            write_key(writer, section, &type->keys[key]);
        }
    }
}

void scene_write(FILE *file, const Scene *scene) {
    write_sections(&(SceneWriter){.file = file, .scene = scene});
}

char *scene_text(const Scene *scene, ShoalError *error) {
    SceneWriter writer = {.scene = scene, .embeds_points = true};
    write_sections(&writer);
    writer.room = writer.size + 1;
    writer.size = 0;
    writer.text = allocate(writer.room, 1, error);
    if (writer.text) {
        write_sections(&writer);
    }
    return writer.text;
}
