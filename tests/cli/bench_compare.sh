#!/bin/sh
# The output of --compare, for reports whose figures are known.
. "$(dirname "$0")/support.sh"
old=$(dirname "$0")/../fixtures/report-0.1.0.json

python3 - "$old" <<'END'
import json, sys

def write(name, ms=10, checksum="1", encoding="utf-8", width=1920, height=1080, **changes):
    report = json.load(open(sys.argv[1]))
    live = {**report["results"][0], "workload": "live", "fish": changes.get("live_fish") or 1000}
    live.update(ms=16, ms_low=16, ms_high=16, width=width, height=height)
    report["results"][0].update(ms=ms, ms_low=0.98 * ms, ms_high=1.02 * ms, checksum=checksum)
    report["results"][1:] = [live, {**live, "fish": live["fish"] + 1, "ms": 17}]
    report.update(format=2, model=8, score=2000, score_version=1, score_spread=0.02, score_steady=True,
                  live_fish=1000, live_size="1920x1080", label="caf\u00e9\n\x1b[2J")
    json.dump({**report, **changes}, open(name + ".json", "w", encoding=encoding), ensure_ascii=False)

write("a")
write("wide", encoding="utf-16")
write("marked", encoding="utf-8-sig")
write("fast", ms=5, score=3000, live_fish=2000)
write("near", ms=10.3, score=2030, live_fish=1020)
write("slow", ms=10.5, score=1950, live_fish=960)
write("unlike", score_version=2, live_size="640x360")
write("small", width=640, height=360, live_size="640x360")
write("unmeasured", score=None, live_fish=None)
write("device", checksum="2")
write("model", checksum="2", model=9)
END

# compares OTHER EXPRESSION checks the JSON of a comparison with a.json.
compares() {
    expect 0 '"comparisons"' bench --compare a.json "$1" --json
    python3 -c 'import json, sys
whole = json.load(open("out.txt", encoding="utf-8"))
score, live, checksums = whole["comparisons"][0].values()
row = whole["rows"][0]["results"][1]
assert eval(sys.argv[1]), whole' "$2" || fail "$1: $2"
}

expect 0 . bench --compare a.json fast.json
same "the first lines" "$(sed -n 2,3p out.txt | xargs)" "score 2000 3000 faster 1.50x live_fish 1000 2000 faster 2.00x"
grep -q '^A  café??\[2J$' out.txt || fail "a label is not one line of plain text"
! grep -q 'checksums\|lower bound' out.txt || fail "there is a needless remark"
compares fast.json '(score["ratio"], live["ratio"], row["ratio"], checksums) == (1.5, 2, 2, "same")'
compares near.json 'score["difference"] == live["difference"] == row["difference"] == "none"'
expect 0 '^uniform .* none +0.97x$' bench --compare a.json near.json
compares slow.json 'score["difference"] == live["difference"] == row["difference"] == "slower"'
compares unlike.json 'score["ratio"] is live["ratio"] is None and "versions" in score["remark"]'
compares unmeasured.json 'score["ratio"] is live["ratio"] is whole["reports"][1]["live_fish"] is None'
for saved in wide marked; do
    compares $saved.json 'whole["reports"][0] == whole["reports"][1]'
done

compares device.json 'checksums == row["checksums"] == "differ"'
expect 0 '^uniform .*checksums differ$' bench --compare a.json device.json
compares model.json 'checksums == "other_model"'
expect 0 'checksums differ, as is expected .* 8 and 9' bench --compare a.json model.json
! grep -q 'one device' out.txt || fail "a device is blamed for another model"
expect 0 '^B and C: their checksums DIFFER' bench --compare model.json a.json device.json

compares "$old" 'row["ms"] == 1.2007 and checksums == "other_model" and score["ratio"] is live["ratio"] is None'
compares "$old" 'whole["reports"][1]["live_fish"] is whole["reports"][1]["gpu_real_time_fish"] is None'

# A chart has a panel for each size of frame, since times at two sizes cannot be compared.
expect 0 . bench --compare a.json fast.json --out alike.svg
same "the panels of live at one size" "$(grep -c '>live, version' alike.svg)" 1
expect 0 . bench --compare a.json small.json --out unlike.svg
same "the panels of live at two sizes" "$(grep -c '>live, version' unlike.svg)" 2
grep -q '>live, version 1, 640 &#215; 360' unlike.svg || fail "a panel does not give its size"
