// "Paths" of docs/model.md.
#include "sim/reference/stages.h"

#define CORE 0.75 // of the radius
#define ALONG_GAIN 0.125
#define OUTSIDE_GAIN 1
#define INWARD_LEAN 2

typedef struct {
    const ScenePath *path; // NULL if the fish has none
    ApproxVec direction;   // t
    ApproxVec way;         // w
    Approx score;
    Approx past_end; // negative unless the fish has left an open path behind
} Stretch;

static Stretch stretch_of(const Swimmer *me, const ScenePath *path, ApproxVec place, uint32_t end) {
    Vec from = vec_from(path->line.points[end - 1].at);
    Vec chord = vec_sub(vec_from(path->line.points[end].at), from);
    double span = vec_length(chord);
    ApproxVec direction = avec(vec_unit(chord));
    ApproxVec offset = avec_sub(place, avec(from));
    Approx along = avec_dot(offset, direction);
    Approx within = approx_clamp(along, 0, span);
    ApproxVec way =
        avec_sub(avec_times(direction, approx_within(within.value, within.slack)), offset);
    Approx bias = approx_scale(avec_dot(direction, me->heading), path->radius * path->radius);
    bool is_last = !path->closed && end + 1 == path->line.count;
    return (Stretch){path, direction, way, approx_sub(avec_dot(way, way), bias),
                     is_last ? approx_sub(along, approx(span)) : approx(-1)};
}

static Stretch nearest_stretch(const Swimmer *me, bool *doubtful) {
    const Scene *scene = me->world->scene;
    Stretch best = {.score = {HUGE_VAL, 0}};
    double runner_up = HUGE_VAL; // the least that another's score may be
    for (const ScenePath *path = scene->paths; path < scene->paths + scene->path_count; path++) {
        if (!set_has(path->species, me->fish->species) || path->weight == 0) {
            continue;
        }
        Vec center =
            vec_mul(reference_position_of(me->domain, vec_from(path->center)), me->domain->freedom);
        ApproxVec place = reference_way(me->domain, center, me->position);
        for (uint32_t end = 1; end < path->line.count; end++) {
            Stretch stretch = stretch_of(me, path, place, end);
            bool wins = stretch.score.value < best.score.value;
            Approx loser = wins ? best.score : stretch.score;
            runner_up = fmin(runner_up, loser.value - loser.slack);
            best = wins ? stretch : best;
        }
    }
    *doubtful |= best.path &&
                 (runner_up < best.score.value + best.score.slack || approx_near(best.past_end, 0));
    return best;
}

Attraction reference_paths(const Swimmer *me, Attraction attraction) {
    Stretch stretch = nearest_stretch(me, &attraction.doubtful);
    const ScenePath *path = stretch.path;
    if (!path || stretch.past_end.value > 0) {
        return attraction;
    }
    ApproxVec inward = avec_mul(stretch.way, (Vec){1, 1 / path->aspect, 1});
    double rim = (1 - CORE) * path->radius + me->species->length;
    Approx outside = approx_sat(
        approx_scale(approx_sub(avec_length(inward), approx(CORE * path->radius)), 1 / rim));
    ApproxVec aim = avec_unit(avec_add(
        stretch.direction, avec_times(avec_unit(inward), approx_scale(outside, INWARD_LEAN))));
    Approx strength = approx_line(ALONG_GAIN, OUTSIDE_GAIN - ALONG_GAIN, outside);
    Pressure pressure =
        reference_turn_to(me, avec_times(aim, approx_scale(strength, path->weight)));
    attraction.force = avec_add(attraction.force, reference_evade(me, pressure));
    attraction.home_urgency = approx_max(attraction.home_urgency, reference_urgency(pressure));
    return attraction;
}
