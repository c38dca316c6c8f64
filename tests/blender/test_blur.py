"""Motion blur, as Cycles renders it."""

import functools

import numpy as np
import pytest

from support import add_cube, add_object, add_school, animate, bake, instances, link, positions, render, slow


def add_runner(speed, **keys):
    """Fish that are cubes 0.2 m long, and keep to one speed along -Y."""
    school = add_school(**{"count": 1, "spawn_radius": 0, **keys}, model="reynolds", wander=0, variation=0,
                        cruise_speed=speed, separation=0, alignment=0, cohesion=0)
    school.shoal.fish = add_cube()
    school.shoal.fish.hide_render = True
    return school


def span(alpha, width):
    """The middle and the length of the cover along Y. For a moving box, that is hypot(its own, its way)."""
    cover = alpha.sum(axis=0)
    y = ((np.arange(len(cover)) + 0.5) / len(cover) - 0.5) * width
    middle = np.average(y, weights=cover)
    return middle, np.sqrt(12 * np.average((y - middle) ** 2, weights=cover))


@pytest.mark.parametrize("frame, shutter", [(1, 0.5), slow(2, 1)])
def test_a_streak_is_the_distance_swum_while_the_shutter_is_open(tmp_path, frame, shutter):
    add_runner(24).shoal.bend = 0
    bake()
    alpha = render(frame, tmp_path / "a.png", 4, shutter, (160, 16))
    middle, length = span(alpha, 4)
    assert middle == pytest.approx(1 - frame, abs=0.02)
    assert length == pytest.approx(np.hypot(shutter, 0.2), rel=0.03)
    assert (alpha.sum(axis=1) > 0).sum() == 8, "and is no taller than the fish"


@pytest.mark.parametrize("position", [slow("CENTER"), "START"])
def test_nothing_streaks_across_a_wrap(scene, tmp_path, position):
    add_runner(6, location=(0, -1.6, 0))
    scene.shoal.world.walls, scene.shoal.tank = "wrap", add_cube(size=4)
    scene.shoal.tank.hide_render = True
    setattr(scene.render if hasattr(scene.render, "motion_blur_position") else scene.cycles,
            "motion_blur_position", position)
    bake()
    assert positions(2)[0, 1] < -1.8 and positions(3)[0, 1] > 1.8
    for frame in 2, 3:
        middle, length = span(render(frame, tmp_path / "a.png", 5, 0.8, samples=8), 5)
        assert abs(middle) > 1.6 and length < 0.35


@pytest.mark.parametrize("caught, dodge", [("respawn", 0), slow("escape", 1)])
def test_a_respawn_is_a_new_instance_and_a_shove_is_a_move(caught, dodge):
    hunter = add_object()
    animate(hunter, "location", {1: (0, 3, 0), 12: (0, -3, 0)})
    school = add_school(300, spawn_radius=2, caught=caught, dodge=dodge, cruise_speed=0.1)
    link(school, "PREDATOR", hunter).length = 4
    school.shoal.phases = school.shoal.turns = 1
    bake(12)

    @functools.cache
    def by_id(frame):
        return {fish.persistent_id[:]: fish.matrix_world.translation.copy() for fish in instances(frame)}

    def longest_way(start, end):
        before, after = by_id(start), by_id(end)
        return max((before[fish] - after[fish]).length for fish in before.keys() & after.keys())

    assert (by_id(1).keys() != by_id(12).keys()) == (caught == "respawn") and len(by_id(12)) == 300
    # Half a frame at max_speed, which is 0.31 m/s and varies by a tenth, is 7 mm.
    streak = max(longest_way(start, start + 0.5) for start in np.arange(0.75, 11.5, 0.25))
    assert streak < 0.008 if caught == "respawn" else streak > 0.02


def test_fish_that_change_pose_cover_what_they_do_unblurred(tmp_path):
    school = add_school(150, spawn_radius=1.2, cruise_speed=0.3)
    school.shoal.phases, school.shoal.turns = 8, 3
    bake()
    sharp, blurred = (render(3, tmp_path / "a.png", 3, shutter, (96, 96), 8) for shutter in (0, 1))
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.05)
    near = np.max([np.roll(sharp, (x, y), (0, 1)) for x in range(-2, 3) for y in range(-2, 3)], axis=0) > 0
    assert blurred[~near].sum() < 0.002 * blurred.sum()


def test_a_tail_blurs_by_its_own_beat(scene, tmp_path):
    school = add_runner(0.01, length=1)
    school.rotation_euler.z, school.shoal.bend = np.pi / 2, 4  # it is seen nose on, and hardly travels
    school.shoal.fish.scale = 0.05, 1, 0.2
    scene.render.fps = 2
    bake()
    sharp, blurred = (render(1, tmp_path / "a.png", 2, shutter, samples=16) for shutter in (0, 1))
    partly = [((0.1 < alpha) & (alpha < 0.9)).sum() for alpha in (sharp, blurred)]
    assert partly[1] > 3 * partly[0]
