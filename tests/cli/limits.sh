#!/bin/sh
# Each limit in docs/scenes.md gets a refusal that names it, within 500 MB and 10 s of processor time.
. "$(dirname "$0")/support.sh"
# shellcheck disable=SC3045
ulimit -v 500000 && ulimit -t 10

# repeat N TEXT, where & is the number.
repeat() {
    seq "$1" | sed "s/.*/$2/"
}

# refused PATTERN LINES [ARGUMENT...], for lines that follow a species.
refused() {
    printf '[species a]\ncount = 1\n%b\n' "$2" >scene.ini
    pattern=$1
    shift 2
    expect 2 "$pattern" run scene.ini --backend cpu --threads 2 --steps 1 "$@"
}

refused '0 to 100000000' '' --set a.count=100000001
refused 'at most 100000000 fish' '[species b]\ncount = 1e8'
refused 'at most 64 \[species' "$(repeat 64 '[species s&]')"
refused 'at most 512 \[obstacle' "$(repeat 513 '[obstacle o&]')"
refused 'at most 128 \[goal' "$(repeat 129 '[goal g&]')"
refused 'at most 128 \[home' "$(repeat 129 '[home h&]')"
refused 'at most 32 \[path' "$(repeat 33 '[path p&]\npoints = 0 0 0 | 1 0 0')"
refused '256' "[path p]\npoints = 0 0 0 $(repeat 256 '| & 0 0' | xargs)"
(echo x,y,z && repeat 100001 '&,0,0') >long.csv
refused '100000' '[path p]\nfile = long.csv'
refused '1024' "$(repeat 32 "[path p&]\\npoints = 0 0 0 $(repeat 30 '| & 0 0 | & 5 0' | xargs)")"
refused '0, or .* to 10000 m' 'length = 0.001\n[world]\nsize = 10001 1 1'
refused 'the most is 2000 m' 'cohesion_radius = 2001'
refused 'this world allows 800 m' 'max_speed = 1000\n[world]\ntime_step = 1'
refused 'the most is 20' '[obstacle o]\nrotation@1 = 0 1300 0'
refused 'from -20000 to 20000' '[goal g]\ncenter = 20001 0 0\n[world]\nsize = 9 9 9\nwalls = open'
refused '1000000' '[goal g]\ncenter = 1000001 0 0'
refused '0.0001 to 1' '[world]\ntime_step = 2'
refused '4294967295' '' --steps 4294967296
refused '32768 bytes' "wander = $(repeat 33000 0 | tr -d '\n')"
refused '63 bytes' "[goal $(repeat 64 g | tr -d '\n')]"
refused '1023 bytes' "skin = $(repeat 1024 g | tr -d '\n')"

printf 'x,y%s\n0,0\n' "$(repeat 1030 ',c&' | tr -d '\n')" >wide.csv
refused 'at most 1024 columns' '' --from wide.csv
printf 'x,y\n0,0%s,1\n' "$(repeat 1030 , | tr -d '\n')" >wide.csv
refused 'wide.csv:2: .*at most 1024 columns' '' --from wide.csv
printf 'x,y%s\n0,0\n' "$(repeat 1030 , | tr -d '\n')" >wide.csv
expect 0 '^1 fish' run scene.ini --backend cpu --steps 1 --from wide.csv
printf 'x,y\n0,0%s\n' "$(repeat 66000 0 | tr -d '\n')" >wide.csv
refused '65531 bytes' '' --from wide.csv

printf 'ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z
element face 20000001\nproperty list uchar uchar vertex_indices\nend_header\n' >many.ply
truncate -s +81M many.ply
refused '20 million triangles' '[obstacle o]\nfile = many.ply'
printf 'v 0 0 0\nv 1 0 0\nv 0 1000001 0\nf 1 2 3\n' >far.obj
refused '1000000|1000 km' '[obstacle o]\nfile = far.obj'
(repeat 10001 'v & 0 0' && echo f "$(seq 10001 | xargs)") >round.obj
refused '10000' '[obstacle o]\nfile = round.obj'
printf '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [%s {}]}' "$(repeat 1100 '{"children": [&]},')" >deep.gltf
refused '1024' '[obstacle o]\nfile = deep.gltf'
printf 'P5 16385 16385 255\n' >vast.pgm
truncate -s +269M vast.pgm
refused '16384' '[obstacle o]\nfile = vast.pgm'
pbmmake 16385 1 | pnmtopng >vast.png
refused '16384' 'skin = vast.png'
expect 2 '16384' render scene.ini --size 16385x9 --out a.png
truncate -s 2G huge.stl
refused '2 GiB' '[obstacle o]\nfile = huge.stl'
rm many.ply vast.pgm huge.stl

printf 'v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' >rock.obj
refused 'scene.ini:5: .*resolution of 4096.*at most 268435456' '[obstacle o]\nfile = rock.obj\nresolution = 4096'
refused 'over 268435456 samples' "$(repeat 3 '[obstacle o&]\nfile = rock.obj\nresolution = 48&')"

# What is within the limits and yet too much for the machine names its cause.
printf '[species a]\n[obstacle o]\nfile = rock.obj\nresolution = 500\n' >scene.ini
expect 1 'distance field of o, with [0-9]+ samples.*out of memory.*resolution' run scene.ini --backend cpu --steps 1
expect 1 '100000000 fish need .* at most [0-9]+ fit' run pair --backend cpu --fish 1e8 --steps 1

# Work that grew with the square of the animated obstacles would pass the cap many times over.
(printf '[species a]\ncount = 9\n[world]\nsize = 99 99 99\n' &&
    repeat 512 "[obstacle o&]\\n$(repeat 200 'center@& = & 0 0' | tr '\n' '|' | sed 's/|/\\n/g')") >scene.ini
expect 0 '^9 fish' run scene.ini --backend cpu --threads 2 --steps 1
