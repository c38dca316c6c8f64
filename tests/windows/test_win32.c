// Behavior that only Windows has: quoting arguments, locked files, and drive letters.
#define NOGDI // which has a Polyline too
#include "base/os/win32.h"

#include "support.h"

#include "base/asset.h"
#include "base/output.h"

#include <locale.h>
#include <stdlib.h>

TEST(a_child_gets_its_arguments_as_they_were_given) {
    const char *arguments[] = {"fake_ffmpeg", "two words",     "",
                               "C:\\a b\\",   "\\\\server\\x", "\"",
                               "a\\\\\"b",    "%PATH% & 魚",   NULL};
    Process child;
    assert_true(os_start(&child, arguments));
    assert_true(os_wait(&child));
    Asset seen = {.kind = "file", .path = "arguments.txt"};
    MUST(asset_read(&seen, &test_error));
    assert_string_equal(seen.bytes,
                        "two words\n\nC:\\a b\\\n\\\\server\\x\n\"\na\\\\\"b\n%PATH% & 魚\n");
    free(seen.bytes);
}

TEST(a_program_in_the_working_folder_is_not_started) {
    assert_true(CopyFileW(L"..\\..\\fake_ffmpeg.exe", L"planted.exe", FALSE));
    Process child;
    assert_false(os_start(&child, (const char *[]){"planted", NULL}));
}

TEST(a_file_that_a_spreadsheet_holds_is_refused_before_the_work) {
    test_file("held.csv", "earlier");
    HANDLE held = CreateFileW(L"held.csv", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL,
                              OPEN_EXISTING, 0, NULL);
    assert_false(output_try("held.csv", &test_error));
    assert_contains(test_error.message, "held.csv: Another program has it open");
    CloseHandle(held);
    MUST(output_try("held.csv", &test_error));
}

static DWORD WINAPI let_go_soon(void *held) {
    Sleep(200);
    return (DWORD)CloseHandle(held);
}

TEST(a_file_that_a_scanner_holds_for_a_moment_is_replaced) {
    test_file("old", "1");
    test_file("new", "22");
    HANDLE held = CreateFileW(L"old", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CloseHandle(CreateThread(NULL, 0, let_go_soon, held, 0, NULL));
    assert_true(os_replace("new", "old"));
    assert_int_equal(os_file_info("old").size, 2);
}

TEST(drives_and_backslashes_part_a_path) {
    assert_string_equal(os_file_name("C:\\a/b\\c.ini"), "c.ini");
    assert_string_equal(os_file_name("C:c.ini"), "c.ini");
    assert_true(os_is_absolute("C:\\a") && os_is_absolute("\\\\server\\a"));
    assert_false(os_is_absolute("a\\b"));
    assert_int_equal(os_file_info("NUL").kind, FILE_DEVICE);
    assert_false(output_try("what?.csv", &test_error));
    assert_contains(test_error.message, "Windows allows none of");
}

TEST(a_callers_decimal_commas_change_nothing) {
    assert_non_null(setlocale(LC_ALL, "German"));
    assert_string_equal(localeconv()->decimal_point, ",");
    ShoalWorldDef def = shoal_default_world_def();
    def.backend = SHOAL_BACKEND_CPU;
    def.scene_text = "[species a]\n length = 0.25";
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    shoal_destroy(world);
}
