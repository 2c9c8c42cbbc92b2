#!/usr/bin/env bash
# Sound that is damaged is told from sound in a form that is not read, and from sound that is whole.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need ffmpeg sox

# imports STATUS FILE...
imports() {
    local file count=0
    for file in "${@:2}"; do
        echo "_track$((count += 1)) = audio(\"$file\")"
    done >scene.fx
    echo 'main = scene(shots: shot(1s))' >>scene.fx
    XDG_CACHE_HOME=$scratch/cache exits "$1" fxc --check scene.fx
}

encode() {
    ffmpeg -nostdin -v error "$@"
}

sox -R -n -r 48000 -b 16 whole.wav synth 3 pinknoise vol 0.5
sox whole.wav -B whole_big_endian.wav
encode -i whole.wav whole.{aiff,au,caf,w64,flac,mp3,mka,webm} -rf64 always whole_rf64.wav \
    -movflags faststart whole.m4a
for form in wav caf webm; do
    encode -i whole.wav -f $form - >piped.$form
done
encode -i whole.wav -output_ts_offset 10 late.mka
encode -i whole.wav -af 'asetpts=PTS+gte(T\,1)*2/TB' gap.webm
imports 0 whole* piped.* late.mka gap.webm

for file in whole*; do
    head -c $(($(wc -c <"$file") * 2 / 3)) "$file" >"cut_$file"
done
imports 1 cut_*
for file in cut_*; do
    contains err "\"$file\": it is damaged or cut short: only [12]\.[0-9]+ s of it is there"
done

sox -n none.wav trim 0 0
printf 'MThd\0\0\0\6\0\0\0\1\0\140MTrk\0\0\0\4\0\377\57\0' >score.mid
encode -i whole.wav first.aac -ar 22050 second.aac
cat first.aac second.aac >joined.aac
imports 1 none.wav score.mid joined.aac
contains err '"none.wav": it holds no sound$'
contains err '"score.mid": it is MIDI, a form that is not read; render it to WAV'
contains err '"joined.aac": its sample rate changes part way, a form that is not read; save it'

# Sound that starts after its picture, or pauses, keeps its time.
encode -f lavfi -i color=s=16x16:d=1 -itsoffset 1.5 -i whole.wav -c:a flac behind.mkv
encode -i gap.webm gap.mp4
length_of() {
    printf 'length = audio("%s").duration\nmain = scene(shots: shot(1s))\n' "$1" >length.fx
    fxplay length.fx --dump length | tail -n 1 | sed 's/.*,//'
}
whole=$(length_of whole.wav)
for file in behind.mkv:1.5 gap.webm:2 gap.mp4:2; do
    near "$(length_of "${file%:*}")" "$(awk "BEGIN { print $whole + ${file#*:} }")" 0.07
done
