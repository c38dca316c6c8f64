"""Tests that start a second Blender: with a window, to install the add-on, or without OpenGL or Shoal."""

import os
import shutil
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest

import shoal_blender as addon
from support import bake, positions

pytestmark = pytest.mark.slow

ZIP = str(Path(addon.__file__).parent.with_name("shoal.zip"))
AS_ADDON = f"""
import bpy
bpy.ops.preferences.addon_install(filepath={ZIP!r})
bpy.ops.preferences.addon_enable(module="shoal_blender")
"""
AS_EXTENSION = f"""
import bpy
bpy.ops.extensions.package_install_files(filepath={ZIP!r}, repo="user_default")
"""
INSTALL = AS_EXTENSION if bpy.app.version >= (4, 2) else AS_ADDON
BAKE = """
bpy.ops.shoal.add_school()
bpy.context.object.shoal.species.count, bpy.context.scene.frame_end = 10, 6
bpy.ops.shoal.bake()
"""
WRITE_POSITIONS = """
import bpy, numpy
bpy.context.scene.frame_set(4)
numpy.save("fish", [fish.matrix_world.translation[:]
                    for fish in bpy.context.evaluated_depsgraph_get().object_instances if fish.is_instance])
"""


def run_blender(folder, *arguments, before=(), **environment):
    done = subprocess.run([*before, bpy.app.binary_path, "--factory-startup", "--python-exit-code", "1",
                           *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=600,
                          env={**os.environ, "BLENDER_USER_RESOURCES": str(folder), **environment})
    assert done.returncode == 0 and "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("environment", [{}, {"__EGL_VENDOR_LIBRARY_FILENAMES": "/no/driver"}])
def test_the_installed_zip_bakes_the_same_fish_on_the_gpu_or_without_opengl(school, tmp_path, environment):
    bake()
    script = INSTALL + "bpy.context.scene.shoal.backend = 'GPU'" + BAKE + WRITE_POSITIONS
    run_blender(tmp_path, "-b", "--python-expr", script, **environment)
    assert np.array_equal(np.load(tmp_path / "fish.npy"), positions(4))


def test_the_addon_and_the_python_package_work_side_by_side(tmp_path):
    shutil.copytree(Path(addon.library.shoal.__file__).parent, tmp_path / "site" / "shoal")
    install_package = f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r})"
    use_package = "import shoal; shoal.World(text='[species fish]', backend='cpu').step(1)"
    run_blender(tmp_path, "-b", "--python-expr",
                install_package + AS_ADDON + BAKE + WRITE_POSITIONS + use_package)
    assert len(np.load(tmp_path / "fish.npy")) == 10


def test_the_addon_turns_off_one_that_is_installed_under_its_earlier_name(tmp_path):
    (tmp_path / "shoal.py").write_text("""
bl_info = {"name": "Shoal", "blender": (3, 4, 0)}
def register(): print("The earlier one is on")
def unregister(): print("The earlier one is off")
""")
    earlier = """
import bpy, os
bpy.ops.preferences.addon_install(filepath=os.path.abspath("shoal.py"))
bpy.ops.preferences.addon_enable(module="shoal")
"""
    ending = "assert 'shoal' not in bpy.context.preferences.addons; print('The new one has baked')"
    printed = run_blender(tmp_path, "-b", "--python-expr", earlier + INSTALL + BAKE + ending)
    assert printed.index("one is on") < printed.index("one is off") < printed.index("one has baked")


def test_a_blender_that_never_had_the_addon_plays_the_file(school, tmp_path):
    bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    run_blender(tmp_path, "-b", "--disable-autoexec", bpy.data.filepath, "--python-expr", WRITE_POSITIONS)
    assert np.array_equal(np.load(tmp_path / "fish.npy"), positions(4))


def test_in_a_window(tmp_path):
    printed = run_blender(tmp_path, "--enable-event-simulate", "--python-expr", INSTALL,
                          "--python", Path(__file__).with_name("in_window.py"), before=["xvfb-run", "-a"])
    assert "All went well in the window" in printed and "cache is missing" in printed


@pytest.mark.parametrize("is_saved", [False, True])
def test_an_autosave_and_the_last_session_keep_their_fish(tmp_path, is_saved):
    script = Path(__file__).with_name("until_autosave.py")
    run_blender(tmp_path, "--python-expr", INSTALL, "--python", script, "--", is_saved,
                before=["xvfb-run", "-a"])
    autosaved, last = np.load(tmp_path / "baked.npy")
    for recover, fish in {"recover_auto_save(filepath='autosave.blend')": autosaved,
                          "recover_last_session()": last}.items():
        run_blender(tmp_path, "-b", "--python-expr", f"import bpy; bpy.ops.wm.{recover}" + WRITE_POSITIONS)
        assert len(fish) == 10 and np.array_equal(np.load(tmp_path / "fish.npy"), fish)
