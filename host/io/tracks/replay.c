#include "io/tracks/replay.h"

#include "io/tracks/roster.h"
#include "sim/model/exact.h"
#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/orient.h"

#include <float.h>

// A fish at one time: on the line from one row to another, which may be the same.
typedef struct {
    const Sample *from, *to; // NULL if it is absent
    double share;
} SamplePair;

typedef struct {
    const Recording *recording;
    const Scene *scene;
    const Model *model;
    Tank tank;
    double time;
    double slack; // seconds within which two times are one
} Replay;

// The last row of a fish up to a time.
static const Sample *find_sample(const Recording *recording, uint32_t id, double time) {
    size_t low = 0;
    size_t high = recording->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Sample *sample = &recording->samples[middle];
        if (sample->id < id || (sample->id == id && sample->time <= time)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && recording->samples[low - 1].id == id ? &recording->samples[low - 1] : NULL;
}

// A fish is there to the end of the step that its last row lies in, so that a frame within that
// step has it.
static SamplePair span_at(const Replay *replay, uint32_t id, double time) {
    const Recording *recording = replay->recording;
    const Sample *from = find_sample(recording, id, time + replay->slack);
    if (!from || sample_is_gap(from)) {
        return (SamplePair){0};
    }
    const Sample *to = from + 1;
    if (to == recording->samples + recording->count || to->run != from->run) {
        if (time - from->time > replay->scene->world.time_step - replay->slack) {
            return (SamplePair){0};
        }
        to = from;
        from -= from > recording->samples && from[-1].run == from->run;
    }
    return (SamplePair){from, to, from == to ? 1 : (time - from->time) / (to->time - from->time)};
}

static Point position_in(const Replay *replay, SamplePair span) {
    const double *from = span.from->position;
    return point_add(
        (Point){{from[0], from[1], from[2]}},
        point_scale(way_between(&replay->scene->world, from, span.to->position), span.share));
}

// The row that lies at this very time, or NULL.
static const Sample *exact_row(const Replay *replay, SamplePair span) {
    const Sample *nearer = span.share < 0.5 ? span.from : span.to;
    return fabs(nearer->time - replay->time) <= replay->slack ? nearer : NULL;
}

static float4 orientation_in(SamplePair span) {
    float4 p = span.from->orientation;
    float4 q = span.to->orientation;
    double share = fmin(span.share, 1);
    double rest = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? share - 1 : 1 - share;
    return state_orientation((const double[]){
        rest * (double)p.x + share * (double)q.x, rest * (double)p.y + share * (double)q.y,
        rest * (double)p.z + share * (double)q.z, rest * (double)p.w + share * (double)q.w});
}

// A phase counts only from a row in each step, since beats between rows cannot be told apart.
static Body body_in(const Replay *replay, SamplePair span, const Fish *fish, bool goes_on) {
    Body body = goes_on ? orient(replay->model->species[fish->species], fish->body, fish->motion)
                        : spawn_body(replay->tank, fish->motion);
    if (span.from->has_orientation && span.to->has_orientation) {
        float4 old = fish->body.orientation;
        body.orientation = orientation_in(span);
        float4 turn = compose((float4){-old.x, -old.y, -old.z, old.w}, body.orientation);
        turn = turn.w < 0 ? (float4){-turn.x, -turn.y, -turn.z, -turn.w} : turn;
        body.spin = goes_on ? spin_of(replay->tank, old, turn) : zero3();
    }
    const Sample *row = exact_row(replay, span);
    if (row && row->has_phase &&
        (!goes_on ||
         span.to->time - span.from->time <= replay->scene->world.time_step + replay->slack)) {
        body.phase = row->phase;
    }
    return body;
}

static void seek_fish(const Replay *replay, Fish *fish) {
    const SceneWorld *world = &replay->scene->world;
    SamplePair span = span_at(replay, fish->motion.id, replay->time);
    if (!span.from) {
        fish->motion.flags = FLAG_ABSENT;
        return;
    }
    SamplePair before = span_at(replay, fish->motion.id, replay->time - world->time_step);
    bool goes_on =
        replay->model && fish_is_present(fish) && before.from && before.from->run == span.from->run;
    Point position = position_in(replay, span);
    const Sample *nearer = span.share < 0.5 ? span.from : span.to;
    fish->motion.position = tank_inside(replay->tank, position.at);
    fish->motion.velocity = nearer->velocity;
    fish->motion.flags = pack_neighbors(nearer->neighbors) | (goes_on ? 0 : FLAGS_APPEARED) |
                         (nearer->knows_velocity ? 0 : FLAGS_NO_VELOCITY);
    fish->behavior.alarm = nearer->alarm;
    if (goes_on) {
        Point way = way_between(world, position_in(replay, before).at, position.at);
        fish->motion.velocity =
            state_float3(point_sub(point_scale(way, 1 / world->time_step),
                                   drift_at(replay->scene, fish->species, replay->time))
                             .at);
    }
    fish->motion.velocity = multiply3(fish->motion.velocity, replay->tank.freedom);
    fish->body = body_in(replay, span, fish, goes_on);
}

bool replay_seek(const Recording *recording, const Scene *scene, const Model *model, State *state,
                 ShoalError *error) {
    double time_step = scene->world.time_step;
    Replay replay = {recording, scene, model, tank_of(scene), scene_time(scene, state->step), 0};
    if (recording->loops) {
        double steps = round((replay.time - recording->first_time) / time_step);
        double period = ceil((recording->last_time - recording->first_time) / time_step) + 1;
        replay.time -= floor(steps / period) * period * time_step;
    }
    // Times are written with few digits.
    replay.slack = 1e-3 * time_step + 4 * DBL_EPSILON * fabs(replay.time);
    if (!roster_admit(recording, scene, replay.time - time_step, replay.time + replay.slack, state,
                      error)) {
        return false;
    }
#pragma omp parallel for if (state->count > 4096)
    for (uint32_t i = 0; i < state->count; i++) {
        seek_fish(&replay, &state->fish[i]);
    }
    return true;
}

bool replay_start(Recording *recording, const Scene *scene, bool holds_all, State *state,
                  ShoalError *error) {
    return roster_start(recording, scene, holds_all, state, error) &&
           replay_seek(recording, scene, NULL, state, error);
}
