// The colors and textures that mesh files give.
#include "gltf_fixture.h"

#include "base/os/os.h"
#include "io/load.h"
#include "scene/files/bake.h"

#include <stb_image_write.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0.25 0.125\n"
#define FACE "f 1/1 2/1 3/1\n"

static void write_picture(const char *name, uint8_t level) {
    os_make_parent_folders(name);
    assert_true(stbi_write_png(name, 1, 1, 1, &level, 0));
}

static Material material_of(const TriangleMesh *mesh, uint32_t triangle) {
    MUST(mesh->materials);
    return mesh->materials[mesh->triangles[triangle][0]];
}

static void assert_color(Material material, int red, int green, int blue) {
    assert_true(material.is_set);
    assert_int_equal(material.color[0], red);
    assert_int_equal(material.color[1], green);
    assert_int_equal(material.color[2], blue);
}

static void assert_place(const TriangleMesh *mesh, uint32_t triangle, double u, double v) {
    MUST(mesh->texcoords);
    assert_near(mesh->texcoords[mesh->triangles[triangle][0]][0], u, 1e-6);
    assert_near(mesh->texcoords[mesh->triangles[triangle][0]][1], v, 1e-6);
}

TEST(an_obj_takes_colors_and_textures_from_its_libraries) {
    write_picture("art/maps/old scales.png", 9);
    test_file("art/fins.mtl", "newmtl red fin\r\nKd 1 0.2158605 0\r\n");
    test_file("art/body.mtl",
              "newmtl body\nKd 0 0 0\nmap_Kd -clamp on -s 2 4 1 -o 0.5 0 maps\\old scales.png\n");
    TriangleMesh mesh =
        load(test_file("art/a.obj", VERTICES FACE "usemtl red fin\n" FACE "usemtl body\n" FACE
                                                  "mtllib fins.mtl body.mtl\n"),
             unscaled, false);
    assert_string_equal(warnings, "");
    assert_false(material_of(&mesh, 0).is_set);
    assert_color(material_of(&mesh, 1), 255, 128, 0);
    assert_int_equal(material_of(&mesh, 1).texture, 0);
    assert_color(material_of(&mesh, 2), 255, 255, 255);
    assert_int_equal(material_of(&mesh, 2).texture, 1);
    assert_int_equal(material_of(&mesh, 2).wraps[1], WRAP_CLAMP);
    assert_place(&mesh, 1, 0.25, 0.875);
    assert_place(&mesh, 2, 1, 0.5);
    mesh_free(&mesh);
}

TEST(a_texture_named_by_the_artists_path_is_found_beside_the_file_and_kept_once) {
    write_picture("here.png", 1);
    write_picture("textures/there.png", 2);
    test_file("my rock.mtl",
              "newmtl a\nmap_Kd C:\\Users\\someone\\here.png\n"
              "newmtl b\nmap_Kd \"/nowhere/there.png\"\nnewmtl c\nmap_Kd here.png\n");
    TriangleMesh mesh = load(test_file("a.obj", "mtllib my rock.mtl\n" VERTICES "usemtl a\n" FACE
                                                "usemtl b\n" FACE "usemtl c\n" FACE),
                             unscaled, false);
    assert_string_equal(warnings, "");
    assert_int_equal(mesh.texture_count, 2);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(material_of(&mesh, i).texture, 1 + i % 2);
    }
    mesh_free(&mesh);
}

static void assert_bare(const char *name, const char *warning) {
    TriangleMesh mesh = load(name, unscaled, false);
    assert_contains(warnings, warning);
    assert_string_equal(strchr(warnings, '\n'), "\n");
    assert_int_equal(mesh.triangle_count, 1);
    assert_null(mesh.materials);
    mesh_free(&mesh);
}

static const float gltf_data[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0.25F, 0.5F, 1, 0, 0, 1};

#define TEXTURED                                                                                   \
    "'accessors':[" FLOATS(0, 3, VEC3) "," FLOATS(                                                 \
        36, 3, VEC2) "],'textures':[{'source':0}],"                                                \
                     "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'"      \
                     "material':0}]}],"                                                            \
                     "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]"

TEST(what_is_missing_or_unusable_is_a_warning) {
    test_file("c.mtl", "newmtl lost\nmap_Kd gone.png\nnewmtl cut\nmap_Kd cut.png\n");
    test_file("cut.png", "\x89PNG\r\n");
    assert_bare(test_file("a.obj", "mtllib gone.mtl\nusemtl a\n" VERTICES FACE),
                "the material library gone.mtl cannot be opened");
    assert_bare(test_file("a.obj", "mtllib c.mtl\nusemtl lost\n" VERTICES FACE),
                "the texture gone.png cannot be opened");
    assert_bare(test_file("a.obj", "mtllib c.mtl\nusemtl cut\n" VERTICES FACE),
                "the texture cut.png is cut short");
    assert_bare(test_file("a.obj", "mtllib c.mtl\nusemtl other\n" VERTICES FACE),
                "the material `other`");
    assert_bare(
        write_gltf_with(gltf_data, sizeof gltf_data, TEXTURED ",'images':[{'uri':'gone.png'}]"),
        "the texture gone.png cannot be opened");
    assert_bare(
        write_gltf_with(gltf_data, sizeof gltf_data, TEXTURED ",'images':[{'bufferView':0}]"),
        "the texture in a.gltf is not a PNG or JPEG");
    assert_bare(write_gltf_with(gltf_data, sizeof gltf_data, TEXTURED),
                "`images` that is not there");
}

