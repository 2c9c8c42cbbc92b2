#!/usr/bin/env bash
# A kill or a full disk leaves no broken file under its final name, and an earlier one as it was.
isolated=(unshare --mount)
((EUID == 0)) || isolated+=(--map-root-user)
if [[ -z ${FX_OWN_MOUNTS:-} ]] && "${isolated[@]}" true; then
    FX_OWN_MOUNTS=1 exec "${isolated[@]}" bash "$0"
fi
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
[[ -n ${FX_OWN_MOUNTS:-} ]] || skip "a small disk needs a mount namespace, and unshare is not allowed"

mkdir disk
mount -t tmpfs -o size=16m none disk
at_exit() {
    umount --lazy "$scratch/disk"
}
cc -D_GNU_SOURCE -shared -fPIC "$FX_SOURCE/tests/export/named_only.c" -o named_only.so
as_on_nfs=("LD_PRELOAD=$PWD/named_only.so" "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0")

# interrupt SIGNAL OUTPUT [VARIABLE=VALUE]...: well into a long export
interrupt() {
    under_way "${@:3}" fxplay reel.pack --set length=3600s --digest -o "$2"
    stop_by "$1"
}

echo precious >disk/kept.mkv
interrupt KILL disk/kept.mkv
equal "$(ls -A disk) $(cat disk/kept.mkv)" "kept.mkv precious"
interrupt TERM disk/kept.mkv "${as_on_nfs[@]}"
equal "$(ls -A disk) $(cat disk/kept.mkv)" "kept.mkv precious"

# There a kill does leave a temporary. The next run removes it, but not one that is in use, nor
# one of another file.
interrupt KILL disk/kept.mkv "${as_on_nfs[@]}"
equal "$(cat disk/kept.mkv) $(find disk -name '.fx-*-kept.mkv.part' | wc -l)" "precious 1"
touch disk/.fx-1-0-other.mkv.part
flock disk/.fx-2-0-kept.mkv.part env "${as_on_nfs[@]}" fxplay reel.pack -o disk/kept.mkv
equal "$(LC_ALL=C ls -A disk)" $'.fx-1-0-other.mkv.part\n.fx-2-0-kept.mkv.part\nkept.mkv'
exits 0 play -o disk/kept.mkv --missing
rm disk/.fx* disk/kept.mkv

# Every picture that has a name is whole.
all_whole() {
    local frames
    frames=$(find disk -name '*.png' -printf '%f\n' | sed 's/.png//' | paste -sd,)
    exits 0 play --set length=3600s -o 'disk/#.png' --frames "$frames" --missing
}
for signal in INT KILL; do
    interrupt $signal 'disk/#.png'
    all_whole
    [[ $signal == KILL ]] || no_temporaries
    find disk -type f -delete
done

mount -o remount,size=16k disk
# FFmpeg holds back so much that the short films fail only as they end.
for film in kept.mp4:2s kept.gif:2s kept.mkv:3600s; do
    name=${film%:*}
    echo precious >"disk/$name"
    refuses 3 "cannot write disk/$name: No space" play --set "length=${film#*:}" -o "disk/$name"
    equal "$(ls -A disk) $(cat "disk/$name")" "$name precious"
    rm "disk/$name"
done
refuses 3 'cannot write disk/[0-9]+.png: No space' \
    env "${as_on_nfs[@]}" fxplay reel.pack --set length=3600s -o 'disk/#.png'
all_whole
no_temporaries
