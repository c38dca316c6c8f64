#include "base/output.h"

#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

bool output_fail(const Output *output, ShoalError *error) {
    const char *name = strcmp(output->path, "-") == 0 ? "standard output" : output->path;
    return FAIL(error, "cannot write %s: %s", name, os_error_message());
}

// A number that makes a temporary file's name unique. The process id alone is not enough: it may be
// that of a killed run, and runs in different containers can share one.
static uint32_t unique_tag(const Output *output) {
    double now = os_seconds();
    uint64_t seed = HASH_START + (uint64_t)os_process_id() + (uintptr_t)output;
    return (uint32_t)hash_bytes(seed, &now, sizeof now);
}

static void name_files(Output *output, const char *path) {
    // If the path is a link, its target is replaced.
    if (!os_full_path(path, output->target)) {
        snprintf(output->target, sizeof output->target, "%s", path);
    }
    snprintf(output->temporary, sizeof output->temporary, "%s.%08" PRIx32 ".part", output->target,
             output->tag);
}

bool output_is_for(const Output *output, const char *path) {
    Output other = {.tag = output->tag};
    name_files(&other, path);
    return output->file && os_file_info(other.temporary).kind != FILE_ABSENT;
}

static bool open_temporary(Output *output, ShoalError *error) {
    output->tag = unique_tag(output);
    name_files(output, output->path);
    output->file = os_open(output->temporary, "wbx");
    if (output->file) {
        os_copy_permissions(output->target, output->file);
    }
    return output->file || output_fail(output, error);
}

bool output_open(Output *output, const char *path, ShoalError *error) {
    *output = (Output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= (int)sizeof output->path) {
        errno = ENAMETOOLONG;
        return output_fail(output, error);
    }
    FileKind kind = os_file_info(path).kind;
    if (strcmp(path, "-") == 0) {
        output->file = stdout;
    } else if (kind != FILE_ABSENT && kind != FILE_REGULAR) {
        // Renaming would replace /dev/null or a pipe instead of writing to it.
        output->file = os_open(path, "wb");
    } else if (os_may_write(path)) {
        return open_temporary(output, error);
    }
    return output->file || output_fail(output, error);
}

bool output_check(const Output *output, ShoalError *error) {
    return !ferror(output->file) || output_fail(output, error);
}

static bool close_file(Output *output) {
    FILE *file = output->file;
    output->file = NULL;
    bool intact = !ferror(file);
    return (file == stdout ? fflush(file) : fclose(file)) == 0 && intact;
}

bool output_commit(Output *output, ShoalError *error) {
    ASSERT(output->file);
    if (close_file(output) &&
        (!output->temporary[0] || os_replace(output->temporary, output->target))) {
        return true;
    }
    output_fail(output, error);
    os_remove(output->temporary);
    return false;
}

void output_discard(Output *output) {
    if (output->file) {
        close_file(output);
        os_remove(output->temporary);
    }
}

bool output_try(const char *path, ShoalError *error) {
    if (os_file_info(path).kind == FILE_PIPE) {
        return true; // closing it would tell its reader that all has been written
    }
    Output output;
    bool opened = output_open(&output, path, error);
    output_discard(&output);
    return opened;
}

bool output_sync(Output *output, ShoalError *error) {
    return !output->temporary[0] || os_sync(output->file) || output_fail(output, error);
}

FILE *output_scratch(const Output *output) {
    return os_open_scratch(output->temporary[0] ? output->temporary : NULL);
}

bool output_check_not_input(const char *path, const char *input, Location where,
                            ShoalError *error) {
    return !path_is_same_file(path, input) ||
           REJECT(error, where,
                  "'%s' would overwrite %s, an input of the run; write to another file", path,
                  input);
}
