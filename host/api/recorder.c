#include "api/recorder.h"

#include "io/state_csv.h"
#include "sim/model/tank.h"

#include <stdlib.h>
#include <string.h>

#define WRITTEN_TWICE "'%s' is written to twice; give each output its own path"

// Numbered files beyond these are checked as they are written.
enum { MAX_CHECKED = 100000 };

Location recorder_locate(const Recorder *recorder, const char *field, size_t index) {
    return locate_field(&recorder->call.handle->def, field, index, recorder->call.where);
}

static bool is_numbered(const char *pattern) {
    char path[OS_PATH_SIZE];
    return path_with_number(pattern, 0, path);
}

bool check_statistics_path(const char *path, Location where, ShoalError *error) {
    return format_of(path) == format_of("-") ||
           REJECT(error, where,
                  "statistics go to one .csv file, or to - for standard output, not to '%s'", path);
}

static bool check_format(const Recorder *recorder, size_t index, Takes takes) {
    const ShoalRunDef *def = recorder->def;
    ShoalError *error = recorder->call.error;
    const char *path = def->out[index];
    Location where = recorder_locate(recorder, "out", index);
    const Format *format = format_of(path);
    if (!format) {
        return REJECT(error, where,
                      "Shoal writes .csv, .ply, .usda, .shoal, .png, .exr and .mp4 files, or - for "
                      "standard output, not '%s'",
                      path);
    }
    if (format->holds == HOLDS_ONE && takes.last > takes.first && !is_numbered(path)) {
        return REJECT(error, where, "each %s needs a file of its own; write frame%%04d%s, not '%s'",
                      def->frame_count ? "frame" : "step", format->extension, path);
    }
    for (size_t i = 0; i <= index; i++) {
        const char *other = i < index ? def->out[i] : def->stats;
        if (other && strcmp(path, other) == 0) {
            return REJECT(error, where, WRITTEN_TWICE, path);
        }
    }
    bool is_film = format->holds == HOLDS_MANY && format->needs & NEEDS_PIXELS;
    return !is_film || (def->frame_count && !is_numbered(path)) ||
           REJECT(error, where,
                  "a film is one file, and needs its frames, as in --frames 1:240 --out film.mp4");
}

// A run may overwrite the checkpoint that it resumed from, and no other input.
static bool check_input(const Recorder *recorder, const char *path, Location where) {
    const ShoalWorld *handle = recorder->call.handle;
    ShoalError *error = recorder->call.error;
    const char *start = handle->def.from ? handle->def.from : handle->def.scene;
    if (strcmp(path, "-") == 0) {
        return true;
    }
    if (start && path_is_same_file(path, start) &&
        !(path_has_extension(path, ".shoal") && is_checkpoint(start))) {
        return REJECT(error, where, "'%s' is what the run starts from; write to another file",
                      path);
    }
    return scene_check_output(handle->scene, path, where, error);
}

static bool check_inputs(const Recorder *recorder, size_t index, Takes takes) {
    Location where = recorder_locate(recorder, "out", index);
    bool ok = true;
    bool has_more = true;
    for (uint64_t i = 0; ok && has_more && i < MAX_CHECKED; i++) {
        char path[OS_PATH_SIZE];
        uint64_t number = takes.first + i * takes.stride;
        has_more = path_with_number(recorder->def->out[index],
                                    number < takes.last ? (uint32_t)number : takes.last, path) &&
                   number < takes.last;
        ok = check_input(recorder, path, where);
    }
    return ok;
}

static bool check_stats(const Recorder *recorder) {
    const char *path = recorder->def->stats;
    Location where = recorder_locate(recorder, "stats", 0);
    return check_statistics_path(path, where, recorder->call.error) &&
           (!is_numbered(path) || REJECT(recorder->call.error, where,
                                         "statistics go to one .csv file, not to '%s'", path)) &&
           check_input(recorder, path, where);
}

// Once the files are open, this finds two spellings of one path.
static bool check_spelling(const Recorder *recorder, size_t index, const char *path) {
    bool is_taken = output_is_for(&recorder->stats, path);
    for (size_t i = 0; i < recorder->def->out_count; i++) {
        is_taken |= i != index && output_is_for(&recorder->sinks[i].output, path);
    }
    return !is_taken || REJECT(recorder->call.error, recorder_locate(recorder, "out", index),
                               WRITTEN_TWICE, path);
}

