// Each fish goes through the rows that were planned for it, with a candidate in each lane.
#include "sim/cpu/lanes/search.h"

#include "sim/cpu/lanes/plan.h"

#include <math.h>

#ifdef __AVX512F__
enum { LANES = 16 };
#else
enum { LANES = GATHERED_AT_ONCE };
#endif

// The list is emptied when it is this long, which leaves room for a chunk and for padding.
enum { FULL_LIST = SIEVE_SIZE - 2 * CHUNK_LENGTH };

// One fish's search.
typedef struct {
    const SearchSpace *space;
    const Batch *batch;
    const Relation *relation;
    SearchSums *found;
    Roughs roughs;
    size_t i; // the fish's lane
    Plan plan;
    _Alignas(64) uint32_t list[SIEVE_SIZE];
    Gathered gathered;
} Search;

FUNCTION Motion own_motion(const Search *search) {
    return motion_at(&search->batch->motion, search->i);
}

FUNCTION Eye own_eye(const Search *search) {
    const Plan *plan = &search->plan;
    size_t i = search->i;
    return (Eye){
        {bits_float(plan->gaze[0][i]), bits_float(plan->gaze[1][i]), bits_float(plan->gaze[2][i])},
        bits_float(plan->cone[i]),
        bits_float(plan->inverse_room[i]),
        plan->rounding};
}

FUNCTION int3 offset_at(const Search *search, int3 position, int3 beyond, int k, bool folds) {
    uint32_t seams = search->list[k];
    int3 viewpoint = make_int3(seams & 1U << SEAM_SHIFT ? beyond.x : position.x,
                               seams & 2U << SEAM_SHIFT ? beyond.y : position.y,
                               seams & 4U << SEAM_SHIFT ? beyond.z : position.z);
    const Gathered *other = &search->gathered;
    return offset_to(search->relation->grid, folds, viewpoint,
                     make_int3(other->x[k], other->y[k], other->z[k]));
}

// `zones` and `folds` are constants in each caller, so that each loop is compiled without the
// choice.
FUNCTION void notice_all(const Search *search, int count, bool zones, bool folds) {
    const Senses senses = search->relation->senses;
    const Eye eye = own_eye(search);
    const int3 position = own_motion(search).position;
    const int3 beyond = axes_at(search->plan.beyond, search->i);
    const int lanes = (count + LANES - 1) & -LANES;
    Neighborhood near = search->found->sums[search->i].near;
    for (int k = 0; k < lanes; k++) {
        NeighborSample other =
            sample_neighbor(senses, eye, offset_at(search, position, beyond, k, folds));
        uint32_t packed_velocity = search->gathered.packed_velocity[k];
        int counts = -((int)in_range(senses, other) & (int)(k < count));
        near = zones ? accumulate_zone(near, senses, eye, other, packed_velocity, counts)
                     : accumulate(near, senses, eye, other, packed_velocity, counts);
    }
    search->found->sums[search->i].near = near;
}

// A listed candidate that is in range, and whose slot before sorting is `from`.
typedef void Visit(const Search *search, NeighborSample other, int k, uint32_t from);

FUNCTION void visit_each(const Search *search, int count, Visit *visit) {
    const Relation *relation = search->relation;
    const int3 position = own_motion(search).position;
    const int3 beyond = axes_at(search->plan.beyond, search->i);
    for (int k = 0; k < count; k++) {
        NeighborSample other = sample_neighbor(relation->senses, own_eye(search),
                                               offset_at(search, position, beyond, k, true));
        if (in_range(relation->senses, other)) {
            uint32_t slot = relation->grid.first_slot + (search->list[k] & SLOT_MASK);
            visit(search, other, k, search->space->bins->source[slot]);
        }
    }
}

static void visit_hunter(const Search *search, NeighborSample other, int k, uint32_t from) {
    (void)k;
    const FishArrays *fish = &search->space->fish;
    Columns *offers = &search->found->offers;
    put_offer(offers, search->i,
              consider_hunter(offer_at(offers, search->i), *search->relation, own_motion(search).id,
                              other, fish->motion[from].id, fish->behavior[from], from));
}

