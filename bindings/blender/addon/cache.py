"""A school's cache: a PC2 file, which Blender's Mesh Cache modifier reads with no help from Python.

PC2 holds three floats for each vertex and frame. Here a vertex is a row, in the scene's axes and units:

    1 row        the frame's number, the count of fish, 0
    each pose    phase, stroke, curve; and then beats a frame, 0, 0
    each fish    position
    each fish    travel in a frame
    each fish    orientation: the quaternion's xyz / (1 + w)
    each fish    spin, in radians a frame
    each fish    length, or 0 if it is absent; pose + phase; alarm, + 2 after an odd number of jumps

A pose is a bent copy of the fish's mesh, which all fish that are bent about so share. The modifier takes
the nearest frame, and the nodes go on from there by the rates. So nothing is interpolated across a jump.
"""

import struct
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from .space import Array, Space, blender_axes

HEADER = struct.Struct("<12siiffi")
FIRST_POSE_ROW, ROWS_PER_POSE = 1, 2
ROWS_PER_FISH = 5
POSITION, TRAVEL, ORIENTATION, SPIN, STATE = range(ROWS_PER_FISH)
MAX_FISH = 3_000_000  # the nodes count rows in floats, which are exact up to 2^24
MAX_CURVE = 1.3  # radians a length, as in glsl/render/fish.vert
MAX_PHASE = np.float32(0.999)  # which stays below 1 when a pose's number is added


@dataclass(frozen=True)
class Layout:
    count: int
    phases: int
    turns: int
    first_frame: int
    frames: int

    @property
    def poses(self) -> int:
        """In a small school, each fish has its own."""
        return max(1, min(self.count, self.phases * self.turns))

    @property
    def rows(self) -> int:
        return FIRST_POSE_ROW + ROWS_PER_POSE * self.poses + ROWS_PER_FISH * self.count

    @property
    def file_size(self) -> int:
        return HEADER.size + 12 * self.rows * self.frames


def _norm(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


class Writer:
    def __init__(self, file: BinaryIO, layout: Layout, space: Space, frame_time: float) -> None:
        self._file, self._layout, self._space, self._frame_time = file, layout, space, frame_time
        self._frame = layout.first_frame
        self._jumps_are_odd = np.zeros(layout.count, bool)
        self._rows = np.zeros((layout.rows, 3), "<f4")
        first_fish = FIRST_POSE_ROW + ROWS_PER_POSE * layout.poses
        self._poses = self._rows[FIRST_POSE_ROW:first_fish].reshape(layout.poses, 3 * ROWS_PER_POSE)
        self._fish = self._rows[first_fish:].reshape(ROWS_PER_FISH, layout.count, 3)
        file.write(HEADER.pack(b"POINTCACHE2", 1, layout.rows, layout.first_frame, 1, layout.frames))

    def write(self, fish: Array, later: Array, current: Array, cruise_speed: float) -> None:
        """Adds a frame, from the school's shoal.FISH then and a frame later."""
        units = 1 / self._space.meters
        velocity, quaternion, length = (np.ascontiguousarray(fish[name])
                                        for name in ("velocity", "orientation", "length"))
        spin = fish["spin"] * np.float32(np.pi / 180)
        travel = (velocity + current.astype(np.float32)) * np.float32(self._frame_time)
        w = quaternion[:, 3:]
        self._rows[0] = self._frame, len(fish), 0
        self._fish[POSITION] = blender_axes(fish["position"]) * units + self._space.origin
        self._fish[TRAVEL] = blender_axes(travel) * units
        self._fish[ORIENTATION] = blender_axes(quaternion) / (w + np.copysign(np.float32(1), w))
        self._fish[SPIN] = blender_axes(spin) * self._frame_time

        phase = np.ascontiguousarray(fish["phase"])
        speed = _norm(velocity)
        effort = speed / np.maximum(np.float32(cruise_speed), 1e-3 * length)
        beat = later["phase"] - phase
        pose = self._assign_poses(phase, beat + (beat < 0), 0.25 + 1.1 * effort / (effort + 0.5),
                                  _curve(quaternion, spin, length, speed))
        state = self._fish[STATE]
        state[:, 0] = length * fish["present"] * units
        state[:, 1] = pose + np.minimum(phase, MAX_PHASE)
        state[:, 2] = fish["alarm"] + np.float32(2) * self._jumps_are_odd
        self._file.write(self._rows.data)

        missed = _norm((later["position"] - fish["position"]).astype(np.float32) - travel)
        self._jumps_are_odd ^= missed > length / 2 + (speed + _norm(later["velocity"])) * self._frame_time
        self._frame += 1

    def _assign_poses(self, phase: Array, beat: Array, stroke: Array, curve: Array) -> Array:
        """Fills the table of poses, each with the mean of its fish, and returns each fish's."""
        layout = self._layout
        if layout.count <= layout.poses:
            pose = np.arange(layout.count)
            self._poses[:layout.count, 0] = phase
        else:
            turn = np.rint((curve / MAX_CURVE + 1) * ((layout.turns - 1) / 2)).astype(np.intp)
            pose = np.rint(phase * layout.phases).astype(np.intp) % layout.phases + layout.phases * turn
            self._poses[:, 0] = np.arange(layout.poses) % layout.phases / layout.phases
        members = np.maximum(np.bincount(pose, minlength=layout.poses), 1)
        for column, values in enumerate((stroke, curve, beat), 1):
            self._poses[:, column] = np.bincount(pose, values, layout.poses) / members
        return pose


def _curve(quaternion: Array, spin: Array, length: Array, speed: Array) -> Array:
    """Of the path about the fish's own back, in radians a length."""
    x, y, z, w = quaternion.T
    yaw_rate = 2 * (spin[:, 0] * (x * y - w * z) + spin[:, 1] * (0.5 - x * x - z * z)
                    + spin[:, 2] * (y * z + w * x))
    curve: Array = np.clip(yaw_rate * length / np.maximum(speed, 1e-6), -MAX_CURVE, MAX_CURVE)
    return curve
