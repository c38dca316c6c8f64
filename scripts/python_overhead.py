"""Times stepping and reading fish from Python, against the same loop in C.

    PYTHONPATH=build/python python3 scripts/python_overhead.py [--fish N] [--backend gpu] [--threads N]

Two equal worlds take turns, so both do the same work under the same load.
"""

import argparse
import ctypes
import os
import subprocess
import tempfile
import time
from pathlib import Path

import shoal

LOOP = """
#include <shoal/shoal.h>

bool loop(ShoalWorld *world, int steps) {
    size_t count = 0;
    while (steps > 0 && shoal_step(world, 1, NULL) && shoal_read(world, &count, NULL)) {
        steps--;
    }
    return steps == 0;
}
"""
STEPS = 3  # in a turn


def compile_loop() -> ctypes.CDLL:
    include = Path(__file__).parents[1] / "host/include"
    library = Path(shoal.__file__).with_name("libshoal.so")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", f"-I{include}", "-xc", "-",
                        "-xnone", library, "-o", f"{folder}/loop.so"], input=LOOP, text=True, check=True)
        return ctypes.CDLL(f"{folder}/loop.so")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fish", type=int, default=100_000)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--turns", type=int, default=60)
    options = parser.parse_args()

    loop = compile_loop().loop
    loop.restype = ctypes.c_bool
    ours, theirs = (shoal.World(text=f"[species sardine]\ncount = {options.fish}", backend=options.backend,
                                threads=options.threads) for _ in range(2))
    for world in ours, theirs:
        world.tune()
    in_c, in_python = [], []
    for _ in range(options.turns):
        began = time.perf_counter()
        if not loop(ctypes.c_void_p(theirs._handle._address), STEPS):
            raise SystemExit("the loop in C failed")
        switched = time.perf_counter()
        for _ in range(STEPS):
            ours.step()
            fish = ours.fish()
        in_python.append((time.perf_counter() - switched) / STEPS)
        in_c.append((switched - began) / STEPS)
    if ours.checksum != theirs.checksum:
        raise SystemExit("the two worlds have parted")
    median = sorted(python / c for python, c in zip(in_python, in_c))[options.turns // 2]
    print(f"{len(fish)} fish on the {ours.backend}, quickest turn: C {min(in_c) * 1e3:.2f} ms a step, Python "
          f"{min(in_python) * 1e3:.2f} ms, ratio {min(in_python) / min(in_c):.3f}; median ratio {median:.3f}")


if __name__ == "__main__":
    main()
