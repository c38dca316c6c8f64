"""Reads what Mesa's radeonsi prints as it compiles, and counts. See scripts/shader-stats."""

import argparse
import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROWS = 9  # that a fish visits
SPANS = 8.14  # the rows that its sphere touches: all but the corners, and pi / 4 of those
FALSE_HITS = 1.03  # the sift's radius is up to 1% too long
MAX_INSTRUCTIONS = 5000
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
class Cost:
    """Instructions of the search, for one fish."""

    candidate: float = 0
    hit: float = 0
    rest: float = 0


def weigh(code: Loop, candidates: float, neighbors: float) -> Cost:
    """The walk nests attempts, layers, rows and spans. What is within depends on the strategy."""
    walk = [code]
    for _ in range(4):
        walk.append(max(walk[-1].loops, key=Loop.total if len(walk) != 2 else lambda loop: len(loop.loops)))
    rounds = [1, 1, 3, ROWS, SPANS]
    cost = Cost(rest=sum(loop.own() * times for loop, times in zip(walk, rounds)))
    inner = walk[-1].loops[0]
    if not inner.loops:
        # Some fish of a wave nearly always has a hit, so a branch on that skips nothing here.
        cost.candidate = inner.own() * candidates
        return cost
    # A span starts and ends within a group of four, and rarely needs a second mask.
    cost.rest += inner.own() * SPANS
    cost.candidate = inner.loops[0].own() * (candidates + 3 * SPANS) / 4
    meeting = walk[1].loops[1] if len(walk[1].loops) > 1 else inner.loops[1]
    pop = next((i for i, line in enumerate(meeting.lines) if line.startswith("ds_load")), len(meeting.lines))
    cost.rest += Loop(meeting.lines[pop:]).own() * SPANS
    cost.hit = Loop(meeting.lines[:pop]).own() * neighbors * FALSE_HITS
    return cost


def print_passes(path: Path) -> bool:
    """Returns whether nothing is spilled."""
    print(f"\n{path.stem:38} instructions  in loops  registers  waves  spilled")
    shaders = read_shaders(path)
    for shader in {(shader.name, shader.code.total()): shader for shader in shaders}.values():
        total = shader.code.total()
        print(f"  {shader.name:36} {total:12} {total - shader.code.own():9} {shader.stats['VGPRS']:10}"
              f" {shader.stats['Max Waves']:6} {shader.spills():8}")
    return not any(shader.spills() for shader in shaders)


def print_searches(paths: list[Path], candidates: float, neighbors: float) -> bool:
    """Returns whether any meets the target."""
    print(f"\nsim/school.comp on uniform, a fish: {candidates:.0f} candidates, {neighbors:.0f} neighbors")
    print(f"{'':18} in all  on candidates  on hits  the rest  registers  waves  spilled")
    met = False
    for path in paths:
        shader = next(shader for shader in read_shaders(path) if shader.name == "sim/school.comp")
        cost = weigh(shader.code, candidates, neighbors)
        total = cost.candidate + cost.hit + cost.rest
        waves = shader.stats["Max Waves"]
        print(f"  {path.stem:16} {total:6.0f} {cost.candidate:14.0f} {cost.hit:8.0f} {cost.rest:9.0f}"
              f" {shader.stats['VGPRS']:10} {waves:6} {shader.spills():8}")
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
    if not print_searches(searches, run["candidates_per_fish"], run["neighbors_per_fish"]):
        sys.exit(f"no search is within {MAX_INSTRUCTIONS} instructions a fish, at {MIN_WAVES} waves")
    if not all(unspilled):
        sys.exit("a pass spills registers")


if __name__ == "__main__":
    main()
