"""Turns a curve's take into paths, one for each spline."""

import numpy as np

from .library import Problem
from .plan import Plan, Section
from .probes import Shape
from .space import Array
from .takes import LinkTake

MAX_POINTS = 128
POINTS_PER_RADIUS = 2  # along the tube, which hides any finer detail
MIN_POINTS = 16


def _chains(shape: Shape, label: str) -> list[list[int]]:
    """Each line's points in order, from its lower end. A closed one ends with its first."""
    neighbors: dict[int, list[int]] = {}
    for a, b in shape.indices.tolist():
        neighbors.setdefault(a, []).append(b)
        neighbors.setdefault(b, []).append(a)
    if not neighbors or max(map(len, neighbors.values())) > 2:
        raise Problem(f"{label} is not a line: it " + ("branches" if neighbors else "has under two points"))
    chains = []
    for start in sorted(neighbors, key=lambda point: (len(neighbors[point]), point)):
        chain = [start]
        while neighbors[chain[-1]]:
            following = min(neighbors[chain[-1]])
            neighbors[chain[-1]].remove(following)
            neighbors[following].remove(chain[-1])
            chain.append(following)
        if len(chain) > 1:
            chains.append(chain)
    return chains


def _resampled(points: Array, radius: float, label: str) -> Array:
    """At even distances, so that Shoal's smooth curve through them keeps to Blender's."""
    distances = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    if not distances[-1] > 0:
        raise Problem(f"{label} has no length")
    count = int(np.clip(POINTS_PER_RADIUS * distances[-1] / max(radius, 1e-9), MIN_POINTS, MAX_POINTS))
    even = np.linspace(0, distances[-1], count)
    return np.round(np.stack([np.interp(even, distances, axis) for axis in points.T], axis=1), 6)


def add(plan: Plan, label: str, take: LinkTake) -> list[Section]:
    sections: list[Section] = []
    for frame, (shape, matrix) in enumerate(zip(take.shapes, take.matrices)):
        if frame and shape is take.shapes[frame - 1] and np.array_equal(matrix[:3, :3],
                                                                        take.matrices[frame - 1][:3, :3]):
            continue
        points = plan.space.vector(shape.points @ matrix[:3, :3].T)
        radius = take.values[0]["radius"]
        lines = [_resampled(points[chain], radius, label) for chain in _chains(shape, label)]
        if frame == 0:
            sections = [plan.add("path", label) for _ in lines]
        elif len(lines) != len(sections):
            raise Problem(f"{label} changes its number of splines")
        for section, line in zip(sections, lines):
            if frame == 0:
                section.tracks["points"] = [line]
            else:
                plan.change(frame, section, "points", line)
    return sections
