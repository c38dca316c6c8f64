// From the points of a [path] to the line that fish follow.
#include "base/csv.h"
#include "base/os/os.h"
#include "mesh/mesh.h"
#include "scene/builder.h"
#include "scene/files/resource.h"

#include <stdlib.h>
#include <string.h>

// ---- Reading points from a file ----

enum { MAX_FILE_POINTS = 100000 };

typedef struct {
    Point point;
    uint32_t links[2]; // to other vertices, which count from 1; 0 for none
} CurveVertex;

typedef struct {
    CurveVertex vertices[MAX_FILE_POINTS + 1];
    uint32_t count;
    uint32_t edge_count;
    uint32_t first_edge[2];
    Point chain[MAX_FILE_POINTS + 1];
    uint32_t chain_count;
} Curve;

static bool add_vertex(Curve *curve, Point point, Location where, ShoalError *error) {
    if (curve->count == MAX_FILE_POINTS) {
        return REJECT(error, where, "a path's file holds at most %d points", MAX_FILE_POINTS);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(point.at[axis]) > MESH_FARTHEST) {
            return REJECT(error, where, "%c cannot be %g; it takes %d to %d", "xyz"[axis],
                          point.at[axis], -MESH_FARTHEST, MESH_FARTHEST);
        }
    }
    curve->vertices[++curve->count].point = point;
    return true;
}

static const char *const AXES[] = {"x", "y", "z"};

static bool find_axes(const CsvReader *csv, void *user) {
    size_t *columns = user;
    bool found = true;
    for (int axis = 0; axis < 3; axis++) {
        columns[axis] = 0;
        while (columns[axis] < csv->field_count &&
               !text_same(csv->fields[columns[axis]], AXES[axis])) {
            columns[axis]++;
        }
        found &= columns[axis] < csv->field_count;
    }
    return found;
}

static bool read_csv(Curve *curve, const char *file, ShoalError *error) {
    CsvReader *csv = csv_open(file, error);
    size_t columns[3] = {0};
    bool ok = csv && csv_find_header(csv, find_axes, columns, error);
    if (csv && !ok && !csv->failed) {
        error_reject(error, (Location){file, 1},
                     "no header was found; the table needs a first row that names its columns, at "
                     "least x,y,z");
    }
    while (ok && csv_read_row(csv, error)) {
        Point point = {{0}};
        for (int axis = 0; ok && axis < 3; axis++) {
            ok = csv_number(csv, columns[axis], AXES[axis], &point.at[axis], error);
        }
        ok = ok && add_vertex(curve, point, csv->text->where, error);
    }
    ok = ok && !csv->failed;
    csv_close(csv);
    return ok;
}

static char *next_word(char **rest) {
    return strtok_r(NULL, " \t", rest);
}

static bool read_vertex(Curve *curve, char **rest, Location where, ShoalError *error) {
    Point point;
    for (int axis = 0; axis < 3; axis++) {
        const char *word = next_word(rest);
        if (!word || !text_to_number(word, &point.at[axis])) {
            return REJECT(error, where, "a vertex takes three numbers, as in v 1 0.5 -2");
        }
    }
    return add_vertex(curve, point, where, error);
}

static bool add_edge(Curve *curve, uint32_t from, uint32_t to, Location where, ShoalError *error) {
    const uint32_t ends[2] = {from, to};
    for (int i = 0; i < 2; i++) {
        uint32_t *links = curve->vertices[ends[i]].links;
        if (links[1]) {
            return REJECT(error, where, "the line branches at vertex %u; a path is one line",
                          ends[i]);
        }
        links[links[0] != 0] = ends[1 - i];
        curve->first_edge[i] = curve->edge_count ? curve->first_edge[i] : ends[i];
    }
    curve->edge_count++;
    return true;
}

static bool read_edges(Curve *curve, char **rest, Location where, ShoalError *error) {
    uint32_t from = 0;
    for (char *word = NULL; (word = next_word(rest));) {
        word[strcspn(word, "/")] = '\0';
        double index = 0;
        bool is_number = text_to_number(word, &index);
        index += index < 0 ? curve->count + 1 : 0;
        if (!is_number || index < 1 || index > curve->count || index != floor(index)) {
            return REJECT(error, where, "'%.40s' is none of the %u vertices so far", word,
                          curve->count);
        }
        uint32_t to = (uint32_t)index;
        if (from && from != to && !add_edge(curve, from, to, where, error)) {
            return false;
        }
        from = to;
    }
    return true;
}

