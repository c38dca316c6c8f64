#include "app/cli/recorder.h"

#include "io/state_csv.h"
#include "scene/files/bake.h"
#include "sim/model/tank.h"
#include "sim/state.h"

#include <stdlib.h>
#include <string.h>

static bool is_numbered(const char *pattern) {
    char path[OS_PATH_SIZE];
    return path_with_number(pattern, 0, path);
}

static bool check_format(const Options *options, size_t index, bool draws, Takes takes,
                         ShoalError *error) {
    const char *path = options->outs[index];
    Location where = options->out_locations[index];
    const Format *format = format_of(path);
    if (!format || (!draws && format->needs & NEEDS_PICTURE)) {
        return REJECT(
            error, where,
            "`shoal %s.csv, .ply, .usda and .shoal files, or - for standard output, not '%s'%s",
            draws ? "render` writes .png, .exr, .mp4, " : "run` writes ", path,
            format ? "; `shoal render` makes pictures" : "");
    }
    if (format->holds == HOLDS_ONE && takes.last > takes.first && !is_numbered(path)) {
        return REJECT(error, where, "each %s needs a file of its own; write frame%%04d%s, not '%s'",
                      options_has(options, OPTION_FRAMES) ? "frame" : "step", format->extension,
                      path);
    }
    bool is_film = format->holds == HOLDS_MANY && format->needs & NEEDS_PIXELS;
    return !is_film || (options_has(options, OPTION_FRAMES) && !is_numbered(path)) ||
           REJECT(error, where,
                  "a film is one file, and needs its frames, as in --frames 1:240 --out film.mp4");
}

static bool check_stats(const Options *options, ShoalError *error) {
    if (!options->stats) {
        return !options_has(options, OPTION_STATS_EVERY) ||
               REJECT(error, options->given[OPTION_STATS_EVERY],
                      "--stats-every says when to write, and there is no --stats");
    }
    return (format_of(options->stats) == format_of("-") && !is_numbered(options->stats)) ||
           REJECT(error, options->given[OPTION_STATS],
                  "--stats writes one .csv file, or - for standard output, not '%s'",
                  options->stats);
}

static bool check_paths(const Options *options, ShoalError *error) {
    for (size_t i = 0; i < options->out_count + (options->stats != NULL); i++) {
        const char *path = i < options->out_count ? options->outs[i] : options->stats;
        Location where =
            i < options->out_count ? options->out_locations[i] : options->given[OPTION_STATS];
        if (options_has(options, OPTION_JSON) && strcmp(path, "-") == 0) {
            return REJECT(error, where,
                          "--json needs standard output for itself; write the CSV to a file");
        }
        for (size_t j = 0; j < i; j++) {
            if (strcmp(path, options->outs[j]) == 0) {
                return REJECT(error, where,
                              "'%s' is written to twice; give each output its own path", path);
            }
        }
    }
    return true;
}

// A checkpoint may take the place of the one that the run goes on from.
static bool check_input(const Recorder *recorder, const char *path, Location where,
                        ShoalError *error) {
    const Options *options = recorder->options;
    const char *start = options->from ? options->from : options->operands[0];
    if (strcmp(path, "-") == 0) {
        return true;
    }
    if (start && path_is_same_file(path, start) &&
        !(path_has_extension(path, ".shoal") && is_checkpoint(start))) {
        return REJECT(error, where, "'%s' is what the run starts from; write to another file",
                      path);
    }
    return scene_check_output(recorder->frame_format.scene, path, where, error);
}

// Files beyond these are checked as they are written.
enum { MAX_CHECKED = 100000 };

static bool check_inputs(const Recorder *recorder, size_t index, Takes takes, ShoalError *error) {
    const Options *options = recorder->options;
    bool ok = true;
    bool has_more = true;
    for (uint64_t i = 0; ok && has_more && i < MAX_CHECKED; i++) {
        char path[OS_PATH_SIZE];
        uint64_t number = takes.first + i * takes.stride;
        has_more = path_with_number(options->outs[index],
                                    number < takes.last ? (uint32_t)number : takes.last, path) &&
                   number < takes.last;
        ok = check_input(recorder, path, options->out_locations[index], error);
    }
    return ok;
}

static bool stays_open(const char *pattern) {
    return format_of(pattern)->holds == HOLDS_MANY && !is_numbered(pattern);
}

// `own` is the output that has this path.
static bool check_spelling(const Recorder *recorder, const Output *own, const char *path,
                           Location where, ShoalError *error) {
    bool is_taken = output_is_for(&recorder->stats, path);
    for (size_t i = 0; i < recorder->options->out_count; i++) {
        const Output *other = &recorder->sinks[i].output;
        is_taken |= other != own && output_is_for(other, path);
    }
    return !is_taken ||
           REJECT(error, where, "'%s' is written to twice; give each output its own path", path);
}

