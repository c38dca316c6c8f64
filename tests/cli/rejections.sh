#!/bin/sh
# A card whose driver rejects a shader.
. "$(dirname "$0")/support.sh"
. "$(dirname "$0")/faulty_driver.sh"
expected=$(checksum pond.ini --steps 100 --backend cpu)

rejecting 'sim/spawn.comp|#define LOOP 0&#define FETCH 0'
same "with host spawning and another search" "$(checksum pond.ini --steps 100 --backend gpu)" "$expected"
warned 1 'spawned on the host, because the driver does not compile sim/spawn.comp: .*a fault'
warned 1 'search flat-texture is left out, because'
[ -s "$(echo cache/shoal/search-*)" ] || fail "the other searches were not tuned"
expect 1 'does not compile sim/school.comp' run pond.ini --steps 1 --search flat-texture

rejecting '#define LOOP 1&#define FETCH 1'
expect 1 '"queue-storage": \{"passed": false' verify pond.ini --steps 1 --json
warned 1 'search queue-storage is left out, because'

rejecting sim/move.comp
same "on the cpu" "$(checksum pond.ini --steps 100)" "$expected"
grep -q '"backend": "cpu"' out.txt || fail "the summary names another backend"
warned 1 'the cpu backend steps instead of the gpu, because .*sim/move.comp'
expect 1 'use --backend cpu' run pond.ini --steps 1 --backend gpu

draw() {
    expect 0 '"frames": 1' render pond.ini --steps 5 --size 96x54 --json "$@"
}
draw --backend cpu --out sound.png
rejecting 'sim/move.comp|#define SAMPLES 4|#define SAMPLES 8|inspect/explain.comp'
draw --set render.quality=high --set render.forces=on --frames 1:1 --out lower.png --steps 5
warned 1 'the cpu backend steps'
warned 1 'the quality is low instead of high, because'
warned 1 'the overlays are left out'
draw --set render.quality=high --out lower.png
cmp sound.png lower.png || fail "the picture is not that of low quality"

rejecting render/post/antialias.vert
expect 1 'lacks the quality of draw' bench draw --counts 600 --seconds 0

rejecting render/fish/cull.comp
expect 1 'does not compile render/fish/cull.comp' render pond.ini --out none.png
