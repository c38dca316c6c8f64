"""Keeps the keys of a school that the user has not set at Shoal's defaults, which go with the others.

The school notes each value that it is given here. A key that still has that value follows.
"""

import functools
import json
import math
from typing import Any

from . import keys
from .library import shoal

ALWAYS_GIVEN = {"count", "length", "model"}
START_VOLUME = 3  # for each fish, in cubic lengths: about that of a calm school

_is_writing = False


def _value(species: Any, name: str) -> Any:
    value = getattr(species, name)
    return value if isinstance(value, (int, float, str)) else list(value)


def can_follow(key: shoal.Key) -> bool:
    return key.name not in ALWAYS_GIVEN | keys.LOOKS and not keys.is_optional(key) and key.type != "path"


def following(settings: Any) -> set[str]:
    """The keys that are at their defaults."""
    noted = json.loads(settings.defaults or "{}")
    return {name for name, key in keys.of("species").items() if can_follow(key) and (
        not settings.species.is_property_set(name) or noted.get(name) == _value(settings.species, name))}


@functools.lru_cache(maxsize=16)
def _ask_library(given: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
    settings = {f"fish.{name}": value for name, value in given}
    with shoal.World(text="[species fish]\ncount = 0", settings=settings, backend="cpu", threads=1,
                     warn=lambda _: None) as world:
        return {name: world.get(f"fish.{name}") for name in keys.of("species")}


def _defaults(values: dict[str, Any], followers: set[str]) -> dict[str, Any]:
    given = {name: value for name, value in values.items()
             if name not in followers | keys.LOOKS | {"count", "spawn_radius", "spawn_size"}}
    found = dict(_ask_library(tuple(given.items())))
    if given.get("cruise_speed"):  # Shoal applies this as it runs
        pace = given["cruise_speed"] / _ask_library((("length", given["length"]),))["cruise_speed"]
        found.update(min_speed=found["min_speed"] * pace, max_speed=found["max_speed"] * pace)
    side = values["length"] * (START_VOLUME * max(values["count"], 1)) ** (1 / 3)
    found.update(spawn_size=(side,) * 3, spawn_radius=side * (0.75 / math.pi) ** (1 / 3))
    return found


def is_writing() -> bool:
    return _is_writing


def refresh(settings: Any, meters: float) -> None:
    global _is_writing
    followers = following(settings)
    try:
        found = _defaults(keys.read(settings.species, "species", meters), followers)
    except shoal.InputError:
        return  # the keys contradict each other for now, and a bake says how
    _is_writing = True
    try:
        for name in followers:
            if found[name] is not None:
                key = keys.of("species")[name]
                setattr(settings.species, name, keys.to_blender(key, found[name], meters))
    finally:
        _is_writing = False
    settings.defaults = json.dumps({name: _value(settings.species, name) for name in sorted(followers)})
