# shellcheck shell=bash
# After common.sh: an X server of the test's own, and ways to drive and see fxplay's window on it.
need Xvfb xdotool

screen_width=${screen_width:-900} screen_height=${screen_height:-640}
# It stays off the network, picks a display number that is free, and keeps its pixels in a file.
# Keys do not repeat, however long a busy machine makes xdotool hold them.
Xvfb -displayfd 3 -screen 0 "${screen_width}x${screen_height}x24" -fbdir . -nocursor -nolisten tcp \
    -noreset -r 3>display 2>xvfb.log &
eventually test -s display
DISPLAY=:$(<display)
export DISPLAY SDL_AUDIODRIVER=dummy
unset FXPLAY_SCALE GDK_SCALE QT_SCALE_FACTOR
# OpenGL would work too, but its drivers leak, which the sanitizers would blame on fxplay.
export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
# SDL is kept away from the desktop's message buses. It never shuts their library down.
export DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled:
echo leak:libdbus-1 >leaks.supp
export LSAN_OPTIONS=suppressions=$PWD/leaks.supp:print_suppressions=0

find_window() {
    kill -0 "$player" || fail "fxplay ended: $(cat said)"
    window=$(xdotool search --onlyvisible --name " - ($1)" 2>/dev/null)
}

# take_window [STATE]: waits for it, and puts it at the top left, with the focus
take_window() {
    eventually find_window "${1:-frame|simulating}"
    xdotool windowmove --sync "$window" 0 0 windowfocus --sync "$window" mousemove 200 150
}

# open_window FXPLAY-ARGUMENT...: its two outputs go to `printed` and `said`.
open_window() {
    fxplay "$@" >printed 2>said &
    player=$!
    take_window "${awaited:-}"
}

# close_window KEY
close_window() {
    xdotool key "$1"
    wait "$player" || fail "fxplay failed: $(cat said)"
}

titled() {
    [[ $(xdotool getwindowname "$window") =~ $1 ]]
}

# words FILE OFFSET STRIDE X Y WIDTH HEIGHT: a line of RRGGBB for each row of 32-bit pixels
words() {
    od -An -v -tx4 -w$(($3 * 4)) -j $(($2 + $5 * $3 * 4)) -N $(($7 * $3 * 4)) "$1" |
        cut -c $(($4 * 9 + 1))-$((($4 + $6) * 9)) | LC_ALL=C sed 's/ ../ /g'
}

# pixels X Y WIDTH HEIGHT: of the screen
pixels() {
    local header=$(($(wc -c <Xvfb_screen0) - screen_width * screen_height * 4))
    words Xvfb_screen0 "$header" "$screen_width" "$@"
}

# has_color RRGGBB X Y WIDTH HEIGHT
has_color() {
    [[ $(pixels "${@:2}") == *$1* ]]
}

not() {
    ! "$@"
}
