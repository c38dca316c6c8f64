"""Runs the program on a scene, and measures its pictures."""
import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO

SIDE = 200
PIXELS_PER_SLOPE = SIDE / 2  # at a field of view of 90 degrees

# Balls of 'fish' alone, with alpha, seen from the origin along -z.
STUDIO = """
[world]
size = 60 60 60
[camera]
mode = free
field_of_view = 90
[render]
quality = low
background = none
show_fish = off
"""


def fish(name, keys, length=4):
    return f"[species {name}]\ncount = 1\nlength = {length}\nvariation = 0\nmodel = driven\n{keys}\n"


def shoal(*arguments, status=0):
    done = subprocess.run([os.environ["SHOAL"], *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def read(path):
    return OpenImageIO.ImageInput.open(str(path)).read_image(OpenImageIO.FLOAT)


def render(scene, *arguments, out="frame.exr"):
    Path("scene.ini").write_text(scene)
    shoal("render", "scene.ini", "--backend", "gpu", "--size", f"{SIDE}x{SIDE}", "--supersample", 3,
          "--out", out, *arguments)
    return read(out)


def middle(alpha):
    """In pixels from the picture's center, with y up."""
    rows, columns = np.indices(alpha.shape) + 0.5
    return np.array([np.average(columns, weights=alpha) - alpha.shape[1] / 2,
                     alpha.shape[0] / 2 - np.average(rows, weights=alpha)])


def variance(alpha):
    """Across and up, in square pixels."""
    return np.array([np.cov(places.ravel(), aweights=alpha.ravel(), ddof=0)
                     for places in np.indices(alpha.shape)[::-1]])
