// The panel's rows, made from the key table.
#include "app/viewer/playground.h"

#include "base/text.h"
#include "scene/keys.h"
#include "scene/timeline.h"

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
    size_t offset;        // in the scene
    const void *value;    // as of now, which for a timed key is not the field's
    const UiRange *range; // NULL for the key's own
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

static void ask_for(Row row, const void *value, CommitKind kind) {
    char text[VALUE_TEXT_SIZE];
    value_format(row.key, value, play_scene(row.play), text, sizeof text);
    play_set(row.play, row.section, row.key, text, kind);
}

static bool has_draft(Row row) {
    const Draft *draft = &row.play->draft;
    return draft->key == row.key && strcmp(draft->section, row.section->name) == 0;
}

static void edit_numbers(Row row) {
    Draft *draft = &row.play->draft;
    bool whole = row.key->type == KEY_INTEGER;
    int count = whole ? 1 : (int)value_numbers(row.key);
    double numbers[3] = {0};
    for (int i = 0; i < count; i++) {
        numbers[i] = whole ? *(const uint32_t *)row.value : ((const double *)row.value)[i];
        numbers[i] = has_draft(row) ? draft->numbers[i] : numbers[i];
    }
    UiRange range = row.range ? *row.range : range_of(row);
    range.is_unset = !row.key->default_value && !has_draft(row) &&
                     point_length(point_of(numbers)) == 0 &&
                     !scene_sets(play_scene(row.play), row.section, row.field);
    UiChange change = strcmp(row.key->unit, "sRGB") == 0
                          ? ui_color("##value", numbers, range.is_unset)
                          : ui_numbers("##value", numbers, count, range);
    if (change == UI_SAME) {
        return;
    }
    draft->key = change == UI_DONE ? NULL : row.key;
    memcpy(draft->section, row.section->name, NAME_SIZE);
    memcpy(draft->numbers, numbers, sizeof numbers);
    uint32_t integer = (uint32_t)fmin(fmax(round(numbers[0]), 0), UINT32_MAX);
    if (row.key->timed || change == UI_DONE) {
        ask_for(row, whole ? (const void *)&integer : numbers,
                change == UI_DONE ? COMMIT_FINAL : COMMIT_PREVIEW);
    }
}

// A path is shown and typed from the working folder, and written from the scene's.
static void edit_text(Row row) {
    char text[VALUE_TEXT_SIZE];
    value_format(row.key, row.value, play_scene(row.play), text, sizeof text);
    bool is_path = row.key->type == KEY_PATH;
    if (!ui_text_field("##value", is_path ? "a file's path" : "x y z | x y z", text,
                       is_path ? PATH_SIZE : sizeof text)) {
        return;
    }
    char *typed = text_trim(text);
    char quoted[PATH_SIZE + 2];
    if (is_path) {
        typed += *typed == '"';
        typed[strcspn(typed, "\"")] = '\0';
        document_quote_path(typed, row.play->session.source, quoted);
    }
    const char *value = is_path ? quoted : typed;
    play_set(row.play, row.section, row.key, *typed ? value : NULL, COMMIT_FINAL);
}

static void edit_names(Row row) {
    const Scene *scene = play_scene(row.play);
    SpeciesSet set = *(const SpeciesSet *)row.value;
    char text[256];
    value_format(row.key, &set, scene, text, sizeof text);
    if (!ui_begin_choice("##value", text)) {
        return;
    }
    SpeciesSet chosen = set;
    chosen = ui_item("all", ICON_NONE, NULL, !~set) ? ~(SpeciesSet)0 : chosen;
    chosen = ui_item("none", ICON_NONE, NULL, !set) ? 0 : chosen;
    ui_rule();
    SpeciesSet others = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        others |= (SpeciesSet)(&scene->species[i].section != row.section) << i;
    }
    for (uint32_t i = 0; i < scene->species_count; i++) {
        bool on = set_has(set, i);
        if (set_has(others, i) && ui_switch(scene->species[i].section.name, &on)) {
            chosen = (set & others) ^ (SpeciesSet)1 << i;
        }
    }
    ui_end_list();
    if (chosen != set) {
        ask_for(row, &chosen, COMMIT_FINAL);
    }
}

