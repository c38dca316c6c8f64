"""A bake that fails gives a message, and leaves the scene and its earlier bake as they were."""

import bpy
import numpy as np
import pytest

from shoal_blender import storage
from shoal_blender.bake import Bake
from support import add_cube, add_object, add_school, bake, caches, link, positions, slow


def deleted(other):
    bpy.data.objects.remove(other)


def bare_mesh():
    return add_object("Bare", bpy.data.meshes.new("Bare"))


def masked_cube():
    cube = add_cube()
    cube.modifiers.new("Mask", "MASK").vertex_group = cube.vertex_groups.new().name
    return cube


def deleted_fish(school):
    school.shoal.fish = add_cube()
    deleted(school.shoal.fish)
    assert len(positions(2)) == 10, "the built-in body stands in"


def crossed_speeds(school):
    school.shoal.species.min_speed, school.shoal.species.max_speed = 2, 1


def shrunk_obstacle(school):
    link(school, "OBSTACLE", add_cube()).object.scale = 0, 0, 0


CASES = {
    'Goal "Empty" is missing': lambda school: deleted(link(school, "GOAL", add_object()).object),
    'Predator "Empty" is missing from the scene': lambda school: bpy.context.scene.collection.objects.unlink(
        link(school, "PREDATOR", add_object()).object),
    "Home has no object": lambda school: link(school, "HOME", None),
    'Obstacle "Bare" has no faces': lambda school: link(school, "OBSTACLE", bare_mesh()),
    'Obstacle "Cube" has no faces': lambda school: link(school, "OBSTACLE", masked_cube()),
    'Obstacle "Cube" has a scale of 0': shrunk_obstacle,
    'Path "Cube" is not a line': lambda school: link(school, "PATH", add_cube()),
    'Path "Curve" is not a line': lambda school: link(
        school, "PATH", add_object("Curve", bpy.data.curves.new("Curve", "CURVE"))),
    'Fish mesh "Bare" has no faces': lambda school: setattr(school.shoal, "fish", bare_mesh()),
    'Fish mesh "Cube" has no faces': lambda school: setattr(school.shoal, "fish", masked_cube()),
    'Fish mesh "Cube" is missing': deleted_fish,
    'skin of "School" is missing': lambda school: setattr(school.shoal.species, "skin", "/no/such.png"),
    "skin cannot be made": lambda school: setattr(school.shoal.species, "skin", __file__),
    'School "School": min_speed .2. is above max_speed': crossed_speeds,
    'Goal "Far": center cannot be': lambda school: link(school, "GOAL", add_object("Far", None, (2e6, 0, 0))),
}
COMMON = ('Goal "Empty" is missing', 'Obstacle "Cube" has no faces', 'Fish mesh "Bare" has no faces',
          'School "School": min_speed .2. is above max_speed')


def state():
    scene = bpy.context.scene
    return (scene.frame_current, scene.frame_subframe, positions(2.5).tolist(), caches(),
            sorted(storage.folder().iterdir()),
            [getattr(bpy.data, kind).keys() for kind in ("objects", "meshes", "curves", "node_groups")])


@pytest.mark.parametrize("message", [case if case in COMMON else slow(case) for case in CASES])
def test_an_impossible_bake_says_why(school, message):
    bake()
    CASES[message](school)
    positions(2.5)
    before = state()
    with pytest.raises(RuntimeError, match=message) as raised:
        bpy.ops.shoal.bake()
    assert "Traceback" not in str(raised.value) and state() == before and len(before[2]) == 10


def test_a_scene_with_no_school_says_so():
    with pytest.raises(RuntimeError, match="no school"):
        bpy.ops.shoal.bake()


def test_a_folder_that_cannot_be_written_is_named(school, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    (tmp_path / "a_shoal").touch()
    with pytest.raises(RuntimeError, match="cannot be written in .*a_shoal"):
        bpy.ops.shoal.bake()


@pytest.mark.parametrize("progress", [0.01, 0.11])
def test_a_cancelled_bake_keeps_the_earlier_one(scene, school, progress):
    bake()
    link(school, "GOAL", add_object())
    school.shoal.species.count, scene.frame_end = 5000, 200
    positions(2.5)
    before = state()
    job = Bake(scene, bpy.context.view_layer)
    while job.progress < progress:
        assert not job.advance(0.001)
    job.close()
    assert job.progress < 1 and state() == before


def test_schools_may_be_renamed_and_deleted_during_a_bake(scene, school):
    other = add_school(3)
    job = Bake(scene, bpy.context.view_layer)
    while not job.advance(0.1):
        pass
    school.name = "Renamed"
    deleted(other)
    _, warnings = job.finish()
    job.close()
    assert len(positions(2, school)) == 10 and warnings == ['School "School.001" was deleted during the bake']


def test_shoals_warnings_name_the_object(scene):
    add_school(hunt=3).name = "Herring"
    job = Bake(scene, bpy.context.view_layer)
    while not job.advance(0.1):
        pass
    assert np.char.startswith(job.finish()[1], 'School "Herring": hunt ').tolist() == [True]


def test_a_crowd_past_the_limit_names_the_school_and_bakes_with_a_sample(scene):
    school = add_school(140_000, spawn_radius=0, model="reynolds")
    school.name, scene.frame_end, scene.render.fps = "Herring", 1, 60
    with pytest.raises(RuntimeError, match='School "Herring" is in .* Crowds to Sample, under Water'):
        bpy.ops.shoal.bake()
    scene.shoal.world.crowds = "sample"
    job = Bake(scene, bpy.context.view_layer)
    while not job.advance(0.1):
        pass
    summary, warnings = job.finish()
    job.close()
    assert "140,000 fish" in summary and len(warnings) == 1 and "only a sample" in warnings[0]
