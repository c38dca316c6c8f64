#include "base/os/win32.h"

#include <errno.h>
#include <io.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { PIPE_SIZE = 1 << 20 };

long os_process_id(void) {
    return (long)GetCurrentProcessId();
}

// Looks beside this program, and then on the PATH. Windows's own search would also run a program
// that someone left in the working folder.
static bool find_program(const char *name, wchar_t program[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    wchar_t folder[OS_PATH_SIZE] = {0};
    GetModuleFileNameW(NULL, folder, OS_PATH_SIZE - 1);
    wchar_t *end = wcsrchr(folder, L'\\');
    *(end ? end : folder) = L'\0';
    const wchar_t *path = _wgetenv(L"PATH");
    return win32_widen(name, wide) &&
           (SearchPathW(folder, wide, L".exe", OS_PATH_SIZE, program, NULL) ||
            (path && *path && SearchPathW(path, wide, L".exe", OS_PATH_SIZE, program, NULL)) ||
            win32_fail());
}

// Quotes the arguments by the C runtime's rules: a backslash is special only in a run that ends at
// a quote.
static bool join_arguments(const char *const *arguments, wchar_t wide[OS_PATH_SIZE]) {
    char line[OS_PATH_SIZE];
    size_t size = 0;
    for (; *arguments; arguments++) {
        if (size + 2 * strlen(*arguments) + 3 >= sizeof line) {
            errno = E2BIG;
            return false;
        }
        line[size++] = '"';
        for (const char *at = *arguments; *at; at++) {
            char after_run = at[strspn(at, "\\")];
            if (after_run == '"' || after_run == '\0') {
                line[size++] = '\\';
            }
            line[size++] = *at;
        }
        line[size++] = '"';
        line[size++] = ' ';
    }
    line[size] = '\0';
    return win32_widen(line, wide);
}

bool os_start(Process *process, const char *const *arguments) {
    wchar_t program[OS_PATH_SIZE];
    wchar_t line[OS_PATH_SIZE];
    HANDLE ends[2];
    *process = (Process){0};
    if (!find_program(*arguments, program) || !join_arguments(arguments, line) ||
        !(CreatePipe(&ends[0], &ends[1], NULL, PIPE_SIZE) || win32_fail())) {
        return false;
    }
    SetHandleInformation(ends[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = ends[0],
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    // Without a console to share, the child would open its own.
    DWORD flags = CREATE_NEW_PROCESS_GROUP | (os_is_terminal(stderr) ? 0 : CREATE_NO_WINDOW);
    PROCESS_INFORMATION child;
    bool started =
        CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, NULL, &start, &child) ||
        win32_fail();
    CloseHandle(ends[0]);
    if (!started) {
        CloseHandle(ends[1]);
        return false;
    }
    CloseHandle(child.hThread);
    *process = (Process){win32_stream(ends[1], "wb"), (intptr_t)child.hProcess};
    if (!process->input) {
        CloseHandle(child.hProcess);
    }
    return process->input != NULL;
}

static HANDLE handle_of(const Process *process) {
    return (HANDLE)process->handle; // NOLINT(performance-no-int-to-ptr)
}

bool os_wait(Process *process) {
    bool flushed = fclose(process->input) == 0;
    process->input = NULL;
    DWORD status = 1;
    WaitForSingleObject(handle_of(process), INFINITE);
    GetExitCodeProcess(handle_of(process), &status);
    CloseHandle(handle_of(process));
    return status == 0 && flushed;
}

void os_kill(Process *process) {
    TerminateProcess(handle_of(process), 1);
    os_wait(process);
}

// Windows has no such signal.
bool os_block_broken_pipe(void) {
    return false;
}

void os_restore_broken_pipe(bool was_blocked) {
    (void)was_blocked;
}

RunOutcome os_run_self(const char *const *arguments, FILE *output, double seconds) {
    const char *all[OS_MAX_ARGUMENTS + 2] = {"shoal"};
    for (size_t i = 0; arguments[i]; i++) {
        all[i + 1] = arguments[i];
    }
    wchar_t program[OS_PATH_SIZE] = {0};
    wchar_t line[OS_PATH_SIZE];
    GetModuleFileNameW(NULL, program, OS_PATH_SIZE - 1);
    HANDLE file = (HANDLE)_get_osfhandle(_fileno(output)); // NOLINT(performance-no-int-to-ptr)
    SetHandleInformation(file, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    // The child inherits this, so that its crash opens no dialog.
    SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    STARTUPINFOW start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = file, .hStdError = file};
    PROCESS_INFORMATION child;
    if (!join_arguments(all, line) ||
        !(CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child) ||
          win32_fail())) {
        return (RunOutcome){RUN_NOT_STARTED, 0};
    }
    RunOutcome outcome = {RUN_TIMED_OUT, 0};
    if (WaitForSingleObject(child.hProcess, (DWORD)(1000 * seconds)) == WAIT_OBJECT_0) {
        GetExitCodeProcess(child.hProcess, &outcome.code);
        outcome.ending = outcome.code > 2 ? RUN_CRASHED : RUN_EXITED; // abort() gives 3
    } else {
        TerminateProcess(child.hProcess, 1);
        WaitForSingleObject(child.hProcess, 5000);
    }
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return outcome;
}

static SRWLOCK glad_lock = SRWLOCK_INIT;

void os_lock(void) {
    AcquireSRWLockExclusive(&glad_lock);
}

void os_unlock(void) {
    ReleaseSRWLockExclusive(&glad_lock);
}

typedef struct {
    int scope; // whether the thread had a locale of its own
    char name[];
} SavedLocale;

// MinGW's msvcrt.dll has no locale for a thread, so there the whole process's is changed.
void *os_enter_c_locale(void) {
    const char *name = setlocale(LC_ALL, NULL);
    size_t size = strlen(name) + 1;
    SavedLocale *saved = strcmp(name, "C") != 0 ? malloc(sizeof *saved + size) : NULL;
    if (saved) {
        memcpy(saved->name, name, size);
        saved->scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_ALL, "C");
    }
    return saved;
}

void os_leave_c_locale(void *callers) {
    SavedLocale *saved = callers;
    if (saved) {
        setlocale(LC_ALL, saved->name);
        _configthreadlocale(saved->scope);
        free(saved);
    }
}

double os_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}
