// Drawing and inspecting a world that steps on the host.
#ifndef SHOAL_SIM_GPU_MIRROR_H
#define SHOAL_SIM_GPU_MIRROR_H

#include "sim/gpu/gpu.h"
#include "sim/world.h"

// Lets gpu_fish and gpu_explain serve a world of any backend. One that is not on the gpu gets a
// copy of its fish on `device`, which is renewed when it is asked for. The device must outlive the
// world. A second call does nothing.
bool world_mirror(World *world, GlDevice *device, ShoalError *error);

// Whether world_mirror has given the backend such a copy.
bool is_mirror(const Backend *backend);

// For gpu_fish.
GpuFish mirror_fish(Backend *backend);

// A gpu backend with the same fish, for passes that change no state. The first call compiles its
// shaders. NULL after a failure.
Backend *mirror_gpu(Backend *backend, ShoalError *error);

#endif
