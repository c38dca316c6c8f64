#include "cli/recorder.h"

#include "io/state_csv.h"

#include <string.h>

static bool check_paths(const Options *options, ShoalError *error) {
    const char *paths[MAX_OUTS + 1];
    size_t count = 0;
    for (; count < options->out_count; count++) {
        paths[count] = options->outs[count];
        if (strcmp(paths[count], "-") != 0 && !path_has_extension(paths[count], ".csv")) {
            return REJECT(
                error, options->out_places[count],
                "`shoal run` writes .csv files, or - for standard output, not '%s'%s", paths[count],
                path_has_extension(paths[count], ".png") ? "; `shoal render` makes pictures" : "");
        }
    }
    if (options->stats) {
        paths[count++] = options->stats;
    }
    for (size_t i = 0; i < count; i++) {
        Place place =
            i < options->out_count ? options->out_places[i] : options->given[OPTION_STATS];
        if (options_has(options, OPTION_JSON) && strcmp(paths[i], "-") == 0) {
            return REJECT(error, place,
                          "--json needs standard output for itself; write the CSV to a file");
        }
        for (size_t j = 0; j < i; j++) {
            if (strcmp(paths[i], paths[j]) == 0) {
                return REJECT(error, place,
                              "'%s' is written to twice; give each output its own path", paths[i]);
            }
        }
    }
    return true;
}

// Returns through `numbered` whether the output is a file per step.
static bool open_state_file(Recorder *recorder, size_t index, uint32_t step, bool *numbered,
                            ShoalError *error) {
    char path[OUTPUT_PATH_SIZE];
    *numbered = path_with_number(recorder->options->outs[index], step, path);
    Output *output = &recorder->states[index];
    if (output->file) {
        return true;
    }
    if (!output_open(output, path, error)) {
        return false;
    }
    state_csv_write_header(output->file);
    return true;
}

bool recorder_open(Recorder *recorder, const Options *options, uint32_t first_step,
                   ShoalError *error) {
    recorder->options = options;
    if (options->every && options->out_count == 0) {
        return REJECT(
            error, options->given[OPTION_EVERY],
            "--every says when to write, and there is no --out; for statistics, use --stats-every");
    }
    if (!check_paths(options, error)) {
        return false;
    }
    for (size_t i = 0; i < options->out_count; i++) {
        bool numbered = false;
        if (!open_state_file(recorder, i, first_step + options->steps, &numbered, error)) {
            return false;
        }
        if (numbered) {
            output_discard(&recorder->states[i]);
        }
    }
    if (options->stats) {
        if (!output_open(&recorder->stats, options->stats, error)) {
            return false;
        }
        stats_csv_write_header(recorder->stats.file);
    }
    return true;
}

static bool wants_state(const Options *options, uint32_t taken, bool last) {
    return options->out_count > 0 && (last || (options->every && taken % options->every == 0));
}

static bool wants_stats(const Options *options, uint32_t taken, bool last) {
    return options->stats && (last || taken % options->stats_every == 0);
}

bool recorder_wants(const Recorder *recorder, uint32_t taken, bool last) {
    return wants_state(recorder->options, taken, last) ||
           wants_stats(recorder->options, taken, last);
}

bool recorder_write(Recorder *recorder, uint32_t taken, bool last, const Scene *scene,
                    const State *state, double time, ShoalError *error) {
    const Options *options = recorder->options;
    for (size_t i = 0; i < options->out_count && wants_state(options, taken, last); i++) {
        Output *output = &recorder->states[i];
        bool numbered = false;
        if (!open_state_file(recorder, i, state->step, &numbered, error)) {
            return false;
        }
        state_csv_write(output->file, scene, state, time);
        if (!(numbered ? output_commit(output, error) : output_check(output, error))) {
            return false;
        }
    }
    if (!wants_stats(options, taken, last)) {
        return true;
    }
    return stats_csv_write(recorder->stats.file, scene, state, time, error) &&
           output_check(&recorder->stats, error);
}

bool recorder_commit(Recorder *recorder, ShoalError *error) {
    for (size_t i = 0; i < MAX_OUTS; i++) {
        if (recorder->states[i].file && !output_commit(&recorder->states[i], error)) {
            return false;
        }
    }
    return !recorder->stats.file || output_commit(&recorder->stats, error);
}

void recorder_close(Recorder *recorder) {
    for (size_t i = 0; i < MAX_OUTS; i++) {
        output_discard(&recorder->states[i]);
    }
    output_discard(&recorder->stats);
}
