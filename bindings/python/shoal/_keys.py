"""Scene keys, and their values as Python's types."""

import itertools
import os
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Optional

import numpy as np

from . import _abi, _arguments
from ._errors import InputError


@dataclass(frozen=True)
class Key:
    """A key that a scene can have, as `shoal keys` lists it."""

    section: str  #: its kind, as "world" or "species"
    name: str
    type: str  #: number, integer, vector, factors, names, choice, switch, path or points
    unit: str
    help: str
    default: Optional[str]  #: as a scene writes it, for a fish of 0.2 m; None if the help says
    choices: tuple[str, ...]
    minimum: float
    maximum: float
    timed: bool  #: whether it takes NAME.KEY@SECONDS


def keys() -> list[Key]:
    """All keys that a scene can have."""
    found: list[Key] = []
    key = _abi.Key()
    while _abi.function("key")(len(found), key):
        choices = itertools.takewhile(bool, key.choices or ())
        found.append(Key(key.section.decode(), key.name.decode(), _abi.KEY_TYPES[key.type],
                         key.unit.decode(), key.help.decode(),
                         key.default_value and key.default_value.decode(),
                         tuple(choice.decode() for choice in choices), key.least, key.most, key.timed))
    return found


def format_value(key: str, value: Any) -> str:
    """As a scene's file has it."""
    if isinstance(value, (str, os.PathLike)):
        return _abi.decode(_arguments.path(key, value))
    if isinstance(value, (bool, np.bool_)):
        return "on" if value else "off"
    if isinstance(value, (list, tuple)) and all(isinstance(item, str) for item in value):
        return format_value(key, ", ".join(value) or "none")
    shape = np.array(value, dtype=object).shape
    numbers = _arguments.array(key, value, np.float64, (None, 3) if len(shape) > 1 else shape)
    return " | ".join(" ".join(repr(number).removesuffix(".0") for number in row)
                      for row in np.atleast_2d(numbers).tolist())


def format_setting(key: str, value: object) -> bytes:
    if b"=" in _arguments.text("key", key):
        raise InputError(f"`key` is {key!r}; it takes NAME.KEY, and the value apart")
    return _arguments.text(key, f"{key}={format_value(key, value)}")


def format_line(key: str, value: object) -> str:
    """A line of a section. Quotes keep a # or a ; in a path from starting a comment."""
    text = format_value(key, value)
    if "\n" in key + text or "\r" in key + text:
        raise InputError(f"`{key}` holds a line break")
    return f'\n{key} = "{text}"' if "#" in text or ";" in text else f"\n{key} = {text}"


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(float(Fraction(word) if "/" in word else word) for word in text.split())


def parse_value(kind: str, text: str) -> Any:
    if not text:
        return None
    if kind == "number":
        return _numbers(text)[0]
    if kind == "integer":
        return int(_numbers(text)[0])
    if kind in ("vector", "factors"):
        return (_numbers(text) * 3)[:3]
    if kind == "points":
        return [_numbers(point) for point in text.split("|")]
    return text == "on" if kind == "switch" else text
