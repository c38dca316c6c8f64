#!/bin/sh
# No output overwrites an input, a hang-up leaves no stray file, and --threads limits the threads.
. "$(dirname "$0")/support.sh"
find . -mindepth 1 -delete

"$SHOAL" render pair --size 16x16 --set render.quality=low --out scales7.png --out flank.png
printf 'ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z
element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n' >rock.ply
printf 'mtllib fish.mtl\nusemtl skin\nv 0 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nf 1/1 2/1 3/1\n' >fish.obj
printf 'newmtl skin\nmap_Kd scales7.png\n' >fish.mtl
printf 'x,y,z\n0,0,0\n1,0,0\n' >way.csv
printf 'x,y\n2,2\n' >start.csv
printf '[world]\nsize = 9 9 9\n[species a]\ncount = 9\nmesh = fish.obj\n[species b]\ncount = 9\nskin = flank.png
[obstacle rock]\nfile = rock.ply\n[path way]\nfile = way.csv\n' >scene.ini
ln -s scene.ini link.csv
ln rock.ply twin.ply
"$SHOAL" run scene.ini --backend cpu --steps 1 --out saved.shoal
before=$(cksum ./*.ply ./*.png ./*.csv scene.ini)

for out in rock.ply ./twin.ply way.csv link.csv start.csv flank.png scales7.png 'scales%d.png'; do
    expect 2 'would overwrite|what the run starts from' render scene.ini --from start.csv --steps 7 --out "$out"
done
expect 2 "'scales7.png' would overwrite" render scene.ini --frames 1:9 --out 'scales%d.png'
expect 2 "'way.csv' would overwrite" run scene.ini --steps 1 --stats way.csv
expect 2 "'rock.ply' would overwrite" run saved.shoal --steps 1 --out rock.ply
expect 2 "'rock.ply' would overwrite" run scene.ini --fish 99 --steps 1 --out rock.ply
expect 0 checksum run scene.ini --from start.csv --backend cpu --steps 1 --out tracked.shoal
mkdir away
for out in scales7.png 'scales%d.png' flank.png way.csv start.csv; do
    (cd away && expect 2 'would overwrite' render ../tracked.shoal --steps 6 --out "../$out")
done
same "the inputs" "$(cksum ./*.ply ./*.png ./*.csv scene.ini)" "$before"
expect 0 checksum run saved.shoal --backend cpu --steps 1 --out saved.shoal
expect 0 '"step": 3' run scene.ini --from saved.shoal --backend cpu --steps 1 --out saved.shoal --json

# A stage's texture that was painted over, and is now a skin, is not taken for a damaged one.
printf '[species a]\ncount = 1\n' >stage.ini
expect 0 checksum run stage.ini --backend cpu --steps 1 --out first.usda
for texture in shoal-textures/*.png; do cp flank.png "$texture"; done
printf '[species b]\ncount = 1\nskin = %s\n' "$texture" >>stage.ini
expect 2 'would overwrite' run stage.ini --backend cpu --steps 1 --out second.usda
cmp flank.png "$texture"

expect 0 checksum run pair --backend cpu --steps 2 --out '50%done.csv' --out 'my%20data.csv' --out 'a%03done.csv' --out 'b%dx.csv'
ls '50%done.csv' 'my%20data.csv' a002one.csv b2x.csv >/dev/null

has_written() {
    [ -e at300.ply ]
}

"$SHOAL" run pair --backend cpu --threads 1 --set world.seed=2 --fish 3000 --steps 4e9 --every 100 --out 'at%d.ply' \
    --out long.csv --out long.usda --stats order.csv --stats-every 100 2>err.txt &
await has_written
same "threads" "$(find /proc/$!/task -mindepth 1 -maxdepth 1 | wc -l)" 1
kill -HUP $!
kill -HUP $! 2>/dev/null || true
! wait $! || fail "a run that was hung up on reported success"
grep -q 'interrupted after' err.txt || fail "$(cat err.txt)"
same "the USD's end" "$(tail -n 1 long.usda)" "}"
same "files left behind" "$(find . -name '*.part*' | wc -l)" 0

rm -f twice.csv
expect 2 'written to twice' run pair --backend cpu --steps 1 --out twice.csv --out ./twice.csv
expect 2 'written to twice' run pair --backend cpu --steps 1 --out twice.csv --stats ./twice.csv
[ ! -e twice.csv ] || fail "a refused run wrote its output"
