// The list of what the scene holds.
#include "app/viewer/playground.h"

static const float ROWS_SHARE = 0.24F; // of the panel's height, beyond which the list scrolls

UiIcon section_icon(SectionKind kind) {
    static const UiIcon ICONS[SECTION_KINDS] = {[SECTION_SPECIES] = ICON_FISH,
                                                [SECTION_OBSTACLE] = ICON_ROCK,
                                                [SECTION_GOAL] = ICON_GOAL,
                                                [SECTION_HOME] = ICON_HOME,
                                                [SECTION_PATH] = ICON_PATH};
    return ICONS[kind];
}

const char *section_title(const Section *section) {
    static const char *const TITLES[SECTION_KINDS] = {[SECTION_WORLD] = "World",
                                                      [SECTION_CAMERA] = "Camera",
                                                      [SECTION_WATER] = "Water",
                                                      [SECTION_SUN] = "Sun",
                                                      [SECTION_RENDER] = "Render"};
    return TITLES[section->kind] ? TITLES[section->kind] : section->name;
}

const char *format_count(uint64_t count, char text[32]) {
    char *at = text + 31;
    *at = '\0';
    for (int digits = 0; digits == 0 || count > 0; digits++, count /= 10) {
        if (digits > 0 && digits % 3 == 0) {
            *--at = ',';
        }
        *--at = (char)('0' + count % 10);
    }
    return at;
}

static void show_additions(Playground *play) {
    static const struct {
        const char *label, *detail;
        UiIcon icon;
    } ITEMS[ADDITION_KINDS] = {
        {"School", "another species", ICON_FISH}, {"Predator", "hunts the school", ICON_FISH},
        {"Sphere", "an obstacle", ICON_ROCK},     {"Box", "an obstacle", ICON_ROCK},
        {"Capsule", "an obstacle", ICON_ROCK},    {"Seabed", "dunes of sand", ICON_ROCK},
        {"Goal", "draws fish to it", ICON_GOAL},  {"Home", "keeps fish near", ICON_HOME},
        {"Path", "leads fish along", ICON_PATH}};
    if (!ui_begin_list("additions", ui_button("Add", ICON_ADD, UI_NORMAL))) {
        return;
    }
    // The fish of a replay are its file's, and heed nothing.
    bool is_replay = session_is_replay(&play->session);
    for (Addition i = is_replay ? ADD_SPHERE : 0; i < (is_replay ? ADD_GOAL : ADDITION_KINDS);
         i++) {
        if (i == ADD_GOAL || (i == ADD_SPHERE && !is_replay)) {
            ui_rule();
        }
        if (ui_item(ITEMS[i].label, ITEMS[i].icon, ITEMS[i].detail, false)) {
            play_add(play, i);
        }
    }
    ui_rule();
    ui_text(UI_FAINT, " Or drop a mesh on the window.");
    ui_end_list();
}

static void show_thing(Playground *play, const Section *section, bool is_shown) {
    char count[32];
    const char *detail = SECTION_TYPES[section->kind].name;
    if (section->kind == SECTION_SPECIES) {
        detail = format_count(((const SceneSpecies *)section)->count, count);
    } else if (section->kind == SECTION_OBSTACLE) {
        detail = SHAPE_NAMES[((const SceneObstacle *)section)->shape];
    }
    char label[NAME_SIZE + 16];
    snprintf(label, sizeof label, "%s##outline", section->name);
    if (ui_item(label, section_icon(section->kind), detail, is_shown)) {
        play_select(play, section->name);
    }
    if (is_shown && play->reveals_selection) {
        ui_scroll_here();
        play->reveals_selection = false;
    }
}

void show_outline(Playground *play) {
    Scene *scene = play_scene(play);
    const Section *shown =
        play_selection(play) ? play_selection(play) : &play_school(play)->section;
    uint32_t count = scene->species_count + scene->obstacle_count + scene->goal_count +
                     scene->home_count + scene->path_count;
    ui_heading("IN THE WATER");
    ui_same_line_at_right(62);
    show_additions(play);
    float most = fmaxf(floorf(ROWS_SHARE * play->picture.height / (UI_ROW + 1)), 2) + 0.5F;
    ui_begin_scroll("things", fminf((float)count, most) * (UI_ROW + 1));
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(scene, i)); i++) {
        if (SECTION_TYPES[section->kind].most > 1) {
            show_thing(play, section, section == shown);
        }
    }
    ui_end_scroll();
    ui_space(0);
    for (uint32_t i = 0; (section = scene_section(scene, i)); i++) {
        if (SECTION_TYPES[section->kind].most > 1) {
            continue;
        }
        if (i > 0) {
            ui_same_line();
        }
        if (ui_button(section_title(section), ICON_NONE, section == shown ? UI_CHOSEN : UI_QUIET)) {
            play_select(play, section->name);
        }
    }
}
