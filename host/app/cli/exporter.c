#include "app/cli/exporter.h"

#include "base/os/os.h"
#include "scene/timeline.h"
#include "sim/interpolate.h"
#include "sim/model/exact.h"

#include <stdlib.h>

// The device is waited for about this often, so that progress is true and Ctrl-C is prompt.
static const double BURST_SECONDS = 0.1;
static const uint32_t MOST_BURST = 4096;

static uint32_t frame_count(const Options *options) {
    return options->frames[1] - options->frames[0] + 1;
}

// In steps after --steps.
static double frame_steps(const SceneWorld *world, uint32_t frame) {
    return (frame - world->first_frame) / world->frame_rate / world->time_step;
}

// The end of the step that a moment lies in.
static double whole_steps(double steps) {
    return ceil(steps * (1 - TIME_SLACK));
}

static bool plan_frames(Shoot *shoot, const SceneWorld *world, ShoalError *error) {
    const Options *options = shoot->options;
    Place place = options->given[OPTION_FRAMES];
    if (options->every) {
        return REJECT(error, options->given[OPTION_EVERY],
                      "--every and --frames both say when to write; keep one");
    }
    if (options->frames[0] < world->first_frame) {
        return REJECT(error, place, "frame %u comes before the scene's first_frame, %u",
                      options->frames[0], world->first_frame);
    }
    double steps = options->steps + whole_steps(frame_steps(world, options->frames[1]));
    if (shoot->first_step + steps > UINT32_MAX) {
        return REJECT(error, place, "steps are counted up to %u, and frame %u lies beyond",
                      UINT32_MAX, options->frames[1]);
    }
    shoot->steps = (uint32_t)steps;
    return true;
}

bool shoot_prepare(Shoot *shoot, const Command *command, const Options *options, bool draws,
                   ShoalError *error) {
    *shoot = (Shoot){.options = options, .steps = options->steps, .burst = 1, .stats_at = -1};
    if (!setup_require_scene(options, command, error) ||
        !setup_load(&shoot->setup, options->operands[0], options, error)) {
        return false;
    }
    const Scene *scene = shoot->setup.start.scene;
    shoot->first_step = shoot->setup.start.state.step;
    if (options->every && options->out_count == 0) {
        return REJECT(
            error, options->given[OPTION_EVERY],
            "--every says when to write, and there is no --out; for statistics, use --stats-every");
    }
    if (options_has(options, OPTION_FRAMES)) {
        return plan_frames(shoot, &scene->world, error) &&
               recorder_open(&shoot->recorder, options, scene, draws, options->frames[0],
                             frame_count(options), error);
    }
    uint64_t takes =
        options->every ? ((uint64_t)options->steps + options->every - 1) / options->every + 1 : 1;
    return recorder_open(&shoot->recorder, options, scene, draws,
                         shoot->first_step + options->steps, takes, error);
}

static bool write_stats(Shoot *shoot, bool last, ShoalError *error) {
    const Options *options = shoot->options;
    if (!options->stats || shoot->stats_at == shoot->taken ||
        (!last && shoot->taken % options->stats_every != 0)) {
        return true;
    }
    shoot->stats_at = shoot->taken;
    const State *state = handle_state(shoot->setup.world, error);
    return state && recorder_stats(&shoot->recorder, state, shoal_time(shoot->setup.world), error);
}

static bool take_burst(Shoot *shoot, uint32_t steps, ShoalError *error) {
    ShoalWorld *world = shoot->setup.world;
    double start = os_seconds();
    bool sound = true;
    for (uint32_t i = 0; sound && i < steps; i++) {
        sound = shoal_step(world, 1, error);
        if (shoot->artist.follow) {
            shoot->artist.follow(shoot->artist.own);
        }
    }
    sound = sound && shoal_finish(world, error);
    double seconds = os_seconds() - start;
    shoot->taken += steps;
    shoot->seconds += seconds;
    shoot->burst = (uint32_t)fmax(
        fmin(fmin(BURST_SECONDS * steps / seconds, 2.0 * shoot->burst), MOST_BURST), 1);
    return sound;
}

// Until so many steps have been taken, or Ctrl-C.
static bool advance(Shoot *shoot, uint64_t taken, bool shows, ShoalError *error) {
    const Options *options = shoot->options;
    while (shoot->taken < taken && !os_was_interrupted()) {
        uint32_t to_stats = options->stats
                                ? options->stats_every - shoot->taken % options->stats_every
                                : UINT32_MAX;
        uint32_t steps =
            min_uint((uint32_t)(taken - shoot->taken), min_uint(shoot->burst, to_stats));
        if (!write_stats(shoot, false, error) || !take_burst(shoot, steps, error)) {
            return false;
        }
        if (shows) {
            progress_show(&shoot->progress, shoot->taken);
        }
    }
    return true;
}

