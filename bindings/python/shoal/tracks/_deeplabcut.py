"""DeepLabCut's CSV, of one animal or several."""

from typing import Optional, Sequence, Union

import numpy as np

from .. import _arguments
from .._errors import InputError
from .._records import Records
from ._reader import Reader
from ._table import make_table

SCENERY = "single"  # the individual that holds the points which belong to no animal


def _is_header(cells: list[str]) -> bool:
    return {"coords", "x", "y"} <= {cell.lower() for cell in cells}


def _find_columns(reader: Reader) -> dict[tuple[str, str, str], int]:
    """By individual, body part and coordinate."""
    coords = [cell.lower() for cell in reader.header]
    label = coords.index("coords")
    rows = {row[label].lower(): row + [""] * len(coords) for row in reader.above if len(row) > label}
    if "bodyparts" not in rows:
        raise reader.error(reader.line, "there is no row `bodyparts` above `coords`")
    found: dict[tuple[str, str, str], int] = {}
    individuals = rows.get("individuals", ["0"] * len(coords))
    for column, key in enumerate(zip(individuals, rows["bodyparts"], coords)):
        if key[2] in ("x", "y", "z", "likelihood"):
            if not all(key):
                raise reader.error(reader.line, f"column {column + 1} lacks its individual or its body part")
            if found.setdefault(key, column) != column:
                raise reader.error(reader.line, f"there are two columns for {key[2]} of {key[1]!r}")
    return {key: column for key, column in found.items() if key[0] != SCENERY} or found


def _choose_parts(name: str, wanted: object, known: list[str]) -> list[str]:
    chosen = known if wanted is None else [wanted] if isinstance(wanted, str) else wanted
    if not isinstance(chosen, (list, tuple)) or not chosen or any(part not in known for part in chosen):
        raise InputError(f"`bodyparts` is {wanted!r}; {name} has {', '.join(map(repr, known))}")
    return list(chosen)


def read_deeplabcut(path: _arguments.PathLike, *, bodyparts: Union[str, Sequence[str], None] = None,
                    min_likelihood: float = 0, scale: float = 1, frame_rate: Optional[float] = None,
                    encoding: str = "utf-8-sig") -> Records:
    """Reads DeepLabCut's predictions, of one animal or several and in 2D or 3D, into a table.

    Args:
        bodyparts: the part that is a fish's position, or several for their mean; all if left out.
        min_likelihood: a part below this is not found. A fish that lacks one of `bodyparts` has a gap,
            since the mean of the rest would jump.
        scale: the length of a pixel, in meters.
        frame_rate: frames a second, which gives `time`.

    Each `id` is an individual's name, or "0" in a file with none.
    """
    if not 0 <= _arguments.number("min_likelihood", min_likelihood) <= 1:
        raise InputError(f"`min_likelihood` is {min_likelihood}; it takes 0 to 1")
    reader = Reader(path, encoding, _is_header, "DeepLabCut's has rows that start with scorer, bodyparts "
                    "and coords")
    found = _find_columns(reader)
    ids, known, coords = (list(dict.fromkeys(level)) for level in zip(*found))
    parts = _choose_parts(reader.name, bodyparts, known)
    axes = ["x", "y", "z"] if "z" in coords else ["x", "y"]
    rated = ["likelihood"] if "likelihood" in coords or min_likelihood > 0 else []
    try:
        columns = [found[fish, part, coord] for fish in ids for part in parts for coord in axes + rated]
    except KeyError as error:
        raise reader.error(reader.line, "there is no column for {2} of {1!r} of individual {0!r}"
                           .format(*error.args[0])) from None

    values, lines = reader.numbers([[cell.lower() for cell in reader.header].index("coords"), *columns])
    is_used = ~np.isnan(values).all(axis=1)
    frames = reader.frames(values[is_used, 0], np.compress(is_used, lines).tolist())
    points = values[is_used, 1:].reshape(-1, len(ids), len(parts), len(axes + rated))
    if rated:
        # A part that was not found may have -1 throughout. One with no likelihood passes only 0.
        points[np.nan_to_num(points[..., -1]) < min_likelihood] = np.nan
    return make_table(frames, None, ids, points[..., :len(axes)].mean(axis=2), scale, frame_rate)
