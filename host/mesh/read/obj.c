// Wavefront OBJ.
#include "mesh/read/builder.h"

#include <stdlib.h>

// ---- Material libraries ----

typedef struct {
    uint64_t name; // its hash
    Material material;
    double scale[2], offset[2]; // of texture coordinates
    char *texture_path;         // until the material is first used
} MtlMaterial;

typedef struct {
    MtlMaterial *materials;
    size_t count;
    bool is_named, is_missing; // whether the OBJ names a library; whether one is unreadable
} MtlLibrary;

enum { WORK_PER_PATH = 1 << 12, HALF_ALPHA = 128 };

static const MtlMaterial PLAIN = {.scale = {1, 1}};

static bool add_material(MtlLibrary *library, Word name, ShoalError *error) {
    MtlMaterial *grown = grow_array(library->materials, library->count, sizeof *grown, error);
    if (!grown) {
        return false;
    }
    library->materials = grown;
    library->materials[library->count] = PLAIN;
    library->materials[library->count++].name = word_hash(name);
    return true;
}

// A single number is used for all three channels. A spectral color is ignored.
static void read_color(Scanner *scanner, Material *material) {
    double lights[3];
    int count = 0;
    while (count < 3 && scanner_number(scanner, &lights[count])) {
        count++;
    }
    if (count > 0) {
        material_set_linear(material,
                            count == 3 ? lights : (double[]){lights[0], lights[0], lights[0]});
    }
}

static void read_option(Scanner *scanner, Word option, MtlMaterial *material) {
    bool is_scale = word_is(option, "-s");
    bool is_offset = word_is(option, "-o");
    if (is_scale || is_offset || word_is(option, "-t") || word_is(option, "-mm")) {
        double unused[2];
        double *pair = is_offset ? material->offset : unused;
        pair = is_scale ? material->scale : pair;
        double number = 0;
        for (int i = 0; i < 3 && scanner_number(scanner, &number); i++) {
            if (i < 2) {
                pair[i] = number;
            }
        }
    } else if (word_is(scanner_word(scanner), "on") && word_is(option, "-clamp")) {
        material->material.wraps[0] = material->material.wraps[1] = WRAP_CLAMP;
    }
}

// Options come first. The name is the rest of the line, blanks and all.
static bool read_texture(Scanner *scanner, MtlMaterial *material, MeshBuilder *builder) {
    for (;;) {
        Scanner ahead = *scanner;
        Word option = scanner_word(&ahead);
        Scanner further = ahead;
        if (!option.length || *option.start != '-' || !scanner_word(&further).length) {
            break;
        }
        *scanner = ahead;
        read_option(scanner, option, material);
    }
    Word name = scanner_rest(scanner);
    if (!name.length) {
        return true;
    }
    char path[OS_PATH_SIZE];
    find_sidecar(scanner->file->path, name, path);
    free(material->texture_path);
    material->texture_path = copy_text(path, builder->error);
    return material->texture_path && mesh_builder_note(builder, path);
}

// Only the color map is drawn, but the files of the other maps are recorded.
static bool note_map(Scanner *scanner, Word keyword, MeshBuilder *builder) {
    static const char *const OTHERS[] = {"bump", "decal", "disp", "norm", "refl"};
    bool is_map = keyword.length > 4 && word_is((Word){keyword.start, 4}, "map_");
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        is_map |= word_is(keyword, OTHERS[i]);
    }
    MtlMaterial unused = PLAIN;
    bool ok = !is_map || read_texture(scanner, &unused, builder);
    free(unused.texture_path);
    return ok;
}

