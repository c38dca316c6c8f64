#include "scene/keys.h"

#include "base/text.h"

#include <string.h>

// Words at even indices mean off, and those at odd ones mean on.
static const char *const SWITCH_WORDS[] = {"off", "on", "false", "true", "no",
                                           "yes", "0",  "1",     NULL};

void value_describe_range(const Key *key, char *buffer, size_t size) {
    buffer[0] = '\0';
    if (key->type == KEY_CHOICE) {
        for (size_t i = 0; key->choices[i]; i++) {
            text_append(buffer, size, "%s%s", i ? " | " : "", key->choices[i]);
        }
    } else if (key->type == KEY_SWITCH) {
        text_append(buffer, size, "on | off");
    } else if (key->type == KEY_NAMES) {
        text_append(buffer, size, "species with commas between | all | none");
    } else if (key->type == KEY_PATH) {
        text_append(buffer, size, "a path");
    } else if (key->type == KEY_POINTS) {
        text_append(buffer, size, "up to %d of x y z with | between, each %.10g to %.10g",
                    MAX_PATH_POINTS, key->least, key->most);
    } else {
        text_append(buffer, size, "%.10g to %.10g", key->least, key->most);
    }
}

static bool reject_range(const Key *key, const char *text, Location where, ShoalError *error) {
    char range[256];
    value_describe_range(key, range, sizeof range);
    return REJECT(error, where, "%s cannot be '%s'; it takes %s%s%s", key->name, text, range,
                  *key->unit ? " " : "", key->unit);
}

// A decimal number, with a point or a comma, or a fraction such as 1/60.
static bool parse_number(const Key *key, const char *text, Location where, double *number,
                         ShoalError *error) {
    char copy[PATH_SIZE];
    snprintf(copy, sizeof copy, "%s", text);
    char *comma = strchr(copy, ',');
    if (comma && text_could_be_thousands(copy)) {
        return REJECT(error, where,
                      "%s: the comma in '%s' could mark thousands or decimals; leave it out, or "
                      "use a decimal point",
                      key->name, text);
    }
    if (comma) {
        *comma = '.';
    }
    double divisor = 1;
    char *slash = strchr(copy, '/');
    if (slash) {
        *slash = '\0';
    }
    if (!text_to_number(text_trim(copy), number) ||
        (slash && (!text_to_number(text_trim(slash + 1), &divisor) || divisor == 0))) {
        return REJECT(error, where,
                      "%s: '%s' is not a number; write one like 2, 0.5, 1e6 or 1/60%s", key->name,
                      text, *key->unit ? ", without its unit" : "");
    }
    *number /= divisor;
    return (*number >= key->least && *number <= key->most) || reject_range(key, text, where, error);
}

static bool parse_integer(const Key *key, const char *text, Location where, uint32_t *field,
                          ShoalError *error) {
    double number = 0;
    if (!parse_number(key, text, where, &number, error)) {
        return false;
    }
    *field = (uint32_t)number;
    return *field == number ||
           REJECT(error, where, "%s must be a whole number, not '%s'", key->name, text);
}

// Splits in place, and returns how many parts there were, which may be more than 3.
static size_t split_vector(char *text, const char *separators, char *parts[3]) {
    size_t count = 0;
    char *rest = NULL;
    for (char *part = strtok_r(text, separators, &rest); part;
         part = strtok_r(NULL, separators, &rest), count++) {
        if (count < 3) {
            parts[count] = part;
        }
    }
    return count;
}

static bool parse_vector(const Key *key, const char *text, Location where, double *field,
                         ShoalError *error) {
    // Commas separate, unless that gives more than three numbers: then they are decimal commas.
    char copy[PATH_SIZE];
    char *parts[3];
    snprintf(copy, sizeof copy, "%s", text);
    size_t count = split_vector(copy, " \t,", parts);
    if (count > 3) {
        snprintf(copy, sizeof copy, "%s", text);
        count = split_vector(copy, " \t", parts);
    }
    bool uniform = key->type == KEY_FACTORS && count < 3 && !strpbrk(text, " \t");
    if (count != 3 && !uniform) {
        return REJECT(error, where, "%s takes %sthree numbers, x y z,%s not '%s'", key->name,
                      key->type == KEY_FACTORS ? "one number, or " : "",
                      key->type == KEY_POINTS ? " for each point and | between points," : "", text);
    }
    for (size_t i = 0; i < 3; i++) {
        if (!parse_number(key, uniform ? text : parts[i], where, &field[i], error)) {
            return false;
        }
    }
    return true;
}

