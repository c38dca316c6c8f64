#!/bin/sh
# A crowd past the limit ends a run with valid files, and one that is sampled is reported.
. "$(dirname "$0")/support.sh"
late="$(dirname "$0")/../fixtures/late-crowd.ini"
on="--backend=$SHOAL_TEST_BACKEND"
refused='^shoal: at step 4, shy .*.crowds = sample..* end there'
rm -f ./*.shoal ./*.png ./*.csv ./*.ply

expect 1 "$refused, after 4 of 1000000 steps" run "$late" "$on" --steps 1000000 --out end.shoal --out 'at%d.ply' --json
grep -q '"steps": 4, "step": 4,' out.txt || fail "the summary is not of the last good step"
test -s at4.ply || fail "the last good step was not written"
same "the checkpoint" "$(checksum end.shoal --backend cpu --steps 0)" "$(checksum "$late" --backend cpu --steps 4)"
same "going on with a sample" "$(checksum end.shoal "$on" --steps 1 --set world.crowds=sample)" \
    "$(checksum "$late" --backend cpu --steps 5 --set world.crowds=sample)"

draw() {
    status=$1 words=$2
    shift 2
    expect "$status" "$words" render "$@" "$on" --size 64x36 --set render.quality=low
}

# The camera has not followed the steps that were refused.
draw 1 "$refused, after 4 of 1000000 steps" "$late" --steps 1000000 --out ended.png --out ended.shoal
draw 0 '"frames": 1' "$late" --steps 4 --out whole.png --out whole.shoal --json
cmp ended.png whole.png || fail "the picture is not that of the last good step"
cmp ended.shoal whole.shoal || fail "the checkpoint is not that of the last good step"
draw 1 "$refused, after 2 of 96 frames" "$late" --frames 4:99 --out 'frame%d.png'
same "the frames" "$(echo frame*.png)" "frame4.png frame5.png"

printf '[species point]\ncount = 140000\nspawn_radius = 0\n' >point.ini
draw 1 'at step 0, point .* after 0 of 9 steps' point.ini --steps 9 --out point.png --out point.shoal
test -s point.shoal || fail "a run that took no step did not save its start"
test ! -e point.png || fail "a run that took no step drew its start"

printf '[world]\ncrowds = sample\n[species a]\ncount = 9000\nspawn_radius = 0\n' >dense.ini
told='9000 fish-steps .*only a sample.*.neighbors. is an estimate'
in_json='"crowded": 9000, "neighbors_estimated": true'
expect 0 "$told" run dense.ini "$on" --steps 1 --out dense.csv
expect 0 "$in_json" run dense.ini "$on" --steps 1 --json
draw 0 "$told" dense.ini --steps 1 --out dense.png
draw 0 "$in_json" dense.ini --steps 1 --out dense.png --json
printf '[species apart]\ncount = 9\ncenter = 5 0 0\nspawn_radius = 1\n' >>dense.ini
expect 0 "$told" verify dense.ini --backend cpu --steps 1 --sample 9 --set 'world.size=20 20 20'
expect 0 "$in_json" verify dense.ini --backend cpu --steps 1 --sample 9 --set 'world.size=20 20 20' --json
expect 0 '"crowded": 0, "neighbors_estimated": false' run pair "$on" --steps 1 --set world.crowds=sample --json
! grep -q sample err.txt || fail "a run that sampled nothing says that it did"

# A count that is past 16 bits survives a table, a replay and a checkpoint.
printf 'time,id,x,y,z,neighbors\n0,0,0,0,0,1234567\n1,0,1,0,0,1234567\n' >many.csv
expect 0 ',1234567,' run --replay many.csv "$on" --steps 1 --out -
expect 0 checksum run pair --from many.csv "$on" --steps 0 --out many.shoal --out many.ply
expect 0 ',1234567,' run many.shoal "$on" --steps 0 --out -
od -An -tx1 -v many.ply | tr -d '\n' | grep -q ' 87 d6 12 00' || fail "the PLY lacks the count"
