// The geometry of glTF files.
#include "gltf_fixture.h"

#include <meshoptimizer.h>

#define TRIANGLE 0, 0, 0, 1, 0, 0, 0, 2, 0
#define POSITIONS FLOATS(0, 3, VEC3)

static const float triangle[] = {TRIANGLE};

static const char *write_triangle(const char *members) {
    return write_gltf_with(triangle, sizeof triangle, members);
}

TEST(a_buffer_is_found_by_its_uri_or_within_it) {
    test_bytes("my rock+1.bin", triangle, sizeof triangle);
    test_bytes("100%25.bin", triangle, sizeof triangle);
    assert_triangles(write_triangle("'buffers':[{'uri':'my%20rock+1.bin'}]"), TRIANGLE);
    assert_triangles(write_triangle("'buffers':[{'uri':'100%25.bin'}]"), TRIANGLE);
    assert_triangles(write_triangle("'buffers':[{'uri':'data:application/gltf-buffer;base64,"
                                    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA'}]"),
                     TRIANGLE);
    assert_rejected(write_triangle("'buffers':[{'uri':'data:;base64,AA*A'}]"), "not valid base64");
    TriangleMesh mesh;
    bool animated = false;
    assert_false(
        try_load(&mesh, write_triangle("'buffers':[{'uri':'gone.bin'}]"), unscaled, &animated));
    assert_bad_input(&test_error, "reef.ini:7: ", "the buffer gone.bin cannot be opened");
}

TEST(quantized_positions_count_as_integers_or_as_shares) {
    const int16_t padded[] = {0, 0, 0, 7, 32767, 0, 0, 7, 0, -32768, 0, 7};
    for (int normalized = 0; normalized < 2; normalized++) {
        char members[512];
        snprintf(members, sizeof members,
                 "'extensionsRequired':['KHR_mesh_quantization'],"
                 "'bufferViews':[{'buffer':0,'byteLength':24,'byteStride':8}],'accessors':"
                 "[{'bufferView':0,'componentType':5122,'count':3,'type':'VEC3','normalized':%s}]",
                 normalized ? "true" : "false");
        assert_triangles(write_gltf_with(padded, sizeof padded, members), 0, 0, 0,
                         normalized ? 1 : 32767, 0, 0, 0, normalized ? -1 : -32768, 0);
    }
}

#define SPARSE(offset)                                                                             \
    "'accessors':[{'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':2,"              \
    "'indices':{'bufferView':0,'byteOffset':" #offset ",'componentType':5121},"                    \
    "'values':{'bufferView':0}}}]"

TEST(sparse_values_replace_others) {
    const struct {
        float values[6];
        uint8_t indices[4];
    } data = {{1, 0, 0, 0, 2, 0}, {1, 2, 0, 3}};
    assert_triangles(write_gltf_with(&data, sizeof data, SPARSE(24)), TRIANGLE);
    assert_rejected(write_gltf_with(&data, sizeof data, SPARSE(25)), "sparse");
    assert_rejected(write_gltf_with(&data, sizeof data, SPARSE(26)), "sparse");
    assert_rejected(write_gltf_with(&data, sizeof data, SPARSE(27)), "does not fit");
}

#define SQUARE_IN(mode)                                                                            \
    "'accessors':[" FLOATS(                                                                        \
        0, 4, VEC3) "],"                                                                           \
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':" #mode "}]}]"

TEST(strips_and_fans_become_triangles_and_lines_do_not) {
    const float square[] = {TRIANGLE, 1, 2, 0};
    assert_triangles(write_gltf_with(square, sizeof square, SQUARE_IN(5)), TRIANGLE, 0, 2, 0, 1, 0,
                     0, 1, 2, 0);
    assert_triangles(write_gltf_with(square, sizeof square, SQUARE_IN(6)), TRIANGLE, 0, 0, 0, 0, 2,
                     0, 1, 2, 0);
    assert_rejected(write_gltf_with(square, sizeof square, SQUARE_IN(3)), "no triangles");
}

#define MORPHED                                                                                    \
    "'accessors':[" POSITIONS "],'meshes':[{'weights':[0.5],"                                      \
    "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}]"

TEST(morph_targets_count_by_the_nodes_weights_or_else_the_meshes) {
    assert_triangles(write_triangle(MORPHED), 0, 0, 0, 1.5, 0, 0, 0, 3, 0);
    assert_triangles(write_triangle(MORPHED ",'nodes':[{'mesh':0,'weights':[2]}]"), 0, 0, 0, 3, 0,
                     0, 0, 6, 0);
}

// The first joint has the first corner, the second the next, and they share the last.
static const char *write_rigged(const char *nodes, uint8_t second_joint) {
    const struct {
        float positions[9], weights[12], inverses[32];
        uint8_t joints[12];
    } data = {{TRIANGLE},
              {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0},
              {0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, 0.1F, 0, 0,     0, 0, 1,
               0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, 0.1F, 0, -0.3F, 0, 0, 1},
              {0, 9, 9, 9, 9, second_joint, 9, 9, 0, 1, 9, 9}};
    char members[1024];
    snprintf(
        members, sizeof members,
        "'nodes':%s,'skins':[{'joints':[2,3],'inverseBindMatrices':2}],'meshes':"
        "[{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':3}}]}],"
        "'accessors':[" POSITIONS "," FLOATS(36, 3, VEC4) "," FLOATS(
            84, 2,
            MAT4) ","
                  "{'bufferView':0,'byteOffset':212,'componentType':5121,'count':3,'type':'VEC4'}]",
        nodes);
    return write_gltf_with(&data, sizeof data, members);
}

TEST(a_skinned_mesh_goes_by_its_joints_and_not_by_its_node) {
    const char *at_rest = "[{'scale':[10,10,10],'children':[1,2]},{'mesh':0,'skin':0},"
                          "{'children':[3]},{'translation':[0.3,0,0]}]";
    const char *posed = "[{'scale':[10,10,10],'children':[1,2]},{'mesh':0,'skin':0},"
                        "{'children':[3]},{'translation':[0.3,0,0.4]}]";
    assert_triangles(write_rigged(at_rest, 1), TRIANGLE);
    assert_triangles(write_rigged(posed, 1), 0, 0, 0, 1, 0, 4, 0, 2, 2);
    assert_rejected(write_rigged(posed, 2), "joint that is not there");
}

TEST(each_instance_is_placed_within_its_node) {
    const float data[] = {TRIANGLE, 0, 0, 1, 5, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 2, 2, 2};
    assert_triangles(
        write_gltf_with(
            data, sizeof data,
            "'extensionsRequired':['EXT_mesh_gpu_instancing'],'accessors':[" POSITIONS
            "," FLOATS(36, 2, VEC3) "," FLOATS(60, 2, VEC4) "," FLOATS(
                92, 2,
                VEC3) "],"
                      "'nodes':[{'mesh':0,'scale':[1,10,1],'extensions':{'EXT_mesh_gpu_instancing':"
                      "{'attributes':{'TRANSLATION':1,'ROTATION':2,'SCALE':3}}}}]"),
        0, 0, 1, 1, 0, 1, 0, 20, 1, 5, 0, 0, 3, 0, 0, 5, -40, 0);
}

// Positions with exponents, indices, and one instance that is turned a quarter about z.
static const char *write_compressed(const char *index_mode, size_t missing) {
    uint8_t data[3][512] = {0};
    const uint32_t exponents[9] = {0, 0, 0, 0xFF000002, 0, 0, 0, 0x01000001, 0};
    const int16_t rotation[4] = {0, 0, INT16_MAX, INT16_MAX};
    const unsigned indices[3] = {0, 1, 2};
    size_t sizes[3] = {meshopt_encodeVertexBuffer(data[0], sizeof *data, exponents, 3, 12),
                       strcmp(index_mode, "INDICES") == 0
                           ? meshopt_encodeIndexSequence(data[1], sizeof *data, indices, 3)
                           : meshopt_encodeIndexBuffer(data[1], sizeof *data, indices, 3),
                       meshopt_encodeVertexBuffer(data[2], sizeof *data, rotation, 1, 8)};
    const char *view = "{'buffer':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,";
    char members[2048];
    snprintf(members, sizeof members,
             "'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{'uri':'a.bin'},{}],"
             "'bufferViews':[%s'byteLength':%zu,'count':3,'byteStride':12,'mode':'ATTRIBUTES',"
             "'filter':'EXPONENTIAL'}}},"
             "%s'byteOffset':512,'byteLength':%zu,'count':3,'byteStride':2,'mode':'%s'}}},"
             "%s'byteOffset':1024,'byteLength':%zu,'count':1,'byteStride':8,'mode':'ATTRIBUTES',"
             "'filter':'QUATERNION'}}}],'accessors':[" POSITIONS
             ",{'bufferView':1,'componentType':5123,'count':3,'type':'SCALAR'},"
             "{'bufferView':2,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
             "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
             "{'attributes':{'ROTATION':2}}}}]",
             view, sizes[0] - missing, view, sizes[1], index_mode, view, sizes[2]);
    return write_gltf_with(data, sizeof data, members);
}

TEST(meshopt_compression_is_decoded) {
    const char *const modes[] = {"TRIANGLES", "INDICES"};
    const Point expected[] = {{{0, 0, 0}}, {{0, 1, 0}}, {{-2, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        TriangleMesh mesh = load(write_compressed(modes[i], 0), unscaled, false);
        for (int corner = 0; corner < 3; corner++) {
            // The rotation has 16 bits a part.
            assert_at_most(point_length(point_sub(corner_of(&mesh, 0, corner), expected[corner])),
                           2e-4);
        }
        mesh_free(&mesh);
    }
    assert_rejected(write_compressed("TRIANGLES", 1), "cannot be decoded");
    assert_rejected(write_compressed("ATTRIBUTES", 0), "cannot be decoded");
}

TEST(a_required_extension_that_is_not_honored_is_refused_by_name) {
    assert_rejected(write_triangle("'extensionsRequired':['KHR_draco_mesh_compression']"),
                    "requires the extension KHR_draco_mesh_compression");
    assert_rejected(write_triangle("'extensionsRequired':['KHR_texture_transform','ACME_fins']"),
                    "requires the extension ACME_fins");
    assert_rejected(write_triangle("'accessors':[{'componentType':5126,'count':3,'type':'VEC3'}],"
                                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
                                   "'extensions':{'KHR_draco_mesh_compression':{}}}]}]"),
                    "requires the extension KHR_draco_mesh_compression");
    assert_rejected(write_triangle("'asset':{'version':'3.0'}"), "requires glTF 3.0");
    assert_triangles(write_triangle("'extensionsUsed':['ACME_fins']"), TRIANGLE);
}

TEST(version_1_names_its_items) {
    test_bytes("a.bin", triangle, sizeof triangle);
    assert_triangles(
        write_json("a.gltf",
                   "'asset':{'version':'1.0'},'scene':'s','scenes':{'no':{},'s':{'nodes':['n']}},"
                   "'nodes':{'n':{'meshes':['m','m'],'translation':[0,0,1],'scale':[2,2,2]}},"
                   "'meshes':{'m':{'primitives':[{'attributes':{'POSITION':'p'}}]}},"
                   "'accessors':{'p':{'bufferView':'v','byteStride':12,'componentType':5126,"
                   "'count':3,'type':'VEC3'}},'bufferViews':{'v':{'buffer':'b','byteLength':36}},"
                   "'buffers':{'b':{'uri':'a.bin'}}"),
        0, 0, 1, 2, 0, 1, 0, 4, 1, 0, 0, 1, 2, 0, 1, 0, 4, 1);
}

TEST(nothing_is_read_beyond_its_bounds) {
    const char *const cases[][2] = {
        {"'accessors':[" FLOATS(4, 3, VEC3) "]", "does not fit"},
        {"'accessors':[" FLOATS(0, 4294967295, VEC3) "]", "does not fit"},
        {"'accessors':[" FLOATS(-4, 3, VEC3) "]", "`byteOffset` cannot be -4"},
        {"'accessors':[" FLOATS(0, 3, VEC2) "]", "wrong `type`"},
        {"'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':16}]", "does not fit"},
        {"'bufferViews':[{'buffer':0,'byteOffset':4294967295,'byteLength':36}]", "cut short"},
        {"'bufferViews':[{'buffer':1,'byteLength':36}]", "`buffers` that is not there"},
        {"'nodes':[{'mesh':1}]", "`meshes` that is not there"},
        {"'nodes':[{'mesh':0,'matrix':[1,0,0]}]", "`matrix` is not 16 numbers"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "within itself"},
        {"'scenes':[]", "has no scene"},
        {"'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'accessors':"
         "[" POSITIONS ",{'bufferView':0,'componentType':5125,'count':6,'type':'SCALAR'}]",
         "vertex that is not there"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_rejected(write_triangle(cases[i][0]), cases[i][1]);
    }
}

TEST(a_small_file_that_expands_to_too_much_is_refused) {
    assert_rejected(
        write_triangle("'accessors':[{'componentType':5126,'count':60000003,'type':'VEC3'}]"),
        "over 20 million triangles");
    // Each node has the next twice over.
    char members[4096] = "'nodes':[";
    for (int i = 1; i <= 60; i++) {
        text_append(members, sizeof members, "{'children':[%d,%d]},", i, i);
    }
    text_append(members, sizeof members, "{}]");
    assert_rejected(write_triangle(members), "too long to read");
}
