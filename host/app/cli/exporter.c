#include "app/cli/exporter.h"

#include "base/os/os.h"
#include "io/tracks/recording.h"
#include "scene/timeline.h"
#include "sim/interpolate.h"
#include "sim/model/exact.h"

#include <stdlib.h>

// The device is waited for about this often, so that progress is true and Ctrl-C is prompt.
static const double BURST_SECONDS = 0.1;
static const uint32_t MAX_BURST = 4096;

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

static bool plan_frames(Exporter *exporter, const SceneWorld *world, ShoalError *error) {
    const Options *options = exporter->options;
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
    if (exporter->first_step + steps > UINT32_MAX) {
        return REJECT(error, place, "steps are counted up to %u, and frame %u lies beyond",
                      UINT32_MAX, options->frames[1]);
    }
    exporter->steps = (uint32_t)steps;
    return true;
}

bool exporter_prepare(Exporter *exporter, const Options *options, bool draws, ShoalError *error) {
    *exporter = (Exporter){.options = options, .steps = options->steps, .burst = 1, .stats_at = -1};
    if (!setup_require_scene(options, error) ||
        !setup_load(&exporter->setup, options->operands[0], options, error)) {
        return false;
    }
    const Scene *scene = exporter->setup.start.scene;
    exporter->first_step = exporter->setup.start.state.step;
    if (options->every && options->out_count == 0) {
        return REJECT(
            error, options->given[OPTION_EVERY],
            "--every says when to write, and there is no --out; for statistics, use --stats-every");
    }
    os_catch_interrupt(); // before there is any file to clear away
    if (options_has(options, OPTION_FRAMES)) {
        return plan_frames(exporter, &scene->world, error) &&
               recorder_open(&exporter->recorder, options, scene, draws,
                             (Takes){options->frames[0], 1, options->frames[1]}, error);
    }
    uint32_t last = exporter->first_step + options->steps;
    return recorder_open(
        &exporter->recorder, options, scene, draws,
        (Takes){options->every ? exporter->first_step : last, options->every, last}, error);
}

static bool write_stats(Exporter *exporter, bool last, ShoalError *error) {
    const Options *options = exporter->options;
    if (!options->stats || exporter->stats_at == exporter->taken ||
        (!last && exporter->taken % options->stats_every != 0)) {
        return true;
    }
    exporter->stats_at = exporter->taken;
    const State *state = handle_state(exporter->setup.world, error);
    return state &&
           recorder_stats(&exporter->recorder, state, shoal_time(exporter->setup.world), error);
}

static bool take_burst(Exporter *exporter, uint32_t steps, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    double start = os_seconds();
    bool ok = true;
    for (uint32_t i = 0; ok && i < steps; i++) {
        ok = shoal_step(world, 1, error);
        if (exporter->drawer.follow) {
            exporter->drawer.follow(exporter->drawer.own);
        }
    }
    ok = ok && shoal_finish(world, error);
    double seconds = os_seconds() - start;
    exporter->taken += steps;
    exporter->seconds += seconds;
    exporter->burst = (uint32_t)fmax(
        fmin(fmin(BURST_SECONDS * steps / seconds, 2.0 * exporter->burst), MAX_BURST), 1);
    return ok;
}

// Until so many steps have been taken, or Ctrl-C.
static bool advance(Exporter *exporter, uint64_t taken, bool shows, ShoalError *error) {
    const Options *options = exporter->options;
    while (exporter->taken < taken && !os_was_interrupted()) {
        uint32_t to_stats = options->stats
                                ? options->stats_every - exporter->taken % options->stats_every
                                : UINT32_MAX;
        uint32_t steps =
            min_uint((uint32_t)(taken - exporter->taken), min_uint(exporter->burst, to_stats));
        if (!write_stats(exporter, false, error) || !take_burst(exporter, steps, error)) {
            return false;
        }
        if (shows) {
            progress_show(&exporter->progress, exporter->taken);
        }
    }
    return true;
}

static const Checkpoint *checkpoint_of(Exporter *exporter) {
    Checkpoint *now = &exporter->setup.world->now;
    if (exporter->drawer.save && exporter->recorder.needs & NEEDS_CHECKPOINT) {
        exporter->drawer.save(exporter->drawer.own, &now->camera);
    }
    return now;
}

// `lag` is how far the moment lies before the world's step, in steps.
static bool take_moment(Exporter *exporter, uint32_t number, double lag, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    unsigned needs = exporter->recorder.needs;
    Snapshot snapshot = {.number = number,
                         .time = shoal_time(world) - lag * shoal_time_step(world),
                         .current = world->world->model.species[0].tank.current,
                         .checkpoint = checkpoint_of(exporter)};
    bool ok = !(needs & (NEEDS_STATE | NEEDS_CHECKPOINT)) ||
              (snapshot.state = handle_state(world, error));
    if (ok && needs & NEEDS_STATE && lag > 0) {
        ok = state_interpolate(&exporter->between, world->now.scene, &exporter->before,
                               snapshot.state, 1 - lag, error);
        snapshot.state = &exporter->between;
    }
    uint8_t *pixels =
        ok && needs & NEEDS_PIXELS ? exporter->drawer.draw(exporter->drawer.own, lag, error) : NULL;
    snapshot.pixels = pixels;
    ok = ok && (pixels || !(needs & NEEDS_PIXELS)) &&
         recorder_take(&exporter->recorder, snapshot, error);
    free(pixels);
    return ok;
}

