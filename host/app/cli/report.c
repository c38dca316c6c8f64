// Each part is another command in a process of its own, so this one never meets a driver.
#include "app/bench/benchmark.h"
#include "app/bench/page.h"
#include "app/bench/report_file.h"
#include "app/cli/commands.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double PART_SECONDS = 600;

typedef struct {
    const char *name;
    const char *command;
    const char *software_command; // for a software driver, which is slow; NULL to leave it out
    const char *extension;        // of the file that it writes, if any
    bool takes_device;
} Part;

#define SMALL_BENCH "bench uniform --counts 2048 --backend gpu --verbose"

// Those that ask least of a driver come first. `bench` also tells what kind of device it is.
static const Part PARTS[] = {
    {"devices", "devices", "devices", NULL, false},
    {"bench", SMALL_BENCH, SMALL_BENCH, ".json", true},
    {"picture", "render reef --size 960x540 --steps 120 --backend gpu",
     "render reef --size 480x270 --set render.quality=low", ".png", true},
    {"checksums", "checksums", "checksums natural", NULL, true},
    {"verify", "verify --steps 5", "verify school --steps 5", NULL, true},
    {"score", "bench --quick --verbose", NULL, ".json", true},
};

typedef struct {
    const Options *options;
    char path[OS_PATH_SIZE];
    PersonalNames names;
    Report report, latest;
    PagePart parts[COUNT_OF(PARTS)];
    bool is_chosen[COUNT_OF(PARTS)];
} Gathering;

static bool choose_parts(Gathering *gathering, ShoalError *error) {
    const Options *options = gathering->options;
    for (size_t i = 0; i < options->operand_count; i++) {
        size_t part = 0;
        while (part < COUNT_OF(PARTS) && !text_same(options->operands[i], PARTS[part].name)) {
            part++;
        }
        if (part == COUNT_OF(PARTS)) {
            return REJECT(
                error, options->operand_locations[i],
                "'%s' is no part of a report; `shoal report --help` lists them, and --out "
                "names the file",
                options->operands[i]);
        }
        gathering->is_chosen[part] = true;
    }
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        gathering->is_chosen[i] |= options->operand_count == 0;
        gathering->parts[i].name = PARTS[i].name;
        label_set(gathering->parts[i].outcome,
                  gathering->is_chosen[i] ? "not reached" : "not asked for");
    }
    return true;
}

static bool choose_path(Gathering *gathering, ShoalError *error) {
    const Options *options = gathering->options;
    if (options->out_count == 0) {
        time_t now = time(NULL);
        strftime(gathering->path, OS_PATH_SIZE, "shoal-report-%Y-%m-%d-%H%M%S.html", gmtime(&now));
        return true;
    }
    snprintf(gathering->path, OS_PATH_SIZE, "%s", options->outs[0]);
    return (options->out_count == 1 && path_has_extension(gathering->path, ".html")) ||
           REJECT(error, options->out_locations[options->out_count - 1],
                  "`shoal report` writes one .html file");
}

static bool save(const Gathering *gathering, ShoalError *error) {
    Output output;
    if (!output_open(&output, gathering->path, error)) {
        return false;
    }
    bool ok =
        page_write(output.file, &gathering->report, gathering->parts, COUNT_OF(PARTS), error) &&
        output_sync(&output, error) && output_commit(&output, error);
    output_discard(&output);
    return ok;
}

static void describe_outcome(PagePart *part, RunOutcome outcome, double seconds) {
    part->is_fault = outcome.ending != RUN_EXITED || outcome.code != 0;
    if (!part->is_fault) {
        label_set(part->outcome, "passed");
    } else if (os_was_interrupted()) {
        label_set(part->outcome, "interrupted");
    } else if (outcome.ending == RUN_EXITED) {
        snprintf(part->outcome, LABEL_SIZE, "FAILED, with exit status %lu", outcome.code);
    } else if (outcome.ending == RUN_CRASHED) {
        snprintf(part->outcome, LABEL_SIZE,
                 outcome.code > 255 ? "CRASHED, with code 0x%lX"
                                    : "CRASHED, with signal or code %lu",
                 outcome.code);
    } else if (outcome.ending == RUN_TIMED_OUT) {
        snprintf(part->outcome, LABEL_SIZE, "STOPPED, since it took over %g s", seconds);
    } else {
        snprintf(part->outcome, LABEL_SIZE, "NOT STARTED: %s", os_error_message());
    }
}

// Of a long output it keeps the last whole lines, where a failure would be.
static void keep_printed(PagePart *part, FILE *file, const PersonalNames *names) {
    char text[sizeof part->printed / 2];
    fseek(file, 0, SEEK_END);
    long skipped = ftell(file) - (long)sizeof text + 1;
    fseek(file, skipped > 0 ? skipped : 0, SEEK_SET);
    size_t size = fread(text, 1, sizeof text - 1, file);
    text[size] = '\0';
    for (char *zero = text; (zero += strlen(zero)) < text + size;) {
        *zero = ' ';
    }
    size_t used = (size_t)snprintf(part->printed, sizeof part->printed, "%s",
                                   skipped > 0 ? "[earlier lines are left out]" : "");
    redact(text + (skipped > 0 ? strcspn(text, "\n") : 0), names, part->printed + used,
           sizeof part->printed - used);
}

