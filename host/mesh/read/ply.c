// Stanford PLY.
#include "mesh/read/builder.h"

#include <stdlib.h>

// ---- The header ----

enum { PLY_MAX_ELEMENTS = 32, PLY_MAX_PROPERTIES = 256, PLY_MAX_TEXTURES = 255 };

typedef enum {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_TEXTURE,   // the index of a face's texture
    PLY_INDICES,   // a list
    PLY_TEXCOORDS, // a list, of u and v for each corner
    PLY_UNUSED,
} PlyRole;

typedef struct {
    PlyRole role;
    ScalarType count_type; // of size 0 unless it is a list
    ScalarType type;
} PlyProperty;

typedef enum { PLY_OTHER, PLY_VERTICES, PLY_FACES, PLY_STRIPS } PlyKind;

typedef struct {
    PlyKind kind;
    uint32_t count, property_count;
    bool has[PLY_UNUSED + 1];
    PlyProperty properties[PLY_MAX_PROPERTIES];
} PlyElement;

typedef struct {
    bool is_binary, big_endian;
    uint32_t element_count, texture_count;
    PlyElement elements[PLY_MAX_ELEMENTS];
    Word textures[PLY_MAX_TEXTURES]; // names of files
} PlyHeader;

static bool read_type(Scanner *scanner, ScalarType *type, ShoalError *error) {
    static const struct {
        const char *name, *alias;
        ScalarType type;
    } types[] = {{"char", "int8", {1, SCALAR_SIGNED}},   {"uchar", "uint8", {1, SCALAR_UNSIGNED}},
                 {"short", "int16", {2, SCALAR_SIGNED}}, {"ushort", "uint16", {2, SCALAR_UNSIGNED}},
                 {"int", "int32", {4, SCALAR_SIGNED}},   {"uint", "uint32", {4, SCALAR_UNSIGNED}},
                 {"float", "float32", {4, SCALAR_REAL}}, {"double", "float64", {8, SCALAR_REAL}}};
    Scanner before = *scanner;
    Word word = scanner_word(scanner);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (word_is(word, types[i].name) || word_is(word, types[i].alias)) {
            *type = types[i].type;
            return true;
        }
    }
    return scanner_reject(&before, "a PLY type", error);
}

static PlyRole role_of(Word name, bool is_list) {
    static const char *const names[PLY_UNUSED][4] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_U] = {"u", "s", "tx", "texture_u"},
        [PLY_V] = {"v", "t", "ty", "texture_v"},
        [PLY_TEXTURE] = {"texnumber"},
        [PLY_INDICES] = {"vertex_indices", "vertex_index"},
        [PLY_TEXCOORDS] = {"texcoord"},
    };
    for (PlyRole role = PLY_X; role < PLY_UNUSED; role++) {
        for (size_t i = 0; i < COUNT_OF(*names) && names[role][i]; i++) {
            if (word_is(name, names[role][i]) && is_list == (role >= PLY_INDICES)) {
                return role;
            }
        }
    }
    return PLY_UNUSED;
}

static bool declare_property(PlyElement *element, Scanner *scanner, ShoalError *error) {
    if (element->property_count == PLY_MAX_PROPERTIES) {
        return REJECT_ASSET(scanner->file, error,
                            "has an element with over %d properties; export it with fewer",
                            PLY_MAX_PROPERTIES);
    }
    PlyProperty *property = &element->properties[element->property_count++];
    Scanner ahead = *scanner;
    bool is_list = word_is(scanner_word(&ahead), "list");
    *scanner = is_list ? ahead : *scanner;
    if ((is_list && !read_type(scanner, &property->count_type, error)) ||
        !read_type(scanner, &property->type, error)) {
        return false;
    }
    PlyRole role = role_of(scanner_word(scanner), is_list);
    property->role = element->has[role] || element->kind == PLY_OTHER ? PLY_UNUSED : role;
    element->has[property->role] = true;
    return true;
}

static bool declare_element(PlyHeader *header, Scanner *scanner, ShoalError *error) {
    if (header->element_count == PLY_MAX_ELEMENTS) {
        return REJECT_ASSET(scanner->file, error,
                            "has over %d kinds of element; export it with fewer", PLY_MAX_ELEMENTS);
    }
    PlyElement *element = &header->elements[header->element_count++];
    const char *const names[] = {
        [PLY_VERTICES] = "vertex", [PLY_FACES] = "face", [PLY_STRIPS] = "tristrips"};
    Word name = scanner_word(scanner);
    for (PlyKind kind = PLY_VERTICES; kind <= PLY_STRIPS; kind++) {
        element->kind = word_is(name, names[kind]) ? kind : element->kind;
    }
    Scanner before = *scanner;
    double count = 0;
    if (!scanner_number(scanner, &count) || !(count >= 0 && count <= UINT32_MAX) ||
        count != (uint32_t)count) {
        return scanner_reject(&before, "a count", error);
    }
    element->count = (uint32_t)count;
    return true;
}

