"""Fits two keys, so that a simulated school has the spacing and the order of a recorded one.

    python3 fit_tracks.py SCENE TRACKS [--scale METERS]

The scene has what is known of the recording: its tank, and its first species' count, length and speed.
To try it on a recording whose answer is known:

    shoal run tank.ini --set fish.separation_radius=0.35 --set fish.turn_noise=14 --set world.seed=7 \\
        --steps 3000 --every 10 --out tracks.csv
    python3 fit_tracks.py tank.ini tracks.csv

That finds both keys to within 15%. Weak noise is fitted less well: from a first guess of 2, a
`turn_noise` of 4 comes out as 5.8.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import shoal

Vector = NDArray[np.float64]

KEYS = ("separation_radius", "turn_noise")
STATISTICS = ("nearest_distance", "polarization")
SETTLING_STEPS = 300
SAMPLES = 100
STEPS_A_SAMPLE = 15
ROUNDS = 6
PROBE = 0.2  # of a key's logarithm: wide enough for its effect to stand out from chance
MAX_CHANGE = 0.7  # likewise, in one round


def simulate(scene: str, settings: dict[str, float]) -> Vector:
    """The means of the statistics over a run."""
    rows = []
    with shoal.World(scene, settings=settings, backend="cpu", threads=1) as world:
        world.step(SETTLING_STEPS)
        for _ in range(SAMPLES):
            world.step(STEPS_A_SAMPLE)
            found = world.measure()
            rows.append([getattr(found, name) for name in STATISTICS])
    return np.array(np.mean(rows, axis=0))


def fit(scene: str, wanted: Vector) -> dict[str, float]:
    """Newton's method, from the scene's own values. In logarithms, the keys stay above 0."""
    with shoal.World(scene, backend="cpu", threads=1) as world:
        names = [f"{world.species[0]}.{key}" for key in KEYS]
        values = np.array([world.get(name) for name in names])
    if not values.all():
        raise shoal.InputError(f"{scene}: give {' and '.join(KEYS)} a first guess above 0")

    def miss(at: Vector) -> Vector:
        return simulate(scene, dict(zip(names, at))) - wanted

    for _ in range(ROUNDS):
        slopes = [(miss(values * np.exp(probe)) - miss(values / np.exp(probe))) / (2 * PROBE)
                  for probe in PROBE * np.eye(len(KEYS))]
        change = np.linalg.lstsq(np.transpose(slopes), -miss(values), rcond=None)[0]
        values *= np.exp(np.clip(change, -MAX_CHANGE, MAX_CHANGE))
    return dict(zip(names, values.tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene")
    parser.add_argument("tracks", help="of one species, with a row for each fish and frame")
    parser.add_argument("--scale", type=float, help="the length of the file's unit, in meters")
    options = parser.parse_args()

    try:
        moments = shoal.tracks.statistics(options.tracks, scale=options.scale)
        wanted = np.array([np.nanmean(moments[name][moments["count"] > 1]) for name in STATISTICS])
        settings = fit(options.scene, wanted)
    except shoal.InputError as error:
        raise SystemExit(error)
    for name, value in settings.items():
        print(f"{name} = {value:.3f}")
    for name, recorded, fitted in zip(STATISTICS, wanted, simulate(options.scene, settings)):
        print(f"{name}: {recorded:.3f} recorded, {fitted:.3f} fitted")


if __name__ == "__main__":
    main()
