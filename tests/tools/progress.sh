#!/usr/bin/env bash
# A slow compile shows its progress, and a quick one does not. Each slow one is held up until its
# progress has been seen, so no time matters.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need script
unset FXC_NO_PROGRESS
export XDG_CACHE_HOME=$PWD/cache SDL_AUDIODRIVER=dummy

# It waits for the file `go`, and then fails, so that nothing is built.
cat >waiting-cc <<'END'
#!/bin/sh
case $* in *-dM*) exec cc "$@";; esac
while [ ! -e go ] && [ -e waiting-cc ]; do sleep 0.05; done
echo "error: released"
exit 1
END
chmod +x waiting-cc
export CC=$PWD/waiting-cc
at_exit() { touch go; }
echo 'main = scene(shots: [shot(duration: 1s)])' >scene.fx

# A slow asset: the cache's entry for a track becomes a pipe, which is read until it is closed.
cp "$FX_SOURCE/tests/pins/assets/beeps.wav" $'be\033at.wav'
printf 'main = scene(shots: [shot(duration: 1s)], audio: audio("be\033at.wav"))\n' >sound.fx
XDG_CACHE_HOME=$PWD/sound fxc sound.fx --check
entry=$(echo sound/fxc/*.kernel)
rm "$entry"
mkfifo "$entry"

touch logged apart terminal played previewed imported
FXC_NO_PROGRESS=1 fxc scene.fx -o refused.pack 2>refused &
fxc scene.fx -o logged.pack >printed 2>logged &
fxc scene.fx -o apart.pack --progress-fd 5 5>apart 2>apart.messages &
TERM=xterm script -qfc 'exec fxc scene.fx -o terminal.pack' /dev/null </dev/null >terminal &
fxplay scene.fx --device cpu --digest 2>played &
fxplay scene.fx --device cpu 2>previewed &
XDG_CACHE_HOME=$PWD/sound fxc sound.fx --check 2>imported &

building='building kernel 1 of [0-9]+, [0-9]+:[0-9]{2} so far'
for file in logged apart played previewed; do
    eventually grep -qE "^fxc: progress 0%, $building\$" $file
done
eventually grep -qE '^fxc: progress 0%, importing be\?at.wav, ' imported
is_redrawn() {
    (($(tr '\r' '\n' <terminal | grep -cE "^\[-+\] +0% $building") > 1))
}
eventually is_redrawn
touch go
exec 5>"$entry"
rm "$entry" # or the new entry would be written to the pipe
exec 5>&-
wait

# The line is erased before the message, and no other stream has any progress.
equal "$(grep -c '' terminal)" 1
contains terminal $'\r\033\\[Kfxc: the C compiler .* released'
contains <(tail -n 1 logged) '^fxc: the C compiler .* released$'
equal "$(cat printed refused apart.messages | grep -c progress || :)" 0
equal "$(cat logged imported | tr -d '\n[:print:]')" ""

# Only a compile that has taken two seconds may speak.
equal "$(cat logged imported | grep -c ' 0:0[01] so far' || :)" 0
began=${EPOCHREALTIME/[.,]/}
exits 0 fxc scene.fx --cpu none
[[ ! -s err ]] || ((${EPOCHREALTIME/[.,]/} - began >= 2000000)) || fail "it said: $(cat err)"

refuses 2 "'97' is no open descriptor" fxc scene.fx --progress-fd 97
refuses 2 "'2x' is no open descriptor" fxc scene.fx --progress-fd 2x
