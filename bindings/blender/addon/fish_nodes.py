"""The geometry nodes that turn a cache's rows into swimming fish. cache.py describes the rows."""

import math
from typing import Any

from . import cache
from .nodes import Node, Operand, Socket, Tree, geometry_group

TWIST, FIN_LAG = 1.2, 4.5  # as in glsl/render/spine.h
MAX_OFFSET = 1  # in frames: how far fish swim on before and after the cache, for the shutter's sake


def _row(tree: Tree, rows: Socket, number: Operand) -> Socket:
    position = tree.node("GeometryNodeInputPosition")[0]
    return tree.node("GeometryNodeSampleIndex", {"Geometry": rows, "Value": position, "Index": number},
                     data_type="FLOAT_VECTOR", domain="POINT")[0]


def _bend(tree: Tree, given: Node) -> Socket:
    """`bend` of glsl/render/spine.h. The nose is at Y = -0.5."""
    phase, stroke, curve = _row(tree, given["Poses"], given["Row"]).xyz()
    beats = _row(tree, given["Poses"], given["Row"] + 1).xyz()[0]
    sweep, curve = stroke * given["Sweep"] * given["Bend"], curve * given["Bend"]
    wave_number = 2 * math.pi * given["Waves"]
    x, y, z = tree.node("GeometryNodeInputPosition")[0].xyz()
    along = y + 0.5
    square, stiff, supple = along * along, sweep * given["Stiffness"], sweep * (1 - given["Stiffness"])
    size = supple * (0.2 - 0.8 * along + 1.6 * square) + stiff * (0.08 - 0.3 * along + 1.22 * square * square)
    growth = supple * (3.2 * along - 0.8) + stiff * (4.88 * square * along - 0.3)
    lag = FIN_LAG * square * tree.math("ABSOLUTE", z)
    angle = wave_number * along + lag - 2 * math.pi * (phase + beats * given["Offset"])
    sine, cosine = tree.math("SINE", angle), tree.math("COSINE", angle)
    left = size * sine + 0.5 * curve * y * y
    slope = growth * sine + size * wave_number * cosine + curve * y
    offset = tree.vector(left * (1 + TWIST * z), (0 - slope) * x, 0)
    return tree.node("GeometryNodeSetPosition", {"Geometry": given["Mesh"], "Offset": offset})[0]


def _choose_mesh(tree: Tree, given: Node) -> Socket:
    """The user's mesh, turned, centered and one unit long; or if it has no faces, the built-in body."""
    source = tree.node("GeometryNodeObjectInfo", {"Object": given["Fish"]})
    mesh = tree.node("GeometryNodeRealizeInstances", {0: source["Geometry"]})[0]
    mesh = tree.node("GeometryNodeSeparateComponents", {0: mesh})["Mesh"]
    mesh = tree.node("GeometryNodeTransform",
                     {0: mesh, "Rotation": given["Turn"], "Scale": source["Scale"]})[0]
    bounds = tree.node("GeometryNodeBoundBox", {0: mesh})
    length = (bounds["Max"] - bounds["Min"]).xyz()[1]
    mesh = tree.node("GeometryNodeTransform", {
        0: mesh, "Translation": (bounds["Min"] + bounds["Max"]) * -0.5 / length,
        "Scale": tree.math("DIVIDE", 1, length)})[0]
    faces = tree.node("GeometryNodeAttributeDomainSize", {0: mesh})["Face Count"]
    is_viewport = tree.node("GeometryNodeIsViewport")[0]
    body = tree.switch("OBJECT", is_viewport, given["Viewport Body"], given["Body"])
    return tree.switch("GEOMETRY", faces * length, mesh,
                       tree.node("GeometryNodeObjectInfo", {"Object": body})["Geometry"])


def _euler(tree: Tree, packed: Socket, turn: Socket) -> Socket:
    """A cached orientation after a further small turn. These angles have no singular case."""
    w, xyz, half = 1 - tree.math("DOT_PRODUCT", packed, packed), packed * 2, turn * 0.5
    w, xyz = w - tree.math("DOT_PRODUCT", half, xyz), xyz + half * w + tree.math("CROSS_PRODUCT", half, xyz)
    x, y, z = xyz.xyz()
    pairs = (x + z, w - y), (z - x, w + y)
    mean, difference = (tree.math("ARCTAN2", *pair) for pair in pairs)
    below, above = (tree.math("LENGTH", tree.vector(*pair, 0)) for pair in pairs)
    return tree.vector(mean - difference, 2 * tree.math("ARCTAN2", above, below) - math.pi / 2,
                       mean + difference)


