#include "scene/edit.h"

#include "scene/keys.h"
#include "scene/text.h"
#include "scene/value.h"

#include <string.h>

static const char *const RESERVED_NAMES[] = {"world", "camera", "water", "sun", "render"};

Scene *scene_create(const char *file, ShoalError *error) {
    Scene *scene = allocate(1, sizeof *scene, error);
    if (scene) {
        scene->file = file;
        scene->world.section = (Section){.kind = SECTION_WORLD, .name = "world"};
        scene->camera.section = (Section){.kind = SECTION_CAMERA, .name = "camera"};
    }
    return scene;
}

// Every section in turn, then NULL.
static Section *section_at(Scene *scene, uint32_t index) {
    Section *single[] = {&scene->world.section, &scene->camera.section};
    if (index < COUNT_OF(single)) {
        return single[index];
    }
    index -= (uint32_t)COUNT_OF(single);
    return index < scene->species_count ? &scene->species[index].section : NULL;
}

static Section *find_section(Scene *scene, const char *name) {
    uint32_t i = 0;
    while (section_at(scene, i) && !text_same(section_at(scene, i)->name, name)) {
        i++;
    }
    return section_at(scene, i);
}

static const SectionType *find_type(const char *word, Place place, ShoalError *error) {
    Nearest nearest = {.typed = word};
    char known[256] = "";
    for (size_t i = 0; i < SECTION_KINDS; i++) {
        const SectionType *type = &SECTION_TYPES[i];
        if (text_same(type->name, word)) {
            return type;
        }
        nearest_offer(&nearest, type->name);
        text_append(known, sizeof known, "%s[%s%s]", i ? ", " : "", type->name,
                    type->repeats ? " NAME" : "");
    }
    if (nearest.distance <= 2) {
        error_reject(error, place, "unknown section '%s'; did you mean '%s'?", word, nearest.word);
    } else {
        error_reject(error, place, "unknown section '%s'; a scene has %s", word, known);
    }
    return NULL;
}

static bool check_name(const SectionType *type, const char *name, Place place, ShoalError *error) {
    if (!type->repeats) {
        return !*name || REJECT(error, place, "[%s] takes no name", type->name);
    }
    if (!*name) {
        return REJECT(error, place, "this section needs a name: [%s NAME]", type->name);
    }
    if (strlen(name) >= NAME_SIZE) {
        return REJECT(error, place, "the name is longer than %d bytes", NAME_SIZE - 1);
    }
    for (size_t i = 0; i < COUNT_OF(RESERVED_NAMES); i++) {
        if (text_same(name, RESERVED_NAMES[i])) {
            return REJECT(error, place, "the name '%s' is reserved; choose another", name);
        }
    }
    return true;
}

Section *scene_open_section(Scene *scene, char *header, Place place, ShoalError *error) {
    char *word = text_trim(header);
    char *name = word + strcspn(word, " \t");
    if (*name) {
        *name = '\0';
        name = text_trim(name + 1);
    }
    const SectionType *type = find_type(word, place, error);
    if (!type || !check_name(type, name, place, error)) {
        return NULL;
    }

    Section *section = find_section(scene, type->repeats ? name : type->name);
    if (section && section->place.file) {
        error_reject(error, place, "'%s' already has a section, on line %ld; keep one",
                     section->name, section->place.line);
        return NULL;
    }
    if (!section) {
        if (scene->species_count == MAX_SPECIES) {
            error_reject(error, place, "a scene holds at most %d species", MAX_SPECIES);
            return NULL;
        }
        section = &scene->species[scene->species_count++].section;
        section->kind = SECTION_SPECIES;
        snprintf(section->name, sizeof section->name, "%s", name);
    }
    section->place = place;
    return section;
}

static const Key *find_key(const SectionType *type, const char *name) {
    for (size_t i = 0; i < type->key_count; i++) {
        if (text_same(type->keys[i].name, name)) {
            return &type->keys[i];
        }
    }
    return NULL;
}

static bool reject_key(const SectionType *type, const char *name, Place place, ShoalError *error) {
    if (strchr(name, '@')) {
        return REJECT(error, place, "'%s': keys cannot change during a run; leave out the @", name);
    }
    for (size_t i = 0; i < SECTION_KINDS; i++) {
        if (find_key(&SECTION_TYPES[i], name)) {
            return REJECT(error, place, "the key '%s' belongs in [%s], not in [%s]", name,
                          SECTION_TYPES[i].name, type->name);
        }
    }
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < type->key_count; i++) {
        nearest_offer(&nearest, type->keys[i].name);
    }
    return REJECT(error, place,
                  "unknown key '%s' in [%s]; did you mean '%s'? `shoal keys` lists all", name,
                  type->name, nearest.word);
}

static bool set_key(Section *section, const char *name, const char *value, Place place,
                    bool replace, ShoalError *error) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    const Key *key = find_key(type, name);
    if (!key) {
        return reject_key(type, name, place, error);
    }
    Place *given = &section->given[key - type->keys];
    if (given->file && !replace) {
        return REJECT(error, place, "%s is given twice, here and on line %ld; keep one", key->name,
                      given->line);
    }
    *given = place;
    return value_parse(key, value, place, (char *)section + key->offset, error);
}

bool section_set(Section *section, const char *name, const char *value, Place place,
                 ShoalError *error) {
    return set_key(section, name, value, place, false, error);
}

bool scene_override(Scene *scene, Override override, ShoalError *error) {
    char text[2 * PATH_SIZE];
    snprintf(text, sizeof text, "%s", override.text);
    char *equals = strchr(text, '=');
    char *dot = NULL;
    for (char *at = text; *at && *at != '=' && *at != '@'; at++) {
        dot = *at == '.' ? at : dot;
    }
    if (!equals || !dot) {
        return REJECT(error, override.place, "'%s' is not NAME.KEY=VALUE, as in world.seed=2",
                      override.text);
    }
    *equals = *dot = '\0';

    const char *name = text_trim(text);
    Section *section = find_section(scene, name);
    if (!section) {
        Nearest nearest = {.typed = name};
        for (uint32_t i = 0; section_at(scene, i); i++) {
            nearest_offer(&nearest, section_at(scene, i)->name);
        }
        return REJECT(error, override.place, "%s has no section named '%s'; did you mean '%s'?",
                      scene->file, name, nearest.word);
    }
    return set_key(section, text_trim(dot + 1), text_trim(equals + 1), override.place, true, error);
}
