// Starting from tables that trackers and scripts write.
#include "support.h"

#include "io/load.h"

#include <stdlib.h>
#include <string.h>

static const char TANK[] =
    "[world]\n size = 10 10 10\n time_step = 0.1\n [species a]\n [species b]";

static char warnings[4096];

static void note(void *user, Location where, const char *message) {
    (void)user;
    text_append(warnings, sizeof warnings, "%ld: %s\n", where.line, message);
}

static bool load(WorldStart *start, const char *scene, const char *table, const char *columns,
                 double scale) {
    *warnings = '\0';
    LoadOptions origin = {"scene", scene, test_file("tracks.csv", table),
                          .baking.on_warning.callback = note,
                          .tracks = {columns, {"option", 1}, scale, {"option", 2}}};
    return load_start(origin, start, &test_error);
}

static Trial start_with(const char *scene, const char *table, const char *columns, double scale) {
    WorldStart start;
    MUST(load(&start, scene, table, columns, scale));
    return (Trial){.scene = start.scene, .state = start.state};
}

static uint64_t checksum_of(const char *table, const char *columns, double scale) {
    Trial trial = start_with(TANK, table, columns, scale);
    uint64_t checksum = state_checksum(&trial.state);
    trial_free(&trial);
    return checksum;
}

static void assert_refused(const char *table, const char *columns, const char *place,
                           const char *words) {
    WorldStart start;
    assert_false(load(&start, TANK, table, columns, 0));
    assert_bad_input(&test_error, place, words);
    start_free(&start);
}

#define assert_vec(vector, x, y, z)                                                                \
    assert_at_most(vec_length(vec_sub(vector, (Vec){x, y, z})), 2e-5)

// Two fish at step 8, as Shoal would write them.
static uint64_t plain(void) {
    return checksum_of("step,id,x,y,vx,vy\n8,0,1.5,2,5,0\n8,1,-1,0.25,0,-2.5\n", NULL, 0);
}

TEST(a_frame_is_a_step_and_velocities_come_from_the_last_two) {
    const char *const tables[] = {
        "frame,id,x,y\n6,0,4,4\n6,1,4,4\n7,0,1,2\n7,1,-1,0.5\n8,0,1.5,2\n8,1,-1,0.25\n",
        "Frame,x,y\n7,1,2\n7,-1,0.5\n8,1.5,2\n8,-1,0.25\n",
        "id,frame,x,y\n1,8,-1,0.25\n1,6,4,4\n1,7,-1,0.5\n0,8,1.5,2\n0,7,1,2\n",
        "frame,x,y\n7,1,2\n8,1.5,2\n7,-1,0.5\n8,-1,0.25\n",
        "time,id,x,y\n0.6,0,0.5,2\n0.7,1,-1,0.5\n0.8,0,1.5,2\n0.8,1,-1,0.25\n",
        "step,id,x,y,vx,vy\n7,0,1,2,NaN,NaN\n8,0,1.5,2,,\n8,1,-1,0.25,0,-2.5\n",
        "frame,id,x,y,z\n6,0,0.5,2,\n7,0,NaN,NaN,\n7,1,-1,0.5,\n8,0,1.5,2,\n8,1,-1,0.25,\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        assert_int_equal(checksum_of(tables[i], NULL, 0), plain());
        assert_string_equal(warnings, "");
    }
}

TEST(rows_without_ids_are_not_paired_when_their_count_changes) {
    Trial trial = start_with(TANK, "frame,x,y\n0,4,4\n0,1,1\n1,1,1.01\n", NULL, 0);
    assert_near(vec_length(velocity_of(&trial, 0)), 0.8, 0.08);
    trial_free(&trial);
}