static bool read_obj(Curve *curve, const char *file, ShoalError *error) {
    TextReader *text = text_open(file, error);
    bool ok = text != NULL;
    for (char *line = NULL; ok && (line = text_read_line(text, error));) {
        line[strcspn(line, "#")] = '\0';
        char *rest = NULL;
        const char *kind = strtok_r(text_trim(line), " \t", &rest);
        if (kind && strcmp(kind, "v") == 0) {
            ok = read_vertex(curve, &rest, text->where, error);
        } else if (kind && strcmp(kind, "l") == 0) {
            ok = read_edges(curve, &rest, text->where, error);
        } else if (kind && (strcmp(kind, "f") == 0 || strcmp(kind, "curv") == 0)) {
            ok = REJECT(error, text->where, "this is %s; export the path as a line of edges",
                        *kind == 'f' ? "a face of a mesh" : "a free-form curve");
        }
    }
    ok = ok && !text->failed;
    text_close(text);
    return ok;
}

// Advances from an edge to the next one at its second vertex.
static void advance(const Curve *curve, uint32_t edge[2]) {
    const uint32_t *links = curve->vertices[edge[1]].links;
    uint32_t next = links[links[0] == edge[0]];
    edge[0] = edge[1];
    edge[1] = next;
}

// Edges may come in any order. The first gives the direction, and the start of a loop.
static bool chain_edges(Curve *curve, const char *file, ShoalError *error) {
    uint32_t back[2] = {curve->first_edge[1], curve->first_edge[0]};
    uint32_t edge[2] = {back[1], back[0]};
    for (uint32_t i = 0; back[1] && i < curve->edge_count; i++) {
        edge[0] = back[1];
        edge[1] = back[0];
        advance(curve, back);
    }
    if (back[1]) {
        memcpy(edge, curve->first_edge, sizeof edge);
    }
    uint32_t start = edge[0];
    curve->chain[curve->chain_count++] = curve->vertices[start].point;
    for (bool more = true; more; more = edge[1] && edge[0] != start) {
        curve->chain[curve->chain_count++] = curve->vertices[edge[1]].point;
        advance(curve, edge);
    }
    return curve->chain_count == curve->edge_count + 1 ||
           REJECT(
               error, ((Location){file, 0}),
               "it holds lines that share no vertex; join them, or give each a [path] and a file");
}

static double gap_before(const Point *point) {
    return point_length(point_sub(*point, point[-1]));
}

static void resample(Polyline *line, const Point *chain, uint32_t count) {
    double total = 0;
    for (uint32_t i = 1; i < count; i++) {
        total += gap_before(&chain[i]);
    }
    uint32_t end = 1;
    double passed = 0;
    for (line->count = 0; line->count + 1 < MAX_PATH_POINTS; line->count++) {
        double wanted = total * line->count / (MAX_PATH_POINTS - 1);
        while (end + 1 < count && passed + gap_before(&chain[end]) <= wanted) {
            passed += gap_before(&chain[end++]);
        }
        double share = wanted > passed ? (wanted - passed) / gap_before(&chain[end]) : 0;
        line->points[line->count] = point_mix(chain[end - 1], chain[end], share);
    }
    line->points[line->count++] = chain[count - 1];
}

bool path_read_file(Polyline *line, const char *file, Location where, ShoalError *error) {
    bool is_obj = path_has_extension(file, ".obj");
    if (!is_obj && !path_has_extension(file, ".csv")) {
        return REJECT(error, where, "a path's file is an .obj or a .csv, not '%s'", file);
    }
    if (os_file_info(file).kind == FILE_ABSENT) {
        return REJECT(error, where, "there is no file '%s'", file);
    }
    Curve *curve = allocate(1, sizeof *curve, error);
    bool ok = curve && (is_obj ? read_obj(curve, file, error) : read_csv(curve, file, error)) &&
              (curve->edge_count == 0 || chain_edges(curve, file, error));
    for (uint32_t i = 1; ok && curve->edge_count == 0 && i <= curve->count; i++) {
        curve->chain[curve->chain_count++] = curve->vertices[i].point;
    }
    if (ok && curve->chain_count > MAX_PATH_POINTS) {
        resample(line, curve->chain, curve->chain_count);
    } else if (ok) {
        line->count = curve->chain_count;
        memcpy(line->points, curve->chain, line->count * sizeof *line->points);
    }
    free(curve);
    return ok;
}