static bool read_format(PlyHeader *header, Scanner *scanner, ShoalError *error) {
    Scanner before = *scanner;
    Word format = scanner_word(scanner);
    header->big_endian = word_is(format, "binary_big_endian");
    header->is_binary = header->big_endian || word_is(format, "binary_little_endian");
    return header->is_binary || word_is(format, "ascii") ||
           scanner_reject(&before, "a PLY format", error);
}

static bool read_header_line(PlyHeader *header, Word keyword, Scanner *scanner, ShoalError *error) {
    if (word_is(keyword, "format")) {
        return read_format(header, scanner, error);
    }
    if (word_is(keyword, "element")) {
        return declare_element(header, scanner, error);
    }
    if (word_is(keyword, "property") && header->element_count > 0) {
        return declare_property(&header->elements[header->element_count - 1], scanner, error);
    }
    if (word_is(keyword, "comment") && word_is(scanner_word(scanner), "texturefile") &&
        header->texture_count < PLY_MAX_TEXTURES) {
        header->textures[header->texture_count++] = scanner_rest(scanner);
    }
    return true;
}

// Fills a zeroed header, and leaves the scanner at the first byte of the data.
static bool ply_header_read(PlyHeader *header, Scanner *scanner, ShoalError *error) {
    Word magic = scanner_next_word(scanner);
    while (word_is(magic, "ply") && scanner_next_line(scanner)) {
        bool after_return = scanner->at[-1] == '\r';
        Word keyword = scanner_word(scanner);
        if (word_is(keyword, "end_header") && scanner_next_line(scanner)) {
            // Where lines end in CR alone, an LF after the last is the first byte of the data.
            scanner->at -= header->is_binary && after_return && scanner->at[-1] == '\n' &&
                           scanner->at[-2] == '\r';
            return true;
        }
        if (!read_header_line(header, keyword, scanner, error)) {
            return false;
        }
    }
    return REJECT_ASSET(scanner->file, error, "is cut short or is not PLY; export it again");
}

// ---- The data ----
// Faces may come before their vertices, so the data is read twice.

typedef struct {
    float position[3];
    float uv[2];
    Material material;
} PlyVertex;

// A list's position is saved, and the list is read once the rest of its record is known.
typedef struct {
    Scanner start;
    ScalarType type;
    uint32_t count;
} PlyList;

typedef struct {
    double values[PLY_INDICES];
    PlyList indices, texcoords;
} PlyRecord;

typedef struct {
    MeshBuilder *builder;
    PlyHeader header;
    const PlyElement *vertex_element;
    PlyVertex *vertices;
    uint8_t textures[PLY_MAX_TEXTURES];
} Ply;

static size_t bytes_left(const Scanner *scanner) {
    return scanner->file->size - (size_t)(scanner->at - scanner->file->bytes);
}

static bool reject_partial(Ply *ply) {
    return REJECT_MESH(ply->builder,
                       "is cut short: it holds less than its header says; export it again");
}

static bool read_value(Ply *ply, Scanner *scanner, ScalarType type, double *value) {
    if (!ply->header.is_binary) {
        return scanner_number(scanner, value) ||
               scanner_reject(scanner, "a number", ply->builder->error);
    }
    if (type.size > bytes_left(scanner)) {
        return reject_partial(ply);
    }
    *value = scalar_read(scanner->at, type, ply->header.big_endian);
    scanner->at += type.size;
    return true;
}

static bool skip_values(Ply *ply, Scanner *scanner, ScalarType type, uint32_t count) {
    if (ply->header.is_binary) {
        bool fits = count <= bytes_left(scanner) / type.size;
        scanner->at += fits ? (size_t)count * type.size : 0;
        return fits || reject_partial(ply);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!scanner_word(scanner).length) {
            return scanner_reject(scanner, "a number", ply->builder->error);
        }
    }
    return true;
}

static bool is_below(double number, uint32_t limit) {
    return number >= 0 && number < limit && number == (uint32_t)number;
}

