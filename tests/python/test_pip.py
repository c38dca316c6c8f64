"""Installs the package as a user would, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import shoal

pytestmark = pytest.mark.pip
ROOT = Path(__file__).parents[2]
USE = """
import importlib.resources, shoal
world = shoal.World("pair", backend="cpu")
world.step(10)
print(shoal.__file__, world.checksum, (importlib.resources.files(shoal) / "py.typed").is_file())
"""


def run(*command, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def venv(tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", "venv", cwd=tmp_path)
    return tmp_path / "venv"


def assert_works(venv, make):
    world = make("pair")
    world.step(10)
    path, checksum, is_typed = run(venv / "bin/python", "-c", USE, cwd=venv).split()
    assert Path(path).is_relative_to(venv) and checksum == world.checksum and is_typed == "True"
    assert checksum in run(venv / "bin/shoal", "run", "pair", "--steps", "10", "--backend", "cpu", "--json",
                           cwd=venv)


def test_a_wheel_installs_and_uninstalls(venv, make, tmp_path):
    # This build is up to date, so nothing is compiled.
    run(venv / "bin/pip", "wheel", "--no-index", "--no-deps", ROOT, "--config-settings",
        f"build-dir={Path(shoal.__file__).parents[2]}", cwd=tmp_path)
    (wheel,) = tmp_path.glob(f"shoal-{shoal.__version__}-py3-none-*.whl")
    run(venv / "bin/pip", "install", "--no-index", wheel, cwd=tmp_path)
    assert_works(venv, make)
    assert list(venv.glob("lib/*/site-packages/shoal-*.dist-info/licenses/stb.txt"))
    run(venv / "bin/pip", "uninstall", "--yes", "shoal", cwd=tmp_path)
    assert list(venv.glob("**/*shoal*")) == []


def test_a_git_url_installs(venv, make, tmp_path):
    # The repository is made of the source archive, which shows that to be whole too.
    run(sys.executable, "-B", "-c", f"import build_backend; build_backend.build_sdist({str(tmp_path)!r})",
        cwd=ROOT, PYTHONPATH="bindings/python")
    run("tar", "-xf", f"shoal-{shoal.__version__}.tar.gz", cwd=tmp_path)
    origin = tmp_path / f"shoal-{shoal.__version__}"
    for command in "init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m Shoal":
        run("git", *command.split(), cwd=origin)
    # Without the optimizer and OpenGL it builds quickly, and gives the same bits.
    run(venv / "bin/pip", "install", "--no-index", f"git+{origin.as_uri()}", cwd=tmp_path,
        CMAKE_ARGS="-DCMAKE_BUILD_TYPE=None -DSHOAL_GL=OFF")
    shutil.rmtree(origin)
    assert_works(venv, make)
