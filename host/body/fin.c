#include "body/fin.h"

#include "body/flank.h"

#include "glsl/render/portable.h"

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
    return (Fin){is_below ? FIN_ANAL : FIN_DORSAL,
                 .min_lod = 3,
                 .rays = 2,
                 .bow = 0.15F,
                 .root = {{along, 0, 0}, {along + 0.012F, 0, 0}},
                 .corner_count = 2,
                 .edge = {{along + 0.021F, body + 0.8F * height, 0},
                          {along + 0.033F, body + 0.1F * height, 0}}};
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

// A Catmull-Rom spline, by the pyramid of Barry and Goldman, "A recursive evaluation algorithm for
// a class of Catmull-Rom splines" (1988).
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

// ---- Its faces ----

static const float FLESH_THICKNESS = 0.085F; // of a fin's root, each way
static const float LEAST_ROOT =
    0.06F; // the root's length counts as at least this, as a tail's is short
static const float RIPPLE = 0.035F;   // of a ray's length
static const float NOTCH = 0.2F;      // between two spines, of their length
static const float MAX_FILLET = 0.7F; // of a ray
static const double MAX_RISE = 0.85;  // of a fillet, at which its tangents meet
static const double SINKING = 0.0009; // of a fillet's hem, below the body's flat triangles

static Point unit(Point vector) {
    return point_scale(vector, 1 / greater(point_length(vector), 1e-12));
}

// 0 on the body's axis and 1 on its skin.
static double girth_at(const Anatomy *anatomy, Point point) {
    Corner corner = point_corner(point);
    Station station = anatomy_station(anatomy, corner.along);
    double level = (2 * point.at[1] - (double)(station.top + station.bottom)) /
                   greater((double)(station.top - station.bottom), 1e-4);
    double out = point.at[0] / greater((double)station.half_width, 1e-4) /
                 (1 + (double)anatomy->keel * greater(lesser(level, 1), -1));
    return sqrt(level * level +
                (double)pow_float(fabsf((float)out), anatomy_roundness(anatomy, corner.along)));
}

static Point girth_gradient(const Anatomy *anatomy, Point point) {
    const double step = 1e-3;
    Point gradient;
    for (int axis = 0; axis < 3; axis++) {
        Point before = point;
        Point after = point;
        before.at[axis] -= step;
        after.at[axis] += step;
        gradient.at[axis] = (girth_at(anatomy, after) - girth_at(anatomy, before)) / (2 * step);
    }
    return gradient;
}

Point trunk_normal(const Anatomy *anatomy, Point point) {
    return unit(girth_gradient(anatomy, point));
}

// Each step goes along the tangent, and then back onto the skin by Newton's method.
static Point walk_on_trunk(const Anatomy *anatomy, Point point, Point way, double distance) {
    const int steps = 6;
    for (int i = 0; i < steps; i++) {
        Point normal = trunk_normal(anatomy, point);
        way = unit(point_sub(way, point_scale(normal, point_dot(way, normal))));
        point = point_add(point, point_scale(way, distance / steps));
        Point gradient = girth_gradient(anatomy, point);
        point = point_add(point, point_scale(gradient, (1 - girth_at(anatomy, point)) /
                                                           point_dot(gradient, gradient)));
    }
    return point;
}

static Point sheet_point(const FinFace *face, float ray, float span) {
    return corner_point(fin_point(face->anatomy, face->fin, ray, span));
}

FinFace fin_face(const Anatomy *anatomy, const Fin *fin, bool is_back) {
    FinFace face = {anatomy, fin, {{0}}};
    Point across =
        point_cross(point_sub(sheet_point(&face, 0.4F, 1), sheet_point(&face, 0.4F, 0)),
                    point_sub(sheet_point(&face, 0.8F, 0.5F), sheet_point(&face, 0, 0.5F)));
    face.normal = point_scale(unit(across), is_back ? -1 : 1);
    return face;
}

float ray_length(const FinFace *face, float ray) {
    return (float)point_length(point_sub(sheet_point(face, ray, 1), sheet_point(face, ray, 0)));
}

// A fleshy fin is a wing, thickest behind its leading edge. A rayed one is a thin sheet that
// ripples, and sags between its spines.
static Point blade_point(const FinFace *face, float ray, float span) {
    const Fin *fin = face->fin;
    if (fin->rays == 0) {
        float root = fmaxf(fin->root[1].along - fin->root[0].along, LEAST_ROOT);
        float foil = 2.6F * sqrtf(ray) * (1 - ray) * sqrtf(1 - span) * (1 - 0.45F * span);
        return point_add(sheet_point(face, ray, span),
                         point_scale(face->normal, (double)(FLESH_THICKNESS * root * foil)));
    }
    float number = ray * fin->rays;
    float sag = number < fin->spines ? NOTCH * fabsf(sin_float(GLM_PIf * number)) : 0;
    Point point = sheet_point(face, ray, span * (1 - sag * span * span));
    float ripple = fin->corner_count > 2 ? RIPPLE * sin_float(9 * ray + 1) : 0;
    point.at[0] += (double)(ripple * ray_length(face, ray) * span * span);
    return point;
}

// Where a ray leaves the body, by bisection.
static float emergence(const FinFace *face, float ray) {
    float span = 0;
    for (int i = 1; i <= 12; i++) {
        float next = span + ldexpf(1, -i);
        span = girth_at(face->anatomy, blade_point(face, ray, next)) < 1 ? next : span;
    }
    return span;
}

// The fillet is a parabola that touches the body and the blade. It wraps round the leading edge,
// and closes at the trailing one.
Fillet fin_fillet(const FinFace *face, float ray) {
    float first = emergence(face, ray);
    float length = ray_length(face, ray);
    float radius =
        fminf(face->fin->fillet * sqrtf(1 - ray * ray), MAX_FILLET * (1 - first) * length);
    float end = first + radius / length;
    Point foot = blade_point(face, ray, first);
    Point top = blade_point(face, ray, end);
    Point away = point_mix((Point){{0, 0, 1}}, face->normal, (double)sqrtf(fminf(4 * ray, 1)));
    Point hem = walk_on_trunk(face->anatomy, foot, away, (double)radius);
    Point normal = trunk_normal(face->anatomy, hem);
    // The body is convex, so its tangent at the hem meets the blade above the foot.
    double rise = point_dot(point_sub(hem, foot), normal) /
                  greater(point_dot(point_sub(top, foot), normal), 1e-6);
    Point corner = point_mix(foot, top, lesser(greater(rise, 0), MAX_RISE));
    hem = point_sub(hem, point_scale(normal, SINKING));
    return (Fillet){hem, corner, top, end};
}

Point fillet_point(const Fillet *fillet, float span) {
    double share = (double)(span / FILLET_SPAN);
    return point_mix(point_mix(fillet->hem, fillet->corner, share),
                     point_mix(fillet->corner, fillet->top, share), share);
}

Point fin_surface(const FinFace *face, const Fillet *fillet, float ray, float span) {
    if (face->fin->fillet == 0) {
        return blade_point(face, ray, span);
    }
    return span < FILLET_SPAN
               ? fillet_point(fillet, span)
               : blade_point(face, ray,
                             glm_lerp(fillet->end, 1, (span - FILLET_SPAN) / (1 - FILLET_SPAN)));
}
