// A [path]'s points, from its key or from a file.
#include "support.h"

#include "scene/builder.h"

#include <stdlib.h>
#include <string.h>

static Scene *parse(const char *keys) {
    char text[512];
    snprintf(text, sizeof text, "[species a]\n[path p]\n%s", keys);
    return scene_parse("scene", text, NULL, 0, &test_error);
}

static void assert_same_line(const char *keys, const char *other_keys) {
    Scene *scene = parse(keys);
    MUST(scene);
    Scene *other = parse(other_keys);
    MUST(other);
    const Polyline *line = &scene->paths->line;
    assert_int_equal(scene->paths->closed, other->paths->closed);
    assert_int_equal(line->count, other->paths->line.count);
    assert_memory_equal(line->points, other->paths->line.points, line->count * sizeof(Point));
    scene_free(scene);
    scene_free(other);
}

#define ARCH "points = -8 0 0 | 0 2.5 0 | 8 0 1"

TEST(a_file_gives_the_line_that_its_points_would) {
    const char *files[][2] = {
        {"a.csv", "x,y,z\n-8,0,0\n0,2.5,0\n8,0,1\n"},
        {"a.csv", "\xef\xbb\xbfZ;name;X;Y\r\n0;a;-8;0\r\n0;b;0;2,5\r\n1;c;8;0"},
        {"a.obj", "v -8 0 0\nv 0 2.5 0\nv 8 0 1\nl 1 2 3\n"},
        {"a.obj", "v -8 0 0\nv 0 2.5 0\nv 8 0 1\n"},
        {"a.obj",
         "# edges in any order\r\no arch\r\nv 8 0 1\r\nv -8 0 0\r\nv 0 2.5 0\r\nl 3 1\r\nl -2 -1"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char keys[64];
        snprintf(keys, sizeof keys, "file = %s", test_file(files[i][0], files[i][1]));
        assert_same_line(keys, ARCH);
    }
    test_file("a.obj", "v 0 0 0\nv 4 0 0\nv 0 0 4\nl 1 2 3 1\n");
    assert_same_line("file = a.obj", "points = 0 0 0 | 4 0 0 | 0 0 4\n closed = on");
}

TEST(the_line_is_smooth_and_passes_near_each_point) {
    Scene *scene = parse("points = -8 0 0 | 0 8 0 | 8 0 0\n radius = 0.1");
    MUST(scene);
    const Polyline *line = &scene->paths->line;
    double top = 0;
    for (const Point *at = line->points + 1; at + 1 < line->points + line->count; at++) {
        assert_at_most(degrees_between(vec_from(point_sub(at[0], at[-1]).at),
                                       vec_from(point_sub(at[1], at[0]).at)),
                       25);
        top = fmax(top, at->at[1]);
    }
    assert_near(top, 8, 0.1 / 16);
    scene_free(scene);
}

TEST(a_checkpoints_scene_needs_no_path_file) {
    test_file("gone.csv", "x,y,z\n-8,0,0\n0,2.5,0\n8,0,1\n");
    Scene *scene = parse("file = gone.csv");
    char *text = scene ? scene_text(scene, &test_error) : NULL;
    MUST(text);
    assert_contains(text, ARCH);
    assert_null(strstr(text, "gone.csv"));
    free(text);
    scene_free(scene);
}

TEST(a_path_that_is_not_a_single_line_is_refused_with_the_reason) {
    const char *cases[][4] = {
        {"", "", "scene:2", "needs a `file`"},
        {"points = 1 2 3 | 1 2 3", "", "scene:3", "2 different points"},
        {"points = 0 0 0 | 1 0 0\n closed = on", "", "scene:3", "3 different points"},
        {ARCH "\n radius = 0", "", "scene:4", "0.001 to"},
        {ARCH "\n file = a.obj", "", "scene:4", "keep one"},
        {"file = a.csv", "x,y,z\n#a note,,\n0,0,0\n#DIV/0!,1,0\n2,0,0", "a.csv:4", "#DIV/0!"},
        {"file = absent.obj", "", "scene:3", "no file"},
        {"file = a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "a.obj:4", "face of a mesh"},
        {"file = a.obj", "v 0 0 0\nv 1 0 0\nl 1 3", "a.obj:3", "none of the 2 vertices"},
        {"file = a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 1 1 0\nl 1 2 3\nl 2 4", "a.obj:6",
         "branches"},
        {"file = a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nl 1 2\nl 3 4", "a.obj",
         "share no vertex"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_file("a.obj", cases[i][1]);
        test_file("a.csv", cases[i][1]);
        assert_null(parse(cases[i][0]));
        assert_bad_input(&test_error, cases[i][2], cases[i][3]);
    }
}
