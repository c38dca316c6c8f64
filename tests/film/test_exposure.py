"""The shutter, the lens, alpha and depth. A blur adds its own variance to that of what it blurs."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from shots import PIXELS_PER_SLOPE, STUDIO, fish, middle, read, render, shoal, variance

SHUTTER = ("--set", "render.shutter=1", "--set", "render.samples=16", "--set", "world.frame_rate=5")


def test_a_shutter_smears_a_fish_evenly_about_its_place():
    scene = STUDIO + fish("a", "center = -10 0 -10\ncenter@2 = 10 0 -10")
    sharp = render(scene, "--steps", 60)[..., 3]
    blurred = render(scene, "--steps", 60, *SHUTTER)[..., 3]
    streak = 10 / 5 / 10 * PIXELS_PER_SLOPE
    assert middle(blurred) == pytest.approx(middle(sharp), abs=0.3)
    assert variance(blurred) - variance(sharp) == pytest.approx([streak**2 / 12, 0], abs=1)
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.1)


def test_a_fish_that_turns_while_the_shutter_is_open_leaves_a_bent_streak():
    scene = STUDIO + fish("a", "center = -10 -10 -10\ncenter@1 = 0 0 -10\ncenter@2 = 10 -10 -10")
    blurred = render(scene, "--frames", "6:6", *SHUTTER)[..., 3]
    assert middle(blurred) == pytest.approx([0, -5], abs=0.3)


def test_no_shutter_is_open_across_a_cut():
    scene = STUDIO.replace("mode = free", "mode = free\nmode@1 = chase") + fish("a", "center = 6 0 -10")
    cut = render(scene, "--frames", "6:6", *SHUTTER)[..., 3]
    assert middle(cut) == pytest.approx([0, 0], abs=0.5)


def test_a_lens_blurs_by_the_circle_of_confusion():
    scene = STUDIO + fish("near", "center = 0 0 -5", length=1)
    lens = ("--set", "camera.aperture=2", "--set", "render.samples=24")
    sharp = render(scene)[..., 3]
    assert variance(render(scene, *lens)[..., 3]) == pytest.approx(variance(sharp), abs=0.5)
    blurred = render(scene, *lens, "--set", "camera.focus=20")[..., 3]
    diameter = 2 * (1 / 5 - 1 / 20) * PIXELS_PER_SLOPE
    assert variance(blurred) - variance(sharp) == pytest.approx([diameter**2 / 16] * 2, rel=0.08)
    assert middle(blurred) == pytest.approx([0, 0], abs=0.6)


def test_roll_turns_the_picture_clockwise():
    picture = render(STUDIO + fish("a", "center = 0 5 -10"), "--set", "camera.roll=90")
    assert middle(picture[..., 3]) == pytest.approx([PIXELS_PER_SLOPE / 2, 0], abs=0.5)


def test_an_obstacle_holds_out_what_is_behind_it_and_depth_is_in_meters():
    scene = (STUDIO + fish("behind", "center = -4 0 -10") + fish("before", "center = -2 2 -4")
             + fish("speck", "center = 10 0 -25", length=0.4)
             + "[obstacle wall]\nsize = 20 20 0.2\ncenter = -10 0 -7\n")
    picture = render(scene, "--out", "frame.png")
    alpha, depth = picture[..., 3], picture[..., 4]
    assert alpha[100, 60] == 0 and depth[100, 60] == 65504
    assert alpha[50, 50] == 1 and 3.4 < depth[50, 50] < 4
    assert 0 < alpha[100, 140] <= 1 and depth[100, 140] == pytest.approx(25, abs=0.02)
    assert (picture[alpha == 0, :3] == 0).all() and ((depth < 100) == (alpha > 0)).all()
    np.testing.assert_allclose(read("frame.png")[..., 3], alpha, atol=1 / 255)


def test_an_exr_is_linear_in_the_light_and_keeps_its_highlights():
    scene = "[species a]\ncount = 50\n[camera]\nelevation = -60\n[render]\nquality = low\n"
    usual = render(scene)
    brighter = render(scene, "--set", "render.exposure=2")
    assert brighter[..., :3].max() > 4 and (usual[..., 3] == 1).all()
    np.testing.assert_allclose(brighter[..., :3], 4 * usual[..., :3], rtol=0.01, atol=0.01)


def test_a_blurred_shot_is_the_same_in_parts_and_changes_no_other_file():
    Path("sea.ini").write_text("[species a]\ncount = 200\n[camera]\naperture = 0.1\n"
                               "[render]\nquality = low\nshutter = 1\nsamples = 3\n")
    size = ("--size", "64x36")
    shoal("render", "sea.ini", "--steps", 9, "--frames", "1:4", *size, "--out", "whole%d.png", "--out",
          "whole%d.exr", "--out", "drawn.csv", "--stats", "drawn-stats.csv", "--out", "drawn.shoal")
    shoal("render", "sea.ini", "--steps", 9, "--frames", "4:4", *size, "--out", "part%d.png")
    shoal("render", "sea.ini", "--steps", 9, *size, "--out", "lead.png", "--out", "start.shoal")
    shoal("render", "start.shoal", "--frames", "1:2", *size, "--out", "part%d.exr")
    for frame in "4.png", "1.exr", "2.exr":
        assert Path("whole" + frame).read_bytes() == Path("part" + frame).read_bytes()
    assert Path("whole1.exr").read_bytes() != Path("whole2.exr").read_bytes()

    run = shoal("run", "sea.ini", "--steps", 9, "--frames", "1:4", "--backend", "cpu", "--out", "run.csv",
                "--stats", "run-stats.csv", "--json")
    assert Path("drawn.csv").read_text() == Path("run.csv").read_text()
    assert Path("drawn-stats.csv").read_text() == Path("run-stats.csv").read_text()
    resumed = shoal("run", "drawn.shoal", "--steps", 0, "--backend", "cpu", "--json")
    assert json.loads(resumed.stdout)["checksum"] == json.loads(run.stdout)["checksum"]


def test_a_tail_that_would_strobe_is_drawn_slower():
    # This fish beats exactly once a frame, which would show as no beat at all.
    Path("scene.ini").write_text(
        "[world]\nsize = 60 60 60\n[camera]\nmode = chase\n[render]\nquality = low\nbackground = none\n"
        + fish("a", "center = -17 0 0\ncenter@10 = 17 0 0", length=0.2))
    shoal("render", "scene.ini", "--steps", 240, "--frames", "1:6", "--size", "96x96", "--out", "f%d.exr")
    frames = [read(f"f{number}.exr")[..., 3] for number in range(1, 7)]
    assert min(abs(a - b).sum() for a, b in zip(frames, frames[1:])) > 20
    assert abs(frames[0] - frames[5]).sum() < 5  # two beats in five frames


@pytest.mark.parametrize("background", ["water", "none"])
def test_a_video_is_tagged_and_has_the_colors_of_its_frames(background):
    render(STUDIO + fish("a", "center = 0 0 -3"), "--frames", "1:1", "--out", "film.mp4",
           "--set", f"render.background={background}", out="frame.png")
    probe = subprocess.check_output("ffprobe -v error -show_streams -of json film.mp4".split())
    stream = json.loads(probe)["streams"][0]
    tags = [stream["color_" + name] for name in ("space", "primaries", "transfer", "range")]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv"]
    subprocess.check_call("ffmpeg -v error -i film.mp4 -pix_fmt rgb24 -f rawvideo decoded.rgb".split())
    frame = read("frame.png")[..., :3]
    assert abs(np.fromfile("decoded.rgb", np.uint8).reshape(frame.shape) / 255 - frame).mean() < 0.01