TEST(a_gltf_gives_each_part_its_own_material) {
    write_picture("my scales.png", 9);
    TriangleMesh mesh = load(
        write_gltf_with(
            gltf_data, sizeof gltf_data,
            "'accessors':[" FLOATS(0, 3, VEC3) "," FLOATS(36, 3, VEC2) "," FLOATS(
                12, 3,
                VEC3) "],"
                      "'images':[{'uri':'my%20scales.png'}],'textures':[{'source':0,'sampler':0}],"
                      "'samplers':[{'wrapS':33648,'wrapT':33071}],'meshes':[{'primitives':["
                      "{'attributes':{'POSITION':0,'TEXCOORD_1':1},'material':0},"
                      "{'attributes':{'POSITION':0},'material':1},"
                      "{'attributes':{'POSITION':0,'COLOR_0':2},'material':1},{'attributes':{'"
                      "POSITION':0}}]}],"
                      "'materials':[{'alphaMode':'MASK','alphaCutoff':0.2,'pbrMetallicRoughness':"
                      "{'baseColorTexture':{'index':0,'texCoord':1,'extensions':{'KHR_texture_"
                      "transform':"
                      "{'offset':[1,2],'scale':[2,4],'rotation':1.57079632679}}}}},"
                      "{'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                      "{'diffuseFactor':[0.2158605,1,0,1]}}}]"),
        unscaled, false);
    assert_string_equal(warnings, "");
    const Material first = {{255, 255, 255}, true, 1, {WRAP_MIRROR, WRAP_CLAMP}, 51};
    assert_memory_equal(&mesh.materials[mesh.triangles[0][0]], &first, sizeof first);
    assert_place(&mesh, 0, 3, 1.5);
    assert_color(material_of(&mesh, 1), 128, 255, 0);
    assert_color(material_of(&mesh, 2), 128, 0, 0);
    assert_false(material_of(&mesh, 3).is_set);
    mesh_free(&mesh);
}

#define PLY_POINTS "element vertex 3\nproperty int x\nproperty int y\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"

TEST(scans_keep_their_vertex_colors_and_their_texture) {
    const char *const files[][2] = {
        {"a.obj", "v 0 0 0 1 0.2 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"},
        {"a.obj", "v 0 0 0 255 51 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"},
        {"a.ply", "ply\nformat ascii 1.0\n" PLY_POINTS "property uchar red\nproperty float green\n"
                  "property uchar blue\n" PLY_FACE
                  "end_header\n0 0 255 0.2 0\n1 0 0 0 0\n0 1 0 0 0\n3 0 1 2\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        TriangleMesh mesh = load(test_file(files[i][0], files[i][1]), unscaled, false);
        assert_color(material_of(&mesh, 0), 255, 51, 0);
        mesh_free(&mesh);
    }
    write_picture("scan.png", 9);
    TriangleMesh mesh =
        load(test_file("a.ply",
                       "ply\nformat ascii 1.0\ncomment TextureFile scan.png\n" PLY_POINTS PLY_FACE
                       "property list uchar float texcoord\nend_header\n0 0\n1 0\n0 1\n"
                       "3 0 1 2 6 0.25 0.125 0 0 0 0\n"),
             unscaled, false);
    assert_int_equal(material_of(&mesh, 0).texture, 1);
    assert_place(&mesh, 0, 0.25, 0.875);
    mesh_free(&mesh);
}

static void assert_same_paint(const TriangleMesh *mesh, const TriangleMesh *expected) {
    assert_int_equal(mesh->vertex_count, expected->vertex_count);
    assert_memory_equal(mesh->materials, expected->materials,
                        mesh->vertex_count * sizeof(Material));
    assert_int_equal(mesh->texture_count, 1);
    assert_int_equal(mesh->textures->size, expected->textures->size);
    assert_memory_equal(mesh->textures->bytes, expected->textures->bytes, mesh->textures->size);
}

TEST(a_checkpoint_holds_materials_and_textures) {
    write_picture("kept.png", 9);
    test_file("kept.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nmap_Kd kept.png\n");
    TriangleMesh mesh = load(
        test_file("kept.obj", "mtllib kept.mtl\n" VERTICES "usemtl a\n" FACE "usemtl b\n" FACE),
        unscaled, false);
    WorldStart start;
    MUST(load_start((LoadOptions){.name = "test.ini",
                                  .text = "[species a]\n count = 1\n mesh = kept.obj\n"
                                          "[obstacle o]\n file = kept.obj\n resolution = 8"},
                    &start, &test_error));
    FILE *file = os_open("kept.shoal", "wb");
    MUST(file &&
         checkpoint_write(file, "kept.shoal",
                          &(Checkpoint){start.scene, start.state, start.next_id, start.camera},
                          &test_error));
    fclose(file);
    start_free(&start);
    os_remove("kept.png");
    os_remove("kept.obj");
    MUST(load_start((LoadOptions){.from = "kept.shoal"}, &start, &test_error));
    assert_same_paint(&start.scene->species_assets->mesh, &mesh);
    assert_same_paint(&start.scene->baked_sdfs->mesh, &mesh);
    start_free(&start);
    mesh_free(&mesh);
}
