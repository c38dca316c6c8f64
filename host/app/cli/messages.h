// What the commands say on standard error while they work: progress and warnings.
#pragma once

#include <shoal/shoal.h>

// A ShoalProgress that is false after Ctrl-C. It shows a line on a terminal only, and only once the
// task has taken a moment. A `total` of 1 shows a percentage and no rate.
bool progress_show(void *unused, const char *task, double done, double total);
void progress_end(void); // clears the line

// For ShoalWorldDef.warn. It leaves out SHOAL_SAMPLED_CROWD, which print_sampling says with a
// count.
void print_warning(void *unused, const char *message);
void print_sampling(uint64_t fish_steps);
