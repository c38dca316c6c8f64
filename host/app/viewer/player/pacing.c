#include "app/viewer/player/pacing.h"

#include <math.h>

static const double LONGEST_FRAME = 0.25; // s

uint32_t pacer_advance(Pacer *pacer, double seconds) {
    ASSERT(pacer->time_step > 0 && seconds >= 0);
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

// A smaller picture comes first at each quality, since it compiles no shader.
static const Detail LEVELS[] = {{QUALITY_HIGH, 1},     {QUALITY_HIGH, 0.8}, {QUALITY_MEDIUM, 1},
                                {QUALITY_MEDIUM, 0.8}, {QUALITY_LOW, 1},    {QUALITY_LOW, 0.8},
                                {QUALITY_LOW, 0.65},   {QUALITY_LOW, 0.5}};
enum { WORST = COUNT_OF(LEVELS) - 1, MIN_FRAMES = 4, SETTLING_FRAMES = 3 };

static const double WINDOW = 1;        // s over which frames are counted
static const double TOO_SLOW = 0.8;    // of the target, so that a 50 Hz display is not too slow
static const double ON_TARGET = 0.95;  // of the target
static const double WORTHWHILE = 1.15; // the speedup that the worst level must bring
static const double FIRST_PATIENCE = 4, MAX_PATIENCE = 120, REST = 60; // s

Governor governor_create(Quality best, double target) {
    Governor governor = {.target = target, .patience = FIRST_PATIENCE};
    while (governor.best < WORST && LEVELS[governor.best].quality != best) {
        governor.best++;
    }
    governor.level = governor.best;
    governor_skip(&governor);
    return governor;
}

void governor_skip(Governor *governor) {
    governor->skipped = SETTLING_FRAMES;
    governor->seconds = 0;
    governor->frames = 0;
}

static void lower(Governor *governor, double rate) {
    if (governor->is_trying) {
        governor->patience = fmin(2 * governor->patience, MAX_PATIENCE);
    }
    if (governor->level < WORST) {
        governor->descent_level =
            governor->descent_rate > 0 ? governor->descent_level : governor->level;
        governor->descent_rate = governor->descent_rate > 0 ? governor->descent_rate : rate;
        governor->level++;
        return;
    }
    // If lowering did not help, the steps or the display are what is slow, so restore the detail.
    if (rate < WORTHWHILE * governor->descent_rate) {
        governor->level = governor->descent_level;
        governor->rest = REST;
    }
    governor->descent_rate = 0;
}

// A display's refresh hides how much time is to spare, so the only way to know is to try.
static void judge(Governor *governor, double rate, double seconds) {
    governor->rest -= seconds;
    governor->steady = rate >= ON_TARGET * governor->target ? governor->steady + seconds : 0;
    bool is_slow = rate < (governor->is_trying ? ON_TARGET : TOO_SLOW) * governor->target;
    if (is_slow && (governor->rest <= 0 || governor->is_trying)) {
        lower(governor, rate);
    } else if (!is_slow) {
        governor->descent_rate = 0;
        governor->patience = governor->is_trying ? FIRST_PATIENCE : governor->patience;
    }
    governor->is_trying =
        governor->steady >= governor->patience && governor->level > governor->best;
    if (governor->is_trying) {
        governor->level--;
        governor->steady = 0;
    }
}

bool governor_update(Governor *governor, double seconds) {
    if (governor->skipped > 0) {
        governor->skipped--;
        return false;
    }
    governor->seconds += seconds;
    if (++governor->frames < MIN_FRAMES || governor->seconds < WINDOW) {
        return false;
    }
    int before = governor->level;
    judge(governor, governor->frames / governor->seconds, governor->seconds);
    governor_skip(governor);
    governor->skipped = governor->level != before ? SETTLING_FRAMES : 0;
    return governor->level != before;
}

Detail governor_detail(const Governor *governor) {
    ASSERT(governor->level >= governor->best && governor->level <= WORST);
    return LEVELS[governor->level];
}
