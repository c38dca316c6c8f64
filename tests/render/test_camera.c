// The automatic camera keeps to the largest group.
#include "picture.h"

// Two groups that hold still, 30 m apart. The second enters at its rate, and outgrows the first.
static Sitting two_groups(int seed, int rate) {
    return sitting_of(
        trial_of(
            "[world]\n seed = %d\n size = 60 20 20\n"
            "[species first]\n count = 300\n center = -15 0 0\n spawn_radius = 1\n max_speed = 0\n"
            "[species second]\n count = 900\n center = 15 0 0\n spawn_radius = 1.4\n"
            "max_speed = 0\n emit_rate = %d\n [water]\n visibility = 200\n" DARK_WATER,
            seed, rate),
        QUALITY_LOW);
}

static Vec eye_of(Sitting *sitting) {
    float3 place = renderer_view(sitting->renderer).place;
    return (Vec){(double)place.x, (double)place.y, (double)place.z};
}

TEST(it_frames_the_larger_of_two_groups_and_not_the_water_between) {
    for (int seed = 1; seed <= 3; seed++) {
        Sitting sitting = two_groups(seed, 0);
        assert_int_equal(sitting_draw(&sitting, (Frame){0})->drawn, 900);
        assert_near(eye_of(&sitting).x, 15, 0.5);
        sitting_free(&sitting);
    }
}

TEST(it_goes_over_to_a_larger_group_without_a_jump_or_an_empty_picture) {
    Sitting sitting = two_groups(1, 150);
    for (int step = 0; step < 150; step++) {
        renderer_step(sitting.renderer);
    }
    sitting_draw(&sitting, (Frame){0});
    Vec before = eye_of(&sitting);
    assert_near(before.x, -15, 5);
    for (int frame = 0; frame < 250; frame++) {
        for (int step = 0; step < 3; step++) {
            renderer_step(sitting.renderer);
        }
        assert_at_least(sitting_draw(&sitting, (Frame){0})->drawn, 100);
        Vec eye = eye_of(&sitting);
        assert_at_most(vec_length(vec_sub(eye, before)), 2);
        before = eye;
    }
    assert_near(before.x, 15, 0.5);
    sitting_free(&sitting);
}
