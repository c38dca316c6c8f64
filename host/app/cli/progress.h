// Long work: a line that says how far it has got.
#ifndef SHOAL_APP_CLI_PROGRESS_H
#define SHOAL_APP_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct {
    const char *label; // "step"
    double total;      // 1 shows a percentage and no rate
    double started, shown;
    bool is_showing;
} Progress;

// It shows on a terminal only, and only once the work has taken a moment.
Progress progress_begin(const char *label, double total);
void progress_show(Progress *progress, double done);
void progress_end(Progress *progress);

#endif
