#include "app/bench/benchmark.h"
#include "base/os/os.h"
#include "gl/scan.h"
#include "gl/timer.h"

#include <math.h>

static const double TIMER_TOLERANCE = 0.15;
static const double TIMER_SECONDS =
    0.05; // long enough that waiting for the device is no part of it

static double copy_bandwidth(GlDevice *device) {
    enum { COPIES = 4 };
    Buffer halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = buffer_create(device, "copy", COPY_BYTES, NULL);
        buffer_clear(device, &halves[i]);
    }
    double best = 0;
    for (int try = 0; try < COPY_TRIES; try++) {
        gl_device_finish(device);
        double start = os_seconds();
        for (int i = 0; i < COPIES; i++) {
            buffer_copy(device, &halves[1 - i % 2], &halves[i % 2], COPY_BYTES);
        }
        gl_device_finish(device);
        best = fmax(best, 2e-9 * COPIES * COPY_BYTES / (os_seconds() - start));
    }
    buffer_destroy(&halves[0]);
    buffer_destroy(&halves[1]);
    return best;
}

// Over compute work, and more of it each time until it lasts.
static double timer_share(GlDevice *device, Scan *scan) {
    double share = 0;
    double wall = 0;
    for (int runs = 1; runs < 4 || wall < TIMER_SECONDS; runs *= 2) {
        gl_device_finish(device);
        double start = os_seconds();
        uint32_t timer = timer_start();
        for (int i = 0; i < runs; i++) {
            scan_run(scan, device);
        }
        double own = timer_stop(timer);
        gl_device_finish(device);
        wall = os_seconds() - start;
        share = own / wall;
    }
    return share;
}

bool machine_describe_device(Report *report, GlDevice *device, ShoalError *error) {
    label_set(report->device, device->name);
    label_set(report->driver, device->version);
    label_set(report->device_kind, DEVICE_KIND_NAMES[device->kind]);
    report->video_memory_mib = (double)(device->limits.memory_bytes >> 20);
    report->gpu_copy = copy_bandwidth(device);

    Scan scan;
    bool ok = scan_create(&scan, device, "timed", 1 << 21, 0, 128, error);
    if (ok) {
        buffer_clear(device, &scan.values);
        report->timer_share = timer_share(device, &scan);
        device->trusts_timer = fabs(report->timer_share - 1) <= TIMER_TOLERANCE;
    }
    scan_destroy(&scan);
    return ok && gl_device_check(device, error);
}
