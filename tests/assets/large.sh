#!/usr/bin/env bash
# Files and packs that are larger than the memory which the tools take for them.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need ffmpeg sox
need_plain_memory
mkdir temporary
export TMPDIR=$scratch/temporary

scene_of() {
    echo "main = scene(size: (16, 16), fps: 1, audio: audio(\"$1\"), shots: shot(600s))"
}

# room_for COMMAND...: 48 MiB more than it takes
room_for() {
    fits 1024 "$@"
    room=$(($(<peak) / 1024 + 48))
}

# Ten minutes, which are 101 MiB both in the file and in the pack.
sox -R -n -r 44100 -c 2 -b 16 short.wav synth 3 pinknoise sine 100-900 vol 0.5
sox short.wav long.wav repeat 199
scene_of short.wav >short.fx
scene_of long.wav >long.fx
fxc short.fx
room_for fxc short.fx
fits "$room" fxc long.fx
fits "$room" fxc long.pack -o again.pack
cmp long.pack again.pack
fits "$room" fxplay long.fx --device cpu --frames 0 --digest
room_for fxplay short.pack --device cpu --codec ffv1 -o short.mkv
fits "$room" fxplay long.pack --device cpu --codec ffv1 -o long.mkv
equal "$(ffmpeg -v error -i long.mkv -f s16le - | cksum)" "$(sox long.wav -t raw - | cksum)"

# A file is not paid for each time that it is named, and a copy of it is in the pack once.
cp long.wav copy.wav
cat >named.fx <<'END'
fn level(file: string) => loudness(audio(file))
fn total() {
    var sum = 0.0
    for _ in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] {
        for _ in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] {
            sum += audio("long.wav").duration + audio("copy.wav").duration
        }
    }
    return sum + level("long.wav") + level("copy.wav")
}
main = scene(shots: shot(1s, background: color(total())))
END
fxc named.fx --cpu none
equal "$(fxplay named.pack --info | grep -c ':power_below')" 1

# A file that is cut while it is read is not blamed for that. Its spectrum would take seconds.
scene_of copy.wav >cut.fx
XDG_CACHE_HOME=$scratch/cold fxc cut.fx 2>said &
eventually grep -q copy.wav /proc/$!/maps
: >copy.wav
exits 1 wait $!
contains said 'copy.wav was changed while it was being read'
[[ ! -e cut.pack && ! -e cold ]] || fail "something was kept"

# Video of over 100 MiB.
ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=320x180:d=1,noise=alls=60:allf=t -preset ultrafast \
    -qp 8 second.mp4
ffmpeg -nostdin -v error -stream_loop 59 -i second.mp4 -c copy minute.mp4
(($(wc -c <minute.mp4) > 100 << 20)) || fail "the video is too small to tell"
for name in second minute; do
    echo "main = scene(size: (32, 18), shots: shot(60s, picture(video(\"$name.mp4\"))))" >$name.fx
done
fxc second.fx
room_for fxc second.fx
fits "$room" fxc minute.fx
rm minute.*

# Footage in a file of 30 GiB, of which the rest is a box that nothing needs.
ffmpeg -nostdin -v error -f lavfi -i testsrc=s=64x32:d=1 -c:v prores_ks -movflags faststart clip.mov
echo 'main = scene(shots: shot(1s, picture(video("clip.mov"))))' >clip.fx
fxc clip.fx --cpu none
room_for fxc clip.fx --cpu none
hashes=$(fxc clip.pack --hashes)
size=$(wc -c <clip.mov)
printf '\0\0\0\1free\0\0\0\7\x80\0\0\0' >>clip.mov
truncate -s $((size + (30 << 30))) clip.mov
fits "$room" fxc clip.fx --cpu none
equal "$(fxc clip.pack --hashes)" "$hashes"
rm clip.mov

# Under any cap on memory there is a whole pack, or a message and the pack that was there.
outcomes=
for ((mib = 300; mib <= 1200; mib += 50)); do
    echo kept >capped.pack
    status=0
    (ulimit -v $((mib << 10)) && exec fxc long.fx -o capped.pack) 2>err || status=$?
    outcomes+=$status
    ((status != 0)) || break
    ((status == 3)) || fail "under $mib MiB, fxc exited with $status: $(cat err)"
    contains err 'memory|failed to map segment|cannot map zero-fill'
    equal "$(cat capped.pack)" kept
done
[[ $outcomes == 3*0 ]] || fail "the caps gave $outcomes"
cmp capped.pack long.pack
(ulimit -v $((80 << 10)) && refuses 3 'long.pack: Cannot allocate memory' fxplay long.pack --info)

# So it is when the temporary file cannot be written.
(ulimit -f 10000 && exits 3 fxc long.fx -o full.pack)
contains err 'cannot write a temporary file in .*temporary: File too large; TMPDIR'
[[ ! -e full.pack ]] || fail "a pack was written"
TMPDIR=absent fxc long.fx -o again.pack
cmp long.pack again.pack
equal "$(ls -A temporary)" ""
no_temporaries
