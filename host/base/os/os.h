// All that differs between operating systems, but for an OpenGL context: see context.h.
// Paths are UTF-8. A function that fails leaves the reason in errno.
#ifndef SHOAL_BASE_OS_OS_H
#define SHOAL_BASE_OS_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// errno in words.
const char *os_error_message(void);

// ---- Files ----

enum { OS_PATH_SIZE = 4096 };

// Just past the last separator of a path, or its drive: the name of the file itself.
const char *os_file_name(const char *path);

// Whether it starts from a root or a drive.
bool os_is_absolute(const char *path);

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_PIPE, FILE_DEVICE } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    int64_t modified;       // ns
    uint64_t volume, index; // together they tell one file from another
} FileInfo;

FileInfo os_file_info(const char *path);

// Calls `visit` for each regular file of a folder whose name starts with `prefix`. Only the kind,
// the size and the time in `info` are set.
typedef void FileVisitor(void *user, const char *name, FileInfo info);
void os_list_files(const char *folder, const char *prefix, FileVisitor *visit, void *user);

// Sets the time at which a file was modified to now.
void os_touch(const char *path);

// As fopen, for the modes "rb", "wb" and "wbx". No child process inherits the file.
FILE *os_open(const char *path, const char *mode);

// For writing and reading back; gone once it is closed. It is on the disk of the file `beside`, or
// with NULL, among the system's temporary files.
FILE *os_open_scratch(const char *beside);

// Locks a file until the result is closed or the process ends. NULL if the file cannot be written
// or is locked already. The lock stops nothing but another lock. Windows cannot replace an open
// file.
FILE *os_lock_file(const char *path);

// Whether a file is absent, or may be written.
bool os_may_write(const char *path);

// With links followed, and `/` between folders. The file must exist.
bool os_full_path(const char *path, char full[OS_PATH_SIZE]);

void os_copy_permissions(const char *from, FILE *to);
void os_make_parent_folders(const char *path);

// Waits until what was written would outlast a power cut.
bool os_sync(FILE *file);

// In one step, so that `to` is always whole.
bool os_replace(const char *from, const char *to);
void os_remove(const char *path);

// Shoal's folder in the user's cache, which need not exist yet. False if there is no home.
bool os_cache_folder(char path[OS_PATH_SIZE]);

// The same for what must last from one run to the next.
bool os_state_folder(char path[OS_PATH_SIZE]);

bool os_is_terminal(FILE *file);

// Converts as iconv does, and moves all four on. Stops before a character that is not whole or does
// not fit, and with false, before one that is invalid.
bool os_utf16_to_utf8(bool big_endian, char **from, size_t *size, char **to, size_t *room);

// ---- Processes ----

long os_process_id(void);

typedef struct {
    FILE *input; // NULL unless it is running
    intptr_t handle;
} Process;

// Looks for arguments[0] on the PATH, and on Windows first beside this program. The list ends with
// NULL. Ctrl-C does not reach the process.
bool os_start(Process *process, const char *const *arguments);

// Closes its input, waits for it, and returns whether all went well.
bool os_wait(Process *process);
void os_kill(Process *process);

// Between these two, a write to a closed pipe on this thread fails, and raises no SIGPIPE. The
// first returns whether the signal was blocked already.
bool os_block_broken_pipe(void);
void os_restore_broken_pipe(bool was_blocked);

// Around loading OpenGL's entry points, of which the process has one table.
void os_lock(void);
void os_unlock(void);

// Between these two, the calling thread reads and writes numbers as the C locale does.
void *os_enter_c_locale(void);
void os_leave_c_locale(void *callers);

// ---- The program's own, and no part of the library ----

// Returns the arguments in UTF-8. From here on the standard streams carry bytes unchanged, and a
// closed pipe and a file that is too large are errors like any other.
char **os_begin_program(int *argc, char **argv);

typedef enum { RUN_EXITED, RUN_CRASHED, RUN_TIMED_OUT, RUN_NOT_STARTED } RunEnding;

typedef struct {
    RunEnding ending;
    unsigned long code; // the exit status, or of a crash, the signal or the exception
} RunOutcome;

// Runs this program again, and waits for at most so many seconds. Both of its standard streams go
// to `output`. The list holds at most OS_MAX_ARGUMENTS, and then NULL.
enum { OS_MAX_ARGUMENTS = 30 };
RunOutcome os_run_self(const char *const *arguments, FILE *output, double seconds);

// What the user, the user's home folder, this machine and its kernel are called. Any may be empty.
typedef struct {
    char of[7][256];
} PersonalNames;

PersonalNames os_personal_names(void);

// Closes the console if it was opened only for this program, as on a double click.
void os_close_own_console(void);

// On standard error, or if that has been closed so, in a message box.
void os_show_error(const char *message);

// From now on Ctrl-C, a hang-up or a request to end only sets a flag. A second Ctrl-C ends the
// process.
void os_catch_interrupt(void);
bool os_was_interrupted(void);

// ---- The machine ----

// By the wall clock, from some fixed moment.
double os_seconds(void);

// Bytes that this process could use: the machine's, or less in a container or under `ulimit -v`.
double os_memory(void);

void os_processor_name(char *name, size_t size);

// The operating system and its version, with nothing that tells one installation from another.
void os_system_name(char *name, size_t size);

#endif
