#!/bin/sh
# Scenes and checkpoints as the benchmark's workloads. No time is asserted.
. "$(dirname "$0")/support.sh"
rm -rf ./*.json ./*.csv ./*.svg ./*.ini ./*.shoal bait-ball here there

# quick REPORT ARGUMENT... times the cpu alone.
quick() {
    report=$1
    shift
    expect 0 'reference recomputed [1-9]' bench --backend cpu --seconds 0 --out "$report" "$@"
}

# field REPORT NAME prints a field of the first result.
field() {
    python3 -c 'import json, sys; print(json.load(open(sys.argv[1]))["results"][0][sys.argv[2]])' "$@"
}

# The benchmark's checksum is that after two steps, so it shows that the work is the scene's own.
expect 0 'reference recomputed [1-9]' bench sardine-run --counts 900 --seconds 0 --out run.json
grep -q '^sardine-run  *900 gpu' out.txt || fail "the gpu was not timed"
same "fish of all species" "$(field run.json fish)" 900
same "a scaled scene" "$(field run.json checksum)" "$(checksum sardine-run --fish 900 --steps 2 --backend cpu)"

quick pair.json pair
same "a scene's own count" "$(field pair.json fish)" 2

printf '[species a]\ncount = 300\n[species b]\ncount = 40\nlength = 0.5\n' >fitted.ini
quick fitted.json fitted.ini --counts 1000 --set a.cohesion=2
same "a fitted tank" "$(field fitted.json checksum)" \
    "$(checksum fitted.ini --fish 1000 --set a.cohesion=2 --steps 2 --backend cpu)"

expect 0 . run fitted.ini --steps 30 --backend cpu --out later.shoal
expect 0 . run fitted.ini --steps 31 --backend cpu --out latest.shoal
quick later.json later.shoal latest.shoal
same "a checkpoint" "$(field later.json checksum)" "$(checksum fitted.ini --steps 32 --backend cpu)"
expect 0 . bench --compare later.json
same "rows of two checkpoints" "$(grep -c '\.shoal' out.txt)" 2
expect 2 'own 340 fish' bench later.shoal --counts 600 --backend cpu

# A workload keeps its name, and a listed scene is the built-in one whatever files there are.
quick reef.json scene:reef --counts 800
same "scene:reef" "$(field reef.json checksum)" "$(checksum reef --fish 800 --steps 2 --backend cpu)"
expect 0 '^\[obstacle slab\]' bench --scene reef
expect 0 ' scene:reef ' bench --list
cp fitted.ini bait-ball
expect 0 '^\[species shark\]' bench --scene bait-ball
expect 0 '^count = 40$' bench --scene ./bait-ball

# Rows go by what a scene holds, and not by its name or its folder.
mkdir here there
rock() {
    printf 'v 0 0 0\nv %s 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' "$1"
}
printf '[species a]\ncount = 300\n[obstacle rock]\nfile = rock.obj\nresolution = 16\n' >here/a.ini
{ echo '; a copy'; cat here/a.ini; } >there/b.ini
rock 1 | tee here/rock.obj >there/rock.obj
quick first.json here/a.ini
quick copy.json there/b.ini
expect 0 '^here/a.ini +[0-9a-f]{7} +300 cpu .*x$' bench --compare first.json copy.json
rock 2 >here/rock.obj
quick mesh.json here/a.ini
rock 1 >here/rock.obj
echo 'center = 0 1 0' >>here/a.ini
quick key.json here/a.ini
expect 0 'are not compared' bench --compare first.json mesh.json key.json --out three.svg
! grep -q '[0-9]x$' out.txt || fail "two versions of a scene were compared"
same "panels" "$(grep -c 'here/a.ini, version' three.svg)" 3

# 2,500 fish in a ball one radius wide are all crowded.
expect 0 'fish were sampled .crowds = sample' bench clump point --counts 2500 --backend cpu --seconds 0 --out clump.json
same "workloads that sample" "$(grep -c 'of the fish were sampled' out.txt)" 2
same "a sampled report" "$(field clump.json crowds) $(field clump.json crowded)" "sample 1"
"$SHOAL" bench --scene clump --counts 2500 >clump.ini
quick exact.json clump.ini --set world.crowds=exact
! grep -q sampled out.txt || fail "an exact crowd is said to be sampled"
same "an exact report" "$(field exact.json crowds) $(field exact.json crowded)" "exact 0"
expect 1 'crowds = sample' bench clump.ini --set world.crowds=exact --set sardine.count=2e5 --backend cpu

odd=$(printf '=1+<b>,"c"\n\351.ini')
cp fitted.ini "$odd"
quick odd.json "$odd" --out odd.csv --out odd.svg
python3 - <<'END' || fail "a file's name is not plain text in a report"
import csv, json, xml.etree.ElementTree as xml
name = '=1+<b>,"c"?\u00e9.ini'
assert json.load(open("odd.json", encoding="utf-8"))["results"][0]["workload"] == name
assert [row["workload"] for row in csv.DictReader(open("odd.csv", encoding="utf-8"))] == ["'" + name]
assert any((node.text or "").startswith(name) for node in xml.parse("odd.svg").iter())
END

expect 2 "no workload, built-in scene or file 'cousin'; did you mean 'couzin'" bench cousin
expect 2 '^absent.ini' bench absent.ini
expect 2 'no scene or checkpoint; --compare' bench first.json
expect 2 'fixed workload' bench uniform --set sardine.cohesion=1
expect 2 'no fish to time' bench fitted.ini --set a.count=0 --set b.count=0
expect 2 'no school to scale' bench pair --counts 600 --set sardine.model=driven --backend cpu
printf 'x,y,z\n0,0,0\n3,0,0\n' >line.csv
printf '[species a]\ncount = 9\n[path p]\nfile = line.csv\n' >line.ini
expect 2 'line.csv' bench line.ini --backend cpu --out line.csv
same "the path's file" "$(head -n 1 line.csv)" x,y,z