static bool read_mtl_lines(MtlLibrary *library, MeshBuilder *builder, const Asset *file) {
    Scanner scanner = scanner_start(file, true);
    MtlMaterial *material = NULL;
    bool ok = true;
    do {
        Word keyword = scanner_word(&scanner);
        if (word_is(keyword, "newmtl")) {
            ok = add_material(library, scanner_rest(&scanner), builder->error);
            material = ok ? &library->materials[library->count - 1] : NULL;
        } else if (material && word_is(keyword, "kd")) {
            read_color(&scanner, &material->material);
        } else if (material && word_is(keyword, "map_kd")) {
            ok = read_texture(&scanner, material, builder);
        } else if (material) {
            if (word_is(keyword, "map_d")) {
                material->material.cutoff = HALF_ALPHA;
            }
            ok = note_map(&scanner, keyword, builder);
        }
    } while (ok && scanner_next_line(&scanner));
    return ok;
}

static bool read_mtl_file(MtlLibrary *library, MeshBuilder *builder, const char *path) {
    Asset file = {.kind = "material library", .path = path, .where = builder->source->where};
    bool is_read = mesh_builder_spend(builder, WORK_PER_PATH) &&
                   mesh_builder_read(builder, &file) && scanner_convert(&file, builder->error);
    library->is_missing |= !is_read;
    bool ok =
        is_read ? mesh_builder_spend(builder, file.size) && read_mtl_lines(library, builder, &file)
                : mesh_builder_demote_error(builder);
    free(file.bytes);
    return ok;
}

