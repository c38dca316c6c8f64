"""What pip calls to build Shoal (PEP 517). It needs only CMake, so it also works with no package index."""

import base64
import hashlib
import os
import re
import shlex
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Optional

Settings = Optional[dict[str, str]]

VERSION = re.findall(r'SHOAL_VERSION "(.*)"', Path("host/include/shoal/shoal.h").read_text("utf-8"))[0]
NAME = f"shoal-{VERSION}"
# The package uses ctypes, so one wheel serves every Python on its platform.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
METADATA = f"""Metadata-Version: 2.1
Name: shoal
Version: {VERSION}
Summary: Simulates schools of fish on the GPU or the CPU
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.24
Description-Content-Type: text/markdown

{Path("docs/python.md").read_text("utf-8")}"""
WHEEL = f"Wheel-Version: 1.0\nGenerator: shoal\nRoot-Is-Purelib: false\nTag: {TAG}\n"
ENTRY_POINTS = "[console_scripts]\nshoal = shoal._program:main\n"
SOURCES = ("CMakeLists.txt LICENSE README.md pyproject.toml assets bindings cmake docs examples glsl host "
           "scripts tests").split()


def _build(folder: Path, scratch: Path) -> dict[str, Path]:
    """The wheel's files, by their names in it."""
    options = shlex.split(os.environ.get("CMAKE_ARGS", ""))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    # pip's PYTHONPATH hides the system's packages, and with them its glad.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    where = [str(folder), "--config", "Release"]
    for arguments in (["-S", ".", "-B", str(folder), *options],
                      ["--build", *where, "--parallel", jobs, "--target", "shoal_python"],
                      ["--install", *where, "--component", "notices", "--prefix", str(scratch)]):
        subprocess.run(["cmake", *arguments], check=True, env=environment)
    files = {path.relative_to(folder / "python").as_posix(): path
             for path in sorted(folder.glob("python/shoal/**/*")) if path.is_file() and path.suffix != ".pyc"}
    return files | {f"{NAME}.dist-info/licenses/{path.name}": path for path in scratch.glob("**/licenses/*")}


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: Optional[str] = None) -> str:
    """The setting `build-dir` names a CMake build folder to use and keep."""
    path = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path((config_settings or {}).get("build-dir", f"{scratch}/build"))
        files = _build(folder, Path(scratch, "notices"))
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
            for name, source in files.items():
                wheel.write(source, name)
            for source in _write_metadata(Path(scratch)).iterdir():
                wheel.write(source, f"{NAME}.dist-info/{source.name}")
            records = "".join(_record(name, wheel.read(name)) for name in wheel.namelist())
            wheel.writestr(f"{NAME}.dist-info/RECORD", f"{records}{NAME}.dist-info/RECORD,,\n")
    return path.name


def _write_metadata(parent: Path) -> Path:
    folder = parent / f"{NAME}.dist-info"
    folder.mkdir()
    for name, text in ("METADATA", METADATA), ("WHEEL", WHEEL), ("entry_points.txt", ENTRY_POINTS):
        (folder / name).write_text(text, "utf-8")
    return folder


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    return _write_metadata(Path(metadata_directory)).name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(path, "w:gz") as archive:
        archive.add(_write_metadata(Path(scratch)) / "METADATA", f"{NAME}/PKG-INFO")
        for source in SOURCES:
            archive.add(source, f"{NAME}/{source}",
                        filter=lambda item: None if "__pycache__" in item.name else item)
    return path.name
