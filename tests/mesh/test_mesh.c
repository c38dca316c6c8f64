#include "mesh_fixture.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Most files here hold the triangle (0, 0, 0), (1, 0, 0), (0, 2, 0), whose area is 1 toward +z.
#define CORNERS                                                                                    \
    "\0\0\0\0\0\0\0\0\0\0\0\0"                                                                     \
    "\0\0\x80\x3F\0\0\0\0\0\0\0\0"                                                                 \
    "\0\0\0\0\0\0\0\x40\0\0\0\0"
#define OBJ_VERTICES "v 0 0 0\nv 1 0 0\nv 0 2 0\n"
#define PLY_HEADER(format, faces)                                                                  \
    "ply\nformat " format " 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"           \
    "property float z\nelement face " faces                                                        \
    "\nproperty list uchar int vertex_indices\nend_header\n"
#define GLTF_TRIANGLE                                                                              \
    "\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"                    \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"                           \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"                                          \
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"      \
    "{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"SCALAR\"}],"

static const char text_stl[] = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"
                               "vertex 1 0 0\nvertex 0 2 0\nendloop\nendfacet\nendsolid";
static const char text_ply[] = PLY_HEADER("ascii", "1") "0 0 0\n1 0 0\n0 2 0\n3 0 1 2";
static const char binary_ply[] =
    PLY_HEADER("binary_little_endian", "1") CORNERS "\3\0\0\0\0\1\0\0\0\2\0\0\0";

typedef struct {
    const char *name;
    char bytes[1024];
    size_t size;
} File;

static void append(File *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static File file_of(const char *name, const void *bytes, size_t size) {
    File file = {.name = name};
    append(&file, bytes, size);
    return file;
}

// Some exporters start even a binary file with "solid".
static File binary_stl(void) {
    File file = {"binary.stl", "solid", 80};
    append(&file, "\1\0\0\0", 4);
    file.size += 12;
    append(&file, CORNERS "\0\0", 38);
    return file;
}

static File glb(void) {
    const char json[] =
        "{" GLTF_TRIANGLE "\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":36}]}   ";
    uint32_t length = (sizeof json - 1) / 4 * 4;
    File file = file_of("a.Glb", "glTF", 4);
    append(&file, (uint32_t[]){2, 20 + length + 8 + 36, length}, 12);
    append(&file, "JSON", 4);
    append(&file, json, length);
    append(&file, "\x24\0\0\0BIN\0" CORNERS, 8 + 36);
    return file;
}

static const char *write_gltf(const char *rest) {
    char text[2048];
    snprintf(text, sizeof text,
             "{" GLTF_TRIANGLE "\"buffers\":[{\"byteLength\":36,\"uri\":\"a.bin\"}],%s}", rest);
    test_bytes("a.bin", CORNERS, 36);
    return test_file("a.gltf", text);
}

static void assert_one_triangle(const char *name) {
    TriangleMesh mesh = load(name, unscaled, false);
    assert_int_equal(mesh.triangle_count, 1);
    assert_int_equal(mesh.vertex_count, 3);
    assert_near(area_of(&mesh, 0), 1, 0);
    mesh_free(&mesh);
}

TEST(each_format_loads_whole_and_is_rejected_when_cut_anywhere) {
    const File files[] = {file_of("text.STL", text_stl, sizeof text_stl - 1),
                          file_of("text.ply", text_ply, sizeof text_ply - 1),
                          file_of("binary.PLY", binary_ply, sizeof binary_ply - 1), binary_stl(),
                          glb()};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_one_triangle(test_bytes(files[i].name, files[i].bytes, files[i].size));
        for (size_t size = 1; size < files[i].size; size++) {
            assert_rejected(test_bytes(files[i].name, files[i].bytes, size), "cut short");
        }
    }
    assert_one_triangle(write_gltf("\"nodes\":[{\"mesh\":0}]"));
    assert_int_equal(truncate("a.bin", 20), 0);
    assert_rejected("a.gltf", "buffer that is cut short");
    assert_int_equal(truncate("a.gltf", 100), 0);
    assert_rejected("a.gltf", "cut short");
}

TEST(points_and_lines_are_dropped_with_their_vertices) {
    assert_one_triangle(test_file("a.obj", OBJ_VERTICES "v 9 9 9\nl 1 4\np 4\nf 1 2 3\n"));
}

TEST(nodes_place_each_instance_before_the_scale) {
    const char *name = write_gltf("\"nodes\":[{\"translation\":[10,0,0],\"children\":[1,2]},"
                                  "{\"mesh\":0,\"translation\":[0,0,1]},"
                                  "{\"mesh\":0,\"rotation\":[0,0,0.70710678,0.70710678]}]");
    TriangleMesh mesh = load(name, (double[]){2, 3, 4}, false);
    const Point expected[] = {{{20, 0, 4}}, {{22, 0, 4}}, {{20, 6, 4}},
                              {{20, 0, 0}}, {{20, 3, 0}}, {{16, 0, 0}}};
    assert_int_equal(mesh.triangle_count, 2);
    for (uint32_t i = 0; i < 6; i++) {
        assert_near(point_gap_squared(corner_of(&mesh, i / 3, (int)i % 3), expected[i]), 0, 1e-10);
    }
    mesh_free(&mesh);
}

TEST(a_mirrored_part_keeps_its_front_and_has_no_negative_zero) {
    TriangleMesh mesh =
        load(write_gltf("\"nodes\":[{\"mesh\":0,\"scale\":[-1,1,1]}]"), unscaled, false);
    assert_near(area_of(&mesh, 0), 1, 0);
    assert_memory_equal(mesh.vertices[0], CORNERS, 12);
    mesh_free(&mesh);
}

