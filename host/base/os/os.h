// All that differs between operating systems, but for an OpenGL context: see context.h.
// Paths are UTF-8. A function that fails leaves the reason in errno.
#ifndef SHOAL_BASE_OS_OS_H
#define SHOAL_BASE_OS_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// ---- Files ----

enum { OS_PATH_SIZE = 4096 };

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_PIPE, FILE_DEVICE } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    int64_t modified;       // ns
    uint64_t volume, index; // together they tell one file from another
} FileInfo;

FileInfo os_file_info(const char *path);

// As fopen with a "b" in `mode`. No child process inherits the file.
FILE *os_open(const char *path, const char *mode);

// As fmemopen for reading, and open_memstream.
FILE *os_read_memory(const char *bytes, size_t size);
FILE *os_write_memory(char **bytes, size_t *size);

// Whether a file is absent, or may be written.
bool os_may_write(const char *path);

// With links followed. The file must exist.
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

bool os_is_terminal(FILE *file);

// ---- Processes and signals ----

long os_process_id(void);

typedef struct {
    FILE *input; // NULL unless it is running
    intptr_t handle;
} Process;

// Looks for arguments[0] on the PATH. The list ends with NULL. Ctrl-C does not reach the process.
bool os_start(Process *process, const char *const *arguments);

// Closes its input, waits for it, and returns whether all went well.
bool os_wait(Process *process);
void os_kill(Process *process);

typedef enum { ISOLATED_RETURNED, ISOLATED_CRASHED, ISOLATED_EXHAUSTED } IsolatedEnd;

// Calls a function in a silent copy of this process, to learn whether it returns within the time
// and the memory. Where no copy can be started or waited for, it is taken to.
IsolatedEnd os_run_isolated(void (*function)(const void *user), const void *user, unsigned seconds);

// A closed pipe and a file that is too large become errors like any other.
void os_ignore_write_signals(void);

// From now on the first Ctrl-C only sets a flag, and a second ends the process.
void os_catch_interrupt(void);
bool os_was_interrupted(void);

// Around loading OpenGL's entry points, of which the process has one table.
void os_lock(void);
void os_unlock(void);

// Between these two, the calling thread reads and writes numbers as the C locale does.
void *os_enter_c_locale(void);
void os_leave_c_locale(void *callers);

// ---- The machine ----

// By the wall clock, from some fixed moment.
double os_seconds(void);

// Bytes that this process could use: the machine's, or less in a container.
double os_memory(void);

void os_processor_name(char *name, size_t size);

#endif
