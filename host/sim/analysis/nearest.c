// A k-d tree that is only an order: the middle of each range splits it, on x, y and z in turn.
#include "sim/analysis/nearest.h"

#include <math.h>
#include <stddef.h>

enum { MAX_PENDING = 64, LEAF_SIZE = 8 };

typedef struct {
    ptrdiff_t first, end;
    int axis;
    double gap_squared; // nothing in it is nearer than this
} Range;

static int along(int3 position, int axis) {
    return (const int[]){position.x, position.y, position.z}[axis];
}

// Hoare's selection: leaves at `middle` what a sort would, with nothing greater before it.
static void select_middle(int3 *points, Range range, ptrdiff_t middle) {
    ptrdiff_t low = range.first;
    ptrdiff_t high = range.end - 1;
    while (low < high) {
        int pivot = along(points[middle], range.axis);
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (along(points[i], range.axis) < pivot) {
                i++;
            }
            while (along(points[j], range.axis) > pivot) {
                j--;
            }
            if (i <= j) {
                int3 held = points[i];
                points[i++] = points[j];
                points[j--] = held;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void build(int3 *points, uint32_t count) {
    Range pending[MAX_PENDING] = {{0, count, 0, 0}};
    for (int depth = 1; depth > 0;) {
        Range range = pending[--depth];
        if (range.end - range.first > LEAF_SIZE) {
            ptrdiff_t middle = (range.first + range.end) / 2;
            select_middle(points, range, middle);
            pending[depth++] = (Range){range.first, middle, (range.axis + 1) % 3, 0};
            pending[depth++] = (Range){middle + 1, range.end, (range.axis + 1) % 3, 0};
        }
    }
}

static double squared_distance(int3 point, const double to[3]) {
    const double d[3] = {point.x - to[0], point.y - to[1], point.z - to[2]};
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

// The lesser of `best` and the squared distance from `to` to any point but `own`.
static double search(const int3 *points, uint32_t count, ptrdiff_t own, const double to[3],
                     double best) {
    Range pending[MAX_PENDING] = {{0, count, 0, 0}};
    for (int depth = 1; depth > 0;) {
        Range range = pending[--depth];
        if (range.gap_squared >= best) {
            continue;
        }
        if (range.end - range.first > LEAF_SIZE) {
            ptrdiff_t middle = (range.first + range.end) / 2;
            double gap = to[range.axis] - along(points[middle], range.axis);
            Range sides[2] = {{range.first, middle, (range.axis + 1) % 3, range.gap_squared},
                              {middle + 1, range.end, (range.axis + 1) % 3, range.gap_squared}};
            sides[gap < 0].gap_squared = fmax(gap * gap, range.gap_squared);
            pending[depth++] = sides[gap < 0];
            pending[depth++] = sides[gap >= 0];
            range = (Range){.first = middle, .end = middle + 1};
        }
        for (ptrdiff_t i = range.first; i < range.end; i++) {
            best = i == own ? best : fmin(best, squared_distance(points[i], to));
        }
    }
    return best;
}

// Each bit of `image` moves the search across the nearer seam of one axis.
static double nearest(Tank tank, const int3 *points, uint32_t count, uint32_t own) {
    double best = HUGE_VAL;
    for (int image = 0; image < (tank.wraps ? 8 : 1); image++) {
        double to[3];
        double gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            double half = along(tank.half_size, axis);
            to[axis] = along(points[own], axis);
            if (image >> axis & 1) {
                gap = fmax(gap, half > 0 ? half - fabs(to[axis]) : HUGE_VAL);
                to[axis] -= copysign(2 * half, to[axis]);
            }
        }
        best = gap * gap < best ? search(points, count, own, to, best) : best;
    }
    return sqrt(best);
}

double mean_nearest_distance(Tank tank, int3 *positions, uint32_t count) {
    if (count < 2) {
        return 0;
    }
    build(positions, count);
    // A sum of whole units does not depend on how the threads share the work.
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total) if (count > 2048)
    for (uint32_t i = 0; i < count; i++) {
        total += (uint64_t)round(nearest(tank, positions, count, i));
    }
    return (double)total / count * (double)tank.unit;
}
