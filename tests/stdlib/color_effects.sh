#!/usr/bin/env bash
# grade, lut and grain give the same pixels in bands and alone, and an idle step of a grade is free.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

fxc "$FX_SOURCE/tests/pins/color.fx" -o color.pack
play() {
    fxplay color.pack --device cpu --motion-blur 2 -o "$1#.exr" "${@:2}"
}
play whole
play banded --fragment-rows 5
play alone --frames 2
for frame in 0 1 2; do
    cmp whole$frame.exr banded$frame.exr
done
cmp whole2.exr alone2.exr

kernel_lines() {
    echo "main = scene(shot(1s, shader(color(pixel.uv, 0)), post: $1))" >scene.fx
    fxc scene.fx --emit c | wc -l
}
by_hand=$(kernel_lines 'effect(fn(frame) => sample(frame, pixel.uv).rgb * (0.2, 0.5, 0.7))')
equal "$(kernel_lines 'grade(gain: (0.2, 0.5, 0.7))')" "$by_hand"
different "$(kernel_lines 'grade(gain: (0.2, 0.5, 0.7), contrast: 1.1)')" "$by_hand"
