// Changing the keys of a document.
#include "scene/document_lines.h"

#include "scene/save.h"
#include "scene/timeline.h"
#include "scene/value.h"

#include <stdlib.h>
#include <string.h>

// What a section has of a key.
typedef struct {
    bool has_section, has_line, is_timed;
    DocumentLine line; // for the time that was asked for
    size_t room;       // where such a line would go
    char indent[16];   // of the section's keys
} Found;

static Found find(const Document *document, const Section *section, const Key *key, double time) {
    Found found = {0};
    bool has_key = false;
    for (DocumentLine line = {0}; document_next(document, &line);) {
        if (!line_is_in(&line, section) || line.kind < LINE_HEADER) {
            continue;
        }
        found.has_section = true;
        if (line.key == key) {
            found.room = has_key ? found.room : line.whole.start;
            found.room = line.time < time ? line.next : found.room;
            found.is_timed |= line_is_timed(&line);
            has_key = true;
        } else if (!has_key) {
            found.room = line.next;
        }
        if (line.key == key && (time == ALL_TIMES || line.time == fmax(time, 0))) {
            found.has_line = true;
            found.line = line;
        }
        size_t indent = strspn(document->text + line.whole.start, " \t");
        document_copy_span(document, (TextSpan){line.whole.start, line.whole.start + indent},
                           found.indent, sizeof found.indent);
    }
    return found;
}

static void format_at(double time, char text[40]) {
    static const Key TIME = {.type = KEY_NUMBER};
    text[0] = time >= 0 ? '@' : '\0';
    value_format(&TIME, &time, NULL, text + 1, 39);
}

static void insert_line(Document *document, const Found *found, const Key *key, double time,
                        const char *value) {
    char at[40];
    format_at(time == 0 && found->is_timed ? UNTIMED : time, at);
    size_t size = strlen(value) + 4 * (size_t)NAME_SIZE;
    char *line = malloc(size);
    document->failed |= !line;
    if (line) {
        snprintf(line, size, "%s%s%s = %s\n", found->indent, key->name, at, value);
        document_insert(document, found->room, line);
    }
    free(line);
}

void document_set(Document *document, const Section *section, const Key *key, double time,
                  const char *value) {
    Found found = find(document, section, key, time);
    if (!found.has_section) {
        char header[2 * NAME_SIZE];
        snprintf(header, sizeof header, "[%s]\n", section->name); // one that comes once
        document_add(document, section->kind, header);
        found = find(document, section, key, time);
    }
    if (!found.has_line) {
        insert_line(document, &found, key, time, value);
        return;
    }
    document_replace(document, &found.line, found.line.value, value);
    if (time == 0 && !found.is_timed) {
        document_retime(document, section, key, 0, 0);
    }
}

void document_unset(Document *document, const Section *section, const Key *key, double time) {
    for (Found found; !document->failed && (found = find(document, section, key, time)).has_line;) {
        document_drop_line(document, &found.line);
    }
}

void document_retime(Document *document, const Section *section, const Key *key, double from,
                     double to) {
    Found found = find(document, section, key, from);
    char at[40];
    format_at(to, at);
    if (found.has_line) {
        document_replace(document, &found.line, (TextSpan){found.line.name.end, found.line.at.end},
                         at);
    }
}

void document_choose(Document *document, const Section *section, const Key *key, double time,
                     const char *value) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    Edit edit = {EDIT_SET, {EDITED_NAME, 0}, section, key, .text = value};
    for (const Key *other = type->keys; other < type->keys + type->key_count; other++) {
        if (other != key && edit_rules_out(&edit, other)) {
            document_unset(document, section, other, ALL_TIMES);
        }
    }
    document_set(document, section, key, time, value);
}

typedef struct {
    Document *document;
    const Scene *scene;
    char wanted[VALUE_TEXT_SIZE], written[VALUE_TEXT_SIZE];
    Polyline parsed; // the largest value
} Matcher;

// By its value, so that 1/60 is not spelled anew.
static bool is_written(Matcher *matcher, const Key *key, const DocumentLine *line) {
    const Location where = {"", 0};
    ShoalError unread;
    char *text = document_copy_span(matcher->document, line->value, matcher->written,
                                    sizeof matcher->written);
    SpeciesSet set = 0;
    void *parsed = key->type == KEY_NAMES ? (void *)&set : &matcher->parsed;
    bool ok = key->type == KEY_NAMES
                  ? value_parse_names(key, text, matcher->scene, where, &set, &unread)
                  : value_parse(key, text, where, parsed, &unread);
    value_format(key, parsed, matcher->scene, text, sizeof matcher->written);
    return ok && strcmp(text, matcher->wanted) == 0;
}

static void match_value(Matcher *matcher, const Section *section, const Key *key, double time,
                        const void *value) {
    Found found = find(matcher->document, section, key, time);
    value_format(key, value, matcher->scene, matcher->wanted, sizeof matcher->wanted);
    if (!found.has_line || !is_written(matcher, key, &found.line)) {
        document_set(matcher->document, section, key, time, matcher->wanted);
    }
}

static void match_key(Matcher *matcher, const Section *section, const Key *key) {
    const Scene *scene = matcher->scene;
    const void *field = (const char *)section + key->offset;
    if (key->type == KEY_PATH && section_has(section, field)) {
        if (section_location(section, field).file != scene->file) {
            document_quote_path(field, scene->file, matcher->wanted);
            document_set(matcher->document, section, key, UNTIMED, matcher->wanted);
        }
    } else if (scene_keeps(scene, section, field)) {
        match_value(matcher, section, key, UNTIMED, field);
    }
    Track track = scene_track(scene, field);
    for (size_t i = 1; i < track.count; i++) {
        match_value(matcher, section, key, track.first[i].time, &track.first[i].value);
    }
}

void document_match(Document *document, const Scene *scene) {
    Matcher *matcher = calloc(1, sizeof *matcher);
    if (!matcher) {
        document->failed = true;
        return;
    }
    matcher->document = document;
    matcher->scene = scene;
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section((Scene *)scene, i)); i++) {
        const SectionType *type = &SECTION_TYPES[section->kind];
        for (size_t key = 0; key < type->key_count; key++) {
            match_key(matcher, section, &type->keys[key]);
        }
    }
    free(matcher);
}
