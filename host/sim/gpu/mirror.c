// A mirror is a backend that passes every call on to one that steps on the host, and notes which of
// them change the fish. Steps that nobody looks at therefore upload nothing.
#include "sim/gpu/gpu.h"

#include "gl/buffer.h"

#include <stdlib.h>

enum { PART_FISH = 4096 }; // few enough to stay in the cache between a read and its upload

typedef struct {
    Backend backend;
    Backend *host;
    const Model *model;
    GlDevice *device;
    FishArrays part;

    // Drawing needs only these two, and none of a step's shaders.
    Buffer motions, bodies;
    bool buffers_are_current;

    Backend *gpu; // NULL until a fish is inspected
    bool gpu_is_current;
} Mirror;

static Backend *host_to_change(Backend *backend) {
    Mirror *mirror = (Mirror *)backend;
    mirror->buffers_are_current = mirror->gpu_is_current = false;
    return mirror->host;
}

static void drop_gpu(Mirror *mirror) {
    if (mirror->gpu) {
        mirror->gpu->destroy(mirror->gpu);
        mirror->gpu = NULL;
    }
}

static bool check_room(const GlDevice *device, const Model *model, ShoalError *error) {
    uint64_t by_bytes = device->limits.storage_block_bytes / sizeof(Motion);
    uint64_t by_texels = device->limits.buffer_texels / 2;
    uint32_t most = (uint32_t)(by_bytes < by_texels ? by_bytes : by_texels);
    return model->fish_count <= most ||
           FAIL(error, "%u fish are too many for %s, which can draw %u; use fewer",
                model->fish_count, device->name, most);
}

// ---- As a Backend ----

static void mirror_step(Backend *backend) {
    Backend *host = host_to_change(backend);
    host->profile = backend->profile;
    host->step(host);
}

static bool mirror_finish(Backend *backend, Totals *totals, ShoalError *error) {
    Backend *host = ((Mirror *)backend)->host;
    return host->finish(host, totals, error);
}

static void mirror_read(Backend *backend, Slots slots, FishArrays fish) {
    Backend *host = ((Mirror *)backend)->host;
    host->read(host, slots, fish);
}

static void mirror_write(Backend *backend, Slots slots, FishArrays fish) {
    Backend *host = host_to_change(backend);
    host->write(host, slots, fish);
}

static bool mirror_place(Backend *backend, const Placement *fish, uint32_t count,
                         SpeciesSet species, ShoalError *error) {
    Backend *host = host_to_change(backend);
    return host->place(host, fish, count, species, error);
}

static void mirror_take_forces(Backend *backend) {
    Mirror *mirror = (Mirror *)backend;
    if (mirror->host->take_forces) {
        mirror->host->take_forces(mirror->host);
    }
    if (mirror->gpu) {
        mirror->gpu->take_forces(mirror->gpu);
    }
}

static bool mirror_update(Backend *backend, const Model *earlier, Removal removal,
                          ShoalError *error) {
    Mirror *mirror = (Mirror *)backend;
    Backend *host = host_to_change(backend);
    if (!check_room(mirror->device, mirror->model, error) ||
        !host->update(host, earlier, removal, error)) {
        return false;
    }
    backend->bytes = host->bytes;
    // The gpu's fish may be out of date, so it cannot be told which to remove.
    ShoalError unread;
    if (mirror->gpu && (moves_fish(mirror->model, earlier, removal) ||
                        !mirror->gpu->update(mirror->gpu, earlier, removal, &unread))) {
        drop_gpu(mirror);
    }
    return true;
}

static void mirror_destroy(Backend *backend) {
    Mirror *mirror = (Mirror *)backend;
    drop_gpu(mirror);
    if (!mirror->device->is_lost) {
        buffer_destroy(&mirror->motions);
        buffer_destroy(&mirror->bodies);
    }
    mirror->host->destroy(mirror->host);
    fish_arrays_free(&mirror->part);
    free(mirror);
}

bool is_mirror(const Backend *backend) {
    return backend->step == mirror_step;
}

bool world_mirror(World *world, GlDevice *device, ShoalError *error) {
    Backend *host = world->backend;
    if (!host->log || is_mirror(host)) { // only the gpu keeps no log on the host
        return true;
    }
    Mirror *mirror =
        check_room(device, &world->model, error) ? allocate(1, sizeof *mirror, error) : NULL;
    if (!mirror) {
        return false;
    }
    *mirror = (Mirror){.backend = {.step = mirror_step,
                                   .finish = mirror_finish,
                                   .read = mirror_read,
                                   .write = mirror_write,
                                   .destroy = mirror_destroy,
                                   .update = mirror_update,
                                   .place = mirror_place,
                                   .take_forces = mirror_take_forces,
                                   .log = host->log,
                                   .bytes = host->bytes},
                       .host = host,
                       .model = &world->model,
                       .device = device};
    if (!fish_arrays_allocate(&mirror->part, PART_FISH, true, error)) {
        fish_arrays_free(&mirror->part);
        free(mirror);
        return false;
    }
    world->backend = &mirror->backend;
    return true;
}

// ---- The copies ----

static void for_each_part(Mirror *mirror, void (*take)(Mirror *mirror, Slots part)) {
    for (uint32_t species = 0; species < mirror->model->species_count; species++) {
        Slots slots = mirror->model->slots[species];
        for (uint32_t done = 0; done < slots.count; done += PART_FISH) {
            Slots part = {slots.first + done, min_uint(slots.count - done, PART_FISH)};
            mirror->host->read(mirror->host, part, mirror->part);
            take(mirror, part);
        }
    }
}

static void upload_part(Mirror *mirror, Slots part) {
    buffer_upload(mirror->device, &mirror->motions, part.first * sizeof(Motion),
                  part.count * sizeof(Motion), mirror->part.motion);
    buffer_upload(mirror->device, &mirror->bodies, part.first * sizeof(Body),
                  part.count * sizeof(Body), mirror->part.body);
}

static void fit(Mirror *mirror, Buffer *buffer, const char *label, size_t each,
                TexelFormat format) {
    size_t size = mirror->model->fish_count * each;
    if (!buffer->id || buffer->size < size) {
        buffer_reserve(mirror->device, buffer, label, size);
        buffer_add_texture(buffer, format);
    }
}

GpuFish mirror_fish(Backend *backend) {
    Mirror *mirror = (Mirror *)backend;
    if (!mirror->buffers_are_current) {
        profile_start(mirror->device->profile);
        fit(mirror, &mirror->motions, "motions", sizeof(Motion), FORMAT_RGBA32UI);
        fit(mirror, &mirror->bodies, "bodies", sizeof(Body), FORMAT_RGBA32F);
        for_each_part(mirror, upload_part);
        profile_lap(mirror->device->profile, "upload");
        mirror->buffers_are_current = true;
    }
    return (GpuFish){&mirror->motions, &mirror->bodies};
}

static void write_part(Mirror *mirror, Slots part) {
    mirror->gpu->write(mirror->gpu, part, mirror->part);
}

Backend *mirror_gpu(Backend *backend, ShoalError *error) {
    Mirror *mirror = (Mirror *)backend;
    if (!mirror->gpu) {
        GpuOptions options = {.device = mirror->device, .search = SEARCH_DEFAULT};
        mirror->gpu = gpu_create(mirror->model, options, error);
        mirror->gpu_is_current = false;
    }
    if (mirror->gpu && !mirror->gpu_is_current) {
        for_each_part(mirror, write_part);
        mirror->gpu_is_current = true;
    }
    return mirror->gpu;
}