TEST(animation_is_reported_and_ignored) {
    const char *name = write_gltf(
        "\"nodes\":[{\"mesh\":0}],\"animations\":[{\"samplers\":[{\"input\":1,\"output\":0}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"scale\"}}]}]");
    TriangleMesh mesh = load(name, unscaled, true);
    assert_near(area_of(&mesh, 0), 1, 0);
    mesh_free(&mesh);
}

TEST(a_concave_face_is_cut_within_its_outline) {
    const char *name = test_file("u.obj", "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\n"
                                          "v 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n");
    TriangleMesh mesh = load(name, unscaled, false);
    double area = 0;
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        area += fabs(area_of(&mesh, i));
    }
    assert_near(area, 3 * 3 - 1 * 2, 0);
    mesh_free(&mesh);
}

TEST(a_file_that_is_not_a_mesh_is_rejected) {
    assert_rejected("absent.obj", "cannot be opened");
    mkdir("folder.obj", 0700);
    assert_rejected("folder.obj", "a folder");
    mkfifo("pipe.obj", 0600);
    assert_rejected("pipe.obj", "a pipe");
    assert_rejected(test_file("empty.obj", ""), "is empty");
    assert_rejected(test_file("a.fbx", "Kaydara FBX Binary"), "Export > glTF");
    assert_rejected(test_file("a.dae", OBJ_VERTICES "f 1 2 3\n"),
                    ".obj, .gltf, .glb, .stl or .ply");
    assert_rejected(test_file("bare", text_stl), "unknown extension");
    const char *names[] = {"a.obj", "a.gltf", "a.glb", "a.stl", "a.ply"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_rejected(test_file(names[i], "<html>404: this page is not here</html>\n"), "export");
        assert_rejected(test_bytes(names[i], CORNERS, 36), "export");
    }
}

TEST(unusable_geometry_is_rejected) {
    assert_rejected(test_file("a.obj", OBJ_VERTICES "l 1 2 3\n"), "no triangles");
    assert_rejected(test_file("a.obj", OBJ_VERTICES "v nan 0 0\nf 1 2 4\n"), "not a finite number");
    assert_rejected(test_file("a.obj", OBJ_VERTICES "v 1e20 0 0\nf 1 2 4\n"), "within 1000000 m");
    assert_rejected(test_file("a.obj", OBJ_VERTICES "v 2e6 0 0\nf 1 2 4\n"), "within 1000000 m");
    assert_rejected(test_file("a.obj", OBJ_VERTICES "f 1 2 9\n"), "export it again");
    assert_rejected(test_file("a.ply", PLY_HEADER("ascii", "1") "0 0 0\n1 0 0\n0 2 0\n3 0 1 9\n"),
                    "vertex that is not there");
    assert_rejected(test_file("a.ply", PLY_HEADER("ascii", "20000001")), "over 20 million");
    assert_rejected(write_gltf("\"nodes\":[{\"mesh\":0,\"children\":[0]}]"), "within itself");
}

// Adding up the whole part, the decimals and the power of ten in floats gets several of these
// wrong.
#define AWKWARD_A "1.140625059604645 -1.343 3.3e-1"
#define AWKWARD_B "+1.534 1.0000001E+1 0.0000000000000000071234567e15"
#define AWKWARD_C "-1,659 1.741 2.5301e2"

TEST(each_number_is_read_as_the_nearest_float) {
    const float expected[] = {1.140625059604645F, -1.343F, 0.33F,  1.534F, 10.000001F,
                              0.0071234567F,      -1.659F, 1.741F, 253.01F};
    const char *const names[] = {
        test_file("near.obj", "v " AWKWARD_A "\nv " AWKWARD_B "\nv " AWKWARD_C "\nf 1 2 3\n"),
        test_file("near.stl",
                  "solid\nfacet normal nan -nan INF\nouter loop\nvertex " AWKWARD_A
                  "\nvertex " AWKWARD_B "\nvertex " AWKWARD_C "\nendloop\nendfacet\nendsolid\n"),
        test_file("near.ply",
                  PLY_HEADER("ascii", "1") AWKWARD_A "\n" AWKWARD_B "\n" AWKWARD_C "\n3 0 1 2\n")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        TriangleMesh mesh = load(names[i], unscaled, false);
        assert_int_equal(mesh.vertex_count, 3);
        assert_memory_equal(mesh.vertices, expected, sizeof expected);
        mesh_free(&mesh);
    }
}

TEST(a_number_of_any_length_is_the_one_that_the_c_library_reads) {
    uint64_t random = HASH_START;
    for (int i = 0; i < 200000; i++) {
        random = hash_bytes(random, &i, sizeof i);
        double value = ldexp((double)(int64_t)random, i % 131 - 140);
        char text[128];
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i / 2 % 19, value);
        double expected = strtod(text, NULL);
        double read = 0;
        assert_true(text_to_number(text, &read));
        assert_memory_equal(&read, &expected, sizeof read);
    }
    const char *const others[] = {"", "-", ".", "1e", "1e+", "1e 2", "e2", "1.2.3", "--1", "1e999"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(text_to_number(others[i], &(double){0}));
    }
}

TEST(faces_keep_the_order_of_the_file_when_it_returns_to_an_object) {
    assert_triangles(test_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                                        "o rock\nusemtl a\nf 1 2 3\no weed\nusemtl b\nf 1 2 4\n"
                                        "o rock\nusemtl c\nf 1 3 4\n"),
                     0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
                     1);
}