static void visit_body(const Search *search, NeighborSample other, int k, uint32_t from) {
    const Species *species = search->batch->species;
    Neighborhood *near = &search->found->sums[search->i].near;
    *near = accumulate_body(
        *near, species->tank, *search->relation,
        swimmer_from(species->tank, species->swim, own_motion(search), search->batch->step), other,
        search->gathered.packed_velocity[k], search->space->fish.body[from].orientation);
}

static void visit_to_rank(const Search *search, NeighborSample other, int k, uint32_t from) {
    (void)k;
    Ranking *ranking = &search->found->rankings[search->i];
    if (may_rank(*ranking, own_eye(search), other)) {
        *ranking = add_rank(*ranking,
                            make_rank(rank_distance(other), search->space->fish.motion[from].id));
    }
}

static void visit_if_heeded(const Search *search, NeighborSample other, int k, uint32_t from) {
    Rank last = search->found->rankings[search->i].last;
    if (rank_distance(other) <= last.distance &&
        !is_nearer(last, make_rank(rank_distance(other), search->space->fish.motion[from].id))) {
        Neighborhood *near = &search->found->sums[search->i].near;
        Senses senses = search->relation->senses;
        uint32_t velocity = search->gathered.packed_velocity[k];
        *near = uses_zones(*search->batch->species)
                    ? accumulate_zone(*near, senses, own_eye(search), other, velocity, -1)
                    : accumulate(*near, senses, own_eye(search), other, velocity, -1);
    }
}

static void empty_list(Search *search, uint32_t *end) {
    const int count = (int)(end - search->list);
    for (int k = 0; k < LANES; k++) {
        end[k] = 0;
    }
    for (int k = 0; k < ((count + LANES - 1) & -LANES); k += GATHERED_AT_ONCE) {
        gather(&search->gathered, (size_t)k, search->roughs.records, search->list);
    }
    uint32_t kind = search->relation->kind;
    if (kind == RELATION_HUNTED) {
        visit_each(search, count, visit_hunter);
    } else if (kind == RELATION_DODGE) {
        visit_each(search, count, visit_body);
    } else if (search->found->is_ranking) {
        visit_each(search, count, visit_to_rank);
    } else if (search->found->rankings) {
        visit_each(search, count, visit_if_heeded);
    } else if (kind == RELATION_SCHOOL && uses_zones(*search->batch->species)) {
        notice_all(search, count, true, true);
    } else if (grid_folds(search->relation->grid)) {
        notice_all(search, count, false, true);
    } else {
        notice_all(search, count, false, false);
    }
    Neighborhood *near = &search->found->sums[search->i].near;
    Columns *carries = &search->found->carries;
    put_carry(carries, search->i, carry_over(carry_at(carries, search->i), *near));
    *near = without_carry(*near);
}

// Lists what passes of the records from `first` to `end`, and returns where the list then ends.
static uint32_t *take(Search *search, uint32_t *list, Span span, uint32_t first, uint32_t end) {
    const Grid *grid = &search->relation->grid;
    const uint32_t seams = span.seams << SEAM_SHIFT;
    const uint32_t own = search->batch->slot[search->i];
    const int3 pairs = rough_pairs(*grid, span.viewpoint);
    for (; first < end; first += CHUNK_LENGTH) {
        uint32_t slot = first - grid->first_slot;
        list = list_bits(
            list, near_ones(search->roughs, slot, pairs) & wanted_of(end - first, own - first),
            slot | seams);
        if (list - search->list > FULL_LIST) {
            empty_list(search, list);
            list = search->list;
        }
    }
    return list;
}

typedef enum {
    WALK_TO_COUNT,
    WALK_REST,    // all but the first chunk
    WALK_SAMPLES, // one bucket at a time, and of an overfull one only its sample
} WalkMode;

