#!/usr/bin/env bash
# Each failure gives one message and its exit code, and loses nothing.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
cp "$here/small.fx" scene.fx
fxc scene.fx
size=$(stat -c %s scene.pack)
for name in kept.pack kept.png kept.mp4 kept.json; do
    echo precious >$name
done

# Packs
for length in 5 40 $((size / 2)) $((size - 1)); do
    head -c "$length" scene.pack >cut.pack
    refuses 1 'cut.pack is truncated' fxplay cut.pack -o kept.png --stats kept.json
    refuses 1 'cut.pack is truncated' fxc cut.pack -o kept.pack
done
for place in 9 100 $((size / 2)) $((size - 1)); do
    cp scene.pack bad.pack
    byte=$(od -An -tu1 -j "$place" -N1 scene.pack)
    printf %b "\\x$(printf %02x $((byte ^ 4)))" | dd of=bad.pack bs=1 seek="$place" conv=notrunc status=none
    refuses 1 'bad.pack is corrupt' fxplay bad.pack -o kept.mp4
done
# The header, which every version shares, of an empty pack of version 9999.
printf %b '\x89\x46\x58\x50\x0d\x0a\x1a\x0a\x0f\x27\x00\x00\x00\x00\x00\x00' \
    '\x20\x00\x00\x00\x00\x00\x00\x00\x6a\xd1\x90\x63\x2f\xf0\xa3\x06' >newer.pack
refuses 1 'version 9999' fxplay newer.pack --info
refuses 1 'not a pack' fxplay kept.pack --info
refuses 1 'not a pack' fxc kept.pack --check
refuses 1 'cannot read absent.pack' fxplay absent.pack
refuses 1 'cannot read absent.fx' fxc absent.fx

# Scenes
sed 's/turbulence/turbulance/' scene.fx >wrong.fx
exits 1 fxc wrong.fx -o kept.pack
contains err '^wrong.fx:[0-9]+:[0-9]+: error: .*turbulance'
mv err diagnostics
exits 1 fxplay wrong.fx -o kept.png
cmp err diagnostics
refuses 1 'no frames' fxplay scene.pack --set length=0 --digest
refuses 1 'no frames' fxplay scene.pack --set length=0 --bake --cache baked --at 0
refuses 1 'over 100000000 steps ahead' fxplay scene.pack --device cpu --dump swarm --at 1e30

# The machine
no_compiler=(env "XDG_CACHE_HOME=$PWD/cache" CC=no-such-cc)
refuses 3 'C compiler no-such-cc' "${no_compiler[@]}" fxc scene.fx -o kept.pack
refuses 3 'C compiler false failed' "${no_compiler[@]}" CC=false fxc scene.fx -o kept.pack
exits 0 "${no_compiler[@]}" fxc scene.fx -o gpu.pack --cpu none
refuses 3 'no native build' fxplay gpu.pack -o kept.mp4
refuses 3 'Vulkan' fxplay scene.pack --device vulkan -o kept.mp4
refuses 3 'Vulkan' fxplay scene.pack --verify
refuses 3 'no display.*-o' fxplay scene.pack
cp "$FX_BUILD/fxplay" lone-fxplay
refuses 3 'fxc cannot be run' env PATH=/nonexistent ./lone-fxplay scene.fx --info
exits 0 ./lone-fxplay scene.fx --info

# Outputs. Each run here would fail later in another way, so the output is checked first.
mkdir folder.png
refuses 3 'cannot write absent/a.pack' "${no_compiler[@]}" fxc scene.fx -o absent/a.pack
for name in absent/a.mp4 'absent/a##.png' scene.fx/a.png folder.png; do
    refuses 3 'cannot write' fxplay gpu.pack -o "$name"
done
refuses 3 'cannot write absent/a.json' fxplay gpu.pack --stats absent/a.json

on_small_disk() (
    ulimit -f 1
    "$@"
)
refuses 3 'cannot write kept.pack' on_small_disk fxc scene.fx -o kept.pack --cpu none
# The CPU's kernels are files too, so a device that is full stands in for the disk.
ln -s /dev/full full.mp4
ln -s /dev/full full.png
refuses 3 'cannot write full.mp4: No space' fxplay scene.pack -o full.mp4
refuses 3 'cannot write full.png: No space' fxplay scene.pack -o full.png

to_full() {
    "$@" >/dev/full
}
refuses 3 'cannot write standard output' to_full fxc scene.fx --hashes -o kept.pack
refuses 3 'cannot write standard output' to_full fxplay scene.pack --digest -o kept.mp4
refuses 3 'cannot write standard output' to_full fxplay scene.pack --dump swarm
refuses 3 'cannot write standard output' to_full fxplay --version

ln -s scene.fx link.fx
refuses 2 'overwrite the input' fxc scene.fx -o link.fx
refuses 2 'overwrite the input' fxc scene.pack -o ./scene.pack
refuses 2 'overwrite the input' fxplay scene.pack --stats scene.pack
echo 'unused = 1' >part.fx
sed '1 i import "part.fx"' scene.fx >importer.fx
refuses 2 'overwrite the input' fxc importer.fx -o part.fx
cmp scene.fx "$here/small.fx"

# A compile that is stopped, while a C compiler outlives it and still writes its object
mkdir temporary
cat >slow-cc <<'END'
#!/bin/sh
case $* in *-dM*) exec cc "$@";; esac
for output; do :; done
touch started
while [ -e paused ]; do sleep 0.05; done
echo object >"$output"
END
chmod +x slow-cc
touch paused
TMPDIR=$PWD/temporary "${no_compiler[@]}" "CC=$PWD/slow-cc" fxc scene.fx -o kept.pack &
eventually test -e started
equal "$(find temporary -name 'fxc-*' | wc -l)" 1
kill $!
exits 143 wait $!
rm paused
eventually rmdir temporary 2>/dev/null

# A run that fails, or is stopped, well into a video
fxplay scene.pack --digest | sed '$ s/.$/x/; $ s/ [0-9a-f]*x$/ 00000000000000000000000000000000/' >listing
refuses 1 'frame 59: the state matches, but the image' fxplay scene.pack --expect listing -o kept.mp4
for signal in INT TERM HUP; do
    under_way fxplay scene.pack --set length=3600s --digest -o kept.mp4 --stats kept.json
    equal "$(readlink /proc/$!/fd/* | sort -u | grep -cE "^$PWD/(#|.*part)")" 2
    stop_by $signal
    no_temporaries
done
(env --default-signal fxplay scene.pack --set length=3600s --digest -o kept.mp4 || true) 2>err | head -n 1
equal "$(messages)" ""

no_temporaries
equal "$(cat kept.{pack,png,mp4,json} | xargs)" "precious precious precious precious"