TEST(a_velocity_is_not_taken_across_a_long_gap_or_from_another_fish) {
    const struct {
        const char *table, *cause;
    } cases[] = {
        {"frame,id,x,y\n0,0,0,0\n1,0,0,0\n2,0,0,0\n90,0,1,0\n", "no position just before"},
        {"frame,id,x,y\n0,0,0,0\n1,0,,\n2,0,,\n3,0,,\n4,0,1,0\n", "no position just before"},
        {"frame,x,y\n0,0,0\n0,0,1\n0,0,2\n1,0,1\n1,0,2\n2,0,0\n2,0,1\n", "no ids"},
        {"frame,x,y\n0,0,0\n0,0,1\n1,0.01,1\n1,0.01,0\n", "no ids"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial trial = start_with(TANK, cases[i].table, NULL, 0);
        assert_near(vec_length(velocity_of(&trial, 0)), 0.8, 0.08); // its cruise speed
        assert_contains(warnings, cases[i].cause);
        trial_free(&trial);
    }
}

TEST(a_start_takes_its_velocity_from_sparse_or_uneven_rows) {
    const char *const tables[] = {
        "frame,x,y\n0,0,0\n10,0.3,0\n20,0.6,0\n",
        "frame,x,y\n0,0,0\n1,0.03,0\n2,0.06,0\n4,0.12,0\n",
        "time,x,y\n0,0,0\n0.1,0.03,0\n0.4,0.12,0\n0.6,0.18,0\n1.3,0.39,0\n",
        ("frame,x,y\n0,0,0\n0,0,0.1\n0,0,0.2\n1,0.03,0\n1,0,0.1\n1,0,0.2\n"
         "2,0.06,0\n2,0,0.1\n2,0,0.2\n")};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Trial trial = start_with(TANK, tables[i], NULL, 0);
        assert_vec(velocity_of(&trial, 0), 0.3, 0, 0);
        assert_string_equal(warnings, "");
        trial_free(&trial);
    }
}

TEST(a_start_says_how_long_it_takes_a_frame_to_be) {
    Trial trial = start_with("[species a]", "frame,x,y\n0,0,0\n1,0.01,0\n", NULL, 0);
    assert_contains(warnings, "a frame is taken to last 1/60 s");
    trial_free(&trial);
}

TEST(the_last_moment_is_the_later_of_two_frames_in_a_step) {
    Trial trial =
        start_with(TANK, "step,time,id,x,y\n1,0.05,0,0,0\n1,0.05,1,1,1\n1,0.1,0,0.1,0\n", NULL, 0);
    assert_int_equal(trial.state.count, 1);
    assert_vec(velocity_of(&trial, 0), 2, 0, 0);
    trial_free(&trial);
}

TEST(two_columns_of_one_name_are_one_if_they_agree) {
    assert_int_equal(
        checksum_of("frame,x,y,vx,vy,frame\n8,1.5,2,5,0,8.00\n8,-1,0.25,0,-2.5,8.00\n", NULL, 0),
        plain());
    assert_string_equal(warnings, "");
}

TEST(a_velocity_is_laid_flat_with_its_axis) {
    Trial trial = start_with(TANK, "x,y,vx,vy\n1,2,3,4\n", "y=,z=y", 0);
    assert_vec(velocity_of(&trial, 0), 3, 0, 4);
    trial_free(&trial);
}

TEST(no_angle_length_or_speed_is_suggested_for_a_time_a_step_or_a_position) {
    assert_refused("tBody,xBody,yBody,imageNumber\n", NULL,
                   "tracks.csv:1: ", "'step=imageNumber,x=xBody,y=yBody'");
    assert_refused("step_length,time_in_zone,vel_x,pos_x,pos_y\n", NULL,
                   "tracks.csv:1: ", "--columns 'x=pos_x,y=pos_y'");
    assert_refused("frame_time,time_step,pos_x,pos_y\n", NULL,
                   "tracks.csv:1: ", "'step=time_step,time=frame_time,x=");
    assert_refused("x,y,tBody,imageNumber\n0,0,2.5,0\n0,0,2.4,1\n", "time=tBody",
                   "tracks.csv:3: ", "'step=imageNumber,time='");
}

TEST(a_velocity_is_through_the_water_and_the_short_way_across_a_seam) {
    Trial trial =
        start_with("[world]\n size = 10 10 0\n walls = wrap\n current = 0 0.5 0\n [species a]",
                   "time,x,y\n2,4.9,0\n2.5,-4.8,1\n", NULL, 0);
    assert_vec(velocity_of(&trial, 0), 0.6, 1.5, 0);
    trial_free(&trial);
}

