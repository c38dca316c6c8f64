// An edit changes one part of a scene's text, and leaves the rest as it was typed.
#include "support.h"

#include "base/asset.h"
#include "base/embedded.h"
#include "base/os/os.h"
#include "scene/builder.h"
#include "scene/edit/document.h"
#include "scene/edit/edit.h"

#include <stdlib.h>
#include <string.h>

static Document document;
static Scene *scene;

static void begin(const char *text) {
    document_free(&document);
    scene_free(scene);
    document = document_of(text, ENCODING_BYTES);
    scene = scene_parse("own.ini", text, NULL, 0, &test_error);
    MUST(scene);
}

#define OWN(owner, field)                                                                          \
    &scene->owner.section, section_key(&scene->owner.section, &scene->owner.field)

static void assert_text(const char *text) {
    assert_false(document.failed);
    assert_string_equal(document.text, text);
    Scene *loaded = scene_parse("own.ini", document.text, NULL, 0, &test_error);
    MUST(loaded);
    scene_free(loaded);
}

TEST(a_new_value_leaves_the_spelling_and_the_comment_of_its_line) {
    begin("; top\n[Species a]  # mine\n  Cohesion : 1.25    ; tight\nwander=1 ; loose\ncount = "
          "1e3\n");
    document_set(&document, OWN(species[0], cohesion), UNTIMED, "2");
    document_set(&document, OWN(species[0], wander), UNTIMED, "0.125");
    assert_text("; top\n[Species a]  # mine\n  Cohesion : 2       ; tight\nwander=0.125 ; "
                "loose\ncount = 1e3\n");
}

TEST(new_lines_end_as_the_others_do_and_the_byte_order_mark_stays) {
    const char *const endings[] = {"\r\n", "\r", "\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *e = endings[i];
        char text[256];
        snprintf(text, sizeof text, "\xEF\xBB\xBF[species a]%s\tcount = 5", e);
        begin(text);
        document_set(&document, OWN(species[0], wander), UNTIMED, "1");
        document_set(&document, OWN(sun, elevation), UNTIMED, "9");
        snprintf(text, sizeof text,
                 "\xEF\xBB\xBF[species a]%s\tcount = 5%s\twander = 1%s%s[sun]%selevation = 9%s", e,
                 e, e, e, e, e);
        assert_text(text);
    }
}

TEST(timed_values_go_in_order_and_are_found_however_their_time_is_spelled) {
    begin("[species a]\nwander@1/2 = 1\nwander @ 4,0 = 3\ncount = 5\n\n; next\n[sun]\n");
    document_set(&document, OWN(species[0], wander), 2, "2");
    document_set(&document, OWN(species[0], wander), 0.5, "7");
    document_set(&document, OWN(species[0], wander), 0, "0");
    document_retime(&document, OWN(species[0], wander), 4, 6.5);
    document_set(&document, OWN(species[0], cohesion), 0, "2");
    assert_text("[species a]\nwander = 0\nwander@1/2 = 7\nwander@2 = 2\nwander@6.5 = 3\ncount = 5\n"
                "cohesion@0 = 2\n\n; next\n[sun]\n");
}

TEST(removing_a_key_leaves_its_comment) {
    begin("[species a]\nwander = 1\n  wander@2 = 2   ; why\nspawn_radius = 1\n");
    document_unset(&document, OWN(species[0], wander), ALL_TIMES);
    document_choose(&document, OWN(species[0], spawn_size), UNTIMED, "1 1 1");
    assert_text("[species a]\nspawn_size = 1 1 1\n  ; why\n");
}

static const char THREE[] =
    "; the file\n[species a]\nflees = B, c ; both\n\n; about b\n[species b]\n"
    "count = 1\n; count = 2\n\n; about c\n[species c]\n[goal g]\nspecies@3 = \"b\"\n"
    "[camera]\nfollow = b\n";

TEST(renaming_a_species_renames_it_in_every_list) {
    begin(THREE);
    document_rename(&document, &scene->species[1].section, "big one");
    assert_text(
        "; the file\n[species a]\nflees = big one, c ; both\n\n; about b\n[species big one]\n"
        "count = 1\n; count = 2\n\n; about c\n[species c]\n[goal g]\nspecies@3 = big one\n"
        "[camera]\nfollow = big one\n");
    assert_false(document_check_name("a, b", &test_error));
    assert_contains(test_error.message, "cannot hold ','");
}

