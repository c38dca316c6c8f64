// Machines are modeled: a frame takes its steps, and its pixels at a cost for each quality.
#include "support.h"

#include "app/viewer/player/pacing.h"

typedef struct {
    double steps, high_picture; // s
} Machine;

// A display of 60 Hz shows no frame sooner.
static double frame_seconds(Machine machine, Detail detail) {
    static const double COSTS[] = {[QUALITY_LOW] = 0.2, [QUALITY_MEDIUM] = 0.5, [QUALITY_HIGH] = 1};
    return fmax(machine.steps + machine.high_picture * COSTS[detail.quality] * detail.resolution *
                                    detail.resolution,
                1.0 / 60);
}

// Returns the frames a second, and counts the changes.
static double run(Governor *governor, Machine machine, double seconds, int *changes) {
    double elapsed = 0;
    int frames = 0;
    for (*changes = 0; elapsed < seconds; frames++) {
        double frame = frame_seconds(machine, governor_detail(governor));
        *changes += governor_update(governor, frame);
        elapsed += frame;
    }
    return frames / elapsed;
}

TEST(a_machine_that_keeps_up_keeps_its_quality_through_a_hitch) {
    Governor governor = governor_create(QUALITY_MEDIUM, 60);
    int changes = 0;
    governor_skip(&governor);
    assert_false(governor_update(&governor, 3));
    run(&governor, (Machine){0.002, 0.01}, 100, &changes);
    assert_int_equal(changes, 0);
    assert_int_equal(governor_detail(&governor).quality, QUALITY_MEDIUM);
}

TEST(a_slow_picture_is_lowered_just_enough_and_comes_back_when_it_can) {
    Governor governor = governor_create(QUALITY_HIGH, 60);
    int changes = 0;
    run(&governor, (Machine){0.002, 0.04}, 10, &changes);
    assert_at_least(run(&governor, (Machine){0.002, 0.04}, 600, &changes), 59);
    assert_at_most(changes, 20); // each try of a better level is two
    assert_int_equal(governor_detail(&governor).quality, QUALITY_MEDIUM);
    run(&governor, (Machine){0.002, 0.01}, 150, &changes);
    assert_int_equal(governor.level, 0);
}

TEST(the_picture_stays_good_where_the_steps_take_the_time) {
    Governor governor = governor_create(QUALITY_HIGH, 60);
    int changes = 0;
    run(&governor, (Machine){0.1, 0.004}, 40, &changes);
    assert_int_equal(governor.level, 0);
    assert_at_least(changes, 2);
}
