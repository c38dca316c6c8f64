// Behavior that the operating system layer must have on every system.
#include "support.h"

#include "base/asset.h"
#include "base/output.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define NAME "Größe 魚 🐟.bin"

static void assert_holds(const char *path, const char *text) {
    Asset file = {.kind = "file", .path = path};
    MUST(asset_read(&file, &test_error));
    assert_string_equal(file.bytes, text);
    free(file.bytes);
}

TEST(a_file_with_any_name_keeps_its_bytes_and_is_replaced_only_when_whole) {
    test_file(NAME, "earlier");
    Output output;
    MUST(output_open(&output, NAME, &test_error));
    fputs("a\nb\r\n\x1a"
          "c",
          output.file);
    MUST(output_sync(&output, &test_error));
    assert_holds(NAME, "earlier");
    MUST(output_commit(&output, &test_error));
    assert_holds(NAME, "a\nb\r\n\x1a"
                       "c");
    assert_int_equal(os_file_info(output.temporary).kind, FILE_ABSENT);
    assert_int_equal(os_file_info(NAME).size, 7);
}

TEST(what_another_run_with_this_process_id_wrote_is_neither_in_the_way_nor_touched) {
    char other[64];
    snprintf(other, sizeof other, "take.csv.%ld.part", os_process_id());
    test_file(other, "half");
    Output output;
    MUST(output_open(&output, "take.csv", &test_error));
    fputs("whole", output.file);
    MUST(output_commit(&output, &test_error));
    assert_holds("take.csv", "whole");
    assert_holds(other, "half");
    os_remove(other);
}

TEST(an_open_output_is_known_under_any_name_before_its_file_exists) {
    Output first;
    os_remove("twice.csv");
    MUST(output_open(&first, "twice.csv", &test_error));
    assert_true(output_is_for(&first, "./twice.csv"));
    assert_false(output_is_for(&first, "once.csv"));
    MUST(output_commit(&first, &test_error));
}

TEST(two_paths_to_one_file_are_recognized_as_the_same_file) {
    os_make_parent_folders("ä/ö/");
    test_file("ä/one", "1");
    test_file("ä/two", "1");
    assert_int_equal(os_file_info("ä/ö").kind, FILE_FOLDER);
    assert_true(path_is_same_file("ä/one", "ä/ö/../one"));
    assert_false(path_is_same_file("ä/one", "ä/two"));
    char full[OS_PATH_SIZE];
    assert_true(os_full_path("ä/ö/../one", full));
    assert_true(os_is_absolute(full));
    assert_contains(full, "/ä/one");
    assert_string_equal(os_file_name(full), "one");
    assert_true(path_is_same_file(full, "ä/one"));
}

TEST(a_locked_file_can_be_read_but_not_locked_again) {
    FILE *lock = os_lock_file(test_file(NAME, "held"));
    assert_non_null(lock);
    assert_null(os_lock_file(NAME));
    assert_holds(NAME, "held");
    fclose(lock);
    lock = os_lock_file(NAME);
    assert_non_null(lock);
    fclose(lock);
}

TEST(scratch_files_are_apart_and_read_back) {
    FILE *files[] = {os_open_scratch("film"), os_open_scratch("film"), os_open_scratch(NULL)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_non_null(files[i]);
        fputc('\n' + (int)i, files[i]);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_int_equal(fseek(files[i], 0, SEEK_SET), 0);
        assert_int_equal(fgetc(files[i]), '\n' + (int)i);
        fclose(files[i]);
    }
}

// Lines of three units, so that some pair of surrogates lies across each reading of the file.
TEST(utf16_is_read_up_to_the_line_that_is_invalid) {
    enum { LINES = 9000 };
    static unsigned char bytes[2 * (1 + 3 * LINES + 2)];
    const uint16_t fish[] = {0xD83D, 0xDC1F, '\n'};
    for (size_t big = 0; big < 2; big++) {
        for (size_t i = 0; i < sizeof bytes / 2; i++) {
            uint16_t unit = i == 0 ? 0xFEFF : fish[i > (size_t)3 * LINES ? 1 : (i - 1) % 3];
            bytes[2 * i + big] = (unsigned char)unit;
            bytes[2 * i + !big] = (unsigned char)(unit >> 8);
        }
        TextReader *reader = text_open(test_bytes("wide.txt", bytes, sizeof bytes), &test_error);
        MUST(reader);
        for (int line = 0; line < LINES; line++) {
            assert_string_equal(text_read_line(reader, &test_error), "🐟");
        }
        assert_null(text_read_line(reader, &test_error));
        assert_bad_input(&test_error, "wide.txt:900", "not valid UTF-16");
        text_close(reader);
    }
}
