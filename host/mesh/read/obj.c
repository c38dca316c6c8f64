// A face may name vertices that come later, so the file is read three times: to count, for its
// vertices and materials, and for its faces.
#include "mesh/read/formats.h"
#include "mesh/read/material.h"
#include "mesh/read/mtl.h"

#include <stdlib.h>

typedef struct {
    float position[3];
    float color[3]; // below 0 if it has none
} ObjVertex;

typedef struct {
    uint32_t total, seen; // in the file, and before this line
} Tally;

typedef struct {
    MeshBuilder *builder;
    Scanner scanner;
    Tally vertex_count, place_count;
    uint32_t triangle_count;
    ObjVertex *vertices;
    float (*places)[2];
    double white; // a vertex color's level: 1, or 255 if any is over 1
    MtlLibrary library;
    MtlMaterial material;
} Obj;

typedef bool LineReader(Obj *obj, Word keyword);

static bool is_face(Word keyword) {
    return word_is(keyword, "f") || word_is(keyword, "fo");
}

static bool read_lines(Obj *obj, LineReader *read) {
    obj->scanner = scanner_start(&obj->builder->file, true);
    obj->vertex_count.seen = obj->place_count.seen = 0;
    do {
        Word keyword = scanner_word(&obj->scanner);
        Scanner rest = obj->scanner;
        if (!read(obj, keyword)) {
            return false;
        }
        // Every pass must find the same lines, however much of each it reads.
        obj->scanner = rest;
        if (is_face(keyword) || word_is(keyword, "v") || word_is(keyword, "vt")) {
            scanner_skip_joined(&obj->scanner);
        }
        obj->vertex_count.seen += word_is(keyword, "v");
        obj->place_count.seen += word_is(keyword, "vt");
    } while (scanner_next_line(&obj->scanner));
    obj->vertex_count.total = obj->vertex_count.seen;
    obj->place_count.total = obj->place_count.seen;
    return true;
}

static bool count_line(Obj *obj, Word keyword) {
    if (word_is(keyword, "surf")) {
        mesh_builder_warn(obj->builder,
                          "has curved surfaces, which are left out; export them as polygons");
    }
    for (uint32_t corners = 1; is_face(keyword) && scanner_word(&obj->scanner).length; corners++) {
        obj->triangle_count += corners > 2;
    }
    return mesh_builder_expect(obj->builder, obj->triangle_count);
}

// A fourth number is a weight, which only curved surfaces use. Three more are a color.
static bool read_vertex(Obj *obj) {
    double numbers[6];
    int count = 0;
    while (count < 6 && scanner_number(&obj->scanner, &numbers[count])) {
        count++;
    }
    if (count < 3) {
        return scanner_reject(&obj->scanner, "a coordinate", obj->builder->error);
    }
    ObjVertex *vertex = &obj->vertices[obj->vertex_count.seen];
    for (int i = 0; i < 3; i++) {
        vertex->position[i] = (float)numbers[i];
        vertex->color[i] = count == 6 ? (float)greater(numbers[3 + i], 0) : -1;
        obj->white = vertex->color[i] >= 2 ? UINT8_MAX : obj->white;
    }
    return true;
}

static void read_place(Obj *obj) {
    for (int i = 0; i < 2; i++) {
        double number = 0;
        if (scanner_number(&obj->scanner, &number)) {
            obj->places[obj->place_count.seen][i] = (float)number;
        } else if (scanner_word(&obj->scanner).length || i == 0) {
            mesh_builder_warn(obj->builder, "has texture coordinates that are not numbers");
        }
    }
}

static bool read_data_line(Obj *obj, Word keyword) {
    if (word_is(keyword, "v")) {
        return read_vertex(obj);
    }
    if (word_is(keyword, "vt")) {
        read_place(obj);
    }
    return !word_is(keyword, "mtllib") || mtl_read(&obj->library, obj->builder, obj->scanner);
}

