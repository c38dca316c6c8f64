"""The long table: a row for each frame and fish."""

import csv
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _abi, _arguments
from .._errors import InputError
from .._records import Records, from_columns

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ROWS_AT_A_TIME = 65536


def make_table(frames: NDArray[np.int64], times: Optional[NDArray[np.float64]], ids: ArrayLike,
               positions: NDArray[np.float64], scale: float, frame_rate: Optional[float]) -> Records:
    """`positions` is (frames, fish, axes)."""
    if frame_rate is not None:
        times = frames / _arguments.positive("frame_rate", frame_rate)
    positions = positions * _arguments.positive("scale", scale)
    positions[np.isnan(positions).any(axis=2)] = np.nan
    columns: dict[str, NDArray[Any]] = {"frame": frames[:, None]}
    if times is not None:
        columns["time"] = times[:, None]
    columns["id"] = np.asarray(ids)
    columns.update(zip("xyz", np.moveaxis(positions, 2, 0)))
    return from_columns(columns)[np.argsort(frames)].ravel()


def _cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def write_csv(table: Records, path: _arguments.PathLike) -> None:
    """Writes a structured array as UTF-8 CSV, with enough digits to read back exactly.

    Text that starts with =, +, - or @ is written after an apostrophe, so that no spreadsheet runs it.
    """
    names = table.dtype.names if isinstance(table, np.ndarray) else None
    if not names or any(table.dtype[name].kind not in "iufbU" for name in names):
        raise _arguments.wrong_type("table", table, "a structured array with one number or string to a field")
    target = _abi.decode(_arguments.path("path", path))
    rows = table.ravel()
    try:
        with open(target, "w", encoding="utf-8", newline="") as file:
            # With text in quotes, a spreadsheet that splits at semicolons finds no formula within it.
            writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(map(_cell, names))
            for first in range(0, len(rows), ROWS_AT_A_TIME):
                writer.writerows(map(_cell, row) for row in rows[first:first + ROWS_AT_A_TIME].tolist())
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}") from None
