#include "support.h"

#include "app/viewer/player/pacing.h"

TEST(any_display_rate_takes_the_same_steps_in_the_same_time) {
    const int rates[] = {24, 30, 60, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Pacer pacer = {.time_step = 1.0 / 60};
        uint32_t steps = 0;
        for (int frame = 0; frame < 10 * rates[i]; frame++) {
            steps += pacer_advance(&pacer, 1.0 / rates[i]);
            assert_between(pacer.lead, 0, 1);
            assert_false(pacer.behind);
        }
        assert_near(steps - pacer.lead, 600, 1e-6);
    }
}

TEST(a_machine_that_cannot_keep_up_does_not_get_ever_longer_frames) {
    Pacer pacer = {.time_step = 1.0 / 60};
    double seconds = 0.01;
    for (int frame = 0; frame < 100; frame++) {
        seconds = 0.01 + 0.04 * pacer_advance(&pacer, seconds);
        assert_at_most(seconds, 0.7);
    }
}
