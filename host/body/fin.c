#include "body/fin.h"

#include "body/flank.h"

static const float ROOT_DEPTH = 0.004F; // within the body, so that no coarse mesh shows a gap
static const float FIRST_FINLET = 0.645F;
static const float FINLET_SPACING = 0.029F;
static const float PATCHES[2][2] = {{0.018F, 0.138F}, {0.168F, 0.228F}}; // of paired fins' paint
static const float PATCH_HEIGHT = 0.05F;
static const float PATCH_MARGIN = 0.012F;

static Fin finlet(const Anatomy *anatomy, int index) {
    bool is_below = index >= anatomy->finlets;
    float along = FIRST_FINLET + FINLET_SPACING * (float)(index % anatomy->finlets);
    Station station = anatomy_station(anatomy, along + 0.02F);
    float body = is_below ? station.bottom : station.top;
    float height = (is_below ? -1.0F : 1.0F) * (0.048F - 0.043F * along);
    return (Fin){
        is_below ? FIN_ANAL : FIN_DORSAL,
        3,
        2,
        0.15F,
        {{along, 0, 0}, {along + 0.012F, 0, 0}},
        2,
        {{along + 0.021F, body + 0.8F * height, 0}, {along + 0.033F, body + 0.1F * height, 0}},
        0,
        0};
}

bool fin_of(const Anatomy *anatomy, int index, Fin *fin) {
    int listed = 0;
    while (listed < MAX_FINS && anatomy->fins[listed].corner_count > 0) {
        listed++;
    }
    if (index >= listed + 2 * anatomy->finlets) {
        return false;
    }
    *fin = index < listed ? anatomy->fins[index] : finlet(anatomy, index - listed);
    return true;
}

static Corner between(Corner a, Corner b, float share) {
    return (Corner){glm_lerp(a.along, b.along, share), glm_lerp(a.up, b.up, share),
                    glm_lerp(a.out, b.out, share)};
}

static Corner root_point(const Anatomy *anatomy, const Fin *fin, float ray) {
    Corner root = between(fin->root[0], fin->root[1], ray);
    Station station = anatomy_station(anatomy, root.along);
    if (fin->kind == FIN_DORSAL || fin->kind == FIN_ANAL) {
        root.up = fin->kind == FIN_DORSAL ? station.top - ROOT_DEPTH : station.bottom + ROOT_DEPTH;
    } else if (fin_is_paired(fin)) {
        root.out = fmaxf(0.8F * anatomy_flank(anatomy, root.along, root.up), ROOT_DEPTH);
    }
    return root;
}

// A Catmull-Rom spline, as blends of blends.
static Corner edge_point(const Fin *fin, float ray) {
    const Corner *edge = fin->edge;
    int last = fin->corner_count - 1;
    int i = (int)glm_clamp(floorf(ray * (float)last), 0, (float)last - 1);
    float t = ray * (float)last - (float)i;
    Corner before = i > 0 ? edge[i - 1] : between(edge[1], edge[0], 2);
    Corner after = i + 1 < last ? edge[i + 2] : between(edge[i], edge[last], 2);
    Corner middle = between(edge[i], edge[i + 1], t);
    return between(between(between(before, edge[i], t + 1), middle, (t + 1) / 2),
                   between(middle, between(edge[i + 1], after, t - 1), t / 2), t);
}

Corner fin_point(const Anatomy *anatomy, const Fin *fin, float ray, float span) {
    Corner root = root_point(anatomy, fin, ray);
    Corner edge = edge_point(fin, ray);
    Corner point = between(root, edge, span);
    point.along -=
        fin->bow * 4 * span * (1 - span) * hypotf(edge.up - root.up, edge.out - root.out);
    return point;
}

Corner fin_texcoord(const Anatomy *anatomy, const Fin *fin, float ray, float span,
                    bool is_underside) {
    if (!fin_is_paired(fin)) {
        return texcoord_of(anatomy, fin_point(anatomy, fin, ray, span));
    }
    float up = anatomy->skin_height / 2 - PATCH_MARGIN - PATCH_HEIGHT * ray;
    const float *patch = PATCHES[fin->kind == FIN_PELVIC];
    return (Corner){glm_lerp(patch[0], patch[1], span), is_underside ? -up : up, 0};
}
