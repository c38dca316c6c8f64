"""Threads, signals, pickles and other processes."""

import copy
import operator
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import distributed
import numpy as np
import pytest

import shoal


def assert_goes_on_alike(world):
    with pickle.loads(pickle.dumps(world)) as twin:
        for each in world, twin:
            each.step(20)
        assert (twin.checksum, twin.time) == (world.checksum, world.time)


def test_other_threads_run_during_a_step(make):
    world = make(text="[species a]\ncount = 5000", backend="reference")
    stepping = threading.Thread(target=world.step)
    ticks = 0
    stepping.start()
    while stepping.is_alive():
        time.sleep(0.001)
        ticks += 1
    assert world.step_number == 1 and ticks > 10


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_threads_take_turns_with_a_world(make, backend):
    world, twin = make("pair", backend=backend, search="flat-storage"), make("pair")

    def work(_):
        world.step(3)
        return len(world.fish()), world.step_number % 3

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(100))) == {(2, 0)}
    twin.step(300)
    assert world.checksum == twin.checksum


def test_a_world_that_another_thread_closes_says_so(world):
    threading.Timer(0.05, world.close).start()
    with pytest.raises(shoal.InputError, match="closed"):
        while True:
            world.step(5)
            world.fish()


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_ctrl_c_stops_a_long_run_after_a_whole_step(make, backend):
    world, twin = make("pair", backend=backend, search="flat-storage"), make("pair")
    world.step()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        world.step(2**31)
    signal.signal(signal.SIGINT, earlier)
    twin.step(world.step_number)
    assert world.checksum == twin.checksum


def test_the_interpreter_exits_while_a_thread_steps(python):
    assert python("-c", """if True:
        import shoal, threading, time
        world = shoal.World("school", backend="cpu")
        threading.Thread(target=world.step, args=[10**9], daemon=True).start()
        time.sleep(0.1)
        print("done")""") == "done\n"


def test_a_copy_is_independent_of_its_original(world):
    world.step(10)
    with copy.copy(world) as twin:
        twin.step(5)
        assert (world.step_number, twin.step_number) == (10, 15)


def test_a_pickle_holds_edits(world):
    world.step(10)
    world.set("sardine.cohesion", 3)
    world.remove_fish([4])
    assert_goes_on_alike(world)


def test_a_pickle_holds_the_forces(world):
    world.set_forces(np.linspace(-2, 2, 53 * 3).reshape(53, 3))
    world.remove_fish([4])
    world.add_fish("tuna", [(0, 0, 0)], [(1, 0, 0)])
    assert_goes_on_alike(world)


def test_a_pickle_needs_none_of_the_scenes_files(make, cube, tmp_path):
    corners, triangles = cube
    files = {"cube.obj": "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
             + "".join(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in triangles),
             "lane.csv": "x,y,z\n-2,0,0\n0,2,0\n2,0,0\n",
             "scene.ini": "[world]\nsize = 8 8 8\n[species a]\ncount = 30\nmesh = cube.obj\n"
             "[obstacle rock]\nfile = cube.obj\nresolution = 16\n[path lane]\nfile = lane.csv\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    world = make(tmp_path / "scene.ini")
    for name in files:
        (tmp_path / name).unlink()
    assert_goes_on_alike(world)
    with pickle.loads(pickle.dumps(world)) as twin:
        for each in world, twin:
            for key, value in {"a.length": 0.3, "rock.scale": 1.5, "rock.hollow": True}.items():
                each.set(key, value)
            each.step(30)
        assert twin.checksum == world.checksum


def test_a_pickle_holds_meshes_from_memory_in_use_or_not(world, cube):
    world.add_mesh("used", *cube)
    world.add_mesh("spare", *cube)
    world.add_section("[obstacle block]", file="memory:used", center=(0, 1.6, 0), resolution=16)
    assert_goes_on_alike(world)
    with copy.copy(copy.copy(world)) as twin:
        for each in world, twin:
            each.add_section("[obstacle more]", file="memory:spare", center=(1.6, 0, 0), resolution=16)
            each.set("block.resolution", 12)
            each.step(30)
        assert twin.checksum == world.checksum


@pytest.mark.parametrize("method, options", [
    ("fork", "backend='cpu', threads=1"), ("fork", "backend='cpu', threads=2"),
    ("fork", "search='flat-storage'"),
    ("spawn", "backend='cpu'")])
def test_a_process_pool_continues_a_world(python, tmp_path, method, options):
    (tmp_path / "pool.py").write_text(f"""if True:
        import multiprocessing, shoal

        def run(world):
            world.step(5)
            return world.checksum

        if __name__ == "__main__":
            world = shoal.World("school", {options})
            world.step()
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                print(*pool.map(run, [world, world], chunksize=1), run(world))""")
    first, second, own = python("pool.py").split()
    assert first == second == own


def test_a_forked_child_uses_its_parents_world_only_if_that_has_no_threads(python):
    lines = python("-c", """if True:
        import os, shoal
        worlds = [shoal.World("school", backend="cpu", threads=threads) for threads in (1, 2)]
        if os.fork():
            os.wait()
        for world in worlds:
            try:
                world.step(2)
                print(world.checksum)
            except shoal.Error as error:
                print(error)
            world.close()""").splitlines()
    assert lines[0] == lines[2] == lines[3] and "threads=1" in lines[1]


def test_worlds_travel_to_a_dask_cluster_and_back(make):
    def advance(world, steps):
        world = copy.copy(world)
        world.step(steps)
        return world

    worlds = [make(settings={"world.seed": seed}) for seed in (1, 2, 3)]
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        first, second = client.scheduler_info()["workers"]
        halfway = client.map(advance, worlds, steps=20, workers=[first])
        ends = client.map(advance, halfway, steps=30, workers=[second])
        checksums = client.gather(client.map(operator.attrgetter("checksum"), ends))
        returned = ends[0].result()
    assert checksums == [advance(world, 50).checksum for world in worlds] and len(set(checksums)) == 3
    assert returned.checksum == checksums[0]
