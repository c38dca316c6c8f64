#include "app/cli/messages.h"

#include "base/os/os.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double QUIET_SECONDS = 0.5;
static const double REFRESH_SECONDS = 0.2;

static struct {
    char task[96];
    double started, due; // when the task began, and when its line is next written
    bool is_showing;
} line;

bool progress_show(void *unused, const char *task, double done, double total) {
    (void)unused;
    double now = os_seconds();
    if (strcmp(task, line.task) != 0) {
        progress_end();
        snprintf(line.task, sizeof line.task, "%s", task);
        line.started = now;
        line.due = os_is_terminal(stderr) ? now + QUIET_SECONDS : HUGE_VAL;
    }
    if (done >= total) {
        progress_end();
    } else if (now >= line.due && done > 0) {
        double rate = done / (now - line.started);
        double left = ceil((total - done) / rate);
        if (total > 1) {
            fprintf(stderr, "\r%s %.0f of %.0f, %.*f a second", task, done, total,
                    rate < 10 ? 2 : 0, rate);
        } else {
            fprintf(stderr, "\r%s: %.0f%%", task, 100 * done);
        }
        fprintf(stderr, ", %.0f:%02.0f:%02.0f left\033[K", floor(left / 3600),
                floor(fmod(left, 3600) / 60), fmod(left, 60));
        line.due = now + REFRESH_SECONDS;
        line.is_showing = true;
    }
    return !os_was_interrupted();
}

void progress_end(void) {
    if (line.is_showing) {
        fputs("\r\033[K", stderr);
    }
    line.is_showing = false;
    *line.task = '\0';
}

void print_warning(void *unused, const char *message) {
    (void)unused;
    const char *colon = strstr(message, ": "); // after FILE:LINE
    if (colon && strcmp(message, SHOAL_SAMPLED_CROWD) != 0) {
        fprintf(stderr, "%.*s: warning%s\n", (int)(colon - message), message, colon);
    }
}

void print_sampling(uint64_t fish_steps) {
    if (fish_steps > 0) {
        fprintf(stderr, "shoal: in %" PRIu64 " fish-steps " SHOAL_SAMPLED_CROWD "\n", fish_steps);
    }
}
