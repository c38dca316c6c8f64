"""Checks arguments on their way to C, where ctypes would wrap a number and cut a string short."""

import numbers
import os
import reprlib
from typing import Any, Mapping, Union

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InputError, InputTypeError

PathLike = Union[str, "os.PathLike[str]"]
MAX_UINT32 = 2**32 - 1


def wrong_type(name: str, value: object, wanted: str) -> InputTypeError:
    return InputTypeError(f"`{name}` is {reprlib.repr(value)}; it takes {wanted}")


def text(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise wrong_type(name, value, "a string")
    if "\0" in value:
        raise InputError(f"`{name}` holds a NUL character")
    try:
        return value.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise InputError(f"`{name}` is not valid Unicode") from None


def path(name: str, value: object) -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise wrong_type(name, value, "a path")
    return text(name, os.fsdecode(value))


def mapping(name: str, value: object) -> Mapping[str, object]:
    if value is not None and not isinstance(value, Mapping):
        raise wrong_type(name, value, "a dict")
    return value or {}


def columns(value: object) -> bytes:
    """As --columns takes them."""
    return b",".join(text("columns", role) + b"=" + text("columns", header)
                     for role, header in mapping("columns", value).items())


def choice(name: str, value: object, choices: tuple[str, ...]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"`{name}` is {reprlib.repr(value)}; it takes {' | '.join(choices)}")
    return choices.index(value)


def integer(name: str, value: object, low: int = 0, high: int = MAX_UINT32) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, value, "an integer")
    if not low <= int(value) <= high:
        raise InputError(f"`{name}` is {value}; it takes {low} to {high}")
    return int(value)


def number(name: str, value: object) -> float:
    return float(array(name, value, np.float64, ()))


def positive(name: str, value: object) -> float:
    if number(name, value) <= 0:
        raise InputError(f"`{name}` is {value}; it must be above 0")
    return number(name, value)


def array(name: str, value: Any, dtype: DTypeLike, shape: "tuple[int | None, ...]") -> NDArray[Any]:
    """A contiguous copy, which no other thread can change. None in `shape` stands for any length."""
    whole = np.issubdtype(dtype, np.integer)
    wanted = ("integers" if whole else "numbers") if shape else "a number"
    try:
        given = np.asarray(value)
    except (TypeError, ValueError):
        raise wrong_type(name, value, f"{wanted}, in rows of one length") from None
    if given.size and given.dtype.kind not in ("iu" if whole else "iuf"):
        raise wrong_type(name, value, wanted)
    if given.ndim != len(shape) or any(n not in (None, has) for n, has in zip(shape, given.shape)):
        raise InputError(f"`{name}` has the shape {given.shape}; it takes {str(shape).replace('None', 'N')}")
    with np.errstate(all="ignore"):
        copy: NDArray[Any] = given.astype(dtype, order="C")
    good = copy == given if whole else np.isfinite(copy)
    if not good.all():
        index = np.argwhere(~good)[0].tolist() if shape else []
        raise InputError(f"`{name}{index or ''}` is {given[tuple(index)]}; it takes "
                         + (f"0 to {MAX_UINT32}" if whole else f"a finite {copy.dtype}"))
    return copy