// ---- From points to a line ----
// The line feeds the simulation, so this uses only operations that IEEE 754 rounds the same way on
// every machine.

enum { SPAN_SAMPLES = 16, MAX_SAMPLES = SPAN_SAMPLES * MAX_PATH_POINTS + 1 };

static const double TOLERANCE = 1.0 / 16; // of the radius, between the curve and the line
static const double SAME_POINT = 1e-6;    // m

static bool is_same_point(Point a, Point b) {
    return point_gap_squared(a, b) < SAME_POINT * SAME_POINT;
}

// The path's points after scaling, flattened into the world's plane if it has one, and without
// consecutive repeats.
static Polyline place_knots(const Scene *scene, const ScenePath *path) {
    Polyline knots = {0};
    for (uint32_t i = 0; i < path->points.count; i++) {
        Point point = path->points.points[i];
        for (int axis = 0; axis < 3; axis++) {
            bool is_flat = HAS(&scene->world, size) && scene->world.size[axis] == 0;
            point.at[axis] = is_flat ? 0 : point.at[axis] * path->scale[axis];
        }
        if (knots.count == 0 || !is_same_point(point, knots.points[knots.count - 1])) {
            knots.points[knots.count++] = point;
        }
    }
    return knots;
}

// An open curve goes straight on past its ends.
static Point knot_at(const Polyline *knots, bool closed, int index) {
    int count = (int)knots->count;
    if (closed || (index >= 0 && index < count)) {
        return knots->points[(index + count) % count];
    }
    const Point *end = index < 0 ? knots->points : &knots->points[count - 1];
    return point_mix(index < 0 ? end[1] : end[-1], *end, 2);
}

// A point between the middle two of four knots on a centripetal Catmull-Rom spline, which has no
// loop or cusp there (Yuksel, Schaefer and Keyser, "Parameterization and Applications of
// Catmull-Rom Curves", 2011). It is evaluated as in Barry and Goldman, "A Recursive Evaluation
// Algorithm for a Class of Catmull-Rom Splines", 1988.
static Point spline_point(const Point knots[4], double share) {
    double times[4] = {0};
    Point level[4] = {knots[0]};
    for (int i = 1; i < 4; i++) {
        times[i] = times[i - 1] + sqrt(point_length(point_sub(knots[i], knots[i - 1])));
        level[i] = knots[i];
    }
    double time = times[1] + share * (times[2] - times[1]);
    for (int width = 1; width <= 2; width++) {
        for (int i = 0; i + width < 4; i++) {
            level[i] = point_mix(level[i], level[i + 1],
                                 (time - times[i]) / (times[i + width] - times[i]));
        }
    }
    return point_mix(level[0], level[1], share);
}

static uint32_t sample_curve(const Polyline *knots, bool closed, Point samples[MAX_SAMPLES]) {
    int spans = (int)knots->count - !closed;
    uint32_t count = 0;
    for (int span = 0; span < spans; span++) {
        Point around[4];
        for (int i = 0; i < 4; i++) {
            around[i] = knot_at(knots, closed, span + i - 1);
        }
        samples[count++] = around[1];
        for (int i = 1; i < SPAN_SAMPLES; i++) {
            samples[count++] = spline_point(around, (double)i / SPAN_SAMPLES);
        }
    }
    samples[count++] = knot_at(knots, closed, spans);
    return count;
}

static double gap_to_chord(Point point, Point from, Point to) {
    Point chord = point_sub(to, from);
    double along = is_same_point(from, to)
                       ? 0
                       : point_dot(point_sub(point, from), chord) / point_dot(chord, chord);
    return point_length(point_sub(point, point_mix(from, to, greater(lesser(along, 1), 0))));
}

