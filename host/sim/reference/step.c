// One step of docs/model.md: its stages in their order, and the rounding to the state's types.
#include "sim/reference/stages.h"

#include <stdlib.h>

Reference *reference_create(uint32_t fish_count, ShoalError *error) {
    Reference *reference = allocate(1, sizeof *reference, error);
    if (!reference) {
        return NULL;
    }
    reference->members = allocate(fish_count, sizeof *reference->members, error);
    reference->offers = allocate(fish_count, sizeof *reference->offers, error);
    reference->quarries = allocate(fish_count, sizeof *reference->quarries, error);
    if (!reference->members || !reference->offers || !reference->quarries) {
        reference_destroy(reference);
        return NULL;
    }
    return reference;
}

void reference_destroy(Reference *reference) {
    if (!reference) {
        return;
    }
    free(reference->members);
    free(reference->offers);
    free(reference->quarries);
    free(reference);
}

// ---- What all fish share ----

// No fish perceives an absent one, so those are left out.
static void list_members(Reference *world) {
    const State *state = world->state;
    uint32_t counts[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < state->count; i++) {
        counts[state->fish[i].species]++;
    }
    Member *first = world->members;
    for (uint32_t species = 0; species < world->scene->species_count; species++) {
        world->kinds[species].members = world->kinds[species].members_end = first;
        first += counts[species];
    }
    for (uint32_t i = 0; i < state->count; i++) {
        const Fish *fish = &state->fish[i];
        if (fish_is_present(fish)) {
            *world->kinds[fish->species].members_end++ = (Member){fish->motion.position, i};
        }
    }
}

void reference_begin(Reference *reference, const Moment *moment, const State *state, int threads) {
    reference->scene = &moment->now;
    reference->scene_after = &moment->next;
    reference->step = moment->step;
    reference->state = state;
    reference->water = reference_water(&moment->now);
    for (uint32_t species = 0; species < moment->now.species_count; species++) {
        reference->kinds[species] = reference_kind(reference, species);
    }
    list_members(reference);
    reference_place_solids(reference);
    reference_settle_offers(reference, threads);
}

// ---- One fish ----

static float3 stored(Vec v) {
    return state_float3((const double[3]){v.x, v.y, v.z});
}

static int3 stored_position(Vec position) {
    return make_int3((int)position.x, (int)position.y, (int)position.z);
}

// The state drops what is tiny from single numbers as it does from vectors.
static float stored_alarm(double alarm) {
    return stored((Vec){alarm, 0, 0}).x;
}

static Urges feel(const Swimmer *me) {
    Urges urges = {
        .schooling = reference_schooling(me),
        .avoiding = reference_avoiding(me),
        .flight = reference_fleeing(me),
        .hunt = reference_hunting(me),
        .longing = reference_detour(me, reference_longing(me)),
        .solids = reference_obstacles(me, reference_walls(me)),
    };
    urges.alarm = reference_alarm(me, urges.flight.fright, urges.schooling.heard);
    return urges;
}

static void keep_in_mind(const Swimmer *me, const Urges *urges, Forecast *next) {
    bool remembers = me->species->rule_interval > 1;
    RoughVec steering = remembers ? urges->schooling.force : RVEC_ZERO;
    next->fish.motion.tally =
        min_uint(urges->schooling.neighbors, TALLY_NEIGHBORS) | (remembers ? TALLY_REMEMBERS : 0);
    Mind *mind = &next->fish.mind;
    mind->steering = stored(steering.value);
    mind->alarm = stored_alarm(urges->alarm.value);
    mind->clock = urges->hunt.clock;
    mind->target = urges->hunt.target;
    mind->catches += urges->hunt.bites;
    next->steering_slack = steering.slack;
    next->alarm_slack = urges->alarm.slack;
}

static void steer(const Swimmer *me, const Urges *urges, Forecast *next) {
    bool driven = me->species->model == STEERS_DRIVEN;
    RoughVec velocity = driven ? rvec(reference_path_velocity(me->world, me->fish->species))
                               : reference_steer(me, urges);
    next->fish.motion.velocity = stored(velocity.value);
    next->velocity_slack = velocity.slack;
    next->doubtful.velocity = !driven && urges->longing.doubtful;
}

static void move(const Swimmer *me, Vec velocity, Forecast *next) {
    Arrival arrival =
        me->species->model == STEERS_DRIVEN ? reference_drive(me) : reference_move(me, velocity);
    next->fish.motion.position = stored_position(arrival.position);
    next->fish.motion.tally |= arrival.stopped ? TALLY_STOPPED : 0;
    next->leeway = arrival.leeway;
    next->doubtful.position = arrival.doubtful;
    next->doubtful.stop = arrival.stop_doubtful;
}

static void be_caught(const Swimmer *me, Forecast *next) {
    next->fish.mind.times_caught++;
    next->fish.mind.alarm = 1;
    next->alarm_slack = 0;
    if (me->species->caught == CAUGHT_VANISHES) {
        next->fish.motion.tally |= TALLY_ABSENT;
    } else if (me->species->caught == CAUGHT_RESPAWNS) {
        Spot spot = reference_respawn(me);
        if (spot.found) {
            next->fish.motion.position = stored_position(spot.position);
            next->fish.mind.alarm = 0;
            next->leeway = VEC_ZERO;
        }
        next->doubtful.position |= spot.doubtful;
        next->doubtful.alarm = spot.doubtful;
    }
}

static void orient(const Swimmer *me, Vec velocity, Forecast *next) {
    Frame frame = reference_orient(me, velocity);
    Quat q = frame.orientation;
    next->fish.body =
        state_body((const double[4]){q.v.x, q.v.y, q.v.z, q.w},
                   (const double[3]){frame.spin.x, frame.spin.y, frame.spin.z}, frame.phase);
    next->doubtful.frame = frame.doubtful;
}

Forecast reference_forecast(const Reference *reference, uint32_t index, const float3 *velocity) {
    Swimmer me = reference_swimmer(reference, index);
    Forecast next = {.fish = *me.fish, .unit_force = me.kind->unit_force};
    if (!fish_is_present(me.fish)) {
        next.fish.motion.tally = TALLY_ABSENT;
        return next;
    }
    Urges urges = feel(&me);
    keep_in_mind(&me, &urges, &next);
    steer(&me, &urges, &next);

    Vec new_velocity = vec_of_float3(velocity ? *velocity : next.fish.motion.velocity);
    move(&me, new_velocity, &next);
    if (reference_is_caught(reference, index)) {
        be_caught(&me, &next);
    }
    if (fish_is_present(&next.fish)) {
        orient(&me, new_velocity, &next);
    }
    return next;
}
