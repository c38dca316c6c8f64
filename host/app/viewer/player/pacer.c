#include "app/viewer/player/pacer.h"

#include <math.h>

static const double LONGEST_FRAME = 0.25; // s

uint32_t pacer_advance(Pacer *pacer, double seconds) {
    double due = seconds / pacer->time_step;
    // After a long frame, take only as many steps as would have fitted a bearable one.
    double most = fmax(floor(pacer->last_steps * LONGEST_FRAME / fmax(seconds, 1e-9)), 1);
    if (seconds > LONGEST_FRAME && due > most) {
        due = most;
    }
    pacer->behind = due < seconds / pacer->time_step;
    double steps = ceil(due - pacer->lead);
    pacer->lead += steps - due;
    pacer->last_steps = (uint32_t)steps;
    return pacer->last_steps;
}
