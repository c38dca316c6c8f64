// The search for a species whose few fish all lie in one cell, and have marked where they are.
#include "../fetch_marks.glsl"
#include "searcher.glsl"

void search_few(inout Found found, Relation relation, Swimmer fish) {
    Searcher searcher = searcher_for(relation, fish, 0u, true);
    uvec3 first = uvec3(first_quad_of(relation, 0u, fish.position.x), first_quad_of(relation, 1u, fish.position.y),
                        first_quad_of(relation, 2u, fish.position.z));
    for (uint quad = 0u; quad < relation.mark_quads; quad++) {
        uvec4 near = marks_at(first.x + quad) & marks_at(first.y + quad) & marks_at(first.z + quad);
        ivec4 counts = bitCount(near);
        for (int left = counts.x + counts.y + counts.z + counts.w; left > 0; left--) {
            uint word = near.x != 0u ? 0u : near.y != 0u ? 1u : near.z != 0u ? 2u : 3u;
            uint bits = near.x != 0u ? near.x : near.y != 0u ? near.y : near.z != 0u ? near.z : near.w;
            near = uvec4(word == 0u ? bits & (bits - 1u) : near.x, word == 1u ? bits & (bits - 1u) : near.y,
                         word == 2u ? bits & (bits - 1u) : near.z, word == 3u ? bits & (bits - 1u) : near.w);
            uint slot = relation.grid.first_slot + quad * MARKS_A_QUAD + 32u * word + uint(findLSB(bits));
            visit_slot(found, searcher, searcher.viewpoint, slot);
        }
    }
}