static bool read_list(Ply *ply, Scanner *scanner, const PlyProperty *property, PlyRecord *record) {
    double count = 0;
    if (!read_value(ply, scanner, property->count_type, &count)) {
        return false;
    }
    if (!is_below(count, UINT32_MAX)) {
        return REJECT_MESH(ply->builder, "is damaged: a list has %g items; export it again", count);
    }
    if (property->role != PLY_UNUSED) {
        *(property->role == PLY_INDICES ? &record->indices : &record->texcoords) =
            (PlyList){*scanner, property->type, (uint32_t)count};
    }
    return skip_values(ply, scanner, property->type, (uint32_t)count);
}

static bool read_property(Ply *ply, Scanner *scanner, const PlyProperty *property,
                          PlyRecord *record) {
    if (property->count_type.size) {
        return read_list(ply, scanner, property, record);
    }
    if (property->role == PLY_UNUSED) {
        return skip_values(ply, scanner, property->type, 1);
    }
    double *value = &record->values[property->role];
    bool ok = read_value(ply, scanner, property->type, value);
    if (property->role >= PLY_RED && property->role <= PLY_BLUE) {
        bool is_byte = property->type.kind == SCALAR_REAL ? *value >= 2 : property->type.size != 2;
        *value /= is_byte ? UINT8_MAX : scalar_full(property->type);
    }
    return ok;
}

// To the next line that holds a word, if there is one.
static bool skip_empty_lines(Scanner *scanner) {
    for (Scanner ahead = *scanner; !scanner_word(&ahead).length; *scanner = ahead) {
        if (!scanner_next_line(&ahead)) {
            return false;
        }
    }
    return true;
}

static bool read_record(Ply *ply, Scanner *scanner, const PlyElement *element, PlyRecord *record) {
    *record = (PlyRecord){0};
    bool ok = ply->header.is_binary || skip_empty_lines(scanner) || reject_partial(ply);
    for (uint32_t i = 0; ok && i < element->property_count; i++) {
        ok = read_property(ply, scanner, &element->properties[i], record);
    }
    if (!ply->header.is_binary) {
        scanner_next_line(scanner);
    }
    return ok;
}

static void paint(Material *material, const PlyElement *element, const PlyRecord *record) {
    if (element->has[PLY_RED] && element->has[PLY_GREEN] && element->has[PLY_BLUE]) {
        material_set_srgb(material, &record->values[PLY_RED]);
    }
}

static void keep_vertex(Ply *ply, uint32_t number, const PlyRecord *record) {
    const double *values = record->values;
    PlyVertex *vertex = &ply->vertices[number];
    *vertex =
        (PlyVertex){.position = {(float)values[PLY_X], (float)values[PLY_Y], (float)values[PLY_Z]},
                    .uv = {(float)values[PLY_U], (float)values[PLY_V]}};
    paint(&vertex->material, ply->vertex_element, record);
}

static bool add_corner(Ply *ply, const PlyElement *element, PlyRecord *record, double index) {
    if (!is_below(index, ply->vertex_element->count)) {
        return REJECT_MESH(ply->builder,
                           "is damaged: a face names a vertex that is not there; export it again");
    }
    const PlyVertex *vertex = &ply->vertices[(uint32_t)index];
    double uv[2] = {(double)vertex->uv[0], (double)vertex->uv[1]};
    PlyList *texcoords = &record->texcoords;
    bool is_own = element->kind == PLY_FACES && texcoords->count / 2 == record->indices.count;
    if (is_own && !(read_value(ply, &texcoords->start, texcoords->type, &uv[0]) &&
                    read_value(ply, &texcoords->start, texcoords->type, &uv[1]))) {
        return false;
    }
    FaceCorner corner = {
        point_from(vertex->position), {(float)uv[0], (float)(1 - uv[1])}, vertex->material};
    paint(&corner.material, element, record);
    bool has_uv = is_own || ply->vertex_element->has[PLY_U];
    ply->builder->has_texcoords |= has_uv;
    double texture = record->values[PLY_TEXTURE];
    if (has_uv && is_below(texture, PLY_MAX_TEXTURES) && ply->textures[(uint32_t)texture]) {
        material_set_srgb(&corner.material, (double[]){1, 1, 1});
        corner.material.texture = ply->textures[(uint32_t)texture];
    }
    return mesh_builder_add_corner(ply->builder, &corner);
}