// Adds the files that the rest of an `mtllib` line names. One that is missing gets a warning.
// The format allows several names on the line, and exporters write one name with blanks in it.
static bool mtl_read(MtlLibrary *library, MeshBuilder *builder, Scanner line) {
    char whole[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    Scanner ahead = line;
    Word names = scanner_rest(&ahead);
    if (!names.length) {
        return true;
    }
    library->is_named = true;
    ahead = line;
    if (find_sidecar(builder->file.path, names, whole)) {
        return read_mtl_file(library, builder, whole);
    }
    if (!find_sidecar(builder->file.path, scanner_word(&ahead), path)) {
        // The two files may have been renamed together.
        const char *own = builder->file.path;
        snprintf(path, sizeof path, "%.*smtl", (int)(strlen(own) - strlen("obj")), own);
        return read_mtl_file(library, builder,
                             os_file_info(path).kind == FILE_ABSENT ? whole : path);
    }
    bool ok = true;
    for (Word name; ok && (name = scanner_word(&line)).length;) {
        find_sidecar(builder->file.path, name, path);
        ok = read_mtl_file(library, builder, path);
    }
    return ok;
}

// Exporters write any Kd next to a texture, even black, so Kd is ignored if there is one.
static bool load_texture(MtlMaterial *found, MeshBuilder *builder) {
    Material *material = &found->material;
    bool ok = texture_add_file(builder, found->texture_path, &material->texture);
    if (material->texture) {
        material_set_srgb(material, (double[]){1, 1, 1});
    }
    free(found->texture_path);
    found->texture_path = NULL;
    return ok;
}

// Loads its texture if need be. An unknown name gives no material.
static bool mtl_use(MtlLibrary *library, MeshBuilder *builder, Word name, MtlMaterial *material) {
    uint64_t hash = word_hash(name);
    size_t left = library->count;
    while (left > 0 && library->materials[left - 1].name != hash) {
        left--;
    }
    MtlMaterial *found = left > 0 ? &library->materials[left - 1] : NULL;
    // Blender writes these two for a face that has none.
    if (!found && library->is_named && !library->is_missing && name.length &&
        !word_is(name, "(null)") && !word_is(name, "none")) {
        char quote[QUOTE_SIZE];
        mesh_builder_warn(builder, "uses the material `%s`, which its library lacks",
                          word_quote(name, quote));
    }
    bool ok = mesh_builder_spend(builder, (library->count - left) / 4) &&
              (!found || !found->texture_path || load_texture(found, builder));
    *material = found ? *found : PLAIN;
    if (!material->material.is_set) {
        material->material = PLAIN.material;
    }
    return ok;
}

static void mtl_free(MtlLibrary *library) {
    for (size_t i = 0; i < library->count; i++) {
        free(library->materials[i].texture_path);
    }
    free(library->materials);
}

// ---- Geometry ----
// A face may name vertices that come later, so the file is read three times: to count, for its
// vertices and materials, and for its faces.

typedef struct {
    float position[3];
    float color[3]; // below 0 if it has none
} ObjVertex;

typedef struct {
    uint32_t total, seen; // in the file, and before this line
} ObjCount;

typedef struct {
    MeshBuilder *builder;
    Scanner scanner;
    ObjCount vertex_count, texcoord_count;
    uint32_t triangle_count;
    ObjVertex *vertices;
    float (*texcoords)[2];
    double white; // full scale of a vertex color: 1, or 255 if any is 2 or more
    MtlLibrary library;
    MtlMaterial material;
} Obj;

typedef bool LineReader(Obj *obj, Word keyword);

static bool is_face(Word keyword) {
    return word_is(keyword, "f") || word_is(keyword, "fo");
}

static bool read_lines(Obj *obj, LineReader *read) {
    obj->scanner = scanner_start(&obj->builder->file, true);
    obj->vertex_count.seen = obj->texcoord_count.seen = 0;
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
        obj->texcoord_count.seen += word_is(keyword, "vt");
    } while (scanner_next_line(&obj->scanner));
    obj->vertex_count.total = obj->vertex_count.seen;
    obj->texcoord_count.total = obj->texcoord_count.seen;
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

static void read_texcoord(Obj *obj) {
    for (int i = 0; i < 2; i++) {
        double number = 0;
        if (scanner_number(&obj->scanner, &number)) {
            obj->texcoords[obj->texcoord_count.seen][i] = (float)number;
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
        read_texcoord(obj);
    }
    return !word_is(keyword, "mtllib") || mtl_read(&obj->library, obj->builder, obj->scanner);
}

// Indices count from 1, or if negative, backward from the last item so far. Moves `*at` past the
// number, if there is one.
static bool read_index(const char **at, ObjCount count, uint32_t *index) {
    bool backward = **at == '-';
    const char *digit = *at + (backward || **at == '+');
    uint64_t number = 0;
    for (; *digit >= '0' && *digit <= '9'; *at = ++digit) {
        number = number > UINT32_MAX ? number : number * 10 + (uint64_t)(*digit - '0');
    }
    *index = (uint32_t)(backward ? count.seen - number : number - 1);
    return number > 0 && number <= (backward ? count.seen : count.total);
}

static void paint_corner(Obj *obj, const ObjVertex *vertex, const float *uv, FaceCorner *corner) {
    const MtlMaterial *material = &obj->material;
    corner->material = material->material;
    if (uv) {
        obj->builder->has_texcoords = true;
        corner->texcoord[0] = (float)((double)uv[0] * material->scale[0] + material->offset[0]);
        corner->texcoord[1] =
            (float)(1 - ((double)uv[1] * material->scale[1] + material->offset[1]));
    } else if (corner->material.texture) {
        mesh_builder_warn(obj->builder, "has a texture on faces with no texture coordinates");
        corner->material = (Material){0};
    }
    if (vertex->color[0] >= 0 && !corner->material.texture) {
        material_set_srgb(&corner->material,
                          point_scale(point_from(vertex->color), 1 / obj->white).at);
    }
}

// VERTEX, VERTEX/TEXCOORD, VERTEX//NORMAL or VERTEX/TEXCOORD/NORMAL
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
    uint32_t uv = 0;
    bool has_uv = *at++ == '/' && read_index(&at, obj->texcoord_count, &uv);
    FaceCorner corner = {.position = point_from(obj->vertices[vertex].position)};
    paint_corner(obj, &obj->vertices[vertex], has_uv ? obj->texcoords[uv] : NULL, &corner);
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
        obj.texcoords = allocate(obj.texcoord_count.total, sizeof *obj.texcoords, builder->error);
    }
    bool ok = obj.texcoords && read_lines(&obj, read_data_line) && read_lines(&obj, read_face_line);
    mtl_free(&obj.library);
    free(obj.texcoords);
    free(obj.vertices);
    return ok;
}
