"""A rule of your own, given as forces: a few fish know the way, and lead the rest.

    python3 own_rule.py

Only the informed fish are pushed east. The others follow because they school. The table also shows
a limit: the default `meander` swerves the whole school, and a few leaders cannot hold it on course.
"""

import numpy as np

import shoal

SCENE = """
[world]
walls = open

[species sardine]
count = 200
spawn_radius = 1
heading = 0 0 1
"""
EAST = np.array([1.0, 0.0, 0.0])
PULL = 2  # m/s², on an informed fish that swims at a right angle to the way
STEPS_A_DECISION = 5
SECONDS = 30


def follow_leaders(informed: int, meander: float) -> float:
    """The mean cosine of the angle between the others' headings and east, at the end."""
    with shoal.World(text=f"{SCENE}meander = {meander}", backend="cpu") as world:
        is_informed = np.arange(world.fish_count) < informed
        while world.time < SECONDS:
            velocities = world.fish()["velocity"]
            headings = velocities / np.linalg.norm(velocities, axis=1, keepdims=True)
            world.set_forces(PULL * (EAST - headings) * is_informed[:, None])
            world.step(STEPS_A_DECISION)
    return float(np.mean(headings[~is_informed] @ EAST))


def main() -> None:
    print("The others' heading east, from -1 to 1")
    print("informed  meander = 0  meander = 1")
    for informed in 0, 2, 5, 20, 50:
        print(f"{informed:8}  {follow_leaders(informed, 0):11.2f}  {follow_leaders(informed, 1):11.2f}")


if __name__ == "__main__":
    main()
