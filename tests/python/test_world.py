"""Creating, stepping, reading and drawing."""

import gc
import json

import numpy as np
import pytest

import shoal


def test_a_run_has_the_commands_checksum(make, python):
    report = python("-m", "shoal", "run", "pair", "--steps", 200, "--set", "world.seed=2", "--backend", "cpu",
                    "--json")
    world = make("pair", settings={"world.seed": 2})
    world.step(200)
    assert world.checksum == json.loads(report)["checksum"]
    assert (world.step_number, world.time, world.time_step) == (200, pytest.approx(200 / 60), 1 / 60)
    assert (world.backend, world.search) == ("cpu", None)


def test_the_gpu_gives_the_same_bits_as_the_cpu(make):
    cpu, gpu = make("pair"), make("pair", backend="gpu", search="flat-storage", device=0)
    gpu.tune()
    for world in cpu, gpu:
        world.step(100)
    assert (gpu.backend, gpu.search, gpu.checksum) == ("gpu", "flat-storage", cpu.checksum)


def test_fish_are_those_of_the_state_csv(make, python, tmp_path):
    python("-m", "shoal", "run", "pair", "--steps", 30, "--every", 30, "--backend", "cpu",
           "--out", "fish.csv")
    rows = np.genfromtxt(tmp_path / "fish.csv", delimiter=",", names=True)[-2:]
    world = make("pair")
    world.step(30)
    fish = world.fish()
    for field, columns in {"position": "x y z", "velocity": "vx vy vz", "orientation": "qx qy qz qw",
                           "spin": "wx wy wz", "id": "id", "length": "length", "phase": "phase",
                           "neighbors": "neighbors"}.items():
        assert fish[field].reshape(2, -1) == pytest.approx(np.array(rows[columns.split()].tolist()), abs=1e-6)
    assert fish.dtype == shoal.FISH and fish["present"].all() and "reserved" not in fish.dtype.names


def test_arrays_outlast_later_calls_and_the_world(world):
    fish = world.fish()
    before = fish.tobytes()
    world.step(5)
    world.add_fish("tuna", np.zeros((500, 3)), np.ones((500, 3)))
    assert len(world.fish()) == 553
    world.close()
    assert fish.tobytes() == before


def test_a_block_closes_its_world():
    with shoal.World("pair", backend="cpu", threads=1) as world:
        assert repr(world) == "<shoal.World of 2 fish on the cpu, at step 0>"
    assert world.closed
    for use in world.step, world.fish, lambda: world.time, lambda: world.species:
        with pytest.raises(shoal.InputError, match="closed"):
            use()


def test_a_world_that_is_dropped_is_freed():
    finalizer = shoal.World("pair", backend="cpu", threads=1)._handle._finalizer
    gc.collect()
    assert not finalizer.alive


def test_a_bad_scene_raises_the_librarys_message():
    with pytest.raises(ValueError, match=r"mine\.ini:2: .*cohesion") as caught:
        shoal.World("mine.ini", text="[species a]\ncohesoin = 1")
    assert type(caught.value) is shoal.InputError


def test_the_librarys_warnings_point_at_the_caller():
    with pytest.warns(shoal.InputWarning, match="catch_radius") as caught:
        shoal.World(text="[species a]\n[species b]\nhunts = a\nhunt_radius = 1\ncatch_radius = 2",
                    backend="cpu", threads=1).close()
    assert caught[0].filename == __file__


def test_a_callback_takes_the_warnings_instead():
    told = []
    shoal.World(text="[species a]\nhunt = 2", backend="cpu", threads=1, warn=told.append).close()
    assert len(told) == 1 and "hunt" in told[0]


def test_a_world_starts_from_a_table(make, tmp_path):
    path = tmp_path / "żółć.csv"
    path.write_text("across,up\n100,200\n")
    world = make(start=path, columns={"x": "across", "y": "up"}, scale=0.01)
    assert world.fish()["position"] == pytest.approx(np.array([[1, 2, 0]]))


def test_a_picture_has_its_top_row_first(make):
    image = make("pair", settings={"render.quality": "low"}).render(64, 36)
    assert image.shape == (36, 64, 4) and image.dtype == np.uint8
    red, _, blue, alpha = image.mean(axis=(0, 1))
    assert blue > red and alpha == 255
    assert image[0, :, :3].mean() > image[-1, :, :3].mean()  # the light is from above


def test_a_model_is_one_length_long_and_coarser_at_each_level(world):
    fine, coarse = world.species_model("tuna"), world.species_model("tuna", lod=3)
    along = fine.vertices["position"][:, 2]
    assert (along.min(), along.max()) == pytest.approx((-0.5, 0.5), abs=0.03)
    assert fine.triangles.max() == len(fine.vertices) - 1
    assert 0 < len(coarse.triangles) < len(fine.triangles)
    assert fine.textures[0].shape[2] == 4 and fine.textures[0].std() > 0 and fine.sweep > 0


def test_auto_does_not_pick_a_software_driver(make):
    automatic = make("pair", backend="auto")
    assert automatic.backend == "cpu"
    assert make("pair", backend="auto", device=0).backend == "gpu"
    named = make("pair", backend="auto", search=make("pair", backend="gpu").search)
    assert named.backend == "gpu"
    for world in automatic, named:
        world.step(3)
    assert (automatic.render(32, 16) == named.render(32, 16)).all()


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_crowd_past_the_limit_raises_and_goes_on_with_a_sample(make, backend):
    world = make(text="[species dense]\ncount = 140000\nspawn_radius = 0", backend=backend)
    with pytest.raises(shoal.Error, match="dense .*crowds = sample") as caught:
        world.step(1_000_000)
    assert type(caught.value) is shoal.Error and world.step_number == 0
    world.set("world.crowds", "sample")
    with pytest.warns(shoal.InputWarning, match="`neighbors` is an estimate") as told:
        world.step()
        neighbors = world.fish()["neighbors"]
        world.step()
        assert world.summary().crowded == 280000
    assert [warning.filename for warning in told] == [__file__]
    assert abs(neighbors.mean() / 139999 - 1) < 0.01


def test_the_warn_callback_outlives_the_constructor(make):
    told = []
    world = make(text="[world]\ncrowds = sample\n[species a]\ncount = 3000\nspawn_radius = 0",
                 warn=told.append)
    gc.collect()
    world.step(2)
    assert len(told) == 1 and "sample" in told[0]
