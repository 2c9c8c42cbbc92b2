#!/usr/bin/env bash
# The window, under Xvfb: what it shows is what an export of that frame holds.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need Xvfb xdotool ffmpeg
fxc "$here/small.fx" -o scene.pack

# It stays off the network, and picks a display number that is free.
Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset 3>display 2>xvfb.log &
eventually test -s display
DISPLAY=:$(<display)
export DISPLAY
# OpenGL would work too, but its drivers leak, which the sanitizers would blame on fxplay.
export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
# SDL is kept away from the desktop's message buses. It never shuts their library down.
export DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled:
echo leak:libdbus-1 >leaks.supp
export LSAN_OPTIONS=suppressions=$PWD/leaks.supp:print_suppressions=0

find_window() {
    window=$(xdotool search --onlyvisible --name '^scene.pack - ')
}

open_window() {
    fxplay scene.pack --size 480x270 "$@" &
    player=$!
    eventually find_window
    xdotool windowmove --sync "$window" 0 0 windowfocus --sync "$window" mousemove 200 150
}

titled() {
    [[ $(xdotool getwindowname "$window") =~ $1 ]]
}

# screenshot WxH [X,Y]: prints a checksum, and leaves the picture in shot.png
screenshot() {
    ffmpeg -nostdin -v error -y -f x11grab -draw_mouse 0 -video_size "$1" -i "$DISPLAY+${2:-0,0}" \
        -frames:v 1 -pix_fmt rgb24 shot.png -frames:v 1 -pix_fmt rgb24 -f rawvideo - | cksum
}

# exported WxH OPTION...
exported() {
    fxplay scene.pack -o exported.png --size "$@"
    ffmpeg -nostdin -v error -i exported.png -pix_fmt rgb24 -f rawvideo - | cksum
}

# shows CHECKSUM [WxH [X,Y]]
shows() {
    [[ $(screenshot "${2:-480x270}" "${3:-0,0}") == "$1" ]]
}

shows_other_than() {
    ! shows "$1"
}

# It plays, and loops.
open_window --set length=1s
eventually titled 'frame 2[0-9] of 30$'
eventually titled 'frame [0-9] of 30$'

xdotool key space
eventually titled 'paused$'
xdotool key Home
eventually titled 'frame 0 of 30 - paused$'
eventually shows "$(exported 480x270 --frames 0)"
xdotool key Left Right Right Right Right Left
eventually titled 'frame 3 of 30 - paused$'
third=$(exported 480x270 --frames 3)
eventually shows "$third"
sleep 0.3
shows "$third" || fail "the picture moved while paused"

for gesture in 'mousedown 1 mousemove 260 150 mouseup 1' 'mousedown 1 mousemove 260 190 mouseup 1' \
    'click 4'; do
    # shellcheck disable=SC2086 # a list of words
    xdotool $gesture
    eventually shows_other_than "$third"
    xdotool key r
    eventually shows "$third"
done

# In a taller window the picture keeps its shape, in the middle, at the window's own resolution.
xdotool windowsize --sync "$window" 640 560
eventually shows "$(exported 640x360 --frames 3)" 640x360 0,100

xdotool key space
eventually titled 'frame 1[0-9] of 30$'
xdotool key q
wait "$player"

# Hours of simulation lie before this frame, whose sample is just after step 540,000,000.
# Keys work meanwhile, and so does quitting.
open_window --set length=1e7 --at 9e6
xdotool key space
eventually titled 'simulating [0-9]+ of 540000001 - paused$'
xdotool key Home
eventually titled 'frame 0 of [0-9]+ - paused$'
xdotool key Escape
wait "$player"
