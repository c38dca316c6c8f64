// This program has only one test, because OpenMP keeps its threads until the process ends.
#include "support.h"

#include <dirent.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *entry = NULL; tasks && (entry = readdir(tasks));) {
        count += entry->d_name[0] != '.';
    }
    if (tasks) {
        closedir(tasks);
    }
    return count;
}

// Bakes, spawns, steps, edits and saves.
static bool work(int threads) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene_text =
        "[species a]\n count = 3000\n [obstacle bed]\n shape = heightmap\n resolution = 16";
    def.backend = SHOAL_BACKEND_CPU;
    def.threads = threads;
    ShoalWorld *world = shoal_create(&def, &test_error);
    bool ok = world && shoal_step(world, 3, &test_error) &&
              shoal_add_section(world, "[species b]\n count = 500", &test_error) &&
              shoal_set(world, "bed.resolution=20", &test_error) &&
              shoal_save(world, "a.shoal", &test_error);
    shoal_destroy(world);
    return ok;
}

TEST(with_one_thread_none_is_started_and_a_forked_worker_runs) {
    omp_set_num_threads(3);
    MUST(work(1));
    assert_int_equal(thread_count(), 1);
    assert_int_equal(omp_get_max_threads(), 3);

    pid_t worker = fork();
    if (worker == 0) {
        alarm(120);
        _exit(work(2) && thread_count() == 2 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(worker, &status, 0);
    assert_int_equal(status, 0);
}
