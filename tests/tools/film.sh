#!/usr/bin/env bash
# Films from the outside: --plan, motion blur, image skies, and what shots and effects cost.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq ffmpeg

bytes() {
    ffmpeg -nostdin -v error -i "$1" -f rawvideo -pix_fmt rgb24 - | od -An -v -tu1 | xargs
}

cat >film.fx <<'END'
main = scene(size: (1, 1), fps: 4, shots: [
    shot(0s),
    shot(0.625s, background: (time < 0.125 ? 0 : 1, 0, 0), transition: .crossfade),
    shot(0.5s, transition: .light_sweep),
    shot(0.4s, background: #204060, transition: .morph, transition_time: 0.5s),
])
END
fxc film.fx -o film.pack
equal "$(fxplay film.pack --plan --frames 0)" '{"frame": 0, "samples": [0.0625], "shot": 1}'
fxplay film.pack --plan --motion-blur 2 --shutter 1 >plan
equal "$(jq -sc 'map([.frame, .shot, .from, .transition])' plan)" "$(tr -d ' \n' <<<'[
    [0, 1, null, null], [1, 1, null, null], [2, 2, 1, "light_sweep"], [3, 2, 1, "light_sweep"],
    [4, 3, 2, "morph"], [5, 3, 2, "morph"], [6, 3, null, null]]')"
near "$(jq '.blend // empty' plan | xargs)" '0 0.5 0 0.625' 1e-12
near "$(jq '.samples[]' plan | xargs)" \
    '0.0625 0.1875 0.3125 0.4375 0.625 0.6875 0.8125 0.9375 1.125 1.1875 1.3125 1.4375 1.525 1.525' 1e-12
equal "$(fxplay film.pack --plan --fps 30000/1001 --motion-blur 64 | jq -sc '[length, (.[0].samples | length)]')" \
    '[46,64]'
refuses 2 'from 1 to 64' fxplay film.pack --plan --motion-blur 0
refuses 2 'from 1 to 64' fxplay film.pack --plan --motion-blur 65
refuses 2 'from 0 to 1' fxplay film.pack --plan --shutter 1.5
refuses 2 'do not go together' fxplay film.pack --plan -o frame.png

# Half of the samples are red, and half the light is 188 in sRGB.
fxplay film.pack --motion-blur 8 --shutter 1 -o blurred.png
equal "$(bytes blurred.png)" '188 0 0'
fxplay film.pack --motion-blur 7 --frames 6 -o flat.png
equal "$(bytes flat.png)" '32 64 96'
in_order=$(fxplay film.pack --motion-blur 3 --digest | grep '^3 ')
equal "$(fxplay film.pack --motion-blur 3 --digest --frames 3)" "$in_order"

# A light is as dark when `false` is written as when a param says so.
for switch in false lit; do
    echo "param lit = false
        main = scene(size: (1, 1), shots: shot(1s, background: 1, camera: orbit(distance: 3),
            layers: [mesh(cube, size: 2), light(enabled: $switch)]))" >lamp.fx
    fxc lamp.fx -o lamp.pack
    fxplay lamp.pack -o lamp.png
    equal "$(bytes lamp.png)" '0 0 0'
done

# Four walls, each two pixels wide but for the one that the image's edges split.
printf 'P3 8 1 255  9 9 9  200 0 0  200 0 0  0 150 0  0 150 0  0 0 100  0 0 100  9 9 9\n' >sky.ppm
cat >sky.fx <<'END'
param turn = 0.0
param azimuth = 0.0
main = scene(size: (1, 1), sky: image("sky.ppm"), sky_rotation: turn, shots: shot(1s, camera: orbit(azimuth: azimuth)))
END
fxc sky.fx -o sky.pack
for view in '0deg 0deg 0 150 0' '90deg 0deg 200 0 0' '180deg 0deg 9 9 9' '0deg 90deg 0 0 100'; do
    read -r azimuth turn expected <<<"$view"
    fxplay sky.pack --set "azimuth=$azimuth" --set "turn=$turn" -o sky.png
    equal "$(bytes sky.png)" "$expected"
done

# ir SHOTS [ARGUMENTS]
ir() {
    echo "swarm = simulate(from: emitter(count: 100))
        fn fishes(size: float) => shot(1s, instances(swarm, model: fish, size: size), transition: .crossfade)
        fn bulb(power: float) => shot(1s, surface(mandelbulb(power)), transition: .morph)
        main = scene(shots: [$1], ${2:-})" >cost.fx
    fxc cost.fx --emit ir
}
kernels() {
    ir "$@" | grep -c '^k[0-9]'
}
for_two=$(kernels 'fishes(1), fishes(2)')
equal "$(kernels 'fishes(1), fishes(2), fishes(3), fishes(4)')" "$for_two"
# One kernel draws. The other is for straight alpha and 16 bits, and is idle without them.
equal "$(ir 'shot(1s)' 'bloom: 0' | sed -n '/^output "image"/,/^$/p' | grep -c ': kernel ')" 2
# Each whole power has code of its own, and yet there is a third picture, of the morph.
equal "$(ir 'bulb(8), bulb(3)' | grep -c 'pass "apply_look')" 3
