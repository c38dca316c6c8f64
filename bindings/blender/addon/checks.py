"""What is wrong with a scene, found quickly enough for a panel to show it."""

import os
from typing import Any, Optional

from . import body, cache, playback, schools, storage
from .library import Problem
from .roles import ROLES

PATH_TYPES = {"CURVE", "CURVES", "MESH"}


def _is_bare_mesh(candidate: Any) -> bool:
    return (candidate.type == "MESH" and not candidate.data.polygons and not candidate.modifiers
            and not candidate.data.is_editmode)


def _is_in(scene: Any, candidate: Any) -> bool:
    return bool(scene.objects.get(candidate.name) == candidate or scene in candidate.users_scene)


def link_problem(link: Any, scene: Any) -> Optional[str]:
    role, other = ROLES[link.role].label, link.object
    if other is None:
        return f'{role} "{link.object_name}" is missing' if link.object_name else f"{role} has no object"
    if not _is_in(scene, other):
        return f'{role} "{other.name}" is missing from the scene'
    if other == link.id_data:
        return f'{role} "{other.name}" is the school itself'
    if link.role in ("OBSTACLE", "PATH") and schools.is_school(other):
        return f'{role} "{other.name}" is a school'
    if link.role == "OBSTACLE" and (_is_bare_mesh(other) or not schools.can_be_fish(other)):
        return f'{role} "{other.name}" has no faces'
    if link.role == "PATH" and other.type not in PATH_TYPES:
        return f'{role} "{other.name}" is not a curve'
    return None


def fish_problem(school: Any) -> Optional[str]:
    fish = school.shoal.fish
    if fish is None and school.shoal.fish_name:
        return f'Fish mesh "{school.shoal.fish_name}" is missing'
    if fish is not None and (_is_bare_mesh(fish) or not schools.can_be_fish(fish)):
        return f'Fish mesh "{fish.name}" has no faces'
    try:
        playback.turn_of(school)
        body.look_of(school)
    except Problem as problem:
        return str(problem)
    return None


def tank_problem(scene: Any) -> Optional[str]:
    settings = scene.shoal
    if settings.world.walls == "open":
        return None
    if settings.tank is None:
        return f'Tank "{settings.tank_name}" is missing' if settings.tank_name else None
    is_there = _is_in(scene, settings.tank)
    return None if is_there else f'Tank "{settings.tank.name}" is missing from the scene'


def school_problems(school: Any, scene: Any) -> list[str]:
    """Those that stop a bake."""
    found = [fish_problem(school)]
    found += [link_problem(link, scene) for link in school.shoal.links if link.enabled]
    if school.shoal.species.count > cache.MAX_FISH:
        found.append(f"A school takes up to {cache.MAX_FISH:,} fish; add another for more")
    return [problem for problem in found if problem]


def cache_problem(school: Any) -> Optional[str]:
    player = playback.player_of(school)
    if player is None:
        return None
    try:
        size = os.path.getsize(storage.path_of(playback.reader_of(player)))
    except OSError:
        return "The cache is missing. Bake again"
    return None if size == playback.layout_of(player).file_size else "The cache is damaged. Bake again"


def require_bakeable(scene: Any) -> None:
    found = schools.in_scene(scene)
    if not found:
        raise Problem("The scene has no school. Add one with Add > Fish School")
    problems = [f'School "{school.name}": {problem}' for school in found
                for problem in school_problems(school, scene)]
    if problem := tank_problem(scene):
        problems.append(problem)
    if problems:
        raise Problem("\n".join(problems))
    for school in found:
        body.model(body.look_of(school))
