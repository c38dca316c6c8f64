layout(std430, binding = 0) readonly buffer Ids { uint ids[]; };

// The last place from `low` up to `high` whose id is at most `id`. The ids there ascend.
uint find_id(uint id, uint low, uint high) {
    // They are usually consecutive, and then there is nothing to search for.
    if (ids[high - 1u] - ids[low] == high - 1u - low) {
        low = min(low + (id - ids[low]), high - 1u);
        high = low + 1u;
    }
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (ids[middle] <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
