// OBJ, STL and PLY, as exporters and people write them.
#include "mesh_fixture.h"

#include <stdlib.h>

#define TRIANGLE 0.5, 0, 0, 1, -0.25, 0, 0, 2, 3
#define VERTICES "v 0.5 0 0\nv 1 -0.25 0\nv 0 2 3\n"
#define FACET                                                                                      \
    "facet normal 0 0 1\nouter loop\nvertex 0.5 0 0\nvertex 1 -0.25 0\nvertex 0 2 3\nendloop\n"    \
    "endfacet\n"
#define PLY_VERTICES "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_START "ply\nformat ascii 1.0\n"
#define PLY_ROWS "0.5 0 0\n1 -0.25 0\n0 2 3\n"

TEST(an_obj_reads_the_same_however_it_is_typed) {
    const char *const texts[] = {
        "v .5 0 0\nv 1. -.25 +0\nv 0e0 20E-1 .3e+1\nf 1 2 3",
        "\xEF\xBB\xBF" VERTICES "f 1 2 3\n",
        "  v 0.5 0 0\n\tv\t1  -0.25 0 \n\nv 0 2 3\n   f 1 2 3  \n",
        "v 0.5 0 0\rv 1 -0.25 0\r\nv 0 2 3\rf 1 2 3\r",
        "v 0,5 0 0\nv 1, -0,25, 0\nv 0\xC2\xA0"
        "2 3\nf 1 2 3\n",
        "# from C:\\\nv 0.5 0 0 # the nose\nv 1 \\\n -0.25 0\nv 0 2 3\nf 1 2\\\r\n3 # done\n",
        "v 0.5 0 0 2\nv 1 -0.25 0 1 1 1\nv 0 2 3 1 1 1 1\nf 1 2 3\n",
        "f 1 2 3\n" VERTICES,
        "v 9 9 9\n" VERTICES "f -3 -2 -1\nv 8 8 8\n",
        VERTICES "vt 0\nvn -1.#IND 0 0\nvp 1\ns off\nf 1/1/1 2//1 3/1\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_triangles(test_file("a.obj", texts[i]), TRIANGLE);
    }
}

TEST(utf16_is_read_in_either_order_with_or_without_its_mark) {
    const char *const files[][2] = {
        {"a.obj", VERTICES "f 1 2 3\n"},
        {"a.stl", "solid\n" FACET "endsolid\n"},
        {"a.ply", PLY_START PLY_VERTICES PLY_FACE "end_header\n" PLY_ROWS "3 0 1 2\n"}};
    for (size_t i = 0; i < 4 * COUNT_OF(files); i++) {
        const char *text = files[i / 4][1];
        uint8_t wide[1024] = {0};
        wide[i % 2] = 0xFF;
        wide[1 - i % 2] = 0xFE;
        for (size_t at = 0; text[at]; at++) {
            wide[2 + 2 * at + i % 2] = (uint8_t)text[at];
        }
        size_t skipped = i & 2;
        assert_triangles(
            test_bytes(files[i / 4][0], wide + skipped, 2 + 2 * strlen(text) - skipped), TRIANGLE);
    }
}

TEST(a_bad_line_is_named_and_never_guessed_at) {
    assert_rejected(test_file("a.obj", VERTICES "v 1 x 0\n"), "`x` on line 4");
    assert_rejected(test_file("a.obj", VERTICES "v 1 2 1.#INF\n"), "`1.#INF` on line 4");
    assert_rejected(test_file("a.obj", "v 1,2,3\n"), "`1,2,3` on line 1");
    assert_rejected(test_file("a.obj", "v 1 2\n" VERTICES), "cut short on line 1");
    assert_rejected(test_file("a.obj", VERTICES "f 1 2 3.5\n"), "`3.5` on line 4");
    assert_rejected(test_file("a.obj", VERTICES "f 0 1 2\n"), "line 4 names a vertex");
    assert_rejected(test_file("a.obj", VERTICES "f 1 2 -4\n"), "line 4 names a vertex");
    assert_rejected(test_file("a.obj", VERTICES "f 1 2 4294967299\n"), "line 4 names a vertex");
    assert_rejected(test_file("a.stl", "solid\nfacet\nvertex 0 0 0\nendloop\nendsolid\n"),
                    "under 3 vertices before line 4");
    assert_rejected(test_file("a.ply", PLY_START "element vertex 3\nproperty half x\n"),
                    "`half` on line 4");
    assert_rejected(test_file("a.ply", PLY_START PLY_VERTICES PLY_FACE
                              "end_header\n0.5 0 0\n1 0\n0 2 3\n3 0 1 2\n"),
                    "cut short on line 11");
}

