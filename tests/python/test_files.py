"""Exports, runs, replays and transforms, beside the commands that do the same."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import shoal

POND = "[world]\nsize = 6 4 6\n[species a]\ncount = 30\n[render]\nquality = low\n"


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pond.ini").write_text(POND)
    return lambda line: subprocess.run([os.environ["SHOAL"], *line.split(), "--backend", "cpu"], check=True)


def same(a, b):
    return Path(a).read_bytes() == Path(b).read_bytes()


@pytest.mark.parametrize("suffix", ["csv", "ply", "usda", "shoal"])
def test_an_export_has_the_bytes_of_the_command(make, command, suffix):
    command(f"run pond.ini --fish 45 --steps 7 --out a.{suffix}")
    world = make("pond.ini", fish=45)
    world.step(7)
    world.export(Path(f"b.{suffix}"))
    assert same(f"a.{suffix}", f"b.{suffix}") and world.fish_count == 45


def test_a_run_writes_the_sequence_of_the_command(make, command):
    command("run pond.ini --steps 7 --every 3 --out a%d.ply --out a.usda --stats as.csv --stats-every 2")
    report = make("pond.ini").run(7, every=3, out=["b%d.ply", "b.usda"], stats="bs.csv", stats_every=2)
    assert all(same(f"a{name}", f"b{name}") for name in ("0.ply", "6.ply", "7.ply", ".usda", "s.csv"))
    assert (report.steps, report.pictures, report.encoder) == (7, 0, None)


def test_a_filmed_world_makes_the_film_of_the_command(make, command):
    command("render pond.ini --steps 6 --frames 1:2 --size 64x36 --supersample 2 --out a%d.png --out a.mp4 "
            "--threads 1")
    world = make("pond.ini", filmed=True)
    world.step(6)
    report = world.run(frames=(1, 2), size=(64, 36), supersample=2, out=["b%d.png", "b.mp4"])
    assert same("a2.png", "b2.png") and same("a.mp4", "b.mp4")
    assert report.pictures == 2 and report.encoder and world.device


def test_a_replay_of_many_ids_exports_them_all_from_any_step(make, command):
    rows = [f"{frame},{frame // 2 * 20 + i},{frame / 200},{i / 20}" for frame in range(60) for i in range(20)]
    Path("ids.csv").write_text("\n".join(["frame,id,x,y", *rows]))
    command("run --replay ids.csv --steps 45 --out a.csv")
    world = make(text=None, replay="ids.csv", warn=lambda message: None)
    world.step(40)
    assert world.fish_count < 600
    world.run(5, out=["b.usda", "b.csv"])
    assert world.fish_count == 600 and same("a.csv", "b.csv")


@pytest.mark.parametrize("stop, raised", [
    (lambda world: 1 / 0, ZeroDivisionError), (lambda world: world.step(), shoal.Error),
    (lambda world: signal.raise_signal(signal.SIGINT), KeyboardInterrupt)])
def test_a_run_that_is_stopped_raises_and_leaves_valid_files(make, world, tmp_path, stop, raised):
    with pytest.raises(raised):
        world.run(10**9, out=tmp_path / "end.shoal", progress=lambda _, done, __: done > 3 and stop(world))
    assert 3 < world.step_number < 100
    assert make(tmp_path / "end.shoal").checksum == world.checksum
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("options, named", [
    ({"steps": -1}, "steps"), ({"every": 0}, "every"), ({"frames": (3, 1)}, "frames"),
    ({"frames": 3}, "frames"), ({"size": (0, 9)}, "width"), ({"size": "big"}, "size"), ({"out": 3}, "out"),
    ({"out": ["a.xyz"]}, "a.xyz"), ({"stats": "a.txt"}, "csv"), ({"supersample": 9}, "supersample"),
    ({"progress": 1}, "progress"), ({"every": 1, "out": "a.ply"}, "of its own")])
def test_a_bad_run_takes_no_step(world, command, options, named):
    with pytest.raises(shoal.InputError, match=named):
        world.run(**{"steps": 2} | options)
    assert world.step_number == 0


def test_the_count_for_real_time_is_remembered(make, command):
    counts = [make("pond.ini", fish="auto", cache_folder="cache").fish_count for _ in range(2)]
    assert counts[0] == counts[1] >= 200


def test_transforms_turn_the_body_axes_as_the_quaternions_do(world):
    world.step(5)
    fish, matrices = world.fish(), world.transforms()
    assert matrices.shape == (53, 3, 4) and matrices.dtype == np.float32
    axis, w = fish["orientation"][:, :3], fish["orientation"][:, 3:]
    for column, unit in enumerate(np.eye(3)):
        turned = unit + 2 * np.cross(axis, np.cross(axis, unit) + w * unit)
        assert_allclose(matrices[:, :, column], turned * fish["length"][:, None], atol=1e-6)
    assert_allclose(matrices[:, :, 3], fish["position"], atol=1e-6)


def test_an_absent_fish_has_no_size(make, command):
    Path("lost.csv").write_text("frame,id,x,y\n0,0,0,0\n0,1,0,1\n1,0,1,0\n1,1,,\n2,0,2,0\n")
    world = make(text=None, replay="lost.csv", warn=lambda message: None)
    world.step(2)
    assert [bool(matrix[:, :3].any()) for matrix in world.transforms()] == [True, False]
