"""The Python package, which the build puts inside the add-on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import shoal
else:
    from . import _shoal as shoal

__all__ = ["Problem", "shoal"]


class Problem(Exception):
    """Something that the user can put right, in words for Blender's interface."""