def _place(tree: Tree, given: Node) -> Socket:
    count, offset = given["Count"], given["Offset"]
    index = tree.node("GeometryNodeInputIndex")[0]

    def column(number: int) -> Socket:
        return _row(tree, given["Rows"], index + (given["First Row"] + count * number))

    length, pose, mood = column(cache.STATE).xyz()
    points = tree.node("GeometryNodePoints", {
        "Count": count * tree.switch("FLOAT", tree.node("GeometryNodeIsViewport")[0], given["Share"], 1),
        "Position": column(cache.POSITION) + column(cache.TRAVEL) * offset})[0]
    # A fish that jumps gets another id, so that a renderer draws no streak from its old place.
    jumped = tree.math("GREATER_THAN", mood, 1.5)
    points = tree.node("GeometryNodeSetID", {"Geometry": points, "ID": index + count * jumped})[0]
    for name, value in ("phase", tree.math("FRACT", pose)), ("alarm", mood - 2 * jumped):
        points = tree.node("GeometryNodeStoreNamedAttribute", {0: points, "Name": name, "Value": value},
                           data_type="FLOAT", domain="POINT")[0]
    return tree.node("GeometryNodeInstanceOnPoints", {
        "Points": points, "Selection": length, "Instance": given["Poses"], "Pick Instance": True,
        "Instance Index": tree.math("FLOOR", pose), "Scale": length,
        "Rotation": _euler(tree, column(cache.ORIENTATION), column(cache.SPIN) * offset)})[0]


MESH_INPUTS = {"Fish": "Object", "Turn": "Vector", "Body": "Object", "Viewport Body": "Object"}
BEND_INPUTS = {"Sweep": "Float", "Waves": "Float", "Stiffness": "Float", "Bend": "Float"}


def swimming(poses: int) -> Any:
    """For the object that reads the cache: fish in the world's space."""
    def build(tree: Tree, given: Node) -> Socket:
        def use(group: Any, inputs: dict[str, Any]) -> Socket:
            return tree.node("GeometryNodeGroup", inputs, node_tree=group)[0]

        choose = geometry_group("Shoal Mesh", MESH_INPUTS, _choose_mesh)
        bend = geometry_group("Shoal Bend", {"Mesh": "Geometry", "Poses": "Geometry", "Row": "Int",
                                             "Offset": "Float", **BEND_INPUTS}, _bend)
        place = geometry_group("Shoal Place", {"Rows": "Geometry", "Poses": "Geometry", "First Row": "Int",
                                               "Count": "Int", "Offset": "Float", "Share": "Float"}, _place)
        first_fish = cache.FIRST_POSE_ROW + cache.ROWS_PER_POSE * poses
        # Sampling a mesh can copy it, so the many samples of poses are taken from a short table.
        table = tree.node("GeometryNodePoints", {
            "Count": first_fish,
            "Position": _row(tree, given["Rows"], tree.node("GeometryNodeInputIndex")[0])})[0]
        frame, count, _ = _row(tree, table, 0).xyz()
        offset = tree.node("GeometryNodeInputSceneTime")["Frame"] - frame
        offset = tree.math("MINIMUM", tree.math("MAXIMUM", offset, -MAX_OFFSET), MAX_OFFSET)
        shared = {"Mesh": use(choose, {name: given[name] for name in MESH_INPUTS}), "Poses": table,
                  "Offset": offset, **{name: given[name] for name in BEND_INPUTS}}
        bent = [use(bend, {**shared, "Row": row})
                for row in range(cache.FIRST_POSE_ROW, first_fish, cache.ROWS_PER_POSE)]
        return use(place, {"Rows": given["Rows"], "First Row": first_fish, "Count": count, "Offset": offset,
                           "Poses": tree.node("GeometryNodeGeometryToInstance", {0: bent})[0],
                           "Share": given["Share"]})

    return geometry_group(f"Shoal Swim, {poses} Poses",
                          {"Rows": "Geometry", **MESH_INPUTS, **BEND_INPUTS, "Share": "Float"}, build)


def school() -> Any:
    """For the school: those fish, which stay where they were baked however the school is transformed."""
    def build(tree: Tree, given: Node) -> Socket:
        fish = tree.node("GeometryNodeObjectInfo", {"Object": given["Cache"]}, transform_space="RELATIVE")
        return tree.node("GeometryNodeJoinGeometry", {0: [given["Outline"], fish["Geometry"]]})[0]

    return geometry_group("Shoal School", {"Outline": "Geometry", "Cache": "Object"}, build)
