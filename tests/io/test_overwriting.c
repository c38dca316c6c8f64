// No output may replace a file that the run was made from.
#include "project.h"

TEST(no_output_replaces_a_file_that_a_setting_has_taken_the_place_of_or_the_scene_itself) {
    start_project("swapped", 3);
    write_project("other");
    const char *const settings[] = {"a.mesh=other/fish.obj", "b.skin=other/skin.png",
                                    "bed.file=other/bed.pgm", "way.file=other/way.csv",
                                    "camera.file=other/shot.gltf"};
    assert_spares_files(open_with("swapped/s.ini", NULL, settings, COUNT_OF(settings)), "swapped");
    ShoalWorld *world = open_world("swapped/k.shoal", NULL);
    assert_false(shoal_save(world, "swapped/s.ini", &test_error));
    shoal_destroy(world);
}

TEST(no_output_replaces_a_file_that_is_named_whether_it_is_read_or_held) {
    for (int format = 2; format <= 3; format++) {
        start_project("spared", format);
        assert_spares_files(open_world("spared/s.ini", NULL), "spared");
        assert_spares_files(open_world("spared/k.shoal", NULL), "spared");
        assert_spares_files(open_world("spared/s.ini", "spared/k.shoal"), "spared");
        test_file("plain.ini", "[species a]\n[species b]\n");
        assert_spares_files(open_world("plain.ini", "spared/k.shoal"), "spared");

        ShoalWorld *world = open_world("spared/k.shoal", NULL);
        MUST(shoal_set(world, "a.wander=1", &test_error));
        assert_spares_files(world, "spared");

        test_file("spared/fish.mtl", "newmtl m\nmap_Kd ../later.png\n");
        write_picture("later.png", 200);
        world = open_world("spared/k.shoal", NULL);
        assert_false(shoal_save(world, "later.png", &test_error));
        shoal_destroy(world);

        os_remove("spared/fish.obj");
        world = open_world("spared/k.shoal", NULL);
        assert_false(shoal_save(world, "spared/scales.png", &test_error));
        shoal_destroy(world);
    }
}
