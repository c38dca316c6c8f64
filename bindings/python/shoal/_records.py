"""The library's arrays of structs, as NumPy's structured arrays."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi, _arguments

Records = NDArray[Any]


def _dtype(struct: Any) -> "np.dtype[np.void]":
    whole = np.dtype(struct)
    return np.zeros(0, whole)[[name for name in whole.names or () if name != "reserved"]].dtype


FISH = _dtype(_abi.Fish)
CATCH = _dtype(_abi.Catch)
VERTEX = _dtype(_abi.Vertex)


def copy_from(address: int, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """An array of the caller's own, from memory that the library will use again."""
    copy = np.empty(shape, dtype)
    if copy.size:
        ctypes.memmove(copy.ctypes.data, address, copy.nbytes)
    return copy


def from_columns(columns: dict[str, NDArray[Any]]) -> Records:
    """A structured array with these fields, broadcast against each other."""
    shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    records = np.empty(shape, [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        records[name] = column
    return records


def pack_fish(count: int, **fields: object) -> Records:
    """ShoalFish with these fields, each with a row for each fish."""
    fish = np.zeros(count, FISH)
    for name, value in fields.items():
        field = fish[name]
        field[...] = _arguments.array(name, value, field.dtype, field.shape)
    return fish
