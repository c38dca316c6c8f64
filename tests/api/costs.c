// Prints what the library's calls cost, in steps of the same world. The calls take turns, and each
// figure is a median.
//
//   library_costs gpu|cpu [FISH]
#include "base/error.h"
#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, FEW = 5 };

static ShoalError error;
static ShoalFish few[FEW];
static float *forces;

static bool step(ShoalWorld *world) {
    return shoal_step(world, 1, &error);
}

static bool add(ShoalWorld *world) {
    return shoal_add_fish(world, few, FEW, &error);
}

static bool set(ShoalWorld *world) {
    return shoal_set_many_fish(world, few, FEW, &error);
}

static bool drop(ShoalWorld *world) {
    static uint32_t next;
    uint32_t ids[FEW];
    for (int i = 0; i < FEW; i++) {
        ids[i] = next++;
    }
    return shoal_remove_fish(world, ids, FEW, &error);
}

static bool push(ShoalWorld *world) {
    return shoal_set_forces(world, forces, shoal_fish_count(world), &error);
}

static bool sphere(ShoalWorld *world) {
    return shoal_query(world, &(ShoalQuery){.radius = 1}, &error);
}

static bool ray(ShoalWorld *world) {
    return shoal_query(world, &(ShoalQuery){SHOAL_QUERY_RAY, .direction = {1}}, &error);
}

static bool statistics(ShoalWorld *world) {
    return shoal_query(world, &(ShoalQuery){.kind = SHOAL_QUERY_STATISTICS}, &error);
}

static bool read_all(ShoalWorld *world) {
    return shoal_read(world, &(size_t){0}, &error);
}

static const struct {
    const char *name;
    bool (*call)(ShoalWorld *world);
} CALLS[] = {{"step", step},           {"add 5 fish", add},
             {"set 5 fish", set},      {"remove 5 fish", drop},
             {"set all forces", push}, {"query a sphere", sphere},
             {"query a ray", ray},     {"query statistics", statistics},
             {"read all", read_all}};

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    char count[64];
    snprintf(count, sizeof count, "sardine.count=%s", argc > 2 ? argv[2] : "1000000");
    ShoalWorldDef def = shoal_default_world_def();
    def.scene_text = "[species sardine]";
    def.settings = (const char *const[]){count};
    def.setting_count = 1;
    def.backend = argc > 1 && strcmp(argv[1], "cpu") == 0 ? SHOAL_BACKEND_CPU : SHOAL_BACKEND_GPU;
    ShoalWorld *world = shoal_create(&def, &error);
    forces = calloc(shoal_fish_count(world) + (size_t)1, sizeof(float[3]));
    bool ok = world && forces && push(world) && shoal_tune(world, &error);
    double seconds[COUNT_OF(CALLS)][ROUNDS];
    for (size_t i = 0; ok && i < ROUNDS * COUNT_OF(CALLS); i++) {
        double start = os_seconds();
        ok = CALLS[i % COUNT_OF(CALLS)].call(world) && shoal_finish(world, &error);
        seconds[i % COUNT_OF(CALLS)][i / COUNT_OF(CALLS)] = os_seconds() - start;
    }
    for (size_t i = 0; ok && i < COUNT_OF(CALLS); i++) {
        qsort(seconds[i], ROUNDS, sizeof **seconds, compare_times);
        printf("%-18s%9.1f ms%7.2f steps\n", CALLS[i].name, 1000 * seconds[i][ROUNDS / 2],
               seconds[i][ROUNDS / 2] / seconds[0][ROUNDS / 2]);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    shoal_destroy(world);
    free(forces);
    return !ok;
}
