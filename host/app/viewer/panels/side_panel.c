// The keys of the section that is selected, with those that matter most at the top.
#include "app/viewer/playground.h"

#include <string.h>

static const UiRange PREDATORS = {0, 12, .whole = true, .unit = ""};

static void show_name(Playground *play, const Section *section) {
    char name[NAME_SIZE];
    memcpy(name, section->name, NAME_SIZE);
    if (play->focuses_name) {
        ui_focus_next();
    }
    ui_next_width(-68);
    if (ui_text_field("##name", "a name", name, sizeof name)) {
        play_rename(play, section, name);
    }
    ui_help("Its name, by which lists and --set know it (F2)");
    ui_same_line();
    bool duplicates = ui_button("##Duplicate", ICON_COPY, UI_QUIET);
    ui_help("Duplicate (Ctrl+D)");
    ui_same_line();
    bool deletes = ui_button("##Delete", ICON_DELETE, UI_QUIET);
    ui_help("Delete (Del)");
    if (duplicates || deletes) {
        play_select(play, section->name);
        play_press(play, deletes ? PRESS_DELETE : PRESS_DUPLICATE);
    }
    ui_space(2);
}

// The count of the species that hunts this one, which is added if there is none.
static void show_predators(Playground *play, const SceneSpecies *prey) {
    const SceneSpecies *predator = find_predator(play_scene(play), prey);
    if (predator) {
        UiRange range = PREDATORS;
        range.most = predator->count > range.most ? 2.0 * predator->count : range.most;
        show_key(play, &predator->section, &predator->count, "predators", &range);
        return;
    }
    double *count = &play->draft.predators;
    ui_row("predators", "How many sharks hunt this species", true, NULL);
    UiChange change = ui_numbers("##value", count, 1, PREDATORS);
    if (change == UI_DONE && *count >= 1) {
        play_add_predators(play, prey, (uint32_t)fmin(*count, MAX_FISH));
    }
    *count = change == UI_DONE ? 0 : *count;
}

static void show_essentials(Playground *play, const SceneSpecies *species) {
    const Section *section = &species->section;
    ui_push_named_scope("essentials");
    show_key(play, section, &species->count, "fish", NULL);
    show_key(play, section, &species->separation, "separation", NULL);
    show_key(play, section, &species->alignment, "alignment", NULL);
    show_key(play, section, &species->cohesion, "cohesion", NULL);
    if (!species->hunts) {
        show_predators(play, species);
    }
    ui_pop_scope();
    ui_space(4);
}

static void show_buttons(Playground *play, const Section *section) {
    if (section->kind == SECTION_CAMERA) {
        if (ui_button("Use this view", ICON_NONE, UI_NORMAL)) {
            play_keep_view(play, false);
        }
        ui_help("Looking around changes nothing. This makes the view the scene's camera.");
        ui_same_line();
        if (ui_button("Key this view", ICON_NONE, UI_NORMAL)) {
            play_keep_view(play, true);
        }
        ui_help("The camera comes to this view at the present time (I)");
    } else if (section->kind == SECTION_PATH && !*((const ScenePath *)section)->file) {
        if (ui_button("Add a point", ICON_ADD, UI_NORMAL)) {
            play_add_point(play);
        }
        ui_help("After the one that is selected. Drag points in the picture; Del removes one.");
    } else if (section->kind == SECTION_WORLD && !session_is_replay(&play->session)) {
        if (ui_button("New seed", ICON_NONE, UI_NORMAL)) {
            play_press(play, PRESS_NEW_SEED);
        }
        ui_help("Starts again, with other random choices");
    }
}

// Keys from `first` up to the next that starts a group. Returns that one.
static const Key *show_group(Playground *play, const Section *section, const Key *first) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    const Key *end = first;
    bool any_applies = false;
    do {
        any_applies |= key_applies(play, section, end);
    } while (++end < type->keys + type->key_count && !end->group);
    bool is_open = any_applies &&
                   (!first->group || ui_branch(first->group, session_is_replay(&play->session)));
    for (const Key *key = first; is_open && key < end; key++) {
        if (key_applies(play, section, key)) {
            show_key(play, section, (const char *)section + key->offset, NULL, NULL);
        }
    }
    if (is_open) {
        ui_space(2);
    }
    return end;
}

void show_inspector(Playground *play) {
    const Section *section =
        play_selection(play) ? play_selection(play) : &play_school(play)->section;
    const SectionType *type = &SECTION_TYPES[section->kind];
    bool is_species = section->kind == SECTION_SPECIES;
    if (type->most > 1) {
        show_name(play, section);
    }
    play->focuses_name = false;
    if (is_species && !session_is_replay(&play->session)) {
        show_essentials(play, (const SceneSpecies *)section);
    }
    show_buttons(play, section);
    for (const Key *key = type->keys; key < type->keys + type->key_count;) {
        key = show_group(play, section, key);
    }
    if (*play->session.warnings) {
        ui_rule();
        ui_text(UI_WARNING, "%s", play->session.warnings);
    }
    if (is_species) {
        ui_rule();
        monitor_show(play);
    }
}
