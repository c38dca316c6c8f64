#!/bin/sh
# Whichever encoders ffmpeg lacks, a film keeps its quality, and Shoal names the encoder that it used.
. "$(dirname "$0")/support.sh"
real=$(command -v ffmpeg)

# The real ffmpeg, to which the encoders in HIDDEN are unknown, though it still lists them.
mkdir -p bin
cat >bin/ffmpeg <<END
#!/bin/sh
for word; do
    shift
    case " \$HIDDEN " in *" \$word "*) word=no_such_encoder ;; esac
    set -- "\$@" "\$word"
done
exec '$real' "\$@"
END
chmod +x bin/ffmpeg
PATH=$PWD/bin:$PATH
export HIDDEN=

printf '[species fry]\ncount = 400\nspawn_radius = 0.8\n[render]\nquality = low\n' >fry.ini
film() {
    expect "$1" "$2" render fry.ini --backend cpu --size 256x144 --frames 1:24 --out 'still%d.png' --out film.mp4 --json
}

# In hundredths of a decibel.
psnr() {
    "$real" -i film.mp4 -framerate 24 -i 'still%d.png' \
        -lavfi '[1]scale=out_color_matrix=bt709:out_range=tv,format=yuv420p[frames];[0][frames]psnr' -f null - 2>&1 |
        sed -n 's/.*PSNR.* average:\([0-9]*\)\.\([0-9][0-9]\).*/\1\2/p'
}

encoder=
least=4000 # until libx264 has shown what to match, to within 1 dB
while [ "$encoder" != mpeg4 ]; do
    film 0 '"encoder"'
    encoder=$(sed 's/.*"encoder": "\([^"]*\)".*/\1/' out.txt)
    case $encoder in
    *264*) codec=h264 ;;
    libx265) codec=hevc ;;
    *) codec=${encoder#libvpx-} ;;
    esac
    same "what $encoder wrote" "$(ffprobe -v error -count_frames -of csv=p=0 \
        -show_entries stream=codec_name,nb_read_frames film.mp4)" "$codec,24"
    grep -q "^shoal: encoding film.mp4 as .*, with $encoder\.$" err.txt || fail "$encoder was not named"
    same "lines on standard error" "$(wc -l <err.txt)" 1
    quality=$(psnr)
    echo "$encoder: $quality"
    [ "$quality" -ge "$least" ] || fail "$encoder is worse than $least"
    [ "$encoder" != libx264 ] || least=$((quality - 100))
    HIDDEN="$HIDDEN $encoder"
done

cp film.mp4 earlier.mp4
film 1 'ffmpeg has no encoder for MP4 that works at 256x144'
grep -q no_such_encoder err.txt || fail "ffmpeg's own message was hidden"
cmp film.mp4 earlier.mp4
