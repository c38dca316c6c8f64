#include "app/cli/commands.h"
#include "base/embedded.h"

#include <string.h>

static bool scenes_command(const Options *options, ShoalError *error) {
    if (!options->operands[0]) {
        // A built-in scene's first line is a comment that describes it.
        for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
            const char *summary = scene->text + strspn(scene->text, "; ");
            printf("%-12s %.*s\n", scene->name, (int)strcspn(summary, "\n"), summary);
        }
        return true;
    }
    const char *text = embedded_find(embedded_scenes, options->operands[0]);
    if (text) {
        fputs(text, stdout);
        return true;
    }
    Suggestion suggestion = {.typed = options->operands[0]};
    for (const Embedded *scene = embedded_scenes; scene->name; scene++) {
        suggestion_offer(&suggestion, scene->name);
    }
    return REJECT(error, argument_location(2),
                  "there is no built-in scene '%s'; did you mean '%s'?", options->operands[0],
                  suggestion.word);
}

const Command SCENES_COMMAND = {
    .name = "scenes",
    .usage = "[NAME]",
    .summary = "list the built-in scenes, or print one",
    .details =
        "Lists the built-in scenes, or prints one to copy and edit: shoal scenes school > mine.ini",
    .max_operands = 1,
    .run = scenes_command,
};
