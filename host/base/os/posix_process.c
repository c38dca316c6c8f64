#include "base/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

// Leaves `status` as it is if there is no such child.
static int wait_for(pid_t child, int status) {
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

bool os_wait(Process *process) {
    bool flushed = fclose(process->input) == 0;
    process->input = NULL;
    return wait_for((pid_t)process->handle, -1) == 0 && flushed;
}

void os_kill(Process *process) {
    kill((pid_t)process->handle, SIGKILL);
    os_wait(process);
}

IsolatedEnd os_run_isolated(void (*function)(const void *user), const void *user,
                            unsigned seconds) {
    pid_t child = fork();
    if (child == 0) {
        // The program's own handlers and crash reports are not meant for this copy of it.
        static const int ENDINGS[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, 0};
        for (const int *ending = ENDINGS; *ending; ending++) {
            signal(*ending, SIG_DFL);
        }
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        alarm(seconds);
        function(user);
        _exit(0);
    }
    int status = wait_for(child, 0);
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGALRM || WTERMSIG(status) == SIGKILL)) {
        return ISOLATED_EXHAUSTED;
    }
    return status == 0 ? ISOLATED_RETURNED : ISOLATED_CRASHED;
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

// Leaves the first line that starts so.
static bool find_line(const char *path, const char *start, char *line, int size) {
    FILE *file = os_open(path, "rb");
    bool found = false;
    while (file && !found && fgets(line, size, file)) {
        found = strncmp(line, start, strlen(start)) == 0;
    }
    if (file) {
        fclose(file);
    }
    return found;
}

// Linux grants more than a container's limit, and ends the process when it is touched.
double os_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    char line[32]; // "max" for none
    double limit =
        find_line("/sys/fs/cgroup/memory.max", "", line, sizeof line) ? strtod(line, NULL) : 0;
    return limit > 0 && limit < bytes ? limit : bytes;
}

void os_processor_name(char *name, size_t size) {
    char line[256];
    const char *colon =
        find_line("/proc/cpuinfo", "model name", line, sizeof line) ? strstr(line, ": ") : NULL;
    const char *text = colon ? colon + 2 : "unknown processor";
    snprintf(name, size, "%.*s", (int)strcspn(text, "\n"), text);
}
