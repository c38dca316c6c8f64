"""What a school and a scene store: Object.shoal and Scene.shoal."""

from typing import Any

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty,
                       PointerProperty, StringProperty)

from . import defaults, keys, playback, schools
from .library import Problem
from .roles import ROLE_ITEMS

STATIC: dict[str, Any] = {"options": set()}  # which cannot be animated


def _key_changed(group: Any, context: Any) -> None:
    if not defaults.is_writing() and schools.is_school(group.id_data):
        schools.refresh(group.id_data, context.scene)


def _look_changed(group: Any, context: Any) -> None:
    try:
        playback.update_look(group.id_data)
    except Problem:
        pass  # the fish keep their look, and the panel and the next bake say why


def _remember(pointer: str) -> Any:
    """Blender clears a pointer to a deleted object with no callback, so its name tells what is missing."""
    def update(group: Any, context: Any) -> None:
        chosen = getattr(group, pointer)
        setattr(group, f"{pointer}_name", chosen.name if chosen else "")
        if pointer == "fish":
            _look_changed(group, context)
    return update


def _group(name: str, annotations: dict[str, Any]) -> type:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": annotations})


Species = _group("ShoalSpecies", keys.properties(
    "species", lambda key: _look_changed if key.name in keys.LOOKS else _key_changed))
SECTIONS = {section: _group(f"Shoal{section.title()}", keys.properties(section))
            for section in ("world", "goal", "home", "path", "obstacle")}

Link = _group("ShoalLink", {
    "object": PointerProperty(name="Object", type=bpy.types.Object, update=_remember("object"),
                              poll=lambda link, other: other != link.id_data),
    "object_name": StringProperty(options={"HIDDEN"}),
    "role": EnumProperty(name="Role", description="What it is to the fish", items=ROLE_ITEMS, **STATIC),
    "enabled": BoolProperty(name="Enabled", description="Take it into the bake", default=True, **STATIC),
    "length": FloatProperty(name="Length", description="Fish take the object for a fish of this length",
                            default=2, min=0, unit="LENGTH", **STATIC),
    "hunts": BoolProperty(name="Hunts", default=True, **STATIC,
                          description="It hunts this school, whose Caught says what becomes of a catch"),
    "deforms": BoolProperty(name="Deforming", **STATIC,
                            description="Read its mesh anew in each frame, which makes the bake slower"),
    **{section: PointerProperty(type=group) for section, group in SECTIONS.items() if section != "world"},
})

School = _group("ShoalSchool", {
    "is_school": BoolProperty(options={"HIDDEN"}),
    "species": PointerProperty(type=Species),
    "defaults": StringProperty(options={"HIDDEN"}),
    "links": CollectionProperty(type=Link),
    "active_link": IntProperty(name="Active Object", **STATIC),
    "start_shape": EnumProperty(name="Shape", description="Where fish start and respawn", **STATIC,
                                items=[("BALL", "Ball", ""), ("BOX", "Box", "")], update=_key_changed),
    "start_aligned": BoolProperty(name="Aligned", default=True, update=_key_changed, **STATIC,
                                  description="All start toward the object's -Y, and not each its own way"),
    "fish": PointerProperty(name="Mesh", description="The object to draw in place of the built-in body",
                            type=bpy.types.Object, update=_remember("fish"),
                            poll=lambda _, other: schools.can_be_fish(other)),
    "fish_name": StringProperty(options={"HIDDEN"}),
    "bend": FloatProperty(name="Bend", description="How far fish bend as they swim; 0 keeps them rigid",
                          default=1, min=0, soft_max=2, update=_look_changed, **STATIC),
    "phases": IntProperty(name="Beat Poses", default=16, min=1, max=64, **STATIC,
                          description="The steps of the tail's beat. Each takes a mesh for each turn pose"),
    "turns": IntProperty(name="Turn Poses", default=5, min=1, max=9, **STATIC,
                         description="The steps of the body's curve, from a left turn to a right one"),
    "viewport_share": FloatProperty(name="In Viewport", subtype="PERCENTAGE", default=100, min=0, max=100,
                                    description="The share of the fish that the viewport shows",
                                    precision=0, update=_look_changed, **STATIC),
})

Scene = _group("ShoalScene", {
    "world": PointerProperty(type=SECTIONS["world"]),
    "tank": PointerProperty(name="Tank", type=bpy.types.Object, update=_remember("tank"),
                            description="The walls are this object's bounds, or else fitted to the schools",
                            poll=lambda _, other: not schools.is_school(other)),
    "tank_name": StringProperty(options={"HIDDEN"}),
    "preroll": IntProperty(name="Pre-Roll", min=0, max=100000, **STATIC,
                           description="Frames to simulate before the first, in which schools take shape"),
    "backend": EnumProperty(name="Device", description="What simulates. Each gives the same result", items=[
        ("AUTO", "Auto", "The GPU for a large school, if there is a graphics card"),
        ("CPU", "CPU", ""), ("GPU", "GPU", "It takes OpenGL 4.3, and falls back on the CPU")], **STATIC),
})

CLASSES = (Species, *SECTIONS.values(), Link, School, Scene)


def register() -> None:
    for group in CLASSES:
        bpy.utils.register_class(group)
    bpy.types.Object.shoal = PointerProperty(type=School)
    bpy.types.Scene.shoal = PointerProperty(type=Scene)


def unregister() -> None:
    del bpy.types.Scene.shoal
    del bpy.types.Object.shoal
    for group in reversed(CLASSES):
        bpy.utils.unregister_class(group)
