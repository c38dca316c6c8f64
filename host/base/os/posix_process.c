#include "base/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only with _GNU_SOURCE

long os_process_id(void) {
    return getpid();
}

bool os_start(Process *process, const char *const *arguments) {
    int ends[2];
    *process = (Process){0};
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    int failure =
        posix_spawnp(&child, *arguments, &actions, &attributes, (char **)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    *process = (Process){failure ? NULL : fdopen(ends[1], "wb"), child};
    if (!process->input) {
        close(ends[1]);
        errno = failure ? failure : ENOMEM;
    }
    return process->input != NULL;
}

bool os_wait(Process *process) {
    bool flushed = fclose(process->input) == 0;
    process->input = NULL;
    int status = -1;
    while (waitpid((pid_t)process->handle, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 && flushed;
}

void os_kill(Process *process) {
    kill((pid_t)process->handle, SIGKILL);
    os_wait(process);
}

static sigset_t broken_pipe(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

bool os_block_broken_pipe(void) {
    sigset_t set = broken_pipe();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    return sigismember(&before, SIGPIPE) == 1;
}

void os_restore_broken_pipe(bool was_blocked) {
    sigset_t set = broken_pipe();
    sigset_t pending;
    if (!was_blocked && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1) {
        sigwait(&set, &(int){0});
    }
    pthread_sigmask(was_blocked ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static pthread_mutex_t glad_lock = PTHREAD_MUTEX_INITIALIZER;

void os_lock(void) {
    pthread_mutex_lock(&glad_lock);
}

void os_unlock(void) {
    pthread_mutex_unlock(&glad_lock);
}

void *os_enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    return plain ? uselocale(plain) : NULL;
}

void os_leave_c_locale(void *callers) {
    if (callers) {
        freelocale(uselocale(callers));
    }
}

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
