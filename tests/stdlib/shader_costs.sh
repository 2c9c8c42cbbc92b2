#!/usr/bin/env bash
# An edit to the numbers of a shader or an effect compiles no kernel, and an image is drawn only
# when it changes and is shown.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

cat >scene.fx <<'END'
rings = sin(length(pixel.centered) * 24 - time * 3)
card = render(shader(mix(#101030, #ff8040, clamp(0.5 + rings / fwidth(rings)))), size: (64, 36))
smear = feedback((32, 18), fn(before) => [picture(before, opacity: 0.9), picture(card, 50, 300)])
ripple = effect(fn(frame) => sample(frame, pixel.uv + sin(pixel.uv.yx * 40) / 400), reach: 5)
main = scene(shot(1s, shader(sample(smear, pixel.uv * 1.5), (10, 20)), post: ripple))
END
sed -e 's/24/31/; s/#ff8040/#40ff80/; s/(64, 36)/(80, 50)/; s/0\.9/0.7/; s/400/300/' \
    -e 's/reach: 5/reach: 8/; s/1\.5/2.5/; s/(10, 20)/(30, 5)/' scene.fx >numbers.fx
sed 's/sin(length/cos(length/' scene.fx >code.fx
for name in scene numbers code; do
    fxc $name.fx --emit c | cksum >$name.sum
done
equal "$(<numbers.sum)" "$(<scene.sum)"
different "$(<code.sum)" "$(<scene.sum)"

# drawn LAYERS OPTION...: how often an image is drawn in the ten frames of a shot
drawn() {
    printf '%s\n' 'fn card(blue) => render(shader(color(pixel.uv, blue)), size: (300, 300))' \
        "main = scene(shot(1s, $1), size: (32, 18), fps: 10)" >scene.fx
    exits 0 fxplay scene.fx --device cpu --digest --stats stats.json "${@:2}"
    jq '[.by_pass[] | select(.name | startswith("draw_offscreen")).runs] | add' stats.json
}
equal "$(drawn 'shader(sample(card(0.5), pixel.uv + time))' --motion-blur 3)" 1
equal "$(drawn 'picture(card(time))' --fragment-rows 4)" 10
equal "$(drawn 'picture(card(time), enabled: time < 0.3)')" 3