static bool parse_points(const Key *key, const char *text, Location where, Polyline *line,
                         ShoalError *error) {
    line->count = 0;
    for (const char *at = text + strspn(text, "\"'"); *at; at += strspn(at, "|\"'")) {
        char copy[PATH_SIZE];
        size_t length = strcspn(at, "|\"'");
        snprintf(copy, sizeof copy, "%.*s", (int)length, at);
        at += length;
        const char *point = text_trim(copy);
        if (*point && line->count == MAX_PATH_POINTS) {
            return REJECT(error, where, "%s takes at most %d points; a `file` may hold more",
                          key->name, MAX_PATH_POINTS);
        }
        if (*point && !parse_vector(key, point, where, line->points[line->count++].at, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_word(const Key *key, const char *const *words, const char *text, Location where,
                       uint32_t *index, ShoalError *error) {
    for (*index = 0; words[*index]; ++*index) {
        if (text_same(words[*index], text)) {
            return true;
        }
    }
    return reject_range(key, text, where, error);
}

bool value_parse(const Key *key, const char *text, Location where, void *field, ShoalError *error) {
    if (key->type == KEY_POINTS && *text) {
        return parse_points(key, text, where, field, error);
    }
    size_t length = strlen(text);
    if (length >= PATH_SIZE) {
        return REJECT(error, where, "the value of %s is longer than %d bytes", key->name,
                      PATH_SIZE - 1);
    }
    char unquoted[PATH_SIZE];
    if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]) {
        snprintf(unquoted, sizeof unquoted, "%.*s", (int)length - 2, text + 1);
        text = unquoted;
    }
    if (!*text) {
        return REJECT(error, where, "%s has no value; %s", key->name,
                      strcmp(key->unit, "sRGB") == 0
                          ? "# starts a comment, and a color is written like 1 0.5 0"
                          : "give one, or leave the key out");
    }

    uint32_t word = 0;
    switch (key->type) {
    case KEY_NUMBER:
        return parse_number(key, text, where, field, error);
    case KEY_INTEGER:
        return parse_integer(key, text, where, field, error);
    case KEY_VECTOR:
    case KEY_FACTORS:
        return parse_vector(key, text, where, field, error);
    case KEY_CHOICE:
        return parse_word(key, key->choices, text, where, field, error);
    case KEY_SWITCH:
        if (!parse_word(key, SWITCH_WORDS, text, where, &word, error)) {
            return false;
        }
        *(bool *)field = word % 2;
        return true;
    case KEY_PATH:
        snprintf(field, PATH_SIZE, "%s", text);
        return true;
    case KEY_POINTS:
    case KEY_NAMES:
        break;
    }
    return FAIL(error, "%s is a list, and needs its scene", key->name);
}

static bool parse_name(const Key *key, const char *name, const Scene *scene, Location where,
                       SpeciesSet *set, ShoalError *error) {
    int species = scene_find_species(scene, name);
    if (species >= 0) {
        *set |= (SpeciesSet)1 << species;
        return true;
    }
    if (text_same(name, "all") || text_same(name, "none")) {
        *set |= text_same(name, "all") ? ~(SpeciesSet)0 : 0;
        return true;
    }
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        suggestion_offer(&suggestion, scene->species[i].section.name);
    }
    return REJECT(error, where, "%s: there is no species named '%s'; did you mean '%s'?%s",
                  key->name, name, suggestion.word,
                  strchr(name, ' ') ? " Put commas between names" : "");
}

bool value_parse_names(const Key *key, char *text, const Scene *scene, Location where,
                       SpeciesSet *set, ShoalError *error) {
    *set = 0;
    char *rest = NULL;
    for (char *name = strtok_r(text, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        name = text_trim(name);
        if (scene_find_species(scene, name) < 0) {
            name += strspn(name, "\"'");
            name[strcspn(name, "\"'")] = '\0';
        }
        if (*name && !parse_name(key, name, scene, where, set, error)) {
            return false;
        }
    }
    return true;
}

size_t value_numbers(const Key *key) {
    return key->type == KEY_VECTOR || key->type == KEY_FACTORS ? 3 : key->type == KEY_NUMBER;
}

size_t value_size(const Key *key) {
    static const size_t SIZES[] = {
        [KEY_INTEGER] = sizeof(uint32_t), [KEY_NAMES] = sizeof(SpeciesSet),
        [KEY_CHOICE] = sizeof(uint32_t),  [KEY_SWITCH] = sizeof(bool),
        [KEY_PATH] = PATH_SIZE,           [KEY_POINTS] = sizeof(Polyline),
    };
    return SIZES[key->type] + value_numbers(key) * sizeof(double);
}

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
