#include "mesh/crash_test.h"

#include "base/os/os.h"

#include <assimp/cimport.h>

enum {
    PATIENCE = 60,     // seconds, for the smallest file
    SLOWEST = 1 << 20, // bytes a second
};

static void import(const void *path) {
    aiReleaseImport(aiImportFile(path, 0));
}

bool mesh_crash_test(const Asset *asset, ShoalError *error) {
    IsolatedEnd end =
        os_run_isolated(import, asset->path, PATIENCE + (unsigned)(asset->size / SLOWEST));
    if (end == ISOLATED_EXHAUSTED) {
        return REJECT_ASSET(
            asset, error, "takes too much time or memory to read; simplify it or export it again");
    }
    return end == ISOLATED_RETURNED ||
           REJECT_ASSET(asset, error, "is damaged: Assimp crashes on it; export it again");
}
