// The panel's rows, made from the key table.
#include "app/viewer/playground.h"

#include "app/viewer/ui.h"
#include "base/text.h"
#include "scene/timeline.h"
#include "scene/value.h"

#include <math.h>
#include <string.h>

static const double HEADROOM = 5;  // times its default, that a slider reaches
static const double LOG_SPAN = 20; // times, each way, for a logarithmic one
static const double TANK_LENGTHS = 500;
static const double MAX_DRAGGED_FISH = 2e6;
static const double MAX_DRAGGED_NUMBER = 1000;

// A key of a section of the session's scene.
typedef struct {
    Playground *play;
    const Section *section;
    const Key *key;
    const void *field;
    size_t offset;     // in the scene
    const void *value; // as of now, which for a timed key is not the field's
} Row;

// How far from 0 an evenly divided slider reaches.
static double reach_of(Row row, double default_value, double side) {
    const Key *key = row.key;
    if (key->is_weight || key->most <= 1) {
        return HEADROOM;
    }
    if (strcmp(key->unit, "deg") == 0) {
        return key->least < 0 ? 180 : 360;
    }
    if (strcmp(key->unit, "m") != 0 || key->scaling != SCALES_NOT) {
        return default_value > 0 ? HEADROOM * default_value : HEADROOM / 2;
    }
    // The tank's own slider must not move with the tank.
    return row.section->kind == SECTION_WORLD
               ? TANK_LENGTHS * scene_shortest_length(play_scene(row.play))
               : side / 2;
}

// A key's whole range is what the model can bear. A slider covers the part that is of use.
static UiRange range_of(Row row) {
    const Key *key = row.key;
    const double *size = play_scene(row.play)->world.size;
    double side = fmax(size[0], fmax(size[1], size[2]));
    double default_value = key_default(row.section, key);
    UiRange range = {key->least, key->most, .logarithmic = true, .whole = key->type == KEY_INTEGER,
                     .unit = key->unit};
    if (range.whole) {
        range.most = fmin(key->most, key->most == MAX_FISH ? MAX_DRAGGED_FISH : MAX_DRAGGED_NUMBER);
    } else if (key->least > 0 && key->most > LOG_SPAN * LOG_SPAN * key->least) {
        double middle = default_value > 0 ? default_value : (key->type == KEY_FACTORS ? 1 : side);
        range.least = fmax(key->least, middle / LOG_SPAN);
        range.most = fmin(key->most, middle * LOG_SPAN);
    } else {
        double reach = reach_of(row, default_value, side);
        range = (UiRange){fmax(key->least, -reach), fmin(key->most, reach), .unit = key->unit};
    }
    return range;
}

static void ask_for(Row row, const void *value) {
    char text[VALUE_TEXT_SIZE];
    value_format(row.key, value, play_scene(row.play), text, sizeof text);
    play_ask(row.play, row.section, row.field, text);
}

// A key that cannot be timed needs a new world, which is too slow to follow a drag.
static void edit_numbers(Row row) {
    Draft *draft = &row.play->draft;
    bool whole = row.key->type == KEY_INTEGER;
    int count = whole ? 1 : (int)value_numbers(row.key);
    double numbers[3] = {0};
    for (int i = 0; i < count; i++) {
        numbers[i] = whole ? *(const uint32_t *)row.value : ((const double *)row.value)[i];
        numbers[i] = draft->field == row.offset ? draft->numbers[i] : numbers[i];
    }
    bool changed = strcmp(row.key->unit, "sRGB") == 0
                       ? ui_color("##value", numbers)
                       : ui_sliders("##value", numbers, count, range_of(row));
    if (changed && !row.key->timed) {
        draft->field = row.offset;
        memcpy(draft->numbers, numbers, sizeof numbers);
    }
    if (row.key->timed ? changed : ui_was_let_go()) {
        uint32_t integer = (uint32_t)fmin(fmax(round(numbers[0]), 0), UINT32_MAX);
        ask_for(row, whole ? (const void *)&integer : numbers);
        draft->field = 0;
    }
}

