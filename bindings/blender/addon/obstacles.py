"""Turns an object's take into an obstacle."""

import numpy as np
from mathutils import Euler, Matrix

from .library import Problem
from .plan import Mesh, Plan, Section
from .space import TO_SHOAL, Array
from .takes import LinkTake

RIGID_TOLERANCE = 1e-3  # of a change in size that is taken for none


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    rotation: Array = left @ right
    return rotation


def _angles(rotations: list[Array]) -> list[Array]:
    """In degrees, with no jumps between frames."""
    found = [Euler()]
    for rotation in rotations:
        found.append(Matrix(rotation.tolist()).to_euler("XYZ", found[-1]))
    return [np.round(np.degrees(np.array(euler, np.float64)), 4) + 0 for euler in found[1:]]


def add(plan: Plan, section: Section, take: LinkTake) -> None:
    """Its first rotation and scale go into the mesh, so a turn about the vertical is one plain angle."""
    if not all(len(shape.indices) for shape in take.shapes):
        raise Problem(f"{section.label} has no faces")
    transforms = [TO_SHOAL @ matrix[:3, :3] * plan.space.meters for matrix in take.matrices]
    largest = max(transforms, key=lambda transform: float(abs(np.linalg.det(transform))))
    if any(np.abs(transform).max() == 0 for transform in transforms):
        raise Problem(f"{section.label} has a scale of 0")
    base = transforms[0] if np.linalg.det(transforms[0]) else largest
    rotations = [_nearest_rotation(transform @ base.T) for transform in transforms]
    section.tracks["center"] = [plan.space.point(matrix[:3, 3]) for matrix in take.matrices]
    section.tracks["rotation"] = _angles(rotations)

    mesh = Mesh(*take.shapes[0], rotations[0].T @ transforms[0])
    plan.obstacles.append((section, mesh))
    for frame, (shape, rotation, transform) in enumerate(zip(take.shapes, rotations, transforms)):
        unturned = rotation.T @ transform
        is_rigid = np.abs(unturned - mesh.transform).max() <= RIGID_TOLERANCE * np.abs(unturned).max()
        if shape.points is not mesh.points or not is_rigid:
            mesh = Mesh(*shape, unturned)
            plan.change(frame, section, "file", mesh)


def largest_turn(plan: Plan) -> float:
    """Of any angle of any obstacle in one frame, in degrees."""
    return max((float(np.abs(np.diff(np.array(section.tracks["rotation"]), axis=0)).max())
                for section, _ in plan.obstacles), default=0)