static void redact_label(Label label, const PersonalNames *names) {
    Label copy;
    redact(label, names, copy, sizeof copy);
    label_set(label, copy);
}

static bool keep_file(Gathering *gathering, PagePart *part, const char *path, ShoalError *error) {
    if (path_has_extension(path, ".png")) {
        part->picture = (Asset){.kind = "picture", .path = path, .where = {path, 0}};
        label_set(part->outcome, "drawn, though only you can tell if it looks right");
        return asset_read(&part->picture, error);
    }
    Report *latest = memset(&gathering->latest, 0, sizeof *latest);
    if (!report_read(path, latest, error)) {
        return false;
    }
    redact_label(latest->device, &gathering->names);
    redact_label(latest->driver, &gathering->names);
    redact_label(latest->system, &gathering->names);
    label_set(latest->label, gathering->options->label);
    gathering->report = *latest;
    return true;
}

// Fails only if it has nowhere to keep what is printed.
static bool run_part(Gathering *gathering, const Part *plan, const char *command, PagePart *part,
                     ShoalError *error) {
    const Options *options = gathering->options;
    const char *arguments[OS_MAX_ARGUMENTS + 1] = {0};
    size_t count = 0;
    Label words;
    label_set(words, command);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
        arguments[count++] = word;
    }
    if (plan->takes_device && options->device) {
        arguments[count++] = "--device";
        arguments[count++] = options->device;
    }
    // It is absolute, so that a message which names it is redacted.
    char path[OS_PATH_SIZE + 32] = "";
    if (plan->extension) {
        path_absolute(gathering->path, path);
        text_append(path, sizeof path, ".%ld%s", os_process_id(), plan->extension);
        arguments[count++] = "--out";
        arguments[count++] = path;
    }
    FILE *printed = os_open_scratch(gathering->path);
    if (!printed) {
        return FAIL(error, "cannot write beside %s: %s", gathering->path, os_error_message());
    }
    double seconds = options_has(options, OPTION_SECONDS) ? options->seconds : PART_SECONDS;
    describe_outcome(part, os_run_self(arguments, printed, seconds), seconds);
    keep_printed(part, printed, &gathering->names);
    fclose(printed);
    if (*path && !part->is_fault && !keep_file(gathering, part, path, &(ShoalError){0})) {
        part->is_fault = true;
        label_set(part->outcome, "FAILED, since the file that it wrote cannot be read");
    }
    if (*path) {
        os_remove(path);
    }
    return true;
}

// The file is saved before each part too, in case a driver takes the whole machine down.
static bool gather(Gathering *gathering, size_t number, ShoalError *error) {
    const Part *plan = &PARTS[number];
    PagePart *part = &gathering->parts[number];
    bool is_software = strcmp(gathering->report.device_kind, "software") == 0;
    const char *command = is_software ? plan->software_command : plan->command;
    if (command) {
        snprintf(part->command, LABEL_SIZE, "shoal %s", command);
        label_set(part->outcome, "NEVER ENDED: the machine or the report stopped during it");
        part->is_fault = true;
    } else {
        label_set(part->outcome, "left out, since the device is a software driver");
    }
    if (!save(gathering, error)) {
        return false;
    }
    printf("%-10s ", part->name);
    fflush(stdout);
    bool ok = !command || run_part(gathering, plan, command, part, error);
    puts(ok ? part->outcome : "");
    return ok;
}

static bool report_command(const Options *options, ShoalError *error) {
    Gathering *gathering = allocate(1, sizeof *gathering, error);
    if (!gathering) {
        return false;
    }
    gathering->options = options;
    gathering->names = os_personal_names();
    machine_name(&gathering->report);
    redact_label(gathering->report.system, &gathering->names);
    label_set(gathering->report.label, options->label);
    os_catch_interrupt();
    bool ok = choose_parts(gathering, error) && choose_path(gathering, error);
    for (size_t i = 0; ok && i < COUNT_OF(PARTS) && !os_was_interrupted(); i++) {
        ok = !gathering->is_chosen[i] || gather(gathering, i, error);
    }
    ok = ok && save(gathering, error);
    if (ok) {
        printf("\nThe report is %s. Open it in a browser to see all that it holds.\n"
               "Please send it, most of all if a part failed: see results/README.md in Shoal's "
               "source.\n",
               gathering->path);
    }
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        free(gathering->parts[i].picture.bytes);
    }
    free(gathering);
    return ok && (!os_was_interrupted() || FAIL(error, "interrupted, so the report is not whole"));
}

const Command REPORT_COMMAND = {
    .name = "report",
    .usage = "[PART...] [OPTIONS]",
    .summary = "gather how Shoal runs on this card, in one file to send",
    .details =
        "Writes one page, with no user name, host name, path or serial number in it. Nothing "
        "is sent.\n"
        "Its parts are devices, bench, picture, checksums, verify and score; name some to run "
        "only those.\n"
        "A part that fails, crashes or hangs is recorded, and the rest go on.",
    .max_operands = MAX_OPERANDS,
    .helps =
        {
            [OPTION_SECONDS] = "after how long a part is stopped; 600 by default",
            [OPTION_LABEL] = "your own name for this machine, which the page keeps",
            [OPTION_OUT] = "an .html file; shoal-report-DATE.html by default",
            [OPTION_DEVICE] = HELP_DEVICE,
        },
    .run = report_command,
};
