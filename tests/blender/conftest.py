import addon_utils
import bpy
import pytest

from support import add_school


@pytest.fixture(autouse=True)
def scene():
    """An empty one of six frames, in a file that was never saved."""
    bpy.ops.wm.read_homefile(use_empty=True)
    if not hasattr(bpy.types.Object, "shoal"):
        assert addon_utils.enable("shoal", default_set=True)
    bpy.context.scene.frame_end = 6
    return bpy.context.scene


@pytest.fixture
def school(scene):
    return add_school()
