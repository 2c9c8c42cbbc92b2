#!/usr/bin/env bash
# The window, under Xvfb: what it shows is what an export of that frame holds.
# With $FX_TEST_FRAMES set to a folder, screenshots are also left there, to look at.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg cc "$lavapipe"
# shellcheck source=tests/tools/display.sh
source "$here/display.sh"

accent=ffb040 cached=4cc2a4 alarm=ff6b6b emitters=5fd39a

# exported WIDTH HEIGHT OPTION...: a checksum of one frame of scene.fx
exported() {
    fxplay scene.fx --device cpu -o exported.png --size "$1x$2" "${@:3}" 2>/dev/null
    ffmpeg -nostdin -v error -y -i exported.png -pix_fmt bgra -f rawvideo exported.raw
    words exported.raw 0 "$1" 0 0 "$1" "$2" | cksum
}

# shows CHECKSUM [X Y WIDTH HEIGHT]
shows() {
    (($# > 1)) || set -- "$1" 0 0 480 270
    [[ $(pixels "${@:2}" | cksum) == "$1" ]]
}

last_said() {
    [[ $(tail -1 said) =~ $1 ]]
}

keep_screenshot() {
    [[ -z ${FX_TEST_FRAMES:-} ]] ||
        ffmpeg -nostdin -v error -y -f xwd_pipe -i Xvfb_screen0 -pix_fmt rgb24 \
            "$FX_TEST_FRAMES/$1.png"
}

memory_in_use 50

# A scene that starts broken has its message shown. Giving up is a failure; mending it opens it.
sed 's/max_speed/max_sped/' "$here/small.fx" >scene.fx
awaited=waiting open_window scene.fx
eventually has_color $alarm 30 30 60 20
keep_screenshot broken
xdotool key q
exits 1 wait "$player"
awaited=waiting open_window scene.fx --size 480x270 --device cpu
eventually grep -q 'error: .*max_sped' said
cp "$here/small.fx" scene.fx
take_window

# The picture is 480 x 270, with the panel on its right. The timeline is under them, from x = 16 to
# 712 about y = 290.
# It plays, and loops; and the timeline comes to show all of it as cached.
eventually titled 'frame [45][0-9] of 60$'
eventually titled 'frame 1?[0-9] of 60$'
eventually has_color $cached 690 298 10 6

xdotool key space Home Left Right Right Right Right Left
eventually titled 'frame 3 of 60 - paused$'
third=$(exported 480 270 --frames 3)
eventually shows "$third"

# Checkpoints go while memory is short, and the picture at rest stays. They can then come back.
memory_in_use 80
eventually not has_color $cached 690 298 10 6
shows "$third" || fail "a picture at rest was changed"
memory_in_use 69
xdotool key space
eventually has_color $cached 690 298 10 6
xdotool key space Home Right Right Right
eventually titled 'frame 3 of 60 - paused$'
eventually shows "$third"

for gesture in 'mousedown 1 mousemove 260 190 mouseup 1' 'click 4'; do
    # shellcheck disable=SC2086 # a list of words
    xdotool $gesture
    eventually not shows "$third"
    xdotool key r
    eventually shows "$third"
done

xdotool key g
eventually has_color $emitters 300 14 170 22
keep_screenshot guides
xdotool key g
for key in t h; do
    eventually shows "$third"
    xdotool key $key
    eventually not shows "$third"
    xdotool key $key
done

# Scrubbing: three quarters along is frame 45, and the playhead is drawn there.
xdotool mousemove 100 290 mousedown 1 mousemove 700 290 mousemove 543 400 mouseup 1
eventually titled 'frame 45 of 60 - paused$'
scrubbed=$(exported 480 270 --frames 45)
different "$scrubbed" "$third"
eventually shows "$scrubbed"
eventually has_color $accent 541 290 6 1
eventually not has_color $accent 16 290 520 1

# A broken save leaves the last good picture, dimmed, under the message. Keys still work.
sed -i 's/max_speed/max_sped/' scene.fx
eventually titled 'frame 45 of 60 - paused - stale$'
eventually has_color $alarm 30 30 60 20
eventually has_color ffb3b3 30 60 400 40
contains said '^scene.fx:[0-9]+:5: error: .*max_sped'
eventually has_color '9[0-9a-f]9[0-9a-f]9' 0 200 480 70
eventually not has_color ffffff 0 200 480 70
keep_screenshot stale
xdotool key Right
eventually titled 'frame 46 of 60 - paused - stale$'
xdotool key Left

# Mending it keeps the playhead. This save is in place, and wants a file that is not there yet.
{ echo 'import "looks/tint.fx"' && grep -v '^param tint' "$here/small.fx"; } >mended
cp mended scene.fx
eventually grep -q 'looks/tint.fx' said
mkdir looks
echo 'param tint = #ff8000' >looks/tint.fx
eventually titled 'frame 45 of 60 - paused$'
eventually shows "$(exported 480 270 --frames 45)"
has_color ff8000 0 0 480 200
contains said 'reloaded in [0-9.]+ s: redrawn$'

# As Vim saves: the old file is moved aside first.
mv scene.fx scene.fx~
sed 's/^param speed = 45.0/param speed = 20.0/' scene.fx~ >scene.fx
eventually grep -q 's: replayed' said
eventually shows "$(exported 480 270 --frames 45)"

# The line that a slider prints gives the picture that it showed.
cp "$here/small.fx" scene.fx
eventually shows "$scrubbed"
xdotool mousemove 600 70 mousedown 1 mousemove 523 70 mouseup 1
eventually test -s printed
equal "$(cat printed)" 'param speed = 25.0 in 0..200'
slowed=$(exported 480 270 --frames 45 --set speed=25)
different "$slowed" "$scrubbed"
eventually shows "$slowed"

# A screenshot is the export of that frame, and never replaces a file.
echo mine >scene-0045.png
xdotool key s
eventually grep -q 'saved scene-0045-2.png' said
equal "$(cat scene-0045.png)" mine
ffmpeg -nostdin -v error -i scene-0045-2.png -pix_fmt bgra -f rawvideo saved.raw
cmp saved.raw exported.raw

# A range that no longer holds the slider's value puts it back, which is a change.
sed -i 's/in 0..200/in 30..200/' scene.fx
eventually shows "$scrubbed"
eventually last_said 's: replayed'

# An image is watched as the scene is.
ffmpeg -nostdin -v error -f lavfi -i color=0x2040c0:s=8x8,format=rgb24 -frames 1 -y blue.png
ffmpeg -nostdin -v error -f lavfi -i color=0xc04020:s=8x8,format=rgb24 -frames 1 -y red.png
cp blue.png badge.png
sed -i 's/^    fps: 30,/&\n    overlay: [picture(image("badge.png"), size: (200, 200))],/' scene.fx
eventually has_color 2040c0 0 0 480 200
cp red.png badge.png
eventually has_color c04020 0 0 480 200
cp "$here/small.fx" scene.fx

# Alone in a taller window the picture keeps its shape, in the middle, at the window's resolution.
xdotool key Tab windowsize --sync "$window" 640 560
eventually shows "$(exported 640 360 --frames 45)" 0 100 640 360
close_window q

# Much simulation lies before this frame, whose sample is just after step 90,000,000. Keys work
# meanwhile. On a dense display the bar and the panel are twice as large, and the picture is sharp.
fxc scene.fx -w -o scene.pack
FXPLAY_SCALE=2 open_window scene.pack --device cpu --set length=1e7 --at 1.5e6
xdotool key space key p windowsize --sync "$window" 480 414
eventually titled 'simulating [0-9]+ of 90000001 - paused$'
eventually has_color $accent 50 200 380 40
keep_screenshot catching-up
xdotool key Home Right Right Right
eventually shows "$third"
eventually has_color $accent 28 310 8 1
close_window Escape

# The track's level is its time over 100, so each sample that is heard tells where it is from.
ffmpeg -nostdin -v error -f lavfi -i 'aevalsrc=t/100:s=8000:d=90' ramp.wav
sed 's/^    fps: 30,/&\n    audio: audio("ramp.wav"),/' scene.fx >sound.fx
SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard.raw open_window sound.fx --device cpu --at 5 \
    --set length=90
heard() {
    od -An -tf4 -w8 heard.raw | awk '$1 + 0 > 0 { print $1 * 100 }'
}
has_sound() {
    (($(heard | wc -l) > 500))
}
eventually has_sound
xdotool key space
eventually titled 'paused$'
[[ $(xdotool getwindowname "$window") =~ frame\ ([0-9]+) ]]
close_window q
heard | awk -v end="${BASH_REMATCH[1]}" '$1 < 4.99 || $1 > end / 30 + 0.7 { exit 1 }'

# Vulkan presents by itself, or it would say so. The validation layer watches.
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt
ASAN_OPTIONS=detect_leaks=0 VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    open_window scene.pack --size 480x270 --device vulkan
xdotool key space Home Right Right Right
eventually shows "$third"
eventually has_color $accent 54 290 6 1
grep -q libVkLayer_khronos_validation "/proc/$player/maps" || skip "no validation layer"
keep_screenshot vulkan
xdotool key Tab windowsize --sync "$window" 640 560
eventually shows "$(exported 640 360 --frames 3)" 0 100 640 360
close_window q
equal "$(cat printed said)" ""

# Where the display cannot take Vulkan's frames, they are read back.
SDL_VULKAN_LIBRARY=/nonexistent ASAN_OPTIONS=detect_leaks=0 \
    open_window scene.pack --size 480x270 --device vulkan
xdotool key space Home Right Right Right
eventually shows "$third"
close_window q
contains said "frames will go through the host's memory"

# A device that is lost, by the player or the presenter, is opened again with its swapchain.
mkdir loader
cc -shared -fPIC -Wl,-z,nodelete -o loader/libvulkan.so.1 \
    "$FX_SOURCE/tests/seeking/losing_loader.c" -ldl
FX_REAL_LOADER=$(realpath "$(cc -print-file-name=libvulkan.so.1)") FX_LOSE_AT=$(seq -s, 200 200 9000) \
LD_LIBRARY_PATH=$PWD/loader open_window scene.pack --size 480x270 --device vulkan
has_recovered_twice() {
    (($(sed -n '/has been opened again/p' said | wc -l) >= 2))
}
eventually has_recovered_twice
xdotool key space Home Right Right Right
eventually shows "$third"
close_window q