bool recorder_open(Recorder *recorder, Takes takes) {
    const ShoalRunDef *def = recorder->def;
    const Scene *scene = recorder->call.handle->scene;
    ShoalError *error = recorder->call.error;
    double rate = def->frame_count ? scene->world.frame_rate : 1 / scene->world.time_step;
    recorder->frame_format = (FrameFormat){scene, rate, (int)def->width, (int)def->height,
                                           scene->render.background == BACKGROUND_NONE};
    recorder->sinks = allocate(def->out_count, sizeof *recorder->sinks, error);
    bool ok = recorder->sinks && (!def->stats || check_stats(recorder));
    for (size_t i = 0; ok && i < def->out_count; i++) {
        ok = check_format(recorder, i, takes) && check_inputs(recorder, i, takes);
    }
    char path[OS_PATH_SIZE];
    for (size_t i = 0; ok && i < def->out_count; i++) {
        const Format *format = format_of(def->out[i]);
        bool stays_open =
            !path_with_number(def->out[i], takes.first, path) && format->holds == HOLDS_MANY;
        recorder->needs |= format->needs;
        ok = stays_open ? sink_open(&recorder->sinks[i], path, recorder->frame_format, error)
                        : output_try(path, error);
    }
    ok = ok && (!def->stats || output_open(&recorder->stats, def->stats, error));
    for (size_t i = 0; ok && i < def->out_count; i++) {
        path_with_number(def->out[i], takes.first, path);
        ok = check_spelling(recorder, i, path);
    }
    if (ok && def->stats) {
        stats_csv_write_header(recorder->stats.file);
    }
    return ok;
}

static bool find_jumps(Recorder *recorder, const State *state, ShoalError *error) {
    const Scene *scene = recorder->frame_format.scene;
    Tank tank = tank_of(scene);
    ASSERT(!recorder->jumped || recorder->earlier.count == state->count);
    for (uint32_t i = 0; i < recorder->earlier.count; i++) {
        const Fish *old = state_find_at(&recorder->earlier, state->fish[i].motion.id, i);
        recorder->jumped[i] = !old || fish_jumped(scene, tank, old, &state->fish[i]);
    }
    recorder->jumped =
        recorder->jumped ? recorder->jumped : allocate(state->count, sizeof(bool), error);
    return recorder->jumped && state_copy(&recorder->earlier, state, error);
}

static bool write_one(Recorder *recorder, size_t index, const Snapshot *snapshot) {
    ShoalError *error = recorder->call.error;
    Sink *sink = &recorder->sinks[index];
    if (sink->format) {
        return sink_add(sink, snapshot, error);
    }
    char path[OS_PATH_SIZE];
    path_with_number(recorder->def->out[index], snapshot->number, path);
    return check_input(recorder, path, recorder_locate(recorder, "out", index)) &&
           sink_open(sink, path, recorder->frame_format, error) &&
           sink_add(sink, snapshot, error) && sink_commit(sink, error);
}

static bool waits_for_end(const ShoalRunDef *def, size_t index) {
    return def->frame_count && format_of(def->out[index])->holds == HOLDS_LATEST &&
           !is_numbered(def->out[index]);
}

bool recorder_take(Recorder *recorder, Snapshot snapshot) {
    const ShoalRunDef *def = recorder->def;
    bool is_picture = snapshot.pixels || snapshot.light;
    bool ok = is_picture || !(recorder->needs & NEEDS_JUMPS) ||
              find_jumps(recorder, snapshot.state, recorder->call.error);
    snapshot.jumped = recorder->jumped;
    for (size_t i = 0; ok && i < def->out_count; i++) {
        bool takes_pictures = format_of(def->out[i])->needs & NEEDS_PICTURE;
        ok = takes_pictures != is_picture || waits_for_end(def, i) ||
             write_one(recorder, i, &snapshot);
    }
    return ok;
}

bool recorder_save(Recorder *recorder, const Checkpoint *checkpoint) {
    bool ok = true;
    for (size_t i = 0; ok && i < recorder->def->out_count; i++) {
        ok = !waits_for_end(recorder->def, i) ||
             write_one(recorder, i, &(Snapshot){.checkpoint = checkpoint});
    }
    return ok;
}

bool recorder_commit(Recorder *recorder) {
    for (size_t i = 0; i < recorder->def->out_count; i++) {
        Sink *sink = &recorder->sinks[i];
        if (sink->format && sink->snapshots > 0 && !sink_commit(sink, recorder->call.error)) {
            return false;
        }
    }
    return !recorder->stats.file || output_commit(&recorder->stats, recorder->call.error);
}

void recorder_close(Recorder *recorder) {
    for (size_t i = 0; recorder->sinks && i < recorder->def->out_count; i++) {
        sink_discard(&recorder->sinks[i]);
    }
    free(recorder->sinks);
    output_discard(&recorder->stats);
    state_free(&recorder->earlier);
    free(recorder->jumped);
}