static bool exporter_steps(Exporter *exporter, ShoalError *error) {
    uint32_t every = exporter->options->every;
    bool ok = true;
    exporter->progress = progress_begin("step", exporter->steps);
    while (ok && exporter->taken < exporter->steps && !os_was_interrupted()) {
        uint64_t next = every ? (uint64_t)exporter->taken + every : UINT32_MAX;
        uint32_t from = exporter->taken;
        ok = (!every || take_moment(exporter, exporter->first_step + from, 0, error)) &&
             advance(exporter, next < exporter->steps ? next : exporter->steps, true, error);
        if (every && exporter->taken == from) {
            return ok; // stopped at a state that has been written
        }
    }
    return ok && take_moment(exporter, exporter->first_step + exporter->taken, 0, error);
}

// Steps to the end of the step that a frame lies in, and keeps its start if the frame needs that.
static bool reach_frame(Exporter *exporter, uint32_t frame, double *lag, bool shows,
                        ShoalError *error) {
    double steps = frame_steps(&exporter->setup.world->now.scene->world, frame);
    uint32_t whole = exporter->options->steps + (uint32_t)whole_steps(steps);
    *lag = whole_steps(steps) - steps > steps * TIME_SLACK ? whole_steps(steps) - steps : 0;
    if (*lag > 0 && exporter->recorder.needs & NEEDS_STATE && exporter->taken < whole) {
        const State *state = advance(exporter, whole - 1, shows, error)
                                 ? handle_state(exporter->setup.world, error)
                                 : NULL;
        if (!state || !state_copy(&exporter->before, state, error)) {
            return false;
        }
    }
    return advance(exporter, whole, shows, error);
}

static bool exporter_frames(Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    ShoalWorld *world = exporter->setup.world;
    double lag = 0;
    exporter->progress = progress_begin(
        "step",
        options->steps + whole_steps(frame_steps(&world->now.scene->world, options->frames[0])));
    bool ok = reach_frame(exporter, options->frames[0], &lag, true, error);
    progress_end(&exporter->progress);
    exporter->progress = progress_begin("frame", frame_count(options));
    while (ok && exporter->frames_taken < frame_count(options) && !os_was_interrupted()) {
        uint32_t frame = options->frames[0] + exporter->frames_taken++;
        ok = take_moment(exporter, frame, lag, error) &&
             (frame == options->frames[1] || reach_frame(exporter, frame + 1, &lag, false, error));
        progress_show(&exporter->progress, exporter->frames_taken);
    }
    return ok && (!(exporter->recorder.needs & NEEDS_CHECKPOINT) ||
                  (handle_state(world, error) &&
                   recorder_save(&exporter->recorder, checkpoint_of(exporter), error)));
}

bool exporter_lead_in(Exporter *exporter, ShoalError *error) {
    exporter->progress = progress_begin("step", exporter->options->steps);
    bool ok = advance(exporter, exporter->options->steps, true, error);
    progress_end(&exporter->progress);
    return ok;
}

static void warn_of_end(const Exporter *exporter) {
    const Recording *recording = exporter->setup.world->now.recording;
    double time_step = shoal_time_step(exporter->setup.world);
    double seconds = recording ? recording->last_time - recording->first_time : 0;
    if (recording && exporter->steps >= seconds / time_step + 1 - 1e-3) {
        warn_at(setup_warner(), (Place){recording->path, 0},
                "it lasts %.4g s, and the run %.4g s; after its end there are no fish", seconds,
                exporter->steps * time_step);
    }
}

bool exporter_all(Exporter *exporter, ShoalError *error) {
    warn_of_end(exporter);
    bool ok = options_has(exporter->options, OPTION_FRAMES) ? exporter_frames(exporter, error)
                                                            : exporter_steps(exporter, error);
    progress_end(&exporter->progress);
    return ok && write_stats(exporter, true, error) && recorder_commit(&exporter->recorder, error);
}

bool exporter_check_whole(const Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    if (options_has(options, OPTION_FRAMES)) {
        return exporter->frames_taken == frame_count(options) ||
               FAIL(error, "interrupted after %u of %u frames; the files end there",
                    exporter->frames_taken, frame_count(options));
    }
    return exporter->taken == exporter->steps ||
           FAIL(error, "interrupted after %u of %u steps; the files end there", exporter->taken,
                exporter->steps);
}

void exporter_free(Exporter *exporter) {
    recorder_close(&exporter->recorder);
    state_free(&exporter->before);
    state_free(&exporter->between);
    setup_free(&exporter->setup);
}
