#!/usr/bin/env bash
# A pack's machine code reaches nothing, and cannot take fxplay down with it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

need pkg-config pgrep jq
fxc "$here/small.fx" --no-warnings -D count=20000 -o honest.pack
fxc honest.pack --cpu none -o bare.pack

# This compiler gives unruly.so for every kernel.
# shellcheck disable=SC2016 # the script expands them
printf '#!/bin/sh\ncase $* in *-dM*) exec cc "$@";; esac\nfor last; do :; done\nexec cp unruly.so "$last"\n' >swap
chmod +x swap
# unruly DEED [CC-OPTION...]: makes unruly.pack
unruly() {
    cc -O1 -fPIC -shared -nostdlib -fno-stack-protector -I"$FX_SOURCE" "$FX_SOURCE/tests/cpu/unruly.c" \
        -o unruly.so "-DDEED=$1" "${@:2}"
    rm -rf cache
    CC=./swap XDG_CACHE_HOME=$PWD/cache fxc bare.pack --cpu scalar -o unruly.pack
}
# Those kernels compute nothing, and so fail the self-test.
play=(fxplay unruly.pack --inexact --threads 2 --frames 0-9 --digest)
stopped="the pack's code was stopped: it asked the system"

# fails STATUS PATTERN COMMAND...: and leaves no file, not even a core dump
fails() {
    local before
    touch out err
    before=$(ls -A)
    (ulimit -c "$(ulimit -Hc)" && exits "$1" "${@:3}")
    contains <(tail -n 1 err) "^fxplay: .*$2"
    (($1 != 1)) || equal "$(messages | grep -c '')" 1
    equal "$(ls -A)" "$before"
}

creates_if_trusted() {
    exits 0 "${play[@]}" --trust
    rm made
}

unruly CREATE
fails 1 "$stopped" "${play[@]}"
fails 1 "$stopped" "${play[@]}" --device cpu -o film.mp4
fails 1 "$stopped" fxplay unruly.pack --inexact --dump swarm --at 1s
creates_if_trusted

unruly CREATE -DEARLY
fails 1 "$stopped" fxplay unruly.pack --digest
fails 1 "$stopped" fxplay unruly.pack --verify
creates_if_trusted
CC=./swap XDG_CACHE_HOME=$PWD/cache fails 1 "$stopped" fxplay "$here/small.fx" --device cpu:scalar --digest

unruly CREATE_BY_LIBRARY -DEARLY -lc
fails 1 "calls on a library, for 'f(open|close)'" "${play[@]}"
creates_if_trusted

for deed in OPEN_SOCKET FORK; do
    unruly $deed
    fails 1 "$stopped" "${play[@]}"
done

sleep 600 &
bystander=$!
unruly SIGNAL -DBYSTANDER=$bystander -DEARLY
fails 1 "$stopped" "${play[@]}"
kill -0 $bystander
exits 0 "${play[@]}" --trust
exits 143 wait $bystander

unruly CRASH
fails 1 "the pack's code crashed: Segmentation fault" "${play[@]}"
fails 1 "the pack's code crashed" env --ignore-signal=CHLD "${play[@]}"
unruly EXIT
fails 1 "the pack's code exited, with status 0" "${play[@]}"
unruly BABBLE
fails 3 '\?\[2J' "${play[@]}"
exits 1 grep $'\033' err

# A kernel that never ends. Its process has nothing of fxplay's, and goes when that does.
unruly SPIN -DEARLY
is_confined() {
    child=$(pgrep -P $! -x fx-kernels) &&
        [[ $(cat /proc/"$child"/task/*/status | grep -cP '^Seccomp:\t2') == 2 ]] &&
        grep -qE 'r-xp 0+ 00:00 0 +$' "/proc/$child/maps"
}
has_gone() {
    ! grep -qsP '^State:\t[^Z]' "/proc/$child/status"
}
for signal in INT KILL; do
    env --default-signal SECRET=1 "${play[@]}" 9<honest.pack &
    eventually is_confined
    equal "$(readlink /proc/"$child"/fd/* | cut -d: -f1 | xargs)" "socket socket socket"
    exits 1 grep -aE 'SECRET|unruly' "/proc/$child/"{environ,cmdline}
    exits 1 grep -E ' ...s |fxplay' "/proc/$child/maps"
    stop_by $signal
    PATIENCE=20 eventually has_gone
done
"${play[@]}" 2>killed &
eventually is_confined
kill -KILL "$child"
exits 3 wait $!
contains killed 'the process that runs the kernels was killed'

# Other systems. Where one process may not read another's memory, the words go down the channel.
read -ra seccomp < <(pkg-config --cflags --libs libseccomp)
cc -D_GNU_SOURCE "$FX_SOURCE/tests/cpu/without.c" -o without "${seccomp[@]}"
play=(fxplay honest.pack --threads 2 --size 800x400 --frames '0,20' --digest)
"${play[@]}" --trust >trusted
exits 0 "${play[@]}"
cmp out trusted
exits 0 ./without process_vm_readv,process_vm_writev "${play[@]}"
cmp out trusted
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # its search calls prctl
for calls in seccomp,prctl socketpair; do
    refuses 3 'this system cannot confine.*use --trust' ./without $calls "${play[@]}"
    exits 0 ./without $calls "${play[@]}" --trust
    cmp out trusted
done

# The child goes through repeats by itself. If it times each pass, one that a gate skipped is not counted.
cat >halving.fx <<'END'
fn halve(iteration) {
    let next = map(64, fn(i) => iteration.cells[i] / 2)
    return record(cells: next, stop: map(1, fn(i) => next[0] < 0.01))
}
left = repeat(5000, record(cells: map(64, fn(i) => 1.0), stop: map(1, fn(i) => false)), halve).cells
fn triple_and_halve(iteration) {
    let inner = record(cells: map(64, fn(i) => 3 * iteration.cells[i]), stop: map(1, fn(i) => false))
    return record(cells: repeat(50, inner, halve).cells, stop: map(1, fn(i) => false))
}
nested = repeat(3, record(cells: left, stop: map(1, fn(i) => false)), triple_and_halve).cells
main = scene(shots: [shot(duration: 1s)])
END
for trust in '' --trust; do
    equal "$(fxplay halving.fx --dump left $trust | grep -c 0.0078125)" 64
    equal "$(fxplay halving.fx --dump nested $trust | grep -c 0.00659179688)" 64 # 27 / 4096
    fxplay halving.fx --dump left --stats "stats$trust.json" $trust >/dev/null
    jq -c '[.device, .steps, .counters, .by_pass[].runs]' "stats$trust.json" >"runs$trust"
done
cmp runs runs--trust
equal "$(jq '.frame_seconds > 0 and .frame_seconds < .wall_seconds' stats.json)" true

# Peak memory counts the child's, which has a copy of the picture.
fxplay honest.pack --size 3000x3000 --frames 0 --stats stats.json --digest >/dev/null
equal "$(jq '.peak_resident_bytes > 2 * 4 * 3000 * 3000' stats.json)" true
