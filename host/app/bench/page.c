#include "app/bench/page.h"

#include "app/bench/report_file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n<title>Shoal's report</title>\n"
    "<style>\n"
    "body { font-family: sans-serif; color: #1d2a33; max-width: 60em; margin: 2em auto; padding: 0 "
    "1em }\n"
    "th { text-align: left; padding-right: 2em; white-space: nowrap }\n"
    "td, pre { overflow-wrap: anywhere }\n"
    "pre { background: #f1f4f6; padding: 1em; white-space: pre-wrap }\n"
    "img { max-width: 100% }\n"
    ".fault { color: #c22f2f; font-weight: bold }\n"
    "</style>\n<h1>Shoal's report</h1>\n";

static void write_row(FILE *file, const char *name, const char *text, bool is_fault) {
    if (*text) {
        fprintf(file, "<tr><th>%s<td%s>", name, is_fault ? " class='fault'" : "");
        markup_write_text(file, text);
        fputc('\n', file);
    }
}

static void write_machine(FILE *file, const Report *report) {
    char text[2 * LABEL_SIZE];
    write_row(file, "label", report->label, false);
    write_row(file, "device", report->device, false);
    write_row(file, "kind", report->device_kind, false);
    if (report->video_memory_mib > 0) {
        snprintf(text, sizeof text, "%.0f MiB", report->video_memory_mib);
        write_row(file, "video memory", text, false);
    }
    write_row(file, "driver", report->driver, false);
    write_row(file, "processor", report->processor, false);
    write_row(file, "system", report->system, false);
    snprintf(text, sizeof text, "%s, model %g", report->shoal, report->model);
    write_row(file, "Shoal", text, false);
    write_row(file, "date", report->date, false);
    if (report->score > 0) {
        snprintf(text, sizeof text, "%.0f (version %g%s)", report->score, report->score_version,
                 report->score_steady ? "" : ", not steady");
        write_row(file, "score", text, false);
        snprintf(text, sizeof text, "%.0f at %s", report->live_fish, report->live_size);
        write_row(file, "live_fish", text, false);
    }
}

static void write_base64(FILE *file, const Asset *data) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < data->size; at += 3) {
        size_t count = data->size - at < 3 ? data->size - at : 3;
        uint64_t bits = asset_integer(data, at, count, true) << 8 * (3 - count);
        for (size_t i = 0; i < 4; i++) {
            fputc(i <= count ? DIGITS[bits >> (18 - 6 * i) & 63] : '=', file);
        }
    }
}

static void write_part(FILE *file, const PagePart *part) {
    fprintf(file, "<h2>%s</h2>\n<pre>&gt; ", part->name);
    markup_write_text(file, part->command);
    fputc('\n', file);
    markup_write_text(file, part->printed);
    fputs("</pre>\n", file);
    if (part->picture.bytes) {
        fputs("<img alt='What the device drew' src='data:image/png;base64,", file);
        write_base64(file, &part->picture);
        fputs("'>\n", file);
    }
}

// With each < escaped, no text can end the script.
static bool write_json(FILE *file, const Report *report, ShoalError *error) {
    cJSON *json = report_json(report);
    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    if (!text) {
        return FAIL(error, "out of memory");
    }
    fputs(REPORT_IN_PAGE, file);
    for (const char *at = text; *at; at++) {
        fprintf(file, *at == '<' ? "\\u%04x" : "%c", *at);
    }
    fputs("</script>\n", file);
    cJSON_free(text);
    return true;
}

bool page_write(FILE *file, const Report *report, const PagePart *parts, size_t count,
                ShoalError *error) {
    fprintf(file, "%s<table>\n", HEAD);
    write_machine(file, report);
    fputs("</table>\n<h2>Parts</h2>\n<table>\n", file);
    for (size_t i = 0; i < count; i++) {
        write_row(file, parts[i].name, parts[i].outcome, parts[i].is_fault);
    }
    fputs("</table>\n", file);
    for (size_t i = 0; i < count; i++) {
        if (*parts[i].command) {
            write_part(file, &parts[i]);
        }
    }
    return report->result_count == 0 || write_json(file, report, error);
}

// ---- Removing personal details from the messages of Shoal and of drivers ----

// Each of these gives the length of what it finds at `at`, or 0. `before` is the byte before that.

// A folder's name can hold spaces, so a path runs on to a mark that messages put after one.
static size_t path_length(const char *at, char before) {
    size_t drive = isalpha((unsigned char)at[0]) && at[1] == ':' ? 2 : 0;
    const char *root = at + drive + (*at == '~');
    size_t slashes = strspn(root, "/\\");
    bool is_path = strchr(" \t\n'\"`([<=:,", before) && slashes > 0 && root[slashes] &&
                   !isspace((unsigned char)root[slashes]) && !isdigit((unsigned char)root[slashes]);
    return is_path ? drive + strcspn(at + drive, ":\"`\r\n") : 0;
}

static size_t name_length(const char *at, char before, const PersonalNames *names) {
    size_t longest = 0;
    for (size_t i = 0; i < COUNT_OF(names->of); i++) {
        const char *name = names->of[i];
        size_t length = strlen(name);
        bool is_folder = strpbrk(name, "/\\") != NULL;
        if (length > longest && length > is_folder && strncmp(at, name, length) == 0 &&
            (is_folder || !isalnum((unsigned char)before)) && !isalnum((unsigned char)at[length])) {
            longest = length;
        }
    }
    return longest;
}

static size_t serial_length(const char *at, char before) {
    static const char UUID[] = "00000000-0000-0000-0000-000000000000";
    size_t same = 0;
    while (UUID[same] &&
           (UUID[same] == '-' ? at[same] == '-' : isxdigit((unsigned char)at[same]))) {
        same++;
    }
    if (!UUID[same]) {
        return same;
    }
    char word[sizeof "serial"];
    snprintf(word, sizeof word, "%.6s", at);
    return !isalpha((unsigned char)before) && text_same(word, "serial") ? strcspn(at, "\r\n") : 0;
}

void redact(const char *text, const PersonalNames *names, char *copy, size_t size) {
    static const char *const MARKS[] = {"[path]", "[name]", "[serial]"};
    size_t used = 0;
    for (const char *at = text; *at && used + sizeof "[serial]" <= size;) {
        char before = (at == text ? " " : at - 1)[0];
        size_t lengths[] = {path_length(at, before), name_length(at, before, names),
                            serial_length(at, before)};
        size_t kind = 0;
        while (kind < COUNT_OF(MARKS) && lengths[kind] == 0) {
            kind++;
        }
        if (kind < COUNT_OF(MARKS)) {
            used += (size_t)snprintf(copy + used, size - used, "%s", MARKS[kind]);
            at += lengths[kind];
        } else {
            copy[used++] = *at++;
        }
    }
    copy[used] = '\0';
}
