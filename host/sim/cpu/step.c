// A step on the cpu. Only binning and the neighbor loop are its own; the rest of a fish's step is
// the source that the shaders run.
#include "sim/cpu/step.h"

#include "sim/analysis/candidates.h"

#include "glsl/model/move.h"

#include <omp.h>
#include <stdatomic.h>

// One thread's laps stand for all.
static Profile *own_profile(const Cpu *cpu) {
    return omp_get_thread_num() == 0 ? cpu->backend.profile : NULL;
}

static SearchSpace space_of(const Cpu *cpu) {
    return (SearchSpace){&cpu->bins, cpu->now, cpu->model->relations,
                         model_uses(cpu->model, FEATURE_SAMPLES)};
}

// Which lane a lane takes its fish from: itself, or beyond the count, the first.
static uint32_t lane_of(const Batch *batch, uint32_t i) {
    return i < batch->count ? i : 0;
}

static uint32_t source_of(const Cpu *cpu, const Batch *batch, uint32_t i) {
    return cpu->bins.source[batch->slot[lane_of(batch, i)]];
}

static void load_motions(const Cpu *cpu, Batch *batch) {
    for (uint32_t i = 0; i < batch_lanes(batch); i++) {
        columns_put(&batch->motion, i, &cpu->now.motion[source_of(cpu, batch, i)]);
    }
}

static uint64_t bid_of(uint32_t claim, uint32_t id) {
    return (uint64_t)claim << 32 | id;
}

static void lower(_Atomic uint64_t *least, uint64_t bid) {
    uint64_t seen = atomic_load_explicit(least, memory_order_relaxed);
    while (bid < seen && !atomic_compare_exchange_weak(least, &seen, bid)) {
    }
}

static void watch_batch(Cpu *cpu, Batch *batch) {
    SearchSpace space = space_of(cpu);
    Alert *alerts = &cpu->alerts[batch->slot[0]];
    load_motions(cpu, batch);
    cpu->stages->watch(&space, batch, alerts);
    for (uint32_t i = 0; i < batch->count; i++) {
        if (alerts[i].claim != NO_CLAIM) {
            lower(&cpu->hunt_targets[alerts[i].hunt_target].bid,
                  bid_of(alerts[i].claim, motion_at(&batch->motion, i).id));
        }
    }
}

static void claim_batch(Cpu *cpu, Batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        Alert *alert = &cpu->alerts[batch->slot[i]];
        uint32_t from = source_of(cpu, batch, i);
        if (alert->claim == NO_CLAIM) {
            continue;
        }
        if (cpu->hunt_targets[alert->hunt_target].bid ==
            bid_of(alert->claim, cpu->now.motion[from].id)) {
            cpu->hunt_targets[alert->hunt_target].slot = from;
        } else {
            alert->claim = NO_CLAIM;
        }
    }
}

static void recall(const Cpu *cpu, const Batch *batch, MoveInputs *inputs) {
    const Species *species = batch->species;
    const BehaviorState calm = calm_behavior();
    const Forces *forces = &cpu->model->scene->forces;
    bool behaviors = model_uses(cpu->model, FEATURE_BEHAVIORS);
    inputs->prey = batch->motion; // stands in where there is none
    for (uint32_t i = 0; i < batch_lanes(batch); i++) {
        uint32_t from = source_of(cpu, batch, i);
        columns_put(&inputs->behavior, i, behaviors ? &cpu->now.behavior[from] : &calm);
        Alert alert =
            species_watches(species) ? cpu->alerts[batch->slot[lane_of(batch, i)]] : no_alert();
        if (forces->count > 0) {
            alert.force = add3(alert.force, forces_find(forces, motion_at(&batch->motion, i).id));
        }
        columns_put(&inputs->alert, i, &alert);
        inputs->prey_claim[i] = NO_CLAIM;
        const Best *best = species->predation.hunt > 0
                               ? &cpu->hunt_targets[from + species->hunt_target_shift]
                               : NULL;
        if (best && best->bid >> 32 != NO_CLAIM) {
            inputs->prey_claim[i] = (uint32_t)(best->bid >> 32);
            columns_put(&inputs->prey, i, &cpu->now.motion[best->slot]);
        }
    }
}