bool recorder_open(Recorder *recorder, const Options *options, const Scene *scene, bool draws,
                   Takes takes, ShoalError *error) {
    double rate =
        options_has(options, OPTION_FRAMES) ? scene->world.frame_rate : 1 / scene->world.time_step;
    recorder->options = options;
    recorder->frame_format = (FrameFormat){scene, rate, options->width, options->height,
                                           scene->render.background == BACKGROUND_NONE};
    bool ok = check_stats(options, error) && check_paths(options, error) &&
              (!options->stats ||
               check_input(recorder, options->stats, options->given[OPTION_STATS], error));
    for (size_t i = 0; ok && i < options->out_count; i++) {
        ok = check_format(options, i, draws, takes, error) &&
             check_inputs(recorder, i, takes, error);
    }
    for (size_t i = 0; ok && i < options->out_count; i++) {
        char path[OS_PATH_SIZE];
        path_with_number(options->outs[i], takes.first, path);
        recorder->needs |= format_of(path)->needs;
        ok = stays_open(options->outs[i])
                 ? sink_open(&recorder->sinks[i], path, recorder->frame_format, error)
                 : output_try(path, error);
    }
    if (ok && options->stats) {
        ok = output_open(&recorder->stats, options->stats, error);
    }
    for (size_t i = 0; ok && i < options->out_count; i++) {
        char path[OS_PATH_SIZE];
        path_with_number(options->outs[i], takes.first, path);
        ok = check_spelling(recorder, &recorder->sinks[i].output, path, options->out_locations[i],
                            error);
    }
    if (ok && recorder->stats.file) {
        stats_csv_write_header(recorder->stats.file);
    }
    return ok;
}

static bool find_jumps(Recorder *recorder, const State *state, ShoalError *error) {
    const Scene *scene = recorder->frame_format.scene;
    Tank tank = tank_of(scene);
    for (uint32_t i = 0; i < recorder->earlier.count; i++) {
        const Fish *old = state_find_at(&recorder->earlier, state->fish[i].motion.id, i);
        recorder->jumped[i] = !old || fish_jumped(scene, tank, old, &state->fish[i]);
    }
    recorder->jumped =
        recorder->jumped ? recorder->jumped : allocate(state->count, sizeof(bool), error);
    return recorder->jumped && state_copy(&recorder->earlier, state, error);
}

static bool write_one(Recorder *recorder, size_t index, const Snapshot *snapshot,
                      ShoalError *error) {
    Sink *sink = &recorder->sinks[index];
    if (sink->format) {
        return sink_add(sink, snapshot, error);
    }
    char path[OS_PATH_SIZE];
    path_with_number(recorder->options->outs[index], snapshot->number, path);
    return check_input(recorder, path, recorder->options->out_locations[index], error) &&
           sink_open(sink, path, recorder->frame_format, error) &&
           sink_add(sink, snapshot, error) && sink_commit(sink, error);
}

static bool waits(const Options *options, size_t index) {
    const char *pattern = options->outs[index];
    return options_has(options, OPTION_FRAMES) && format_of(pattern)->holds == HOLDS_LATEST &&
           !is_numbered(pattern);
}

bool recorder_take(Recorder *recorder, Snapshot snapshot, ShoalError *error) {
    bool is_picture = snapshot.pixels || snapshot.light;
    bool ok = is_picture || !(recorder->needs & NEEDS_JUMPS) ||
              find_jumps(recorder, snapshot.state, error);
    snapshot.jumped = recorder->jumped;
    for (size_t i = 0; ok && i < recorder->options->out_count; i++) {
        bool takes_pictures = format_of(recorder->options->outs[i])->needs & NEEDS_PICTURE;
        ok = takes_pictures != is_picture || waits(recorder->options, i) ||
             write_one(recorder, i, &snapshot, error);
    }
    return ok;
}

bool recorder_save(Recorder *recorder, const Checkpoint *checkpoint, ShoalError *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < recorder->options->out_count; i++) {
        ok = !waits(recorder->options, i) ||
             write_one(recorder, i, &(Snapshot){.checkpoint = checkpoint}, error);
    }
    return ok;
}

bool recorder_stats(Recorder *recorder, const State *state, double time, const uint32_t *recorded,
                    ShoalError *error) {
    return stats_csv_write(recorder->stats.file, recorder->frame_format.scene, state, time,
                           recorded, error) &&
           output_check(&recorder->stats, error);
}

bool recorder_commit(Recorder *recorder, ShoalError *error) {
    for (Sink *sink = recorder->sinks; sink < recorder->sinks + MAX_OUTS; sink++) {
        if (sink->format && sink->snapshots > 0 && !sink_commit(sink, error)) {
            return false;
        }
    }
    return !recorder->stats.file || output_commit(&recorder->stats, error);
}

void recorder_close(Recorder *recorder) {
    for (size_t i = 0; i < MAX_OUTS; i++) {
        sink_discard(&recorder->sinks[i]);
    }
    output_discard(&recorder->stats);
    state_free(&recorder->earlier);
    free(recorder->jumped);
}