TEST(units_in_a_header_are_converted) {
    const char *const tables[] = {
        "frame,X (cm),Y (cm),VX (cm/s),VY (cm/s)\n8,150,200,500,0\n8,-100,25,0,-250\n",
        "frame (#),x [mm],y [m],vx_m_per_s,vy_mm_s\n8,1500,2,5,0\n8,-1000,0.25,0,-2500\n",
        "frame,x_cm,y_cm,vx,vy\n8,150,200,500,0\n8,-100,25,0,-250\n",
        "time (ms),x(cm),y(cm)\n700,100,200\n700,-100,50\n800,150,200\n800,-100,25\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        assert_int_equal(checksum_of(tables[i], NULL, 0), plain());
        assert_string_equal(warnings, "");
    }
    assert_int_equal(
        checksum_of("step,x (cm),x,y,vx,vy\n8,7,1.5,2,5,0\n8,7,-1,0.25,0,-2.5\n", NULL, 0),
        plain());
    assert_int_equal(checksum_of(tables[0], NULL, 3), plain());
    assert_contains(warnings, "--scale has no effect");
    assert_refused("x (px),y (px)\n1,1\n", NULL, "tracks.csv:1: ", "--scale");
    assert_refused("x (BL),y (BL)\n1,1\n", NULL, "tracks.csv:1: ", "--scale");
    assert_refused("time (frames),x,y\n1,1,1\n", NULL, "tracks.csv:1: ", "'step=time (frames)'");
}

TEST(a_velocity_in_an_unknown_unit_is_left_out_with_a_warning) {
    assert_int_equal(checksum_of("frame,x (px),y (px),vx (px/frame),vy (px/frame)\n"
                                 "7,4,8,0,0\n7,-4,2,0,0\n8,6,8,2,0\n8,-4,1,0,-1\n",
                                 NULL, 0.25),
                     plain());
    assert_contains(warnings, "not used: 'vx (px/frame)', 'vy (px/frame)'");
}

TEST(columns_and_scale_cover_what_headers_do_not_say) {
    const char table[] = "track,frame_idx,score,\"head, x\",head.y,x\n"
                         "left,7,1,4,8,0\nright,7,1,-4,2,0\nright,8,1,-4,1,0\nleft,8,1,6,8,0\n";
    assert_int_equal(checksum_of(table, "x=head, x, Y = HEAD.Y,id=track,frame=frame_idx", 0.25),
                     plain());
    assert_string_equal(warnings, "0: columns not used: 'score', 'x'\n");
    assert_refused(table, NULL,
                   "tracks.csv:1: ", "--columns 'step=frame_idx,id=track,x=head, x,y=head.y'");
    assert_refused(table, "y=head.y,id=name",
                   "tracks.csv:1: ", "no column is named 'name'; the file has 'track'");
    assert_refused(table, "y=tail.y", "tracks.csv:1: ", "named 'x' and 'tail.y'");
    assert_refused(table, "tim=score", "option:1: ", "did you mean 'time'");
    assert_refused(table, "x=a,x=b", "option:1: ", "x twice");
    assert_refused(table, "x", "option:1: ", "x=NAME");
}

TEST(gaps_are_absent_fish_and_those_of_the_last_moment_are_named) {
    const char *const gaps[] = {"NaN,NaN", "inf,inf", "-inf,1", ",", "NA,NA", "1,", "#N/A,#N/A"};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        char table[256];
        snprintf(table, sizeof table,
                 "step,id,x,y,vx,vy\n7,0,%s,,\n7,4,1,1,0,0\n7,9,1,1,0,0\n7,,1,1,0,0\n"
                 "8,0,1.5,2,5,0\n8,1,-1,0.25,0,-2.5\n8,4,%s,inf,inf\n",
                 gaps[i], gaps[i]);
        assert_int_equal(checksum_of(table, NULL, 0), plain());
        assert_contains(warnings, "5: this row has no id");
        assert_contains(warnings, "lacks 2 of its 4 fish, which are left out: ids 4, 9\n");
    }
    checksum_of("frame,id,x,y\n0,Ann,1,1\n0,Bo,2,2\n1,Ann,1,1\n", NULL, 0);
    assert_contains(warnings, "id Bo\n");
}

TEST(moments_that_a_file_does_not_declare_are_never_taken_for_more_fish) {
    assert_refused("t,x,y\n0,1,1\n0,2,2\n0.04,1,1\n", NULL, "tracks.csv:4: ", "several moments");
    assert_refused("FrameNumber,x,y\n0,1,1\n1,2,2\n", NULL, "tracks.csv:3: ", "'step=FrameNumber'");
    assert_refused("n,id,x,y\n0,3,0,0\n1,3,1,1\n", NULL,
                   "tracks.csv:3: ", "--columns step=NAME with one of 'n'");
    assert_refused("scorer,a,a\nbodyparts,b,b\ncoords,x,y\n0,1,1\n", NULL,
                   "tracks.csv:3: ", "DeepLabCut");
    assert_refused("X1\tY1\tX2\tY2\n1\t1\t2\t2\n", NULL, "tracks.csv:1: ", "idTracker");
    assert_refused("X1\tY1\tX2\tY2\n1\t1\t2\t2\n", "x=X1,y=Y1", "tracks.csv:1: ", "idTracker");
    checksum_of("fish,x,y\n0,1,1\n1,2,2\n0,1,1.1\n", NULL, 0);
    assert_contains(warnings, "'fish' repeats");
    assert_int_equal(checksum_of("t,x,y\n20,1,1\n21,2,2\n", "step=", 0),
                     checksum_of("x,y\n1,1\n2,2\n", NULL, 0));
}

