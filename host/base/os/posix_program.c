#include "base/os/os.h"

#include <signal.h>

// NOLINTNEXTLINE(readability-non-const-parameter): on Windows the count may change
char **os_begin_program(int *argc, char **argv) {
    (void)argc;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return argv;
}

void os_close_own_console(void) {
}

void os_show_error(const char *message) {
    fprintf(stderr, "%s\n", message);
}

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void os_catch_interrupt(void) {
    // A write that is interrupted must go on, or the file that is to be saved would fail.
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    // These two often come twice: to the process, and to its group. `nohup` ignores a hang-up.
    struct sigaction hang_up;
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

bool os_was_interrupted(void) {
    return interrupted;
}
