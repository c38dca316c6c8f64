"""Reads what Mesa's radeonsi prints as it compiles, and counts. See scripts/shader-stats."""

import argparse
import json
import math
import random
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

WAVE = 32  # fish that run in step
CELLS_A_RADIUS = 4  # in x; a cell is a whole radius high and deep
MASK_SLOTS = 32
SIFT_RADIUS = 1.01  # in search radii
MAX_INSTRUCTIONS = 7000
MIN_WAVES = 8


@dataclass
class Loop:
    """Instructions, without those of the loops within. A whole shader is the outermost."""

    lines: list[str] = field(default_factory=list)
    loops: list["Loop"] = field(default_factory=list)

    def own(self) -> int:
        return sum(line.count("::") + 1 for line in self.lines if line.startswith("v_"))

    def total(self) -> int:
        return self.own() + sum(loop.total() for loop in self.loops)


@dataclass
class Shader:
    name: str
    stats: dict[str, int]
    code: Loop

    def spills(self) -> int:
        return self.stats["Spilled VGPRs"] + self.stats["Scratch"]


def nest(lines: list[str]) -> Loop:
    """A loop runs from a label to the last branch back to it."""
    loop = Loop()
    at = 0
    while at < len(lines):
        label = " " + lines[at].removesuffix(":")
        later = range(at + 1, len(lines)) if label.startswith(" BB") else range(0)
        ends = [i for i in later if lines[i].endswith(label)]
        if ends:
            loop.loops.append(nest(lines[at + 1:ends[-1]]))
            at = ends[-1]
        else:
            loop.lines.append(lines[at])
        at += 1
    return loop


def read_shaders(path: Path) -> list[Shader]:
    """A label comes when a shader is linked, and its code when it is first used. A hash ties them."""
    text = path.read_text()
    names: dict[str, str] = {}
    for stage, key, label in re.findall(r"_SHADER_(\w+)\nsource_blake3: (.*)\nname: .*\nlabel: (.*)", text):
        names.setdefault(key, label + (" (vertex)" if stage == "VERTEX" else ""))
    shaders = []
    for key, part in re.findall(r"source_blake3(?::| =) (.*)((?:\n(?!.*source_blake3).*)*)", text):
        dump = re.search(r"main disassembly:\n(.*?)\*\*\* SHADER.*?STATS \*\*\*(.*?)\*", part, re.DOTALL)
        if dump and key in names:
            numbers = {name: int(value) for name, value in re.findall(r"(.*): (\d+)", dump[2])}
            lines = [line.partition(";")[0].strip() for line in dump[1].splitlines()]
            shaders.append(Shader(names[key], numbers, nest(lines)))
    if not shaders:
        sys.exit(f"{path}: the driver printed no shader")
    return shaders


@dataclass
class Turns:
    """Of the loops of glsl/sim/search, for one fish or one wave."""

    rounds: float = 0
    quads: float = 0  # that are sifted
    hits: float = 0


Point = tuple[float, float, float]  # in search radii


def cell_of(x: float) -> int:
    return math.floor(x * CELLS_A_RADIUS)