// From 1, or backward from the last that was seen. Moves `*at` past the number, if there is one.
static bool read_index(const char **at, Tally tally, uint32_t *index) {
    bool backward = **at == '-';
    const char *digit = *at + (backward || **at == '+');
    uint64_t number = 0;
    for (; *digit >= '0' && *digit <= '9'; *at = ++digit) {
        number = number > UINT32_MAX ? number : number * 10 + (uint64_t)(*digit - '0');
    }
    *index = (uint32_t)(backward ? tally.seen - number : number - 1);
    return number > 0 && number <= (backward ? tally.seen : tally.total);
}

static void paint_corner(Obj *obj, const ObjVertex *vertex, const float *place,
                         FaceCorner *corner) {
    const MtlMaterial *material = &obj->material;
    corner->material = material->material;
    if (place) {
        obj->builder->has_texcoords = true;
        corner->texcoord[0] = (float)((double)place[0] * material->scale[0] + material->offset[0]);
        corner->texcoord[1] =
            (float)(1 - ((double)place[1] * material->scale[1] + material->offset[1]));
    } else if (corner->material.texture) {
        mesh_builder_warn(obj->builder, "has a texture on faces with no texture coordinates");
        corner->material = (Material){0};
    }
    if (vertex->color[0] >= 0 && !corner->material.texture) {
        material_set_srgb(&corner->material,
                          point_scale(point_from(vertex->color), 1 / obj->white).at);
    }
}

// VERTEX, VERTEX/PLACE, VERTEX//NORMAL or VERTEX/PLACE/NORMAL
static bool read_corner(Obj *obj, Word word) {
    const char *at = word.start;
    uint32_t vertex = 0;
    bool is_there = read_index(&at, obj->vertex_count, &vertex);
    if (at == word.start || (at != word.start + word.length && *at != '/')) {
        obj->scanner.at = word.start;
        return scanner_reject(&obj->scanner, "a vertex's number", obj->builder->error);
    }
    if (!is_there) {
        return REJECT_MESH(obj->builder,
                           "is damaged: the face on line %u names a vertex that is not there; "
                           "export it again",
                           obj->scanner.line);
    }
    uint32_t place = 0;
    bool has_place = *at++ == '/' && read_index(&at, obj->place_count, &place);
    FaceCorner corner = {.position = point_from(obj->vertices[vertex].position)};
    paint_corner(obj, &obj->vertices[vertex], has_place ? obj->places[place] : NULL, &corner);
    return mesh_builder_add_corner(obj->builder, &corner);
}

static bool read_face(Obj *obj) {
    bool ok = true;
    for (Word word; ok && (word = scanner_word(&obj->scanner)).length;) {
        ok = read_corner(obj, word);
    }
    return ok && mesh_builder_end_face(obj->builder);
}

static bool read_face_line(Obj *obj, Word keyword) {
    if (word_is(keyword, "usemtl")) {
        return mtl_use(&obj->library, obj->builder, scanner_rest(&obj->scanner), &obj->material);
    }
    return !is_face(keyword) || read_face(obj);
}

// OBJ states no length, so a file that ends between two lines looks whole.
bool obj_read(MeshBuilder *builder) {
    Asset *file = &builder->file;
    if (!scanner_convert(file, builder->error)) {
        return false;
    }
    if (strlen(file->bytes) + 1 < file->size) {
        return REJECT_MESH(builder, "is not plain text; export it again as OBJ, in UTF-8");
    }
    Obj obj = {.builder = builder, .white = 1, .material.scale = {1, 1}};
    if (read_lines(&obj, count_line)) {
        obj.vertices = allocate(obj.vertex_count.total, sizeof *obj.vertices, builder->error);
    }
    if (obj.vertices) {
        obj.places = allocate(obj.place_count.total, sizeof *obj.places, builder->error);
    }
    bool ok = obj.places && read_lines(&obj, read_data_line) && read_lines(&obj, read_face_line);
    mtl_free(&obj.library);
    free(obj.places);
    free(obj.vertices);
    return ok;
}
