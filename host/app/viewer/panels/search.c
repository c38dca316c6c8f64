// The keys of all sections that have every word that was typed.
#include "app/viewer/playground.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_FOUND = 120 };

static void fold(char *text) {
    for (; *text; text++) {
        *text = (char)(*text == '_' || *text == '.' ? ' ' : tolower((unsigned char)*text));
    }
}

static bool has_words(const char *typed, const Section *section, const Key *key, bool in_help) {
    char words[sizeof((Playground *)0)->search];
    char text[1024] = "";
    snprintf(words, sizeof words, "%s", typed);
    text_append(text, sizeof text, "%s %s %s", section->name, key->name, in_help ? key->help : "");
    fold(words);
    fold(text);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!strstr(text, word)) {
            return false;
        }
    }
    return true;
}

// Those that match by name come before those that match only by their help.
static int show_matches(Playground *play, const Section *section, int room) {
    const SectionType *type = &SECTION_TYPES[section->kind];
    int found = 0;
    for (size_t i = 0; i < 2 * type->key_count && found < room; i++) {
        const Key *key = &type->keys[i < type->key_count ? i : i - type->key_count];
        bool by_name = has_words(play->search, section, key, false);
        bool matches =
            i < type->key_count ? by_name : !by_name && has_words(play->search, section, key, true);
        if (!matches || !key_applies(play, section, key)) {
            continue;
        }
        if (found++ == 0 &&
            ui_item(section_title(section), section_icon(section->kind), type->name, true)) {
            play_select(play, section->name);
        }
        if (found == 1) {
            ui_space(1);
        }
        show_key(play, section, (const char *)section + key->offset, NULL, NULL);
    }
    return found;
}

void show_search(Playground *play) {
    int found = 0;
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(play_scene(play), i)); i++) {
        ui_push_named_scope(section->name);
        int matches = show_matches(play, section, MAX_FOUND - found);
        ui_pop_scope();
        if (matches > 0) {
            ui_space(6);
        }
        found += matches;
    }
    if (found == 0 || found == MAX_FOUND) {
        ui_text(UI_FAINT,
                found ? "There are more. Type another word." : "No setting has those words.");
    }
}
