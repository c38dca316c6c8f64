"""Between Blender's space, in scene units with Z up, and Shoal's, in meters with y up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

# Turns a column from Blender's axes into Shoal's. A fish's nose, Shoal's +z, is Blender's -Y.
TO_SHOAL = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def meters_per_unit(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def shoal_axes(vectors: ArrayLike) -> Array:
    given = np.asarray(vectors, np.float64)
    return np.stack([given[..., 0], given[..., 2], 0 - given[..., 1]], axis=-1)


def blender_axes(vectors: Array) -> Array:
    return np.stack([vectors[..., 0], -vectors[..., 2], vectors[..., 1]], axis=-1)


@dataclass(frozen=True)
class Space:
    meters: float  #: in a scene unit
    origin: Array  #: Shoal's, in the scene

    def point(self, points: ArrayLike) -> Array:
        return self.vector(np.asarray(points) - self.origin)

    def vector(self, vectors: ArrayLike) -> Array:
        return shoal_axes(vectors) * self.meters