static bool add_face(Ply *ply, const PlyElement *element, PlyRecord *record) {
    PlyList list = record->indices;
    bool ok = true;
    for (uint32_t i = 0; ok && i < list.count; i++) {
        double index = 0;
        ok = read_value(ply, &list.start, list.type, &index) &&
             add_corner(ply, element, record, index);
    }
    return ok && mesh_builder_end_face(ply->builder);
}

// An index of -1 starts another strip.
static bool add_strips(Ply *ply, const PlyElement *element, PlyRecord *record) {
    PlyList list = record->indices;
    double last[3] = {0};
    uint32_t length = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < list.count; i++) {
        last[0] = last[1];
        last[1] = last[2];
        ok = read_value(ply, &list.start, list.type, &last[2]);
        length = last[2] == -1 ? 0 : length + 1;
        ok = ok && (length < 3 || (add_corner(ply, element, record, last[1 - length % 2]) &&
                                   add_corner(ply, element, record, last[length % 2]) &&
                                   add_corner(ply, element, record, last[2]) &&
                                   mesh_builder_end_face(ply->builder)));
    }
    return ok;
}

static bool has_faces(const PlyElement *element) {
    return element->kind >= PLY_FACES && element->has[PLY_INDICES];
}

// Keeps the vertices, and notes where each element starts.
static bool read_data(Ply *ply, Scanner scanner, Scanner *starts) {
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < ply->header.element_count; i++) {
        const PlyElement *element = &ply->header.elements[i];
        starts[i] = scanner;
        for (uint32_t j = 0; element->property_count > 0 && j < element->count; j++) {
            PlyRecord record;
            if (!read_record(ply, &scanner, element, &record)) {
                return false;
            }
            if (element == ply->vertex_element) {
                keep_vertex(ply, j, &record);
            } else if (element->kind == PLY_FACES && record.indices.count > 2) {
                triangle_count += record.indices.count - 2;
            }
        }
    }
    double number = 0;
    if (!ply->header.is_binary && skip_empty_lines(&scanner) && scanner_number(&scanner, &number)) {
        mesh_builder_warn(ply->builder,
                          "holds more than its header says; from line %u on it is left out",
                          scanner.line);
    }
    return mesh_builder_expect(ply->builder, triangle_count);
}

static bool read_faces(Ply *ply, Scanner scanner, const PlyElement *element) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < element->count; i++) {
        PlyRecord record;
        ok = read_record(ply, &scanner, element, &record) &&
             (element->kind == PLY_FACES ? add_face : add_strips)(ply, element, &record);
    }
    return ok;
}

static bool check_elements(Ply *ply, size_t data_size) {
    for (uint32_t i = 0; i < ply->header.element_count; i++) {
        const PlyElement *element = &ply->header.elements[i];
        if (element->kind == PLY_FACES && !mesh_builder_expect(ply->builder, element->count)) {
            return false;
        }
        if (element->kind == PLY_VERTICES && !ply->vertex_element) {
            ply->vertex_element = element;
        }
    }
    const PlyElement *element = ply->vertex_element;
    if (!element || !element->has[PLY_X] || !element->has[PLY_Y]) {
        return REJECT_MESH(ply->builder, "has no vertices with an x and a y; export it again");
    }
    return element->count <= data_size / element->property_count || reject_partial(ply);
}

static bool load_textures(Ply *ply) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < ply->header.texture_count; i++) {
        char path[OS_PATH_SIZE];
        find_sidecar(ply->builder->file.path, ply->header.textures[i], path);
        ok = texture_add_file(ply->builder, path, &ply->textures[i]);
    }
    return ok;
}

bool ply_read(MeshBuilder *builder) {
    Ply *ply = scanner_convert(&builder->file, builder->error)
                   ? allocate(1, sizeof *ply, builder->error)
                   : NULL;
    if (!ply) {
        return false;
    }
    ply->builder = builder;
    Scanner scanner = scanner_start(&builder->file, false);
    if (ply_header_read(&ply->header, &scanner, builder->error) &&
        check_elements(ply, bytes_left(&scanner))) {
        ply->vertices = allocate(ply->vertex_element->count, sizeof(PlyVertex), builder->error);
    }
    Scanner starts[PLY_MAX_ELEMENTS];
    bool ok = ply->vertices && read_data(ply, scanner, starts) && load_textures(ply);
    for (uint32_t i = 0; ok && i < ply->header.element_count; i++) {
        const PlyElement *element = &ply->header.elements[i];
        ok = !has_faces(element) || read_faces(ply, starts[i], element);
    }
    free(ply->vertices);
    free(ply);
    return ok;
}
