"""A Shoal scene in the making, and what to change in it as it runs. No text of the user's goes into it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

import numpy as np

from .space import Array, Space

SCENE_NAME = "scene"


@dataclass(frozen=True)
class Mesh:
    """An obstacle's, in Blender's axes. Many may share their arrays, so it is transformed when it is used."""

    points: Array
    triangles: Array
    transform: Array  #: 3 by 3, into Shoal's axes and meters

    def write_ply(self, path: Path) -> None:
        faces = np.empty(len(self.triangles), [("count", "u1"), ("corners", "<i4", 3)])
        faces["count"] = 3
        faces["corners"] = self.triangles[:, ::-1] if np.linalg.det(self.transform) < 0 else self.triangles
        header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(self.points)}\n"
                  "property float x\nproperty float y\nproperty float z\n"
                  f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
        path.write_bytes(header.encode() + (self.points @ self.transform.T).astype("<f4").tobytes()
                         + faces.tobytes())


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, (str, int)):
        return str(value)
    return " | ".join(" ".join(map(repr, row)) for row in np.atleast_2d(value).tolist())


@dataclass
class Section:
    kind: str
    name: str
    label: str  #: for messages
    tracks: dict[str, Sequence[Any]] = field(default_factory=dict)  #: a value for each frame, or just one

    def lines(self, frame_time: float) -> list[str]:
        lines = ["[world]" if self.kind == "world" else f"[{self.kind} {self.name}]"]
        for key, track in self.tracks.items():
            texts = [_text(value) for value in track]
            lines.append(f"{key} = {texts[0]}")
            lines += [f"{key}@{frame * frame_time!r} = {text}" for frame, text in enumerate(texts)
                      if frame and set(texts[frame - 1:frame + 2]) != {text}]
        return lines


@dataclass
class Plan:
    space: Space
    frame_time: float
    steps_per_frame: int = 1
    sections: list[Section] = field(default_factory=list)
    # For keys that cannot be timed: values by NAME.KEY, to set before stepping to a frame.
    changes: dict[int, dict[str, Any]] = field(default_factory=dict)
    obstacles: list[tuple[Section, Mesh]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, kind: str, label: str) -> Section:
        section = Section(kind, f"{kind}_{len(self.sections)}" if kind != "world" else kind, label)
        self.sections.append(section)
        return section

    def change(self, frame: int, section: Section, key: str, value: Any) -> None:
        self.changes.setdefault(frame, {})[f"{section.name}.{key}"] = value

    def text(self) -> str:
        return "\n".join(line for section in self.sections for line in section.lines(self.frame_time))

    def explain(self, message: str, label: str = "") -> str:
        """Shoal's message, with the user's objects in place of its lines and sections."""
        if place := re.match(rf"(?:{SCENE_NAME}|shoal_\w+)(?::(\d+))?: ", message):
            if place[1] and not label:
                owners = [section for section in self.sections for _ in section.lines(self.frame_time)]
                label = owners[min(int(place[1]), len(owners)) - 1].label
            message = message[place.end():]
        labels = {section.name: section.label for section in self.sections}
        message = re.sub(r"\b([a-z]+_\d+)(-\d+\.ply)?", lambda name: labels.get(name[1], name[0]), message)
        return message if message.startswith(label) else f"{label}: {message}"
