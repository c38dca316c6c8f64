"""Cameras that other programs animated."""
import base64
import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from shots import STUDIO, fish, middle, read, shoal

SCENE = STUDIO.replace("mode = free\nfield_of_view = 90", "file = shot.gltf") + fish("a", "center = 0 0 0")
LENS = {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}


def write_gltf(nodes, channels=(), camera=LENS, **more):
    """A channel is its target, its interpolation, its times and its values."""
    arrays = [np.array(array, np.float32) for channel in channels for array in channel[2:]]
    starts = np.cumsum([0] + [array.nbytes for array in arrays])
    data = b"".join(array.tobytes() for array in arrays)
    Path("shot.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"}, "cameras": [camera], "nodes": nodes,
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteOffset": int(start), "byteLength": array.nbytes}
                        for start, array in zip(starts, arrays)],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": len(array),
                       "type": f"VEC{array.shape[1]}" if array.ndim > 1 else "SCALAR"}
                      for i, array in enumerate(arrays)],
        "animations": [{"channels": [{"sampler": 0, "target": channel[0]}],
                        "samplers": [{"input": 2 * i, "output": 2 * i + 1, "interpolation": channel[1]}]}
                       for i, channel in enumerate(channels)], **more}))


def run(*arguments, status=0):
    Path("scene.ini").write_text(SCENE)
    return shoal("run", "scene.ini", "--backend", "cpu", *arguments, status=status)


def exported(name, *arguments):
    """An attribute of the camera at 0, 0.25, 0.5, 0.75 and 1 s."""
    run("--set", "world.frame_rate=4", "--frames", "1:5", "--out", "shot.usda", *arguments)
    block = re.search(name + r"\.timeSamples = \{(.*?)\}", Path("shot.usda").read_text(), re.S)[1]
    lines = block.split("\n")[1:-1]
    return np.array([re.findall(r"-?[\d.]+(?:e-?\d+)?", line)[1:] for line in lines], float)


def moving(interpolation, values, times=(0, 1)):
    return {"node": 0, "path": "translation"}, interpolation, times, [[x, 0, 0] for x in values]


def test_a_render_lines_up_with_blenders_camera_also_from_a_checkpoint():
    subprocess.run(["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
                    Path(__file__).with_name("export_camera.py")], check=True)
    studio = STUDIO.replace("mode = free\nfield_of_view = 90", "file = shot.glb\ndelay = 1")
    Path("scene.ini").write_text(studio + fish("a", "center = 1 0.5 -2", length=0.5))
    shoal("run", "scene.ini", "--backend", "cpu", "--steps", 60, "--out", "start.shoal")
    Path("shot.glb").unlink()
    done = shoal("render", "start.shoal", "--frames", "1:12", "--size", "320x180", "--supersample", 2,
                 "--out", "f%d.exr")
    assert done.stderr == ""
    for frame, (x, y, _) in enumerate(json.loads(Path("seen.json").read_text()), 1):
        place = middle(read(f"f{frame}.exr")[..., 3])
        assert place == pytest.approx([(x - 0.5) * 320, (y - 0.5) * 180], abs=0.25)
    assert "--size 160x90" in shoal("render", "start.shoal", "--size", "90x90", "--out", "square.exr").stderr


@pytest.mark.parametrize("channel, expected", [
    (moving("LINEAR", [0, 8]), [0, 2, 4, 6, 8]),
    (moving("LINEAR", [1, 3], (0.25, 0.75)), [1, 1, 2, 3, 3]),
    (moving("STEP", [1, 2, 3], (0, 0.5, 0.8)), [1, 1, 2, 2, 3]),
    (moving("CUBICSPLINE", [9, 0, 0, 12, 8, 9], (0, 2)), [0, 1 / 64, 1 / 8, 27 / 64, 1]),  # t cubed
])
def test_keys_are_interpolated_as_the_file_says(channel, expected):
    write_gltf([{"camera": 0}], [channel])
    assert exported("transform")[:, 12] == pytest.approx(expected, abs=1e-3)


def test_a_parent_turns_steadily_and_its_scale_moves_but_does_not_stretch_the_camera():
    ends = [[0, 0, 0, 1], [0, -math.sin(1), 0, -math.cos(1)]]
    turn = {"node": 1, "path": "rotation"}, "LINEAR", [0, 1], ends
    write_gltf([{"camera": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1]},
                {"children": [0], "scale": [3, 3, 3]}], [turn])
    matrices = exported("transform", "--set", "camera.scale=0.5")
    back = [[math.sin(angle), 0, math.cos(angle)] for angle in np.linspace(0, 2, 5)]
    np.testing.assert_allclose(matrices[:, 8:11], back, atol=1e-5)
    np.testing.assert_allclose(matrices[:, 12:15], 3 * np.array(back), atol=1e-3)


def test_a_lens_zooms_or_is_flat():
    pointer = {"path": "pointer",
               "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}}
    write_gltf([{"camera": 0}], [(pointer, "LINEAR", [0, 1], [1, 0.2])],
               extensionsRequired=["KHR_animation_pointer", "KHR_draco_mesh_compression"])
    angles = 2 * np.arctan(exported("verticalAperture") / 2 / exported("focalLength"))
    assert angles.ravel() == pytest.approx([1, 0.8, 0.6, 0.4, 0.2], abs=1e-5)
    write_gltf([{"camera": 0}], camera={"type": "orthographic", "orthographic": {"xmag": 6, "ymag": 2}})
    assert exported("horizontalAperture")[0] == pytest.approx(120)  # tenths of a meter


@pytest.mark.parametrize("nodes, channels, camera, words", [
    ([{}], [], LENS, "has no camera"),
    ([{"camera": 1}], [], LENS, "`cameras` that is not there"),
    ([{"camera": 0}], [], {"type": "perspective", "perspective": {"yfov": 45}}, "radians"),
    ([{"camera": 0, "children": [0]}], [], LENS, "within itself"),
    ([{"camera": 0}], [moving("LINEAR", [0, 1], (1, 0))], LENS, "run backward"),
    ([{"camera": 0}], [moving("LINEAR", [0, math.nan])], LENS, "not finite"),
    ([{"camera": 0}], [moving("CUBICSPLINE", [0, 1])], LENS, "2 times and 2 values"),
    ([{"camera": 0}], [moving("BEZIER", [0, 1])], LENS, "`interpolation`"),
])
def test_a_bad_file_is_refused_by_its_cause(nodes, channels, camera, words):
    write_gltf(nodes, channels, camera)
    message = run(status=2).stderr
    assert "scene.ini:5" in message and "shot.gltf" in message and words in message


def test_a_camera_that_is_not_there_is_refused():
    assert "shot.gltf" in run(status=2).stderr
    assert "export it as glTF" in run("--set", "camera.file=shot.fbx", status=2).stderr
    assert "needs a `file`" in shoal("run", "pair", "--set", "camera.mode=file", status=2).stderr
