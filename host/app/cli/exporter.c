#include "app/cli/exporter.h"

#include "base/os/os.h"
#include "io/tracks/recording.h"
#include "render/shutter.h"
#include "sim/model/exact.h"
#include "sim/state.h"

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
    Location where = options->given[OPTION_FRAMES];
    if (options->every) {
        return REJECT(error, options->given[OPTION_EVERY],
                      "--every and --frames both say when to write; keep one");
    }
    if (options->frames[0] < world->first_frame) {
        return REJECT(error, where, "frame %u comes before the scene's first_frame, %u",
                      options->frames[0], world->first_frame);
    }
    double steps = options->steps + whole_steps(frame_steps(world, options->frames[1]));
    if (exporter->first_step + steps > UINT32_MAX) {
        return REJECT(error, where, "steps are counted up to %u, and frame %u lies beyond",
                      UINT32_MAX, options->frames[1]);
    }
    exporter->steps = (uint32_t)steps;
    exporter->origin = options->steps;
    return true;
}

bool exporter_prepare(Exporter *exporter, const Options *options, bool draws, ShoalError *error) {
    *exporter = (Exporter){
        .options = options, .steps = options->steps, .burst = 1, .stats_at = -1, .moment_at = -1};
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

static bool must_stop(const Exporter *exporter) {
    return os_was_interrupted() || exporter->refusal.status != SHOAL_OK;
}

static bool write_stats(Exporter *exporter, bool last, ShoalError *error) {
    const Options *options = exporter->options;
    if (!options->stats || exporter->has_ended || exporter->stats_at == exporter->taken ||
        (!last && exporter->taken % options->stats_every != 0)) {
        return true;
    }
    exporter->stats_at = exporter->taken;
    const State *state = handle_state(exporter->setup.world, error);
    const Recording *recording = exporter->setup.world->recording;
    return state && recorder_stats(&exporter->recorder, state, shoal_time(exporter->setup.world),
                                   recording ? recording->counts : NULL, error);
}

static bool take_burst(Exporter *exporter, uint32_t steps, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    double start = os_seconds();
    bool ok = shoal_step(world, steps, error) && shoal_finish(world, error);
    if (!ok && handle_was_refused(world)) {
        exporter->refusal = *error;
        ok = true;
    }
    double seconds = os_seconds() - start;
    exporter->taken = shoal_step_number(world) - exporter->first_step;
    exporter->seconds += seconds;
    exporter->burst = (uint32_t)fmax(
        fmin(fmin(BURST_SECONDS * steps / seconds, 2.0 * exporter->burst), MAX_BURST), 1);
    return ok;
}

// Until so many steps have been taken, or it must stop.
static bool advance(Exporter *exporter, uint64_t taken, bool shows, ShoalError *error) {
    const Options *options = exporter->options;
    while (exporter->taken < taken && !must_stop(exporter)) {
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
    if (exporter->recorder.needs & NEEDS_CHECKPOINT) {
        exporter->checkpoint = handle_checkpoint(exporter->setup.world);
    }
    return &exporter->checkpoint;
}

// The last statistics, and a checkpoint that has waited for a film's last step.
static bool end_run(Exporter *exporter, ShoalError *error) {
    bool saves = options_has(exporter->options, OPTION_FRAMES) &&
                 exporter->recorder.needs & NEEDS_CHECKPOINT;
    bool ok = exporter->has_ended ||
              (write_stats(exporter, true, error) &&
               (!saves || (handle_state(exporter->setup.world, error) &&
                           recorder_save(&exporter->recorder, checkpoint_of(exporter), error))));
    exporter->has_ended = true;
    return ok;
}

// A frame or a step that is written.
typedef struct {
    uint32_t number;
    double time; // in steps after the origin
} Take;

static bool draws(const Exporter *exporter) {
    return exporter->recorder.needs & NEEDS_PICTURE;
}

// In steps.
static double sample_delay(const Exporter *exporter, uint32_t sample) {
    const Scene *scene = exporter->setup.world->scene;
    return draws(exporter)
               ? shutter_delay(scene, sample) / scene->world.frame_rate / scene->world.time_step
               : 0;
}

// From 0 to 1, unless the world could not be stepped to that time.
static double lag_of(const Exporter *exporter, double time) {
    double lag = (double)exporter->taken - exporter->origin - time;
    return fabs(lag) > time * TIME_SLACK ? lag : 0;
}

// Steps to the end of the step that a time lies in, and keeps its start if a frame may need that.
static bool reach(Exporter *exporter, Take take, double delay, bool shows, ShoalError *error) {
    double time = fmax(take.time + delay, 0);
    uint32_t whole =
        (uint32_t)fmin(exporter->origin + whole_steps(time), UINT32_MAX - exporter->first_step);
    bool is_between = delay != 0 || whole_steps(time) - time > time * TIME_SLACK;
    if (whole > exporter->steps && !end_run(exporter, error)) {
        return false;
    }
    if (is_between && options_has(exporter->options, OPTION_FRAMES) &&
        exporter->recorder.needs & NEEDS_STATE && exporter->taken < whole) {
        const State *state = advance(exporter, whole - 1, shows, error)
                                 ? handle_state(exporter->setup.world, error)
                                 : NULL;
        if (!state || !state_copy(&exporter->before, state, error)) {
            return false;
        }
    }
    return advance(exporter, whole, shows, error);
}

// To all files but pictures.
static bool write_moment(Exporter *exporter, Take take, ShoalError *error) {
    ShoalWorld *world = exporter->setup.world;
    const FrameDrawer *drawer = &exporter->drawer;
    unsigned needs = exporter->recorder.needs;
    double lag = lag_of(exporter, take.time);
    Snapshot snapshot = {.number = take.number,
                         .time = shoal_time(world) - lag * shoal_time_step(world),
                         .current = world->world->model.species[0].tank.current};
    bool ok = !(needs & (NEEDS_STATE | NEEDS_CHECKPOINT)) ||
              (snapshot.state = handle_state(world, error));
    snapshot.checkpoint = ok ? checkpoint_of(exporter) : NULL;
    if (ok && needs & NEEDS_STATE && lag > 0) {
        ok = state_interpolate(&exporter->between, world->scene, &exporter->before, snapshot.state,
                               1 - lag, error);
        snapshot.state = &exporter->between;
    }
    exporter->moment_at = exporter->taken;
    return ok && (!drawer->measure || drawer->measure(drawer->own, lag, &snapshot, error)) &&
           recorder_take(&exporter->recorder, snapshot, error);
}

static bool write_picture(Exporter *exporter, Take take, ShoalError *error) {
    Snapshot snapshot = {.number = take.number};
    return exporter->drawer.develop(exporter->drawer.own, lag_of(exporter, take.time), &snapshot,
                                    error) &&
           recorder_take(&exporter->recorder, snapshot, error);
}

// Steps through the time for which the shutter is open. A stop gives it up, unless it came before.
static bool write_take(Exporter *exporter, Take take, ShoalError *error) {
    bool had_stopped = must_stop(exporter);
    uint32_t count = draws(exporter) ? shutter_sample_count(exporter->setup.world->scene) : 1;
    bool ok = true;
    for (uint32_t turn = 0; ok && turn <= count; turn++) {
        bool is_midway = turn == count / 2;
        uint32_t sample = turn - (turn > count / 2);
        double delay = is_midway ? 0 : sample_delay(exporter, sample);
        ok = reach(exporter, take, delay, false, error);
        if (ok && count > 1 && must_stop(exporter) != had_stopped) {
            exporter->gave_up = true;
            return true;
        }
        if (ok && is_midway) {
            ok = write_moment(exporter, take, error);
        } else if (ok && draws(exporter)) {
            ok = exporter->drawer.expose(exporter->drawer.own, sample,
                                         lag_of(exporter, take.time + delay), delay, error);
        }
    }
    exporter->takes_written++;
    return ok && (!draws(exporter) || write_picture(exporter, take, error));
}

static bool open_shutter(Exporter *exporter, Take take, bool shows, ShoalError *error) {
    return reach(exporter, take, sample_delay(exporter, 0), shows, error);
}

static Take step_take(const Exporter *exporter, uint32_t step) {
    return (Take){exporter->first_step + step, step};
}

// After a stop, the step that has been reached is written.
static bool exporter_steps(Exporter *exporter, ShoalError *error) {
    uint32_t every = exporter->options->every;
    exporter->progress = progress_begin("step", exporter->steps);
    bool ok = true;
    for (uint64_t step = every ? 0 : exporter->steps; ok && !must_stop(exporter); step += every) {
        Take take =
            step_take(exporter, (uint32_t)(step < exporter->steps ? step : exporter->steps));
        ok = open_shutter(exporter, take, true, error) &&
             (must_stop(exporter) || write_take(exporter, take, error));
        if (step >= exporter->steps) {
            break;
        }
    }
    // A start that is too dense to step shows nothing of the run, and can take minutes to draw.
    if (exporter->refusal.status != SHOAL_OK && exporter->taken == 0) {
        exporter->recorder.needs &= ~(unsigned)NEEDS_PICTURE;
    }
    return ok &&
           (exporter->moment_at == exporter->taken || exporter->moment_at == exporter->steps ||
            write_take(exporter, step_take(exporter, exporter->taken), error));
}

static Take frame_take(const Exporter *exporter, uint32_t frame) {
    return (Take){frame, frame_steps(&exporter->setup.world->scene->world, frame)};
}

static bool exporter_frames(Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    Take first = frame_take(exporter, options->frames[0]);
    exporter->progress = progress_begin("step", exporter->origin + whole_steps(first.time));
    bool ok = open_shutter(exporter, first, true, error);
    progress_end(&exporter->progress);
    exporter->progress = progress_begin("frame", frame_count(options));
    while (ok && exporter->takes_written < frame_count(options) && !must_stop(exporter)) {
        Take take = frame_take(exporter, options->frames[0] + exporter->takes_written);
        ok = open_shutter(exporter, take, false, error) &&
             (must_stop(exporter) || write_take(exporter, take, error));
        progress_show(&exporter->progress, exporter->takes_written);
    }
    return ok;
}

static void warn_of_end(const Exporter *exporter) {
    const Recording *recording = exporter->setup.world->recording;
    double time_step = shoal_time_step(exporter->setup.world);
    double seconds = recording ? recording->last_time - recording->first_time : 0;
    if (recording && exporter->steps >= seconds / time_step + 1 - 1e-3) {
        warn_at(setup_warning_handler(), (Location){recording->path, 0},
                "it lasts %.4g s, and the run %.4g s; after its end there are no fish", seconds,
                exporter->steps * time_step);
    }
}

bool exporter_all(Exporter *exporter, ShoalError *error) {
    warn_of_end(exporter);
    bool ok = options_has(exporter->options, OPTION_FRAMES) ? exporter_frames(exporter, error)
                                                            : exporter_steps(exporter, error);
    progress_end(&exporter->progress);
    return ok && end_run(exporter, error) && recorder_commit(&exporter->recorder, error);
}

bool exporter_check_whole(const Exporter *exporter, ShoalError *error) {
    const Options *options = exporter->options;
    bool has_frames = options_has(options, OPTION_FRAMES);
    const char *unit = has_frames ? "frames" : "steps";
    uint32_t wanted = has_frames ? frame_count(options) : exporter->steps;
    uint32_t done = has_frames ? exporter->takes_written : min_uint(exporter->taken, wanted);
    if (exporter->refusal.status != SHOAL_OK) {
        return FAIL(error, "%s. The files end there, after %u of %u %s", exporter->refusal.message,
                    done, wanted, unit);
    }
    return (done == wanted && !exporter->gave_up) ||
           FAIL(error, "interrupted after %u of %u %s; the files end there", done, wanted, unit);
}

void exporter_free(Exporter *exporter) {
    recorder_close(&exporter->recorder);
    state_free(&exporter->before);
    state_free(&exporter->between);
    setup_free(&exporter->setup);
}