TEST(what_is_left_out_gets_one_warning) {
    const char *const files[][3] = {
        {"a.obj", VERTICES "v 9 9 9\nf 1 4\nf 4\nf 1 2 3\n", "under 3 corners"},
        {"a.obj", VERTICES "f 1 2 3\nsurf 0 1 0 1 1 2 3\n", "curved surfaces"},
        {"a.ply", PLY_START PLY_VERTICES PLY_FACE "end_header\n" PLY_ROWS "3 0 1 2\n3 2 1 0\n",
         "from line 14 on"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        TriangleMesh mesh = load(test_file(files[i][0], files[i][1]), unscaled, false);
        assert_contains(warnings, files[i][2]);
        assert_string_equal(strchr(warnings, '\n'), "\n");
        assert_int_equal(mesh.triangle_count, 1);
        assert_int_equal(mesh.vertex_count, 3);
        mesh_free(&mesh);
    }
}

TEST(a_face_may_have_ten_thousand_corners_on_its_line) {
    enum { ROOM = 100000 };
    char *text = allocate(ROOM, 1, &test_error);
    MUST(text);
    size_t size = (size_t)snprintf(text, ROOM, VERTICES "f");
    for (int i = 0; i <= 10000; i++) {
        size += (size_t)snprintf(text + size, ROOM - size, " %07d", i < 2 ? i + 1 : 3);
    }
    assert_rejected(test_file("a.obj", text), "over 10000 corners");
    TriangleMesh mesh = load(test_bytes("a.obj", text, size - 8), unscaled, false);
    assert_int_equal(mesh.triangle_count, 9998);
    mesh_free(&mesh);
    free(text);
}

TEST(a_text_stl_reads_the_same_however_it_is_typed) {
    const char *const texts[] = {
        "\xEF\xBB\xBF\n solid vertex facet\n" FACET "endsolid vertex facet\n",
        "SOLID A FACET NORMAL 0 0 0 OUTER LOOP VERTEX .5 0 0 VERTEX 1 -.25 0 VERTEX 0 2 3 ENDLOOP "
        "ENDFACET ENDSOLID A",
        "solid empty\nendsolid\nsolid\n" FACET "endsolid",
        "solid\nfacet normal nan -1.#IND 0\nouter loop\nvertex 5.0e-001 0 0\n"
        "vertex 1.0e+000-2.5e-001 0\nvertex 0 2 3\nendloop\nendfacet\nendsolid\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_triangles(test_file("a.stl", texts[i]), TRIANGLE);
    }
}

TEST(a_binary_stl_may_be_padded_but_not_miscounted) {
    char bytes[256] = "solid, as some binary files start";
    const float corners[9] = {0.5F, 0, 0, 1, -0.25F, 0, 0, 2, 3};
    bytes[80] = 1;
    memcpy(bytes + 96, corners, sizeof corners);
    for (size_t padding = 0; padding <= 100; padding++) {
        assert_triangles(test_bytes("a.stl", bytes, 134 + padding), TRIANGLE);
    }
    memcpy(bytes + 146, corners, sizeof corners);
    assert_rejected(test_bytes("a.stl", bytes, 184), "holds 2 triangles, but its header says 1");
}

TEST(a_ply_may_hold_anything_else_in_any_order) {
    const char *const texts[] = {
        PLY_START PLY_FACE PLY_VERTICES "end_header\n3 0 1 2\n" PLY_ROWS,
        "ply\r\ncomment first\r\nformat ascii 1.0\r\nelement edge 1\nproperty list int int x\n"
        "element vertex 3\nproperty double z\nproperty float quality\nproperty int16 y\n"
        "property float32 x\nelement face 1\nproperty uchar flags\n"
        "property list uint8 uint32 vertex_index\nend_header\n"
        "2 7 7\n\n0 ? 0 .5\n0 nan -0.25 1\n3 1 2 0\n9 3 0 1 2",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_triangles(test_file("a.ply", texts[i]), TRIANGLE);
    }
}

TEST(the_triangles_of_a_ply_strip_face_one_way) {
    assert_triangles(
        test_file("a.ply", PLY_START "element vertex 4\nproperty int x\nproperty int y\n"
                                     "element tristrips 1\nproperty list int int vertex_indices\n"
                                     "end_header\n0 0\n1 0\n0 1\n1 1\n8 0 1 2 3 -1 3 2 0\n"),
        0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0);
}

TEST(binary_ply_data_may_start_with_the_byte_of_a_newline) {
    const char *const endings[] = {"\n", "\r\n", "\r"};
    const char data[] = "\n\xFF\xFE\0\0\0\0"
                        "\0\0\1\x3F\x80\0\0"
                        "\r\1\0\xC0\0\0\0"
                        "\3\0\1\2";
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *lines[] = {"ply",
                               "format binary_big_endian 1.0",
                               "element vertex 3",
                               "property char x",
                               "property short y",
                               "property float z",
                               "element face 1",
                               "property list uchar uchar vertex_indices",
                               "end_header"};
        char bytes[512] = "";
        for (size_t line = 0; line < COUNT_OF(lines); line++) {
            text_append(bytes, sizeof bytes, "%s%s", lines[line], endings[i]);
        }
        size_t size = strlen(bytes);
        memcpy(bytes + size, data, sizeof data);
        assert_triangles(test_bytes("a.ply", bytes, size + sizeof data - 1), 10, -2, 0, 0, 1, 1, 13,
                         256, -2);
    }
}

TEST(a_count_that_the_file_cannot_hold_is_refused_before_memory_is_taken) {
    assert_rejected(test_file("a.ply", PLY_START "element vertex 4000000000\nproperty float x\n"
                                                 "property float y\nend_header\n0 0\n"),
                    "less than its header says");
}