TEST(removing_a_section_removes_only_its_own_comments) {
    begin(THREE);
    document_remove(&document, &scene->species[1].section);
    assert_text("; the file\n[species a]\nflees = c ; both\n\n; about c\n[species c]\n[goal g]\n"
                "species@3 = none\n[camera]\nfollow = all\n");
    begin("; the file\n[goal g]\nweight = 2\n; about a\n[species a]\n");
    document_remove(&document, &scene->goals[0].section);
    assert_text("; the file\n; about a\n[species a]\n");
}

TEST(a_copy_follows_the_last_of_its_kind_and_removing_it_restores_the_text) {
    const char *text = "[goal g]\nweight = 2 ; strong\n\n[goal h]\n\n; fish\n[species a]\n";
    begin(text);
    document_duplicate(&document, &scene->goals[0].section, "i");
    assert_text("[goal g]\nweight = 2 ; strong\n\n[goal h]\n\n[goal i]\nweight = 2 ; strong\n\n; "
                "fish\n[species a]\n");
    document_remove(&document, &(Section){.kind = SECTION_GOAL, .name = "i"});
    assert_text(text);
}

TEST(command_line_options_are_written_into_the_text_of_any_built_in_scene) {
    const Override overrides[] = {{"sun.elevation@3=20", {"--set", 0}},
                                  {"world.seed=9", {"--set", 0}}};
    for (const Embedded *file = embedded_scenes; file->name; file++) {
        begin(file->text);
        document_match(&document, scene);
        assert_text(file->text);
        Scene *changed = scene_parse("own.ini", file->text, overrides, 2, &test_error);
        MUST(changed &&
             (changed = scene_scaled(changed, 777, (Location){"--fish", 0}, &test_error)));
        document_match(&document, changed);
        Scene *loaded = scene_parse("own.ini", document.text, NULL, 0, &test_error);
        MUST(loaded);
        SceneDifference difference = scene_compare(changed, loaded);
        assert_false(difference.run || difference.species || difference.scenery);
        assert_true(scene_compare(scene, loaded).run);
        assert_int_equal(strncmp(document.text, file->text, strcspn(file->text, "[")), 0);
        scene_free(changed);
        scene_free(loaded);
    }
}

TEST(relative_paths_lead_to_the_same_files_from_another_folder) {
    os_make_parent_folders("a/rocks/x");
    os_make_parent_folders("b/x");
    begin("[species a]\n[obstacle o]\nfile = rocks\\o.obj ; mine\n[obstacle p]\nfile = /p.obj\n");
    document_relocate(&document, "a/own.ini", "a/../a/other.ini");
    assert_contains(document.text, "file = rocks\\o.obj ; mine");
    document_relocate(&document, "a/own.ini", "b/own.ini");
    assert_text("[species a]\n[obstacle o]\nfile = \"../a/rocks/o.obj\" ; mine\n[obstacle p]\nfile "
                "= /p.obj\n");
    document_relocate(&document, "b/own.ini", "own.ini");
    assert_contains(document.text, "file = \"a/rocks/o.obj\" ; mine");
}

TEST(a_file_in_utf16_stays_so) {
    // A fish from beyond the first plane, in a comment.
    static const char BEFORE[] = "\xFF\xFE;\0\x3D\xD8\x1F\xDC\r\0\n\0[\0s\0u\0n\0]\0\r\0\n\0";
    static const char ADDED[] = "a\0z\0i\0m\0u\0t\0h\0 \0=\0 \0\x31\0\r\0\n\0";
    begin("[species a]\n");
    document_free(&document);
    MUST(document_read(&document, test_bytes("wide.ini", BEFORE, sizeof BEFORE - 1), &test_error));
    document_set(&document, OWN(sun, azimuth), UNTIMED, "1");
    Asset file = {.kind = "scene", .path = "wide.ini", .where = {"test", 0}};
    MUST(document_write(&document, "wide.ini", &test_error) && asset_read(&file, &test_error));
    assert_int_equal(file.size, sizeof BEFORE + sizeof ADDED - 2);
    assert_memory_equal(file.bytes, BEFORE, sizeof BEFORE - 1);
    assert_memory_equal(file.bytes + sizeof BEFORE - 1, ADDED, sizeof ADDED - 1);
    free(file.bytes);
}
