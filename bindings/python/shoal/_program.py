"""The shoal program, which lies in this package."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from ._errors import Error


def find() -> str:
    path = Path(__file__).absolute().with_name("shoal.exe" if sys.platform == "win32" else "shoal")
    if not path.exists():
        raise Error("this package was built without the shoal program; build it with -DSHOAL_CLI=ON")
    return str(path)


def main() -> None:
    """Becomes the program."""
    command = [find(), *sys.argv[1:]]
    if sys.platform == "win32":
        # There, exec would return to the shell at once. Ctrl-C reaches the program by itself.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(command[0], command)
