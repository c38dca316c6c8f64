"""Reads objects as Blender evaluates them, whether or not they are hidden.

Blender evaluates only what something visible needs. So each object gets a probe in the scene for a while,
whose nodes take its geometry, with modifiers applied and instances made real.
"""

from typing import Any, NamedTuple

import bpy
import numpy as np

from . import nodes, playback
from .nodes import Node, Socket, Tree
from .space import Array

NAME = "Shoal Probe"


class Shape(NamedTuple):
    """In the object's own space."""

    points: Array
    indices: Array  #: rows of three for triangles, or of two for edges


def _build(tree: Tree, given: Node) -> Socket:
    source = tree.node("GeometryNodeObjectInfo", {"Object": given["Object"]})
    parts = tree.node("GeometryNodeSeparateComponents",
                      {0: tree.node("GeometryNodeRealizeInstances", {0: source["Geometry"]})[0]})
    lines = tree.node("GeometryNodeCurveToMesh", {0: parts["Curve"]})[0]
    return tree.node("GeometryNodeJoinGeometry", {0: [parts["Mesh"], lines]})[0]


def _array(items: Any, name: str, dtype: type, width: int) -> Array:
    values: Array = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


class Probes:
    """`close` leaves the file as it was."""

    def __init__(self, scene: Any) -> None:
        self._scene = scene
        self._group = nodes.geometry_group(NAME, {"Geometry": "Geometry", "Object": "Object"}, _build)
        self._probes: dict[Any, Any] = {}
        self._center_lines: dict[Any, Any] = {}
        self._temporary = [self._group]
        self._hidden: list[Any] = []
        self._linked: list[Any] = []
        # Playing the earlier bake in each frame would cost more than the new one.
        players = [other for other in bpy.data.objects if playback.TAG in other and not other.library]
        self._paused = [modifier for player in players for modifier in player.modifiers
                        if modifier.show_viewport]
        for modifier in self._paused:
            modifier.show_viewport = False

    def watch(self, source: Any) -> None:
        if source not in self._probes:
            probe = self._probes[source] = bpy.data.objects.new(NAME, bpy.data.meshes.new(NAME))
            self._temporary += [probe, probe.data]
            probe.display_type = "BOUNDS"
            modifier = probe.modifiers.new("Probe", "NODES")
            modifier.node_group = self._group
            nodes.set_inputs(modifier, {"Object": source})
            self._scene.collection.objects.link(probe)

    def show(self, source: Any) -> None:
        """The animation of an object's settings is evaluated only while it is visible itself."""
        if source.hide_viewport:
            source.hide_viewport = False
            self._hidden.append(source)
        if not source.visible_get() and self._scene.collection not in source.users_collection:
            self._scene.collection.objects.link(source)
            self._linked.append(source)

    def watch_line(self, source: Any) -> None:
        """A curve with a bevel or a fill is a surface, so a copy without them stands in."""
        self.watch(source)
        if source.type == "CURVE" and source not in self._center_lines:
            copy = self._center_lines[source] = source.copy()
            curve = copy.data = source.data.copy()
            self._temporary += [copy, curve]
            curve.dimensions, curve.bevel_mode = "3D", "ROUND"
            curve.bevel_depth = curve.extrude = curve.offset = 0
            self.watch(copy)

    def _mesh(self, source: Any, depsgraph: Any) -> Any:
        return self._probes[source].evaluated_get(depsgraph).data

    def bounds(self, source: Any, depsgraph: Any) -> Array:
        return np.array(self._probes[source].evaluated_get(depsgraph).bound_box)

    def surface(self, source: Any, depsgraph: Any) -> Shape:
        mesh = self._mesh(source, depsgraph)
        mesh.calc_loop_triangles()
        return Shape(_array(mesh.vertices, "co", np.float32, 3),
                     _array(mesh.loop_triangles, "vertices", np.int32, 3))

    def line(self, source: Any, depsgraph: Any) -> Shape:
        mesh = self._mesh(self._center_lines.get(source, source), depsgraph)
        return Shape(_array(mesh.vertices, "co", np.float32, 3), _array(mesh.edges, "vertices", np.int32, 2))

    def close(self) -> None:
        bpy.data.batch_remove(self._temporary)
        for modifier in self._paused:
            modifier.show_viewport = True
        for source in self._hidden:
            source.hide_viewport = True
        for source in self._linked:
            self._scene.collection.objects.unlink(source)