// Those that are due make a batch of their own, so that no lane of the search idles.
static void school_the_due(const Cpu *cpu, const Batch *batch, MoveInputs *inputs) {
    Batch due = {.species = batch->species, .step = batch->step};
    Columns steerings;
    for (uint32_t i = 0; i < batch_lanes(batch); i++) {
        put_steering(
            &inputs->steering, i,
            remembered((Agent){motion_at(&batch->motion, i), behavior_at(&inputs->behavior, i)}));
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        due.slot[due.count] = batch->slot[i];
        due.count += is_due(*batch->species, motion_at(&batch->motion, i), batch->step);
    }
    if (due.count > 0) {
        SearchSpace space = space_of(cpu);
        load_motions(cpu, &due);
        cpu->stages->school(&space, &due, &steerings);
        cpu->stages->regroup(cpu->sight, &due, &steerings);
    }
    for (uint32_t i = 0; i < due.count; i++) {
        put_steering(&inputs->steering, due.slot[i] - batch->slot[0], steering_at(&steerings, i));
    }
}

static void store(Cpu *cpu, const Batch *batch, const MoveOutputs *next) {
    Totals totals = {0};
    const uint32_t first = batch->slot[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        columns_get(&next->motion, i, &cpu->next.motion[first + i]);
        columns_get(&next->body, i, &cpu->next.body[first + i]);
        uint32_t flags = motion_at(&next->motion, i).flags;
        if (flags & FLAG_ABSENT) {
            cpu->next.body[first + i] = cpu->now.body[source_of(cpu, batch, i)];
        }
        totals.crowded += (flags & FLAG_SAMPLED) != 0;
        totals.stopped += (flags & FLAG_STOPPED) != 0;
    }
    for (uint32_t i = 0; cpu->next.behavior && i < batch->count; i++) {
        columns_get(&next->behavior, i, &cpu->next.behavior[first + i]);
    }
    if (totals.crowded + totals.stopped > 0) {
#pragma omp atomic
        cpu->totals.crowded += totals.crowded;
#pragma omp atomic
        cpu->totals.stopped += totals.stopped;
    }
}

static void log_catches(Cpu *cpu, const Batch *batch, const MoveInputs *inputs,
                        const MoveOutputs *next) {
    for (uint32_t i = 0; i < batch->count; i++) {
        if (behavior_at(&next->behavior, i).catches != behavior_at(&inputs->behavior, i).catches) {
            log_catch(cpu->backend.log, motion_at(&batch->motion, i).id,
                      motion_at(&inputs->prey, i), batch->step);
        }
    }
}

static bool moves_one_at_a_time(const Species *species) {
    return species->rules.turn_noise > 0 || uses_zones(*species) || is_driven(species->rules);
}

static void move_batch(const Cpu *cpu, const Batch *batch, MoveInputs *inputs, MoveOutputs *next) {
    const Model *model = cpu->model;
    if (!model_uses(model, ~PLAIN_FEATURES)) {
        cpu->stages->move_plain(model, batch, inputs, next);
        return;
    }
    cpu->stages->attractor(model->scenery, batch, &inputs->attraction);
    SceneryRef env = {model->scenery, model->samples};
    if (model_uses(model, FEATURE_PATHS)) {
        cpu->stages->follow(env, batch, &inputs->attraction);
    }
    cpu->stages->surround(env, batch, &inputs->attraction, &inputs->surroundings);
    if (moves_one_at_a_time(batch->species)) {
        cpu->stages->move_scalar(model, batch, inputs, next);
        return;
    }
    cpu->stages->move_full(model, batch, inputs, next);
    for (uint32_t i = 0; i < batch->count; i++) {
        if (motion_at(&next->motion, i).flags & FLAG_DEFERRED) {
            Agent agent = {motion_at(&batch->motion, i), behavior_at(&inputs->behavior, i)};
            SearchResults found = {steering_at(&inputs->steering, i),
                                   alert_at(&inputs->alert, i),
                                   {inputs->prey_claim[i], motion_at(&inputs->prey, i)}};
            agent = move(env, *batch->species, agent, found, batch->step);
            put_motion(&next->motion, i, agent.motion);
            put_behavior(&next->behavior, i, agent.behavior);
        }
    }
}

// School, move and orient in one go, while the batch is in the cache.
static void swim_batch(Cpu *cpu, Batch *batch) {
    const Model *model = cpu->model;
    const Stages *stages = cpu->stages;
    Profile *profile = own_profile(cpu);
    SearchSpace space = space_of(cpu);
    MoveInputs inputs;
    MoveOutputs next;
    load_motions(cpu, batch);
    for (uint32_t i = 0; i < batch_lanes(batch); i++) {
        columns_put(&next.body, i, &cpu->now.body[source_of(cpu, batch, i)]);
    }
    if (model_uses(model, ~PLAIN_FEATURES)) {
        recall(cpu, batch, &inputs);
    }
    profile_lap(profile, "load");

    if (model_uses(model, FEATURE_INTERVAL)) {
        school_the_due(cpu, batch, &inputs);
    } else {
        stages->school(&space, batch, &inputs.steering);
        stages->regroup(cpu->sight, batch, &inputs.steering);
    }
    profile_lap(profile, "school");

    move_batch(cpu, batch, &inputs, &next);
    profile_lap(profile, "move");

    stages->orient(batch, &next);
    profile_lap(profile, "orient");

    store(cpu, batch, &next);
    if (model_uses(model, FEATURE_HUNTS) && batch->species->predation.hunt > 0) {
        log_catches(cpu, batch, &inputs, &next);
    }
    profile_lap(profile, "store");
}

