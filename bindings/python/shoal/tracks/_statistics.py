"""The statistics of recorded fish, from the code that measures simulated ones."""

import csv
import ctypes
import os
import tempfile
import warnings
from pathlib import Path
from typing import Mapping, Optional, Union

import numpy as np

from .. import _abi, _arguments
from .._errors import Error, InputWarning
from .._handle import checked
from .._records import Records, from_columns
from .._run import progress_callback
from ._table import write_csv

COUNTS = ("step", "count", "catches", "caught", "groups")


def _parse(text: str) -> Records:
    names, *rows = csv.reader(text.splitlines())
    cells = np.array(rows, dtype=str).reshape(-1, len(names))
    columns = [column if name == "species" else column.astype(np.int64) if name in COUNTS
               else np.where(column == "", "nan", column).astype(np.float64)
               for name, column in zip(names, cells.T)]
    return from_columns(dict(zip(names, columns)))


def statistics(tracks: Union[Records, _arguments.PathLike], *, columns: Optional[Mapping[str, str]] = None,
               scale: Optional[float] = None, frame_rate: Optional[float] = None) -> Records:
    """What `shoal stats` gives: a structured array with a row for each species and moment.

    What the tracks cannot tell, such as the speed of fish that are seen only once, is NaN.

    Args:
        tracks: a table, or the path of a state CSV or of a track file with a row for each fish and frame.
        columns: which of its columns hold what, as {"x": "snout.x"}.
        scale: the length of its unit, in meters.
        frame_rate: frames a second, for tracks that have no times.
    """
    messages: list[bytes] = []
    # With one thread, the process can still fork afterward.
    definition = _abi.WorldDef(size=ctypes.sizeof(_abi.WorldDef), threads=1,
                               columns=_arguments.columns(columns) or None,
                               scale=0 if scale is None else _arguments.positive("scale", scale),
                               warn=_abi.Warn(lambda _, message: messages.append(message)))
    if frame_rate is not None:
        setting = f"world.time_step={1 / _arguments.positive('frame_rate', frame_rate)!r}"
        definition.settings, definition.setting_count = (ctypes.c_char_p * 1)(setting.encode()), 1
    with tempfile.TemporaryDirectory() as folder, progress_callback() as definition.progress:
        path, result = Path(folder, "table.csv"), Path(folder, "statistics.csv")
        if isinstance(tracks, np.ndarray):
            write_csv(tracks, path)
        definition.replay = _arguments.path("tracks", path if isinstance(tracks, np.ndarray) else tracks)
        try:
            checked("replay_statistics", definition, _arguments.path("result", result))
        except Error as error:
            raise type(error)(str(error).replace(folder + os.sep, "")) from None
        text = result.read_text(encoding="utf-8", errors="replace")
    for message in messages:
        plain = message.decode(errors="replace").replace(folder + os.sep, "")
        warnings.warn(plain.replace("--set world.time_step=1/", "frame_rate="), InputWarning, stacklevel=2)
    return _parse(text)