TEST(times_since_1970_leave_steps_for_a_run) {
    const char *const tables[] = {"time,x,y\n1700000000,0,0\n1700000000.5,1,0\n",
                                  "time,x,y\n1700000000000,0,0\n1700000000500,1,0\n",
                                  "time (ns),x,y\n1.7e18,0,0\n1700000000500000000,1,0\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Trial trial = start_with(TANK, tables[i], NULL, 0);
        assert_int_equal(trial.state.step, 5);
        assert_near(scene_time(trial.scene, 6), 1700000000.6, 1e-5);
        assert_vec(velocity_of(&trial, 0), 2, 0, 0);
        assert_int_equal(strstr(warnings, "milliseconds") != NULL, i == 1);
        trial_free(&trial);
    }
}

TEST(timed_keys_go_by_the_file_s_time_also_before_0) {
    const char scene[] = "[world]\n size = 30 9 9\n [species a]\n model = driven\n center@10 = 10 "
                         "0 0\n [goal g]\n size = 1 1 1";
    const struct {
        const char *table;
        double x;
    } starts[] = {{"frame,time,x,y\n3,9.5,0,0\n", 0.5}, {"time,x,y\n-0.75,0,0\n", 0.25}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        Trial trial = start_with(scene, starts[i].table, NULL, 0);
        trial_verify(&trial, 60);
        assert_vec(position_of(&trial, 0), starts[i].x, 0, 0);
        trial_free(&trial);
    }
}

TEST(a_fitted_tank_fits_the_file_s_fish) {
    static char table[1 << 16] = "x,y\n";
    for (int i = 0; i < 5000; i++) {
        text_append(table, sizeof table, "0,0.%d\n", i);
    }
    Trial spawned = trial_of("[species a]\n count = 5000");
    Trial many = start_with("[species a]\n count = 3", table, NULL, 0);
    assert_memory_equal(many.scene->world.size, spawned.scene->world.size, sizeof(double[3]));
    Trial far = start_with(
        "[species a]\n count = 1e6\n [obstacle bed]\n shape = heightmap\n resolution = 8",
        "x,y\n-40,0\n", NULL, 0);
    assert_vec(vec_from(far.scene->world.size), 120, 2.4, 4.8);
    assert_near(far.scene->obstacles[0].size[0], 120, 0);
    assert_vec(position_of(&far, 0), -40, 0, 0);
    trial_free(&far);
    trial_free(&many);
    trial_free(&spawned);
}

TEST(a_bad_file_gets_its_line_and_the_cause) {
    assert_refused("x,z\n1,2\n", NULL, "tracks.csv:1: ", "'y'");
    assert_refused("1,2\n3,4\n", NULL, "tracks.csv:1: ", "no header");
    assert_refused("x,y\n1,2\n1,oops\n", NULL, "tracks.csv:3: ", "oops");
    assert_refused("x,y\n6,0\n", NULL, "tracks.csv:2: ", "outside the tank");
    assert_refused("step,id,x,y\n0,3,0,0\n0,3,1,1\n", NULL, "tracks.csv:3: ", "already on line 2");
    assert_refused("id,x,y\n3,0,0\nfour,1,1\n", NULL, "tracks.csv:3: ", "four");
    assert_refused("x,y,species\n0,0,c\n", NULL, "tracks.csv:2: ", "no species named 'c'");
    assert_refused("x,y,x\n0,0,0\n1,1,2\n", NULL, "tracks.csv:3: ", "two columns");
    assert_refused("x (cm),y,x (mm)\n0,0,0\n", NULL, "tracks.csv:1: ", "two columns");
    assert_refused("time,x,y\n0,0,0\n1e-6,1,0\n", NULL, "tracks.csv:3: ", "1e+06 m/s");
}