static void edit_text(Row row) {
    Draft *draft = &row.play->draft;
    char text[VALUE_TEXT_SIZE];
    value_format(row.key, row.value, play_scene(row.play), text, sizeof text);
    if (ui_text_field("##value", text, sizeof text)) {
        draft->field = row.offset;
        memcpy(draft->text, text, sizeof text);
    }
    if (ui_was_let_go() && draft->field == row.offset) {
        play_ask(row.play, row.section, row.field, *draft->text ? draft->text : NULL);
        draft->field = 0;
    }
}

static void edit_value(Row row) {
    if (row.key->type == KEY_SWITCH) {
        bool on = *(const bool *)row.value;
        if (ui_switch("##value", &on)) {
            ask_for(row, &on);
        }
    } else if (row.key->type == KEY_CHOICE) {
        uint32_t choice = *(const uint32_t *)row.value;
        if (ui_choice("##value", row.key->choices, &choice)) {
            ask_for(row, &choice);
        }
    } else if (row.key->type == KEY_NAMES || row.key->type == KEY_PATH ||
               row.key->type == KEY_POINTS) {
        edit_text(row);
    } else {
        edit_numbers(row);
    }
}

// Off is a weight of 0. On is what it was before, or else its default.
static void switch_rule(Row row, bool on) {
    size_t slot = 0;
    while (slot + 1 < MAX_SWITCHED_OFF && row.play->switched_off[slot].field &&
           row.play->switched_off[slot].field != row.offset) {
        slot++;
    }
    bool known = row.play->switched_off[slot].field == row.offset;
    double weight = known ? row.play->switched_off[slot].weight : key_default(row.section, row.key);
    if (!on) {
        row.play->switched_off[slot].field = row.offset;
        row.play->switched_off[slot].weight = *(const double *)row.value;
    }
    ask_for(row, on ? &weight : &(double){0});
}

void show_key(Playground *play, const Section *section, const void *field, const char *label) {
    const Scene *scene = play_scene(play);
    size_t offset = (size_t)((const char *)field - (const char *)scene);
    Row row = {play,  section, section_key(section, field),
               field, offset,  (const char *)&play_world(play)->model.moment->now + offset};
    bool timed = scene_track(scene, field).count > 0;
    char name[64];
    char help[512] = "";
    snprintf(name, sizeof name, "%s%s", label ? label : row.key->name, timed ? " @" : "");
    text_append(help, sizeof help, "%s%s%s%s: %s.\n\n%sA right click restores the default.",
                row.key->name, *row.key->unit ? " (" : "", row.key->unit, *row.key->unit ? ")" : "",
                row.key->help, timed ? "It is timed. A change replaces its timed values.\n" : "");

    ui_push_scope(row.key);
    bool on = row.key->is_weight && *(const double *)row.value > 0;
    if (ui_label(name, help, label || timed || section_has(section, field),
                 row.key->is_weight ? &on : NULL)) {
        switch_rule(row, on);
    }
    bool resets = ui_was_right_clicked();
    edit_value(row);
    ui_help(help);
    if (resets || ui_was_right_clicked()) {
        play_ask(play, section, field, NULL);
    }
    ui_pop_scope();
}

// Keys from `first` up to the next that starts a group. Returns that one.
static const Key *show_group(Playground *play, const Section *section, const Key *first,
                             const Key *end, bool open) {
    const Key *key = first;
    do {
        if (open) {
            show_key(play, section, (const char *)section + key->offset, NULL);
        }
    } while (++key < end && !key->group);
    return key;
}

void show_section(Playground *play, const Section *section, bool open_at_first) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    char label[2 * NAME_SIZE];
    snprintf(label, sizeof label, "[%s%s%s]", type->name, type->most > 1 ? " " : "",
             type->most > 1 ? section->name : "");
    if (!ui_section(label, open_at_first)) {
        return;
    }
    ui_push_named_scope(label);
    if (section->kind == SECTION_SPECIES) {
        const SceneSpecies *species = (const SceneSpecies *)section;
        const void *chief[] = {&species->count, &species->separation, &species->alignment,
                               &species->cohesion, &species->wander};
        for (size_t i = 0; i < COUNT_OF(chief); i++) {
            show_key(play, section, chief[i], NULL);
        }
    }
    const Key *end = type->keys + type->key_count;
    for (const Key *key = type->keys; key < end;) {
        const char *group = key->group;
        bool open = !group || ui_branch(group);
        key = show_group(play, section, key, end, open);
        if (group && open) {
            ui_end_branch();
        }
    }
    ui_pop_scope();
}
