// The same scene gives the same bits, everywhere. CTest runs this on each backend and driver.
// A change of a pinned value is a change of the model: raise SHOAL_MODEL_VERSION with it.
#include "support.h"

TEST(two_thousand_steps_of_two_thousand_fish_give_the_pinned_checksum) {
    Trial trial = trial_of("[species sardine]\n count = 2000");
    assert_int_equal(trial_checksum(trial, test_options(test_backend()), 2000), 0xaa033619fc176bb3);
}

TEST(a_capped_crowd_gives_the_pinned_checksum) {
    Trial trial = trial_of("[species sardine]\n count = 4000\n spawn_radius = 0.2");
    trial_run(&trial, 10);
    assert_at_least(trial.world->totals.crowded, 4000);
    assert_int_equal(state_checksum(&trial.state), 0xd5fc574bcfa9a9d3);
    trial_free(&trial);
}
