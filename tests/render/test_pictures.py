"""Renders each scene in tests/fixtures/pictures, and compares it with the reference picture beside it.

Run as a program, this file remakes the references: see scripts/reference-pictures. The scenes take no
step, so a change to how fish steer leaves the pictures as they are.
"""
import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
from numpy.typing import NDArray

SCENES = Path(__file__).resolve().parents[1] / "fixtures" / "pictures"
NAMES = sorted(scene.stem for scene in SCENES.glob("*.ini"))
WIDTH, HEIGHT = 320, 180

# The tolerances are in levels of 255. Drivers round differently, which can move an edge by a pixel,
# so a local difference is averaged over a block. Between zink and llvmpipe, at two vector widths,
# the mean difference is at most 0.003, and a block's at most 2.
BLOCK = 4
MEAN_TOLERANCE = 0.25
BLOCK_TOLERANCE = 6


def render(name: str, out: Path, *options: str) -> Path:
    subprocess.run([os.environ["SHOAL"], "render", str(SCENES / f"{name}.ini"), "--backend", "cpu",
                    "--size", f"{WIDTH}x{HEIGHT}", "--out", str(out), *options], check=True)
    return out


def read(path: Path) -> NDArray[np.float64]:
    picture = OpenImageIO.ImageInput.open(str(path))
    assert picture, f"cannot read {path}"
    return np.asarray(picture.read_image(OpenImageIO.UINT8), dtype=np.float64)


def mismatch(name: str, drawn: Path) -> str | None:
    """Says how a picture differs from its reference, or returns None if it is within the tolerances."""
    difference = read(drawn) - read(SCENES / f"{name}.png")
    mean = np.abs(difference).mean()
    blocks = difference.reshape(HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, -1).mean(axis=(1, 3))
    row, column, channel = np.unravel_index(np.abs(blocks).argmax(), blocks.shape)
    worst = abs(blocks[row, column, channel])
    if mean <= MEAN_TOLERANCE and worst <= BLOCK_TOLERANCE:
        return None
    return (f"{drawn} differs from its reference by {mean:.2f} levels on average, and by {worst:.0f} at "
            f"x = {BLOCK * column}, y = {BLOCK * row}. If that is intended, run scripts/reference-pictures.")


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_looks_like_its_reference(name: str, tmp_path: Path) -> None:
    problem = mismatch(name, render(name, tmp_path / f"{name}.png"))
    assert not problem, problem


# Only the blocks show the first change, and only the mean shows the second.
@pytest.mark.parametrize("setting", ["water.specks=0", "render.exposure=0.1"])
def test_a_slight_change_exceeds_the_tolerances(setting: str, tmp_path: Path) -> None:
    assert mismatch("bodies", render("bodies", tmp_path / "changed.png", "--set", setting))


if __name__ == "__main__":
    for scene_name in NAMES:
        render(scene_name, SCENES / f"{scene_name}.png")
