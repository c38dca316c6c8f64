"""idTracker's trajectories.txt, and idtracker.ai's trajectories.csv."""

import re
from typing import Optional

import numpy as np

from .._arguments import PathLike
from .._records import Records
from ._reader import Reader
from ._table import make_table

COORDINATE = re.compile(r"(?:# *)?([xy])[ _]?(\d{1,9})", re.IGNORECASE)  # NumPy puts # before a header


def _is_header(cells: list[str]) -> bool:
    return sum(bool(COORDINATE.fullmatch(cell)) for cell in cells) >= 2


def _find_fish(reader: Reader) -> dict[int, list[int]]:
    """The columns of x and y, by the fish's number."""
    found: dict[tuple[str, int], int] = {}
    for column, cell in enumerate(reader.header):
        match = COORDINATE.fullmatch(cell)
        if match and found.setdefault((match[1].lower(), int(match[2])), column) != column:
            raise reader.error(reader.line, f"there are two columns named {cell!r}")
    try:
        return {fish: [found["x", fish], found["y", fish]] for fish in sorted({fish for _, fish in found})}
    except KeyError as error:
        raise reader.error(reader.line, "there is no column {}{}".format(*error.args[0])) from None


def read_idtracker(path: PathLike, *, scale: float = 1, frame_rate: Optional[float] = None,
                   encoding: str = "utf-8-sig") -> Records:
    """Reads idTracker's trajectories.txt or idtracker.ai's trajectories.csv into a table.

    Args:
        scale: the length of a pixel, in meters.
        frame_rate: frames a second. It gives `time`, in place of the file's own, which is rounded.

    Each `id` is the number in the file's header, and frames count from 0.
    """
    reader = Reader(path, encoding, _is_header, "idTracker's has the columns X1, Y1, X2, Y2 and so on")
    fish = _find_fish(reader)
    names = [cell.lower().lstrip("# ") for cell in reader.header]
    clock = [column for column, name in enumerate(names) if name in ("time", "seconds")][:1]
    counter = [names.index("frame")] if "frame" in names else []
    values, lines = reader.numbers(clock + counter + sum(fish.values(), []))
    if clock or counter:
        is_used = ~np.isnan(values).all(axis=1)
        values, lines = values[is_used], np.compress(is_used, lines).tolist()
    frames = reader.frames(values[:, len(clock)], lines) if counter else np.arange(len(lines), dtype=np.int64)
    times = values[:, 0] if clock and np.isfinite(values[:, 0]).any() else None
    positions = values[:, len(clock + counter):].reshape(-1, len(fish), 2)
    return make_table(frames, times, list(fish), positions, scale, frame_rate)