static void edit_value(Row row) {
    if (row.key->type == KEY_SWITCH) {
        bool on = *(const bool *)row.value;
        if (ui_switch("##value", &on)) {
            ask_for(row, &on, COMMIT_FINAL);
        }
    } else if (row.key->type == KEY_CHOICE) {
        uint32_t choice = *(const uint32_t *)row.value;
        if (ui_choice("##value", row.key->choices, &choice)) {
            ask_for(row, &choice, COMMIT_FINAL);
        }
    } else if (row.key->type == KEY_NAMES) {
        edit_names(row);
    } else if (row.key->type == KEY_PATH || row.key->type == KEY_POINTS) {
        edit_text(row);
    } else {
        edit_numbers(row);
    }
}

// Off is a weight of 0. On is what it was before, or else its default, or else 1.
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
    weight = weight > 0 ? weight : 1;
    ask_for(row, on ? &weight : &(double){0}, COMMIT_FINAL);
}

static void show_key_button(Row row, UiKeyState state) {
    static const char *const HELPS[] = {
        [UI_UNTIMED] = "Key this value now. After that, each change keys its own time.",
        [UI_TIMED] = "Key this value at the present time",
        [UI_KEYED] = "Remove the key at the present time"};
    if (ui_key_button(state)) {
        play_toggle_key(row.play, row.section, row.key);
    }
    ui_help(HELPS[state]);
}

void show_key(Playground *play, const Section *section, const void *field, const char *label,
              const UiRange *range) {
    const Scene *scene = play_scene(play);
    const Key *key = section_key(section, field);
    Row row = {play,  section, key, field, (size_t)((const char *)field - (const char *)scene),
               field, range};
    UiKeyState state = play_key_state(play, section, key);
    Keyframe now;
    if (scene_values(scene, field).count > 0) {
        track_seek(scene_values(scene, field), play_key_time(play, section, key), &now.value);
        row.value = &now.value;
    }
    char help[640] = "";
    text_append(help, sizeof help, "%s.%s%s%s%s: %s.\n\nA right click restores the default%s.",
                section->name, key->name, *key->unit ? " (" : "", key->unit, *key->unit ? ")" : "",
                key->help, state == UI_UNTIMED ? "" : ", and removes its keys");

    ui_push_scope(label ? (const void *)label : key);
    bool on = key->is_weight && *(const double *)row.value > 0;
    if (ui_row(label ? label : key->name, help, label || scene_sets(scene, section, field),
               key->is_weight ? &on : NULL)) {
        switch_rule(row, on);
    }
    bool resets = ui_was_right_clicked();
    edit_value(row);
    ui_help(help);
    if (resets || ui_was_right_clicked()) {
        play_set(play, section, key, NULL, COMMIT_FINAL);
    }
    if (key->timed) {
        show_key_button(row, state);
    }
    ui_pop_scope();
}

// A replay's fish take only their looks from the scene.
static bool applies_to_replay(const Section *section, const Key *key) {
    switch (section->kind) {
    case SECTION_SPECIES:
        return key->offset >= offsetof(SceneSpecies, length) &&
               key->offset <= offsetof(SceneSpecies, up);
    case SECTION_GOAL:
    case SECTION_HOME:
    case SECTION_PATH:
        return !key->is_weight;
    default:
        return true;
    }
}

bool key_applies(const Playground *play, const Section *section, const Key *key) {
    if (section->kind == SECTION_OBSTACLE) {
        return key->type == KEY_PATH || shape_takes(((const SceneObstacle *)section)->shape, key);
    }
    return !session_is_replay(&play->session) || applies_to_replay(section, key);
}
