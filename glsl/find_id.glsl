// The last place from `low` up to `high` whose id is at most `id`; if there is none, any of them.
// The shader defines `id_at`, and the ids there ascend.
uint find_id(uint id, uint low, uint high) {
    // They are usually consecutive, and then there is nothing to search for.
    if (id_at(high - 1u) - id_at(low) == high - 1u - low) {
        low += min(id - id_at(low), high - 1u - low);
        high = low + 1u;
    }
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (id_at(middle) <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
