// "Hunting" of docs/model.md.
#include "sim/reference/stages.h"

#define MAX_LEAD 0.5 // of the aim, beside a unit vector toward the prey
#define AIM_GAIN 2
#define AIM_BEHIND_GAIN 16

static const Claim NO_ONE = {.index = NOBODY};

// ---- Offers ----

static bool is_better(Claim a, Claim b) {
    if (a.index == NOBODY || b.index == NOBODY) {
        return a.index != NOBODY;
    }
    if (a.rank != b.rank) {
        return a.rank < b.rank;
    }
    return a.distance_squared != b.distance_squared ? a.distance_squared < b.distance_squared
                                                    : a.id < b.id;
}

static bool is_bite(Claim claim) {
    return claim.index != NOBODY && claim.rank == RANK_BITE;
}

// The same claim as the hunter sees it.
static Claim claim_of(const Reference *world, uint32_t prey, Claim claim) {
    claim.index = prey;
    claim.id = world->state->fish[prey].motion.id;
    return claim;
}

// The prey's search for the hunters of one species. It is empty unless they hunt the prey.
static Search hunters_of(const Reference *world, uint32_t prey, uint32_t species) {
    const Fish *fish = &world->state->fish[prey];
    const SceneSpecies *hunter = &world->scene->species[species];
    bool is_hunted = fish_is_present(fish) && species != fish->species && hunter->hunt > 0 &&
                     set_has(hunter->hunts, fish->species);
    return is_hunted ? reference_search(world, prey, species, hunter->hunt_radius, ALL_ROUND)
                     : EMPTY_SEARCH;
}

// The claim on the hunter that the search has just found.
static Claim claim_on(const Search *search) {
    const Fish *fish = search->world->state->fish;
    const Fish *hunter = search->found;
    if (hunter->behavior.clock < 0) {
        return NO_ONE;
    }
    bool attacks = hunter->behavior.clock > 0;
    ClaimRank rank = RANK_OTHER;
    if (attacks &&
        found_within(search, search->world->scene->species[hunter->species].catch_radius)) {
        rank = RANK_BITE;
    } else if (attacks && hunter->behavior.target == fish[search->seeker].motion.id) {
        rank = RANK_TARGET;
    }
    return (Claim){(uint32_t)(hunter - fish), hunter->motion.id, rank,
                   vec_dot(search->offset, search->offset)};
}

static Claim best_offer(const Reference *world, uint32_t prey) {
    Claim offer = NO_ONE;
    for (uint32_t species = 0; species < world->scene->species_count; species++) {
        for (Search search = hunters_of(world, prey, species); reference_find(&search);) {
            Claim claim = claim_on(&search);
            offer = is_better(claim, offer) ? claim : offer;
        }
    }
    return offer;
}

void reference_resolve_offers(Reference *world, int threads) {
    uint32_t count = world->state->count;
#pragma omp parallel for num_threads(threads) schedule(dynamic, 256)
    for (uint32_t i = 0; i < count; i++) {
        world->offers[i] = best_offer(world, i);
        world->hunt_targets[i] = NO_ONE;
    }
    for (uint32_t prey = 0; prey < count; prey++) {
        uint32_t hunter = world->offers[prey].index;
        Claim claim = claim_of(world, prey, world->offers[prey]);
        if (hunter != NOBODY && is_better(claim, world->hunt_targets[hunter])) {
            world->hunt_targets[hunter] = claim;
        }
    }
}

bool reference_is_caught(const Reference *reference, uint32_t index) {
    Claim offer = reference->offers[index];
    return is_bite(offer) && reference->hunt_targets[offer.index].index == index;
}

// ---- The hunter ----

const Fish *reference_prey(const Reference *reference, uint32_t index) {
    return &reference->state->fish[reference->hunt_targets[index].index];
}

static int32_t steps_of(double seconds, double dt) {
    return seconds > 0 ? (int32_t)fmax(round(seconds / dt), 1) : 0;
}

static int32_t next_clock(const Swimmer *me, Claim hunt_target) {
    const SceneSpecies *species = me->species;
    int32_t clock = me->fish->behavior.clock;
    if (clock < 0) {
        return clock + 1;
    }
    if (clock > 0) {
        bool ends = is_bite(hunt_target) || hunt_target.index == NOBODY || clock == 1;
        return ends ? -steps_of(species->rest_time, me->dt) : clock - 1;
    }
    double radius = species->attack_radius / reference_tick(me->domain, species->hunt_radius);
    bool attacks = hunt_target.index != NOBODY && is_within(hunt_target.distance_squared, radius);
    return attacks ? steps_of(species->attack_time, me->dt) : 0;
}

static ApproxVec head_off(const Swimmer *me, const Motion *hunt_target) {
    ApproxVec way = reference_way(me->domain, me->position, vec_of_int3(hunt_target->position));
    Vec lead = vec_divide(vec_of_float3(hunt_target->velocity), fmax(me->speed, REST_SPEED));
    ApproxVec aim = avec_add(avec_unit(way), avec_limit(avec(lead), MAX_LEAD));
    Approx behind = approx_positive(approx_scale(avec_dot(aim, me->heading), -1));
    ApproxVec turn =
        avec_times(avec_across(aim, me->heading), approx_line(AIM_GAIN, AIM_BEHIND_GAIN, behind));
    return avec_scale(avec_limit(turn, 1), me->species->hunt * me->speed * me->turn_rate);
}

Hunt reference_hunting(const Swimmer *me) {
    Claim hunt_target = me->world->hunt_targets[me->index];
    Hunt hunt = {.clock = next_clock(me, hunt_target), .bites = is_bite(hunt_target)};
    hunt.target = hunt.clock > 0 ? hunt_target.id : 0;
    if (hunt_target.index != NOBODY) {
        hunt.force = head_off(me, &me->world->state->fish[hunt_target.index].motion);
    }
    return hunt;
}

// ---- Crowds ----

// A fish that took only a sample may offer itself to any hunter in range, or to none. That matters
// to the hunters whose prey it is, or would be.
static void mark_hunters(const Reference *world, uint32_t prey, bool *affected) {
    for (uint32_t species = 0; species < world->scene->species_count; species++) {
        for (Search search = hunters_of(world, prey, species); reference_find(&search);) {
            Claim claim = claim_on(&search);
            if (claim.index != NOBODY &&
                !is_better(world->hunt_targets[claim.index], claim_of(world, prey, claim))) {
                affected[claim.index] = true;
            }
        }
    }
}

void reference_mark_affected(const Reference *reference, const bool *others_sampled,
                             bool *affected) {
    uint32_t count = reference->state->count;
    for (uint32_t prey = 0; prey < count; prey++) {
        if (others_sampled[prey]) {
            mark_hunters(reference, prey, affected);
        }
    }
    // Of any other prey's step, only whether it is caught depends on a hunter's choice. A hunter
    // may be prey too, so this can mark a few more than it must.
    for (uint32_t prey = 0; prey < count; prey++) {
        Claim offer = reference->offers[prey];
        affected[prey] |= is_bite(offer) && affected[offer.index];
    }
}
