#include "mesh/read/mtl.h"

#include "mesh/read/material.h"
#include "mesh/read/sidecar.h"

#include <stdlib.h>

enum { WORK_PER_PATH = 1 << 12, HALF_ALPHA = 128 };

static const MtlMaterial PLAIN = {.scale = {1, 1}};

static bool add_material(MtlLibrary *library, Word name, ShoalError *error) {
    if (library->count == library->room) {
        library->room = 2 * library->room + 16;
        MtlMaterial *grown = realloc(library->materials, library->room * sizeof *grown);
        if (!grown) {
            return FAIL(error, "out of memory, after %zu materials", library->count);
        }
        library->materials = grown;
    }
    library->materials[library->count] = PLAIN;
    library->materials[library->count++].name = word_hash(name);
    return true;
}

// One number stands for all three. A spectrum is left out.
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
    material->texture_path = allocate(strlen(path) + 1, 1, builder->error);
    return material->texture_path && memcpy(material->texture_path, path, strlen(path) + 1) &&
           mesh_builder_note(builder, path);
}

// Other maps than the color's are not drawn, but their files are listed.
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

static bool read_lines(MtlLibrary *library, MeshBuilder *builder, const Asset *file) {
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

static bool read_file(MtlLibrary *library, MeshBuilder *builder, const char *path) {
    Asset file = {.kind = "material library", .path = path, .where = builder->source->where};
    bool is_read = mesh_builder_spend(builder, WORK_PER_PATH) &&
                   mesh_builder_read(builder, &file) && scanner_convert(&file, builder->error);
    library->is_missing |= !is_read;
    bool ok = is_read
                  ? mesh_builder_spend(builder, file.size) && read_lines(library, builder, &file)
                  : mesh_builder_forgive(builder);
    free(file.bytes);
    return ok;
}

// The format allows several names on the line, and exporters write one name with blanks in it.
bool mtl_read(MtlLibrary *library, MeshBuilder *builder, Scanner line) {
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
        return read_file(library, builder, whole);
    }
    if (!find_sidecar(builder->file.path, scanner_word(&ahead), path)) {
        // The two files may have been renamed together.
        const char *own = builder->file.path;
        snprintf(path, sizeof path, "%.*smtl", (int)(strlen(own) - strlen("obj")), own);
        return read_file(library, builder, os_file_info(path).kind == FILE_ABSENT ? whole : path);
    }
    bool ok = true;
    for (Word name; ok && (name = scanner_word(&line)).length;) {
        find_sidecar(builder->file.path, name, path);
        ok = read_file(library, builder, path);
    }
    return ok;
}

// Exporters write any Kd beside a texture, black included, and mean the texture alone.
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

bool mtl_use(MtlLibrary *library, MeshBuilder *builder, Word name, MtlMaterial *material) {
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

void mtl_free(MtlLibrary *library) {
    for (size_t i = 0; i < library->count; i++) {
        free(library->materials[i].texture_path);
    }
    free(library->materials);
}
