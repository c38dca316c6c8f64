// Each kind of edit, on all three backends. A world that is edited before its first step must run
// as one whose scene was written so.
#include "support.h"

#define TANK "[world]\n size = 12 6 12\n"
#define SPRATS "[species sprat]\n count = 40\n spawn_radius = 0.5\n center = 2 0 0\n"
#define SARDINES "[species sardine]\n model = reynolds\n count = 100\n spawn_radius = 1\n"
#define HERO                                                                                       \
    "[species hero]\n count = 1\n length = 1\n model = driven\n center = 4 0 4\n heading = -1 0 "  \
    "0\n"
#define BALL "[obstacle ball]\n center = -3 0 0\n"

static ShoalBackend backend;

#define ON_EACH_BACKEND                                                                            \
    for (backend = SHOAL_BACKEND_GPU; backend <= SHOAL_BACKEND_REFERENCE; backend++)

static ShoalWorld *create(const char *text) {
    ShoalWorldDef def = shoal_default_world_def();
    def.scene_text = text;
    def.backend = backend;
    def.search = "flat-texture";
    ShoalWorld *world = shoal_create(&def, &test_error);
    MUST(world);
    return world;
}

static uint64_t last_checksum(ShoalWorld *world, uint32_t steps) {
    ShoalSummary summary;
    MUST(shoal_step(world, steps, &test_error) && shoal_summarize(world, &summary, &test_error));
    shoal_destroy(world);
    return summary.checksum;
}

static void assert_runs_as(ShoalWorld *edited, const char *written, const char *unedited) {
    uint32_t taken = shoal_step_number(edited);
    uint64_t checksum = last_checksum(edited, 12 - taken);
    assert_int_equal(checksum, last_checksum(create(written), 12));
    assert_int_not_equal(checksum, last_checksum(create(unedited), 12));
}

static ShoalFish last_fish(ShoalWorld *world, size_t expected_count) {
    size_t count = 0;
    const ShoalFish *fish = shoal_read(world, &count, &test_error);
    MUST(fish);
    assert_int_equal(count, expected_count);
    return fish[count - 1];
}

TEST(a_key_is_set) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK SARDINES);
        MUST(shoal_set(world, "sardine.cohesion=4", &test_error) &&
             shoal_set(world, "sardine.cohesion@0.1=0", &test_error));
        assert_runs_as(world, TANK SARDINES "cohesion = 4\n cohesion@0.1 = 0", TANK SARDINES);
    }
}

TEST(sections_are_added) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK SARDINES);
        MUST(shoal_add_section(world, BALL, &test_error) &&
             shoal_add_section(world, SPRATS "avoids = sardine", &test_error));
        assert_runs_as(world, TANK SARDINES SPRATS "avoids = sardine\n" BALL, TANK SARDINES);
    }
}

TEST(sections_are_removed) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK SARDINES "avoids = sprat\n" SPRATS BALL);
        MUST(shoal_remove_section(world, "ball", &test_error) &&
             shoal_remove_section(world, "sprat", &test_error));
        assert_runs_as(world, TANK SARDINES, TANK SARDINES BALL);
    }
}

TEST(a_list_of_species_outlasts_the_removal_of_another) {
    ON_EACH_BACKEND {
        ShoalWorld *world =
            create(TANK SPRATS SARDINES HERO "[goal g]\n center = 0 0 -5\n species = sardine");
        MUST(shoal_remove_section(world, "sprat", &test_error) &&
             shoal_step(world, 120, &test_error));
        assert_int_equal(last_fish(world, 101).species, 1);
        size_t count = 0;
        const ShoalFish *fish = shoal_read(world, &count, &test_error);
        double middle = 0;
        for (size_t i = 0; i < 100; i++) {
            middle += fish[i].position[2] / 100;
        }
        assert_at_most(middle, -0.5);
        shoal_destroy(world);
    }
}

TEST(an_obstacle_and_a_driven_fish_can_be_moved) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK "time_step = 1/64\n" SARDINES HERO BALL "center@9 = 0 2 0");
        for (int step = 1; step <= 8; step++) {
            MUST(shoal_move(world, "ball", (const double[]){step / 4.0 - 3, 0, 0}, NULL,
                            &test_error) &&
                 shoal_move(world, "hero", (const double[]){4 - step / 8.0, 0, 4}, NULL,
                            &test_error) &&
                 shoal_set(world, "sardine.cohesion=1", &test_error) && // which keeps the moves
                 shoal_step(world, 1, &test_error));
        }
        assert_runs_as(world,
                       TANK "time_step = 1/64\n" SARDINES HERO "center@0.125 = 3 0 4\n" BALL
                            "center@0.125 = -1 0 0",
                       TANK "time_step = 1/64\n" SARDINES HERO BALL);
    }
}

TEST(a_driven_fish_that_was_set_elsewhere_still_reaches_where_it_is_moved) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK SARDINES HERO);
        MUST(shoal_set_fish(world, &(ShoalFish){.id = 100, .position = {-2, 1, 0}}, &test_error) &&
             shoal_move(world, "hero", (const double[]){-2.5, 1, 0.25}, NULL, &test_error) &&
             shoal_step(world, 2, &test_error));
        ShoalFish hero = last_fish(world, 101);
        assert_near(hero.position[0], -2.5, 1e-6);
        assert_near(hero.position[2], 0.25, 1e-6);
        shoal_destroy(world);
    }
}

TEST(a_bad_edit_names_its_cause_and_changes_nothing) {
    ON_EACH_BACKEND {
        ShoalWorld *world = create(TANK SARDINES);
        ShoalError *error = &test_error;
        assert_false(shoal_add_section(world, SARDINES, error));
        assert_bad_input(error, "shoal_add_section:1: ", "already has a section");
        assert_false(shoal_add_section(world, "[goal g]\nwieght = 1", error));
        assert_bad_input(error, "shoal_add_section:2: ", "did you mean 'weight'");
        assert_false(shoal_add_section(world, SPRATS "[obstacle all]\n radius = 5", error));
        assert_bad_input(error, "", "would start inside an obstacle");
        assert_false(shoal_remove_section(world, "sardin", error));
        assert_bad_input(error, "shoal_remove_section: ", "did you mean 'sardine'");
        assert_false(shoal_remove_section(world, "world", error));
        assert_bad_input(error, "shoal_remove_section: ", "cannot be removed");
        assert_false(shoal_remove_section(world, "sardine", error));
        assert_bad_input(error, "", "no fish");
        assert_runs_as(world, TANK SARDINES, TANK SARDINES "cohesion = 2");
    }
}