static void for_batches(Cpu *cpu, void (*stage)(Cpu *cpu, Batch *batch), bool watchers_only) {
    const Model *model = cpu->model;
    Batch batch = {.step = model->step};
    for (uint32_t number = 0; number < model->species_count; number++) {
        batch.species = &model->species[number];
        Slots slots = model->slots[number];
        bool skips =
            cpu->totals.refusal.happened || (watchers_only && !species_watches(batch.species));
        uint32_t count = skips ? 0 : slots.count;
#pragma omp for schedule(guided) nowait
        for (uint32_t first = 0; first < count; first += BATCH_SIZE) {
            batch.count = min_uint(count - first, BATCH_SIZE);
            for (uint32_t i = 0; i < batch.count; i++) {
                batch.slot[i] = slots.first + first + i;
            }
            stage(cpu, &batch);
        }
    }
#pragma omp barrier
}

// Whether the fullest bucket could bring a step to the limit of its crowds.
static bool may_refuse(const Cpu *cpu) {
    const Model *model = cpu->model;
    const uint32_t *starts = cpu->bins.bucket_start;
    uint32_t fullest = 0;
    for (uint32_t i = 0; i < model->layers.bucket_count; i++) {
        fullest = (uint32_t)max_int((int)fullest, (int)(starts[i + 1] - starts[i]));
    }
    const uint64_t buckets_a_search = 99;
    uint64_t most = fullest * buckets_a_search * model->relation_count;
    return most > MAX_CROWD_CANDIDATES || (most * model->fish_count) >> MAX_CROWD_PAIRS_LOG2;
}

static Refusal check_crowds(const Cpu *cpu) {
    const Model *model = cpu->model;
    uint64_t pairs = 0;
    for (uint32_t number = 0; number < model->species_count; number++) {
        const Species *species = &model->species[number];
        for (uint32_t i = 0; i < 2 * model->slots[number].count; i++) {
            Motion motion = cpu->now.motion[species->first_slot + i / 2];
            bool watching = i % 2;
            bool searches =
                !is_absent(motion) && (watching || is_due(*species, motion, model->step));
            uint64_t count = searches ? count_candidates(model, cpu->bins.bucket_start, species,
                                                         watching, motion.position, UINT32_MAX)
                                      : 0;
            pairs += count > species->rules.budget ? count : 0;
            if (count > MAX_CROWD_CANDIDATES || pairs > UINT64_C(1) << MAX_CROWD_PAIRS_LOG2) {
                return (Refusal){true, model->step, number};
            }
        }
    }
    return (Refusal){0};
}

void cpu_step(Backend *backend) {
    Cpu *cpu = (Cpu *)backend;
    const Model *model = cpu->model;
    const Refusal *refusal = &cpu->totals.refusal;
    if (refusal->happened) {
        return;
    }
    for (uint32_t i = 0; i < model->hunter_count; i++) {
        atomic_store_explicit(&cpu->hunt_targets[i].bid, UINT64_MAX, memory_order_relaxed);
    }
    profile_start(backend->profile);
    // A thread with no batch would only be waited for.
#pragma omp parallel num_threads(min_int(cpu->threads, (int)(model->fish_count / BATCH_SIZE + 1)))
    {
        if (model_uses(model, FEATURE_REGROUP)) {
            sight_fill(cpu->sight, model, cpu->now.motion);
            profile_lap(own_profile(cpu), "sight");
        }
        bins_sort(&cpu->bins, model, cpu->now, own_profile(cpu));
#pragma omp single
        if (!model_uses(model, FEATURE_SAMPLES) && may_refuse(cpu)) {
            cpu->totals.refusal = check_crowds(cpu);
        }
        if (model_uses(model, FEATURE_WATCH)) {
            for_batches(cpu, watch_batch, true);
            profile_lap(own_profile(cpu), "watch");
        }
        if (model_uses(model, FEATURE_HUNTS)) {
            for_batches(cpu, claim_batch, true);
            profile_lap(own_profile(cpu), "claim");
        }
        for_batches(cpu, swim_batch, false);
    }
    if (refusal->happened) {
        return;
    }
    FishArrays old = cpu->now;
    cpu->now = cpu->next;
    cpu->next = old;
}
