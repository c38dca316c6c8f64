// Changing the scene and the fish. They never leave the GPU, so this is quick however many they
// are.
#include "sim/gpu/step.h"

bool gpu_place(Backend *backend, const Placement *fish, uint32_t count, SpeciesSet species,
               ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    if (!gpu_load_stage(gpu, STAGE_PLACE, error)) {
        gl_device_warn(gpu->device, error, "fish are placed by way of the host, which is slower");
        return false;
    }
    const uint32_t most = 1 << 21; // which the least storage block that OpenGL allows can hold
    for (uint32_t done = 0; done < count; done += most) {
        uint32_t part = min_uint(count - done, most);
        buffer_reserve(gpu->device, &gpu->given, "given", part * sizeof *fish);
        buffer_upload(gpu->device, &gpu->given, 0, part * sizeof *fish, fish + done);
        Pass pass = PASS_BEGIN(gpu->device, &gpu->programs[STAGE_PLACE],
                               {"Motions", &gpu->motions[gpu->now], ACCESS_WRITE},
                               {"Bodies", &gpu->bodies[gpu->now], ACCESS_WRITE},
                               {"Behaviors", &gpu->behaviors[gpu->now], ACCESS_WRITE},
                               {"Placements", &gpu->given, ACCESS_READ});
        PASS_PARAMETERS(pass, uint32_t, part);
        for (uint32_t i = 0; i < gpu->model->species_count; i++) {
            pass_dispatch(pass, gpu->model->slots[i].first,
                          set_has(species, i) ? gpu->model->slots[i].count : 0);
        }
        pass_end(pass);
    }
    return true;
}

static void relocate(Gpu *gpu, const Model *earlier, Removal removal) {
    const uint32_t kept[DISPATCH_SLOTS] = {0};
    size_t size = removal.count * sizeof *removal.ids;
    buffer_reserve(gpu->device, &gpu->given, "given", sizeof kept + size + sizeof *removal.ids);
    buffer_upload(gpu->device, &gpu->given, 0, sizeof kept, kept);
    buffer_upload(gpu->device, &gpu->given, sizeof kept, size, removal.ids);
    // clang-format off
    Pass pass = PASS_BEGIN(gpu->device, &gpu->programs[STAGE_RELOCATE],
        {"Motions",       &gpu->motions[gpu->now],    ACCESS_READ},
        {"Bodies",        &gpu->bodies[gpu->now],     ACCESS_READ},
        {"Behaviors",     &gpu->behaviors[gpu->now],  ACCESS_READ},
        {"NextMotions",   &gpu->motions[!gpu->now],   ACCESS_WRITE},
        {"NextBodies",    &gpu->bodies[!gpu->now],    ACCESS_WRITE},
        {"NextBehaviors", &gpu->behaviors[!gpu->now], ACCESS_WRITE},
        {"Removal",       &gpu->given,                ACCESS_WRITE});
    // clang-format on
    for (uint32_t i = 0; i < earlier->species_count; i++) {
        const struct {
            uint32_t firsts[2], removed_count, has_behaviors, species;
        } parameters = {{earlier->slots[i].first, gpu->model->slots[i].first},
                        set_has(removal.species, i) ? removal.count : 0,
                        model_uses(earlier, FEATURE_BEHAVIORS),
                        i};
        pass_set_parameters(pass, &parameters, sizeof parameters);
        pass_dispatch(pass, earlier->slots[i].first, earlier->slots[i].count);
    }
    pass_end(pass);
    gpu->now = !gpu->now;
}

bool gpu_update(Backend *backend, const Model *earlier, Removal removal, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    const Model *model = gpu->model;
    if (!gpu_check_model(gpu->device, model, error) || !gpu_load_programs(gpu, earlier, error)) {
        return false;
    }
    gpu_fill_model_buffers(gpu);
    if (moves_fish(model, earlier, removal)) {
        gpu_fit_state_buffers(gpu, !gpu->now);
        relocate(gpu, earlier, removal);
    }
    gpu_fit_state_buffers(gpu, 0);
    gpu_fit_state_buffers(gpu, 1);
    gpu_fit_scratch(gpu);
    if (model_uses(model, FEATURE_BEHAVIORS & ~earlier->features)) {
        buffer_clear(gpu->device, &gpu->behaviors[gpu->now]);
    }
    return true;
}