def walk_row(fish: Point, row: list[Point], y: int, z: int) -> dict[int, tuple[int, int]]:
    """For each round, the quads that a fish sifts in a row, and its hits."""
    chord = 1 - max(y - fish[1], fish[1] - y - 1, 0) ** 2 - max(z - fish[2], fish[2] - z - 1, 0) ** 2
    if chord < 0:
        return {}
    cells = range(cell_of(fish[0] - math.sqrt(chord)), cell_of(fish[0] + math.sqrt(chord)) + 1)
    masks: dict[int, list[int]] = {}
    slots = [slot for slot, other in enumerate(row) if cell_of(other[0]) in cells]
    for slot in slots:
        masks.setdefault((slot - slots[0] // 4 * 4) // MASK_SLOTS, []).append(slot)
    hits = {slot for slot in slots if 0 < math.dist(fish, row[slot]) < SIFT_RADIUS}
    return {number: (len({slot // 4 for slot in mask}), len(hits.intersection(mask)))
            for number, mask in masks.items()}


def turns_of(wave: list[Point], rows: dict[tuple[int, int], list[Point]]) -> Turns:
    """Each loop runs until the last fish of the wave is done with it."""
    walks = [[walk_row(fish, row, y, z) for (y, z), row in rows.items()] for fish in wave]
    turns = Turns(rounds=1 + max(max(row, default=0) for walk in walks for row in walk))
    for number in range(int(turns.rounds)):
        work = [[row.get(number, (0, 0)) for row in walk] for walk in walks]
        turns.quads += sum(max(quads for quads, _ in row) for row in zip(*work))
        turns.hits += max(sum(hits for _, hits in walk) for walk in work)
    return turns


def mean_turns(neighbors: float, wave_size: int) -> Turns:
    """Over waves of consecutive fish in the middle of nine rows that are filled evenly at random."""
    draw = random.Random(1)
    density = neighbors / (4 / 3 * math.pi)
    length = 2 * WAVE / density + 2
    samples = []
    for _ in range(200):
        rows = {(y, z): sorted((draw.uniform(0, length), y + draw.random(), z + draw.random())
                               for _ in range(round(density * length)))
                for y in (-1, 0, 1) for z in (-1, 0, 1)}
        first = (len(rows[0, 0]) - wave_size) // 2
        samples.append(turns_of(rows[0, 0][first:first + wave_size], rows))
    return Turns(fmean(each.rounds for each in samples), fmean(each.quads for each in samples),
                 fmean(each.hits for each in samples))


def weigh(code: Loop, turns: Turns) -> tuple[float, float, float]:
    """Instructions to sift, to visit hits, and for the rest. A round loops over layers, then over hits."""
    one_round = max(code.loops, key=Loop.total)
    layer, visit = one_round.loops
    return (fmean(row.own() for row in layer.loops) * turns.quads, visit.own() * turns.hits,
            code.own() + (one_round.own() + 3 * layer.own()) * turns.rounds)


def print_passes(path: Path) -> bool:
    """Returns whether nothing is spilled."""
    print(f"\n{path.stem:38} instructions  in loops  registers  waves  spilled")
    shaders = read_shaders(path)
    for shader in {(shader.name, shader.code.total()): shader for shader in shaders}.values():
        total = shader.code.total()
        print(f"  {shader.name:36} {total:12} {total - shader.code.own():9} {shader.stats['VGPRS']:10}"
              f" {shader.stats['Max Waves']:6} {shader.spills():8}")
    return not any(shader.spills() for shader in shaders)


def print_searches(paths: list[Path], neighbors: float) -> bool:
    """Returns whether any meets the target."""
    alone, together = mean_turns(neighbors, 1), mean_turns(neighbors, WAVE)
    print(f"\nsim/school.comp on uniform, with {neighbors:.0f} neighbors a fish")
    print(f"A fish sifts {alone.quads:.0f} quads and visits {alone.hits:.0f} hits. A wave of {WAVE} waits"
          f" for its busiest: {together.quads:.0f} and {together.hits:.0f}")
    print(f"{'':18}  alone  in a wave  sifting  on hits  the rest  registers  waves  spilled")
    met = False
    for path in paths:
        shader = next(shader for shader in read_shaders(path) if shader.name == "sim/school.comp")
        sifting, visiting, rest = weigh(shader.code, together)
        total = sifting + visiting + rest
        waves = shader.stats["Max Waves"]
        print(f"  {path.stem:16} {sum(weigh(shader.code, alone)):6.0f} {total:10.0f} {sifting:8.0f}"
              f" {visiting:8.0f} {rest:9.0f} {shader.stats['VGPRS']:10} {waves:6} {shader.spills():8}")
        met |= total <= MAX_INSTRUCTIONS and waves >= MIN_WAVES and not shader.spills()
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with uniform.json, passes/*.txt and searches/*.txt")
    folder: Path = parser.parse_args().folder
    run = json.loads((folder / "uniform.json").read_text())
    print("Vector instructions for RDNA3, and waves of 16")
    unspilled = [print_passes(path) for path in sorted(folder.glob("passes/*.txt"))]
    searches = sorted(folder.glob("searches/*.txt"))
    if not print_searches(searches, run["neighbors_per_fish"]):
        sys.exit(f"no search is within {MAX_INSTRUCTIONS} instructions a fish, at {MIN_WAVES} waves")
    if not all(unspilled):
        sys.exit("a pass spills registers")


if __name__ == "__main__":
    main()