// `lag` is how far the moment lies before the world's step, in steps.
static bool take_moment(Shoot *shoot, uint32_t number, double lag, ShoalError *error) {
    ShoalWorld *world = shoot->setup.world;
    unsigned needs = shoot->recorder.needs;
    Take take = {.number = number,
                 .time = shoal_time(world) - lag * shoal_time_step(world),
                 .current = world->world->model.species[0].tank.current,
                 .checkpoint = &world->now};
    bool sound =
        !(needs & (NEEDS_STATE | NEEDS_CHECKPOINT)) || (take.state = handle_state(world, error));
    if (sound && needs & NEEDS_STATE && lag > 0) {
        sound = state_between(&shoot->between, world->now.scene, &shoot->before, take.state,
                              1 - lag, error);
        take.state = &shoot->between;
    }
    uint8_t *pixels =
        sound && needs & NEEDS_PIXELS ? shoot->artist.draw(shoot->artist.own, lag, error) : NULL;
    take.pixels = pixels;
    sound = sound && (pixels || !(needs & NEEDS_PIXELS)) &&
            recorder_take(&shoot->recorder, take, error);
    free(pixels);
    return sound;
}

static bool shoot_steps(Shoot *shoot, ShoalError *error) {
    uint32_t every = shoot->options->every;
    bool sound = true;
    shoot->progress = progress_begin("step", shoot->steps);
    while (sound && shoot->taken < shoot->steps && !os_was_interrupted()) {
        uint64_t next = every ? (uint64_t)shoot->taken + every : UINT32_MAX;
        uint32_t from = shoot->taken;
        sound = (!every || take_moment(shoot, shoot->first_step + from, 0, error)) &&
                advance(shoot, next < shoot->steps ? next : shoot->steps, true, error);
        if (every && shoot->taken == from) {
            return sound; // stopped at a state that has been written
        }
    }
    return sound && take_moment(shoot, shoot->first_step + shoot->taken, 0, error);
}

// Steps to the end of the step that a frame lies in, and keeps its start if the frame needs that.
static bool reach_frame(Shoot *shoot, uint32_t frame, double *lag, bool shows, ShoalError *error) {
    double steps = frame_steps(&shoot->setup.world->now.scene->world, frame);
    uint32_t whole = shoot->options->steps + (uint32_t)whole_steps(steps);
    *lag = whole_steps(steps) - steps > steps * TIME_SLACK ? whole_steps(steps) - steps : 0;
    if (*lag > 0 && shoot->recorder.needs & NEEDS_STATE && shoot->taken < whole) {
        const State *state = advance(shoot, whole - 1, shows, error)
                                 ? handle_state(shoot->setup.world, error)
                                 : NULL;
        if (!state || !state_copy(&shoot->before, state, error)) {
            return false;
        }
    }
    return advance(shoot, whole, shows, error);
}

static bool shoot_frames(Shoot *shoot, ShoalError *error) {
    const Options *options = shoot->options;
    ShoalWorld *world = shoot->setup.world;
    double lag = 0;
    shoot->progress = progress_begin(
        "step",
        options->steps + whole_steps(frame_steps(&world->now.scene->world, options->frames[0])));
    bool sound = reach_frame(shoot, options->frames[0], &lag, true, error);
    progress_end(&shoot->progress);
    shoot->progress = progress_begin("frame", frame_count(options));
    while (sound && shoot->frames_taken < frame_count(options) && !os_was_interrupted()) {
        uint32_t frame = options->frames[0] + shoot->frames_taken++;
        sound = take_moment(shoot, frame, lag, error) &&
                (frame == options->frames[1] || reach_frame(shoot, frame + 1, &lag, false, error));
        progress_show(&shoot->progress, shoot->frames_taken);
    }
    return sound &&
           (!(shoot->recorder.needs & NEEDS_CHECKPOINT) ||
            (handle_state(world, error) && recorder_save(&shoot->recorder, &world->now, error)));
}

bool shoot_lead_in(Shoot *shoot, ShoalError *error) {
    os_catch_interrupt();
    shoot->progress = progress_begin("step", shoot->options->steps);
    bool sound = advance(shoot, shoot->options->steps, true, error);
    progress_end(&shoot->progress);
    return sound;
}

bool shoot_all(Shoot *shoot, ShoalError *error) {
    os_catch_interrupt();
    bool sound = options_has(shoot->options, OPTION_FRAMES) ? shoot_frames(shoot, error)
                                                            : shoot_steps(shoot, error);
    progress_end(&shoot->progress);
    return sound && write_stats(shoot, true, error) && recorder_commit(&shoot->recorder, error);
}

bool shoot_check_whole(const Shoot *shoot, ShoalError *error) {
    const Options *options = shoot->options;
    if (options_has(options, OPTION_FRAMES)) {
        return shoot->frames_taken == frame_count(options) ||
               FAIL(error, "interrupted after %u of %u frames; the files end there",
                    shoot->frames_taken, frame_count(options));
    }
    return shoot->taken == shoot->steps ||
           FAIL(error, "interrupted after %u of %u steps; the files end there", shoot->taken,
                shoot->steps);
}

void shoot_free(Shoot *shoot) {
    recorder_close(&shoot->recorder);
    state_free(&shoot->before);
    state_free(&shoot->between);
    setup_free(&shoot->setup);
}
