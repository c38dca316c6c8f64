"""What a long call needs: progress, Ctrl-C, and the report of a run."""

import contextlib
import signal
import threading
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Optional

from . import _abi
from ._errors import Error

Progress = Callable[[str, float, float], object]
PICTURES = (b".png", b".exr", b".mp4")


@dataclass(frozen=True)
class RunReport:
    """What `World.run` did."""

    steps: int  #: that were taken
    pictures: int  #: that were drawn
    step_seconds: float  #: the mean, without reading back or writing
    picture_seconds: float  #: the mean of all but the first, which compiles shaders
    encoder: Optional[str]  #: ffmpeg's, if a video was written


@contextlib.contextmanager
def progress_callback(progress: Optional[Progress] = None) -> Iterator[Any]:
    """A ShoalProgress that stops the call after Ctrl-C or an exception in `progress`.

    An exception would be lost inside a callback, so it is raised when the block ends.
    """
    raised: list[BaseException] = []

    def report(_: object, task: bytes, done: float, total: float) -> bool:
        try:
            if progress and not raised:
                progress(_abi.decode(task), done, total)
        except BaseException as exception:
            raised.append(exception)
        return not raised

    def interrupt(number: int, frame: Any) -> None:
        try:
            earlier(number, frame)
        except BaseException as exception:
            raised.append(exception)

    earlier: Any = signal.getsignal(signal.SIGINT)
    hears_signals = callable(earlier) and threading.current_thread() is threading.main_thread()
    if hears_signals:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield _abi.Progress(report)
    except Error:
        if not raised:
            raise
    finally:
        if hears_signals:
            signal.signal(signal.SIGINT, earlier)
    if raised:
        raise raised[0]
