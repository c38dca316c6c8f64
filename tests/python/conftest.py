import os
import subprocess
import sys

import pytest

import shoal

TANK = """
[world]
size = 10 10 10
[species sardine]
count = 50
spawn_radius = 1
[species tuna]
count = 3
length = 0.5
[goal food]
center = 1 2 3
[obstacle rock]
center = 3 3 3
radius = 0.5
"""


@pytest.fixture
def make():
    """Makes worlds, on one thread of the cpu unless told otherwise, and closes them afterward."""
    worlds = []

    def make_world(scene=None, **options):
        defaults = {"backend": "cpu", "threads": 1, "text": None if scene else TANK}
        worlds.append(shoal.World(scene, **defaults | options))
        return worlds[-1]

    yield make_world
    for world in worlds:
        world.close()


@pytest.fixture
def world(make):
    return make()


@pytest.fixture
def cube():
    """The corners and triangles of one with sides of 1 m."""
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    faces = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
    return corners, [triangle for a, b, c, d in faces for triangle in ((a, b, c), (a, c, d))]


@pytest.fixture
def python(tmp_path):
    """Runs another interpreter in the test's folder, and returns what it prints."""
    package = os.path.dirname(os.path.dirname(shoal.__file__))

    def run(*arguments):
        result = subprocess.run([sys.executable, *map(str, arguments)], cwd=tmp_path, timeout=200, text=True,
                                capture_output=True, env=os.environ | {"PYTHONPATH": package})
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
