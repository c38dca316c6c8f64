#include "mesh/read/builder.h"

enum { HEADER_SIZE = 84, TRIANGLE_SIZE = 50, NORMAL_SIZE = 12 };

static bool reject_partial(MeshBuilder *builder) {
    return REJECT_MESH(builder, "is cut short or is not STL; export it again");
}

static bool add_corner(MeshBuilder *builder, Point position) {
    return mesh_builder_add_corner(builder, &(FaceCorner){.position = position});
}

// Some exporters pad a file or append a signature. Whole triangles beyond the count are neither,
// and mean that the count is wrong.
static bool is_padding(const char *rest, size_t size) {
    return size == 0 || size % TRIANGLE_SIZE != 0 || memcmp(rest, rest + 1, size - 1) == 0;
}

static bool read_binary(MeshBuilder *builder, uint32_t count) {
    const Asset *file = &builder->file;
    size_t end = HEADER_SIZE + (size_t)count * TRIANGLE_SIZE;
    if (!is_padding(file->bytes + end, file->size - end)) {
        return REJECT_MESH(builder, "holds %zu triangles, but its header says %u; export it again",
                           (file->size - HEADER_SIZE) / TRIANGLE_SIZE, count);
    }
    bool ok = mesh_builder_expect(builder, count);
    for (size_t at = HEADER_SIZE; ok && at < end; at += TRIANGLE_SIZE) {
        float corners[3][3];
        memcpy(corners, file->bytes + at + NORMAL_SIZE, sizeof corners);
        ok = add_corner(builder, point_from(corners[0])) &&
             add_corner(builder, point_from(corners[1])) &&
             add_corner(builder, point_from(corners[2])) && mesh_builder_end_face(builder);
    }
    return ok;
}

// A name may hold any word, and a whole file may be one line.
static void skip_name(Scanner *scanner) {
    for (Scanner ahead = *scanner;; *scanner = ahead) {
        Word word = scanner_word(&ahead);
        Scanner further = ahead;
        if (!word.length || word_is(word, "endsolid") ||
            (word_is(word, "facet") && word_is(scanner_word(&further), "normal"))) {
            return;
        }
    }
}

static bool read_vertex(MeshBuilder *builder, Scanner *scanner) {
    Point position;
    for (int axis = 0; axis < 3; axis++) {
        if (!scanner_number(scanner, &position.at[axis])) {
            return scanner_reject(scanner, "a coordinate", builder->error);
        }
    }
    return add_corner(builder, position);
}

static bool end_facet(MeshBuilder *builder, const Scanner *scanner) {
    return builder->corner_count == 0 ||
           (builder->corner_count >= 3
                ? mesh_builder_end_face(builder)
                : REJECT_MESH(builder,
                              "has a facet with under 3 vertices before line %u; export it again",
                              scanner->line));
}

// Line breaks mean nothing in STL, except that one ends a name.
static bool read_text(MeshBuilder *builder) {
    Scanner scanner = scanner_start(&builder->file, false);
    bool ok = true;
    bool is_closed = false;
    for (Word word; ok && (word = scanner_next_word(&scanner)).length;) {
        // A name may follow with no blank between.
        bool closes = word.length >= 8 && word_is((Word){word.start, 8}, "endsolid");
        if (word_is(word, "vertex")) {
            is_closed = false;
            ok = read_vertex(builder, &scanner);
        } else if (word_is(word, "facet") || word_is(word, "endloop") || closes) {
            is_closed = closes;
            ok = end_facet(builder, &scanner);
        }
        if (closes || word_is(word, "solid")) {
            skip_name(&scanner);
        }
    }
    return ok && (is_closed || reject_partial(builder));
}

// A binary file may also start with "solid", but it has a zero byte in its header or its count.
static bool is_text(const Asset *file) {
    Scanner scanner = scanner_start(file, false);
    Word word = scanner_next_word(&scanner);
    return word.length >= 5 && word_is((Word){word.start, 5}, "solid") &&
           !(file->size >= HEADER_SIZE && memchr(file->bytes, 0, HEADER_SIZE));
}

bool stl_read(MeshBuilder *builder) {
    Asset *file = &builder->file;
    if (file->size >= HEADER_SIZE) {
        uint64_t count = asset_integer(file, HEADER_SIZE - 4, 4, false);
        uint64_t end = HEADER_SIZE + count * TRIANGLE_SIZE;
        if (end == file->size || (end < file->size && !is_text(file) && !scanner_is_utf16(file))) {
            return read_binary(builder, (uint32_t)count);
        }
    }
    return scanner_convert(file, builder->error) &&
           (is_text(file) ? read_text(builder) : reject_partial(builder));
}
