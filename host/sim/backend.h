// What a world asks of the thing that does its arithmetic. Backends check nothing and decide
// nothing: the world has done both.
#ifndef SHOAL_SIM_BACKEND_H
#define SHOAL_SIM_BACKEND_H

#include "sim/model.h"

typedef struct GlDevice GlDevice;

// Fish by slot. A backend may reorder the fish of a species among that species' slots.
typedef struct {
    Motion *motion;
    Body *body;
} Slotted;

typedef struct Backend Backend;
struct Backend {
    // May return before the work is done.
    void (*step)(Backend *backend, uint32_t step);
    // Waits for all steps. `crowded` receives the fish-steps that were capped so far.
    bool (*finish)(Backend *backend, uint64_t *crowded, ShoalError *error);
    void (*read)(Backend *backend, Slotted fish);
    void (*destroy)(Backend *backend);
};

// Each copies `fish`, and borrows the rest for as long as it lives.
Backend *cpu_create(const Model *model, Slotted fish, int threads, ShoalError *error);
Backend *gpu_create(const Model *model, Slotted fish, GlDevice *device, uint32_t group_size,
                    ShoalError *error);
Backend *all_pairs_create(const Scene *scene, const Model *model, Slotted fish, int threads,
                          ShoalError *error);

bool slotted_allocate(Slotted *fish, uint32_t count, ShoalError *error);
void slotted_copy(Slotted to, Slotted from, uint32_t count);
void slotted_free(Slotted *fish);

#endif
