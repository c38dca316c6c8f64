#include "app/cli/progress.h"

#include "base/os/os.h"

#include <math.h>
#include <stdio.h>

static const double QUIET_SECONDS = 0.5;
static const double REFRESH_SECONDS = 0.2;

Progress progress_begin(const char *label, double total) {
    double now = os_seconds();
    return (Progress){label, total, now,
                      os_is_terminal(stderr) ? now + QUIET_SECONDS - REFRESH_SECONDS : HUGE_VAL,
                      false};
}

void progress_show(Progress *progress, double done) {
    double now = os_seconds();
    if (now < progress->shown + REFRESH_SECONDS || done <= 0) {
        return;
    }
    double rate = done / (now - progress->started);
    double left = ceil((progress->total - done) / rate);
    if (progress->total > 1) {
        fprintf(stderr, "\r%s %.0f of %.0f, %.*f a second", progress->label, done, progress->total,
                rate < 10 ? 2 : 0, rate);
    } else {
        fprintf(stderr, "\r%s: %.0f%%", progress->label, 100 * done);
    }
    fprintf(stderr, ", %.0f:%02.0f:%02.0f left\033[K", floor(left / 3600),
            floor(fmod(left, 3600) / 60), fmod(left, 60));
    progress->shown = now;
    progress->is_showing = true;
}

void progress_end(Progress *progress) {
    if (progress->is_showing) {
        fputs("\r\033[K", stderr);
    }
    progress->is_showing = false;
}