// The slow way through a row, for one that is cut, long or crowded. Adds to the fish's candidates
// unless it takes the rest.
static uint32_t *walk_row(Search *search, uint32_t *list, const Row *row, WalkMode mode) {
    const Bins *bins = search->space->bins;
    const Grid *grid = &search->relation->grid;
    const size_t i = search->i;
    const int3 position = own_motion(search).position;
    int3 cell = axes_at(row->cell, i);
    uint32_t skipped = mode == WALK_REST ? CHUNK_LENGTH : 0;
    for (int end = cell.x + (int)row->cell_count[i]; cell.x < end; skipped = 0) {
        Span span = span_from(*grid, position, seams_near(*grid, position), cell,
                              mode == WALK_SAMPLES ? 1 : end - cell.x);
        cell.x += span.cells;
        uint32_t first = bins->bucket_start[span.bucket];
        uint32_t size = bins->bucket_start[span.bucket + (uint32_t)span.cells] - first;
        uint32_t taken = mode == WALK_SAMPLES && size > grid->sample_size
                             ? bins->bucket_start[sample_counter(*grid, first)]
                             : size;
        search->found->capped[i] |= taken < size;
        search->found->candidates[i] += mode == WALK_REST ? 0 : taken;
        const int seen = search->found->sums[i].near.seen;
        if (mode != WALK_TO_COUNT) {
            list = take(search, list, span, first + skipped, first + taken);
        }
        if (mode == WALK_SAMPLES) {
            empty_list(search, list);
            list = search->list;
            search->found->unseen[i] +=
                unseen_among(size, taken, (uint32_t)(search->found->sums[i].near.seen - seen));
        }
    }
    return list;
}

static uint32_t *walk_rows(Search *search, WalkMode mode) {
    uint32_t *list = search->list;
    for (int row = 0; row < search->plan.row_count; row++) {
        list = walk_row(search, list, &search->plan.rows[row], mode);
    }
    return list;
}

// Returns where the list ends.
static uint32_t *list_candidates(Search *search) {
    const Plan *plan = &search->plan;
    const size_t i = search->i;
    uint32_t *candidates = &search->found->candidates[i];
    const uint32_t spent = *candidates;
    if (plan->is_split[i]) {
        walk_rows(search, WALK_TO_COUNT);
    } else {
        *candidates += plan->candidates[i];
    }
    if (search->space->samples_crowds && *candidates > search->batch->species->rules.budget) {
        *candidates = spent;
        return walk_rows(search, WALK_SAMPLES);
    }
    const Roughs roughs = search->roughs;
    uint32_t *list = search->list;
    uint32_t has_more = 0;
    for (const Row *row = plan->rows, *end = row + plan->row_count; row < end; row++) {
        uint32_t near = near_ones(roughs, row->first[i] & SLOT_MASK, axes_at(row->viewpoint, i));
        list = list_bits(list, near & row->wanted[i], row->first[i]);
        has_more |= row->has_more[i];
    }
    for (int row = 0; has_more && row < plan->row_count; row++) {
        list = plan->rows[row].has_more[i] ? walk_row(search, list, &plan->rows[row], WALK_REST)
                                           : list;
    }
    return list;
}

static Roughs roughs_of(const Bins *bins, const Relation *relation) {
    const Grid *grid = &relation->grid;
    // An offset is off by under a tick from rounding, and by under 1 a side from the rough shift.
    double ticks = sqrt(fmax((double)relation->senses.sight_squared, 0)) + 1;
    double radius = ldexp(ticks, relation->senses.shift - (int)grid->rough_shift) + 2;
    double most = grid_folds(*grid) ? INT16_MAX : fmin(radius * radius / 65536, INT16_MAX);
    const int16_t *x = bins->rough + grid->first_slot;
    return (Roughs){bins->records + grid->first_slot, x, x + bins->rough_stride,
                    x + 2 * bins->rough_stride, (int16_t)most};
}

void OWN(search)(const SearchSpace *space, const Batch *batch, const Relation *relation,
                 SearchSums *found) {
    Search search; // too large to clear for each batch
    search.space = space;
    search.batch = batch;
    search.relation = relation;
    search.found = found;
    search.roughs = roughs_of(space->bins, relation);
    OWN(plan)(&search.plan, space->bins, batch, relation);
    for (search.i = 0; search.i < batch->count; search.i++) {
        uint32_t *end = is_absent(own_motion(&search)) ? search.list : list_candidates(&search);
        if (end > search.list) {
            empty_list(&search, end);
        }
    }
}
