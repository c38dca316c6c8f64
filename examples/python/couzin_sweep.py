"""The four states of Couzin et al. (2002), from a sweep over two zones' widths on a Dask cluster.

    python3 couzin_sweep.py [--out couzin.png] [--seeds N] [--scheduler ADDRESS]

Without a scheduler it starts a cluster on this machine. A fish is 1 m long, so meters are body lengths.
"""

import argparse
import itertools
from typing import Any

import numpy as np
from distributed import Client
from matplotlib.figure import Figure
from numpy.typing import NDArray

import shoal

ORIENTATION_WIDTHS = (0, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 14)
ATTRACTION_WIDTHS = (2, 6, 10, 14)
# Widths of the zones of orientation and attraction.
STATES = {"swarm": (0, 14), "torus": (1, 14), "dynamic parallel": (4, 10), "highly parallel": (10, 10)}
SETTLING_STEPS = 600
SAMPLES = 10
STEPS_A_SAMPLE = 10


def settle(widths: tuple[float, float], seed: int) -> shoal.World:
    """Both zones lie outside that of repulsion, whose radius is 1."""
    orientation, attraction = widths
    world = shoal.World("couzin", backend="cpu", threads=1, settings={
        "world.seed": seed, "fish.alignment_radius": 1 + orientation,
        "fish.cohesion_radius": 1 + orientation + attraction})
    world.step(SETTLING_STEPS)
    return world


def measure(widths: tuple[float, float], seed: int) -> NDArray[np.float64]:
    """The polarization and the milling of a settled school."""
    samples = np.empty((SAMPLES, 2))
    with settle(widths, seed) as world:
        for sample in samples:
            world.step(STEPS_A_SAMPLE)
            found = world.measure()
            sample[:] = found.polarization, found.milling
    return np.array(samples.mean(axis=0))


def draw_school(axes: Any, title: str, world: shoal.World) -> None:
    """Seen along the direction in which the headings differ least, so that a torus shows its hole."""
    fish = world.fish()
    headings = fish["velocity"] / np.linalg.norm(fish["velocity"], axis=1, keepdims=True)
    view = np.linalg.svd(headings, full_matrices=False)[2][:2].T
    positions = (fish["position"] - fish["position"].mean(axis=0)) @ view
    axes.quiver(*positions.T, *(headings @ view).T, pivot="middle", angles="xy", scale_units="xy", scale=0.6,
                width=0.005, color="#1f4e79")
    axes.set(title=title, aspect="equal", xlim=(-11, 11), ylim=(-11, 11), xticks=(-10, 0, 10),
             yticks=(-10, 0, 10), xlabel="body lengths")


def draw_map(axes: Any, title: str, values: NDArray[np.float64]) -> Any:
    image = axes.imshow(values.T, origin="lower", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(ORIENTATION_WIDTHS)), [f"{width:g}" for width in ORIENTATION_WIDTHS])
    axes.set_yticks(range(len(ATTRACTION_WIDTHS)), [f"{width:g}" for width in ATTRACTION_WIDTHS])
    axes.set(title=title, xlabel="width of the zone of orientation", ylabel="width of the zone of attraction")
    for letter, (orientation, attraction) in zip("ABCD", STATES.values()):
        axes.text(ORIENTATION_WIDTHS.index(orientation), ATTRACTION_WIDTHS.index(attraction), letter,
                  ha="center", va="center", weight="bold", bbox={"boxstyle": "circle", "facecolor": "white"})
    return image


def plot(means: NDArray[np.float64], worlds: list[shoal.World], path: str) -> None:
    figure = Figure(figsize=(12, 7), layout="constrained")
    top, bottom = figure.subfigures(2, 1)
    for axes, letter, name, world in zip(top.subplots(1, 4), "ABCD", STATES, worlds):
        draw_school(axes, f"{letter}: {name}", world)
    maps = bottom.subplots(1, 2)
    draw_map(maps[0], "polarization", means[..., 0])
    bottom.colorbar(draw_map(maps[1], "milling", means[..., 1]), ax=maps)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", default="couzin.png")
    parser.add_argument("--seeds", type=int, default=3, help="runs for each pair of widths")
    parser.add_argument("--scheduler", help="the address of a Dask cluster whose workers have Shoal")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds takes 1 or more")

    grid = list(itertools.product(ORIENTATION_WIDTHS, ATTRACTION_WIDTHS))
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        runs = [client.map(measure, grid, seed=seed) for seed in range(1, options.seeds + 1)]
        # These come back whole, as their checkpoints.
        worlds = client.gather(client.map(settle, list(STATES.values()), seed=1))
        means = np.mean(client.gather(runs), axis=0)

    print(f"{'state':16}  polarization  milling")
    for name, widths in STATES.items():
        print("{:16}  {:12.2f}  {:7.2f}".format(name, *means[grid.index(widths)]))
    plot(means.reshape(len(ORIENTATION_WIDTHS), len(ATTRACTION_WIDTHS), 2), worlds, options.out)


if __name__ == "__main__":
    main()
