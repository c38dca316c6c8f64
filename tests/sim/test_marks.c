// The search for a few predators culls them before it tests any. It must miss none in range.
#include "support.h"

static void assert_all_noticed(const char *world, const char *prey, const char *predators) {
    Trial trial = trial_of("[world]\n %s\n"
                           "[species prey]\n count = 500\n flees = hunter\n dodge = 1\n %s\n"
                           "[species hunter]\n length = 0.7\n hunts = prey\n rest_time = 0.05\n"
                           "attack_time = 0.05\n %s",
                           world, prey, predators);
    trial_verify(&trial, 8);
    uint32_t alarmed = 0;
    for (uint32_t i = 0; i < 500; i++) {
        alarmed += trial.state.fish[i].behavior.alarm > 0;
    }
    assert_at_least(alarmed, 20);
    trial_free(&trial);
}

TEST(predators_are_noticed_across_seams) {
    const char *radii = "count = 300\n hunt_radius = 1.3";
    assert_all_noticed("size = 9 5 7\n walls = wrap", "flee_radius = 0.6", radii);
    assert_all_noticed("size = 9 0 1.1\n walls = wrap", "flee_radius = 0.9", radii);
}

// The slabs repeat every 16 to 32 radii.
TEST(predators_are_noticed_in_a_tank_that_is_many_radii_long) {
    assert_all_noticed("size = 90 1.5 1.5", "flee_radius = 0.5", "count = 129\n hunt_radius = 0.7");
}

TEST(predators_are_noticed_from_kilometers_away) {
    assert_all_noticed("size = 6e3 6e3 6e3", "flee_radius = 2000",
                       "count = 5\n hunt_radius = 2000");
}

TEST(predators_are_noticed_as_a_radius_grows) {
    assert_all_noticed("size = 12 6 12", "flee_radius = 0\n flee_radius@0.1 = 5", "count = 20");
}

TEST(a_few_predators_are_noticed_beside_a_large_species) {
    assert_all_noticed("size = 12 6 12", "avoids = many",
                       "count = 20\n [species many]\n count = 2100\n avoids = prey");
}
