#include "scene/mesh_trial.h"

#include <assimp/cimport.h>

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE = 60,     // seconds, for the smallest file
    SLOWEST = 1 << 20, // bytes a second
};

_Noreturn static void run_child(const Asset *asset) {
    // The program's own handlers and crash reports are not meant for this copy of it.
    static const int endings[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        signal(endings[i], SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    alarm(PATIENCE + (unsigned)(asset->size / SLOWEST));
    aiReleaseImport(aiImportFile(asset->path, 0));
    _exit(0);
}

bool mesh_trial(const Asset *asset, ShoalError *error) {
    pid_t child = fork();
    if (child == 0) {
        run_child(asset);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGALRM || WTERMSIG(status) == SIGKILL)) {
        return REJECT_ASSET(
            asset, error, "takes too much time or memory to read; simplify it or export it again");
    }
    return (WIFEXITED(status) && WEXITSTATUS(status) == 0) ||
           REJECT_ASSET(asset, error, "is damaged: Assimp crashes on it; export it again");
}
