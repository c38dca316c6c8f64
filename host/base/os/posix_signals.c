// Signals are the program's, so this file is no part of the library.
#include "base/os/os.h"

#include <signal.h>

void os_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void os_catch_interrupt(void) {
    // A write that is interrupted must go on, or the file that is to be saved would fail.
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool os_was_interrupted(void) {
    return interrupted;
}