// The sample that lies farthest from the polyline through the kept samples, or 0 if none is farther
// than `least`.
static uint32_t farthest_sample(const Point *samples, const bool *kept, uint32_t count,
                                double least) {
    uint32_t farthest = 0;
    for (uint32_t from = 0, to = 1; to < count; from = to++) {
        while (!kept[to]) {
            to++;
        }
        // A loop that is smaller than the tolerance must still keep a direction.
        double bonus = is_same_point(samples[from], samples[to]) ? least : 0;
        for (uint32_t i = from + 1; i < to; i++) {
            double gap = gap_to_chord(samples[i], samples[from], samples[to]) + bonus;
            farthest = gap > least ? i : farthest;
            least = greater(least, gap);
        }
    }
    return farthest;
}

// A fish measures its offset from the middle of its segment by the shortest way, so in a wrapping
// tank no segment may span over half of an axis. Returns the sample that halves the first such
// segment, or 0.
static uint32_t halving_sample(const SceneWorld *world, const Point *samples, const bool *kept,
                               uint32_t count) {
    bool wraps = world->walls == WALLS_WRAP && HAS(world, size);
    for (uint32_t from = 0, to = 1; wraps && to < count; from = to++) {
        while (!kept[to]) {
            to++;
        }
        for (int axis = 0; axis < 3 && to > from + 1; axis++) {
            if (fabs(samples[to].at[axis] - samples[from].at[axis]) > world->size[axis] / 2) {
                return (from + to) / 2;
            }
        }
    }
    return 0;
}

// A scene's segments are limited, so this keeps as few as the tolerance allows (Douglas and
// Peucker, "Algorithms for the Reduction of the Number of Points Required to Represent a Digitized
// Line or its Caricature", 1973).
static void simplify(Polyline *line, const SceneWorld *world, const Point *samples, uint32_t count,
                     double tolerance) {
    bool kept[MAX_SAMPLES] = {true};
    kept[count - 1] = true;
    for (uint32_t segments = 1, next = 1; next && segments < MAX_PATH_POINTS; segments++) {
        next = farthest_sample(samples, kept, count, tolerance);
        next = next ? next : halving_sample(world, samples, kept, count);
        kept[next] = true;
    }
    line->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept[i] && (i == 0 || !is_same_point(samples[i], line->points[line->count - 1]))) {
            line->points[line->count++] = samples[i];
        }
    }
}

static bool build_path(Scene *scene, ScenePath *path, ShoalError *error) {
    if (HAS(path, points) == HAS(path, file)) {
        return REJECT(error, LOCATION_OF(path, file),
                      HAS(path, file)
                          ? "%s has both points and a file; keep one"
                          : "%s needs a `file`, or points = -8 0 0 | 0 2 0 | 8 0 0 or the like",
                      path->section.name);
    }
    Location where = HAS(path, file) ? LOCATION_OF(path, file) : LOCATION_OF(path, points);
    if (HAS(path, file) && !scene_open_path(scene, path, error)) {
        return false;
    }
    Polyline knots = place_knots(scene, path);
    bool is_loop = knots.count > 2 && is_same_point(knots.points[0], knots.points[knots.count - 1]);
    path->closed = HAS(path, closed) ? path->closed : is_loop;
    knots.count -= is_loop && path->closed;
    uint32_t least = path->closed ? 3 : 2;
    if (knots.count < least) {
        return REJECT(error, where, "%s path needs %u different points or more, and %s has %u",
                      path->closed ? "a closed" : "a", least, path->section.name, knots.count);
    }
    Point samples[MAX_SAMPLES];
    simplify(&path->line, &scene->world, samples, sample_curve(&knots, path->closed, samples),
             TOLERANCE * path->radius * lesser(path->aspect, 1));
    return true;
}

bool paths_build(Scene *scene, ShoalError *error) {
    uint32_t segments = 0;
    for (ScenePath *path = scene->paths; path < scene->paths + scene->path_count; path++) {
        if (!build_path(scene, path, error)) {
            return false;
        }
        segments += path->line.count - 1;
        if (segments > MAX_SEGMENTS) {
            return REJECT(error, path->section.where,
                          "the scene's paths take over %d straight pieces to follow; give them "
                          "fewer bends or a larger radius",
                          MAX_SEGMENTS);
        }
    }
    return true;
}

Point path_reach(const ScenePath *path) {
    Point reach = {{0}};
    for (uint32_t i = 0; i < path->line.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double radius = path->radius * (axis == 1 ? path->aspect : 1);
            reach.at[axis] = greater(reach.at[axis], fabs(path->line.points[i].at[axis]) + radius);
        }
    }
    return reach;
}
