"""A species' mesh and skin."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._records import VERTEX, Records, copy_from


@dataclass(frozen=True, eq=False)
class Model:
    """A fish at rest, for another renderer: one length long, with its nose at z = 0.5."""

    vertices: Records  #: of shoal.VERTEX
    triangles: NDArray[np.uint32]  #: (N, 3), counterclockwise from outside
    textures: list[NDArray[np.uint8]]  #: each (height, width, 4): the skin, and then a mesh's own
    sweep: float  #: the tail's travel each way in swimming, in lengths
    waves: float  #: on the body
    stiffness: float  #: 0 where the whole body bends, and 1 where only the tail does


def copy_model(pointer: Any) -> Model:
    given = pointer.contents
    images = given.textures[:given.texture_count]
    return Model(copy_from(given.vertices, VERTEX, given.vertex_count),
                 copy_from(given.indices, np.uint32, given.triangle_count, 3),
                 [copy_from(image.pixels, np.uint8, image.height, image.width, 4) for image in images],
                 given.sweep, given.waves, given.stiffness)
