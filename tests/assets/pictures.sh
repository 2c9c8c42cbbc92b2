#!/usr/bin/env bash
# Stills from the outside: what fxc says of those that it refuses, SVG, and reading fxplay's own.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need convert exrmaketiled ffmpeg jq vips

# bad FILE PATTERN: adds a line to a scene of nothing but errors, and what it should cause
lines=0
bad() {
    lines=$((lines + 1))
    printf 'n%03d = image("%s")\n' $lines "$1" >>bad.fx
    echo "^bad.fx:$lines:14: error: cannot import \"$1\": .*$2" >>expected
}

# svg FILE CONTENT: of 24 by 12 pixels
svg() {
    echo "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink'" \
        "width='24' height='12'>$2</svg>" >"$1"
}

convert -seed 1 -size 128x128 plasma: -depth 8 noise.png
for kind in png jpg webp gif heic avif jp2 bmp tga psd ppm pfm dpx hdr exr; do
    convert noise.png "whole.$kind"
done
vips copy noise.png whole.tif
vips copy noise.png whole.jxl
exrmaketiled -z dwaa whole.exr whole.dwa >/dev/null
for file in whole.*; do
    head -c $(($(wc -c <"$file") * 2 / 5)) "$file" >"cut.${file#*.}"
    bad "cut.${file#*.}" 'damaged or cut short'
done
{ head -c 9000 noise.png && printf 'flipped' && tail -c +9008 noise.png; } >flipped.png
# Many times over, since a failure on one of libvips' threads is lost only now and then.
for _ in {1..8}; do
    bad flipped.png 'a PNG that is damaged'
done
{ head -c 2000 whole.jpg && tail -c +3000 whole.jpg; } >holed.jpg
{ head -c -40 whole.jpg && tail -c 2 whole.jpg; } >late_hole.jpg
head -c -40 whole.jpg >late_cut.jpg
convert noise.png -colorspace CMYK -write inks.pam -write inks.psd -depth 12 inks12.tif
head -c -3000 inks.psd >cut_inks.psd
convert noise.png -depth 12 -compress Zip twelve.tif
{ head -c 9000 twelve.tif && printf 'flipped' && tail -c +9008 twelve.tif; } >flipped.tif
LC_ALL=C sed 's/\(compression.compression.....\)./\1\x0a/' whole.exr >new.exr
vips cast noise.png signed.tif short
cp whole.tif camera.DNG
echo '%PDF-1.4' >sheet.png
echo '<!DOCTYPE html><html><svg/></html>' >download.png
for file in holed.jpg late_hole.jpg late_cut.jpg cut_inks.psd flipped.tif; do bad $file 'damaged or cut short'; done
bad inks.pam 'a PAM of a form that is not read .CMYK.*save it as a PNG'
bad inks12.tif 'a TIFF of a form that is not read .*12 bits'
bad signed.tif 'a TIFF of a form that is not read .signed'
bad new.exr 'an EXR in HTJ2K.*save it with ZIP'
bad camera.DNG "a camera's raw file.*develop it"
bad sheet.png 'a PDF.*save it as an SVG'
bad download.png 'a web page'
printf '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 40000 +X 30000\n....' >vast.hdr
printf 'PF\n300000 1\n-1.0\n....' >wide.pfm
bad vast.hdr '30000 x 40000 pixels, and a picture has at most 1000 million'
bad wide.pfm '250000 a side'
mkdir art
ln -s ../noise.png art/link.png
svg art/unclosed.svg '<g>'
svg art/missing.svg "<image href='gone.png'/>"
svg art/outside.svg "<image xlink:href='../noise.png'/>"
svg art/linked.svg '<image href="link.png"/>'
svg art/remote.svg "<image href='https://example.invalid/a.png'/>"
svg art/cut.svg "<image href='data:image/png;base64,$(base64 cut.png)'/>"
svg art/hen.svg "<image href='egg.svg'/>"
svg art/egg.svg "<image href='hen.svg'/>"
svg art/through.svg "<image href='outside.svg'/>"
svg art/themes.svg "<g style='--ink:red'/><g style='--ink:blue' fill='var(--ink)'/>"
bad art/cut.svg 'a picture that it embeds: it is a PNG that is damaged'
bad art/hen.svg 'in a circle'
bad art/through.svg 'in "outside.svg": .*outside its folder'
bad art/themes.svg 'variable --ink more than one value'
bad art/unclosed.svg 'an SVG that is damaged'
bad art/missing.svg 'links to "gone.png", which is missing'
bad art/outside.svg 'outside its folder'
bad art/linked.svg 'outside its folder'
bad art/remote.svg 'only local files are read'
echo 'main = scene(shots: shot(1s))' >>bad.fx
exits 1 fxc bad.fx
while read -r pattern; do
    contains err "$pattern"
done <expected
equal "$(grep -cv '^ ' err)" $lines

# A panorama is reduced to the longest side, in linear light, and upright.
vips black stripe.v 1 3
vips linear stripe.v white.v 1 255 --uchar
vips join stripe.v white.v pair.v horizontal
vips replicate pair.v panorama.png 16384 1
cat >panorama.fx <<'END'
wide = image("panorama.png")
facts = vec3(vec2(wide.size), pigment(wide, 0.3).g)
main = scene(shots: shot(1s, background: facts))
END
exits 0 fxc panorama.fx --cpu none
contains err '^panorama.fx:1:14: warning: it is 32768 x 3 pixels, and was reduced to 16384 x 2'
near "$(fxplay panorama.fx --dump facts 2>/dev/null | tr , ' ')" '16384 2 0.5' 0.004

vips black wide.v 17000 64 --bands 3
vips copy wide.v 'wide.avif[effort=0]'
sed s/panorama.png/wide.avif/ panorama.fx >wide.fx
exits 0 fxc wide.fx --cpu none
contains err 'it is 17000 x 64 pixels'

printf 'a = image("whole.exr", layer: "key")\nb = image("noise.png", layer: "R")\nmain = scene(shots: shot(1s))\n' >layer.fx
exits 1 fxc layer.fx
contains err 'it has no layer "key"'
contains err 'it is a PNG, and .layer. is only for an EXR'

# An Image that is smaller than its texels shows their top left, even if its size changes.
convert noise.png -crop 32x16+0+0 +repage corner.png
cat >corner.fx <<'END'
whole = image("noise.png")
copy = map(whole.size, fn(at) => whole.texels[at])
main = scene(size: (32, 16), fps: 1, shots: [
    shot(1s, picture(with(whole, size: (32, 16)))),
    shot(1s, picture(Image((32, 16), copy, whole.places))),
    shot(1s, picture(with(whole, size: (16 + 8 * int(scene_time), 16)))),
])
END
fxplay corner.fx -o 'corner#.png'
for i in 0 1 2; do
    equal "$(convert corner$i.png -depth 8 rgb:- | cksum)" "$(convert corner.png -depth 8 rgb:- | cksum)"
done

# An SVG is sharp at the largest that it is drawn, and at twice the scene's size. Its edge is a third
# of the way across, which is a pixel's edge in each.
convert -size 2x2 xc:'#0080ff' 'art/a b.png'
svg art/icon.svg "<!-- <image href='gone.png'/> --><rect width='6pt' height='12' fill='white'/>
    <image x='16' width='8' height='12' preserveAspectRatio='none' href='a%20b.png'/>"
gzip -c art/icon.svg >art/icon.svgz
cat >icon.fx <<'END'
param width = 1.0
icon = image("art/icon.svgz")
main = scene(size: (1536, 6), fps: 1, shots: shot(2s,
    picture(icon, size: (frame_size.x * width * keys(0s: 0.1, 1s: 1), 0), position: (0, 540), anchor: .left)))
END
fxc icon.fx --depfile icon.d
contains icon.d 'art/a\\ b.png'
for width in 1536 3072; do
    fxplay icon.pack --size "${width}x$((width / 256))" --frames 1 --set width=1 -o icon.png
    equal "$(convert icon.png -format "%[pixel:p{$((width / 3 - 1)),3}] %[pixel:p{$((width / 3)),3}] \
%[pixel:p{$((width * 5 / 6)),3}]" info: | tr -d '[:lower:]')" '(255,255,255) (0,0,0) (0,128,255)'
done

# Elsewhere it has the size that it states, whatever it is drawn at, and a mask's births are on its ink.
cat >mask.fx <<'END'
icon = image("art/icon.svg", size: 96)
swarm = simulate(emitter(count: 99, mask: icon, size: (24, 12, 0)))
on_ink = reduce(99, fn(i) => int(abs(swarm.shown[i].position.x) >= 4), 0, fn(a, b) => a + b)
facts = map(1, fn(i) => ivec4(icon.size, on_ink[0], int(icon.texels[20, 6].y & 0xffff)))
main = scene(shots: shot(1s))
END
equal "$(fxplay mask.fx --dump facts 2>err | tail -n 1)" 24,12,99,65535

# What fxplay writes, it draws again. The picture is shaded, half clear, and in part brighter than 1.
cat >first.fx <<'END'
main = scene(size: (96, 54), shots: shot(1s, [
    rect((100, 100), (900, 700), color: #20a0ff60, radius: 200),
    rect((1300, 300), (500, 700), color: (3, 0.3, 0.02)),
    mesh(cube, size: 60, color: #d0ff80)]))
END
fxc first.fx
forms=('8.png' '16.png --codec png16' 'half.exr' 'clear8.png --alpha' 'clear16.png --alpha --codec png16'
    'linear8.png --linear-alpha' 'clear.exr --alpha')
shots=
for form in "${forms[@]}"; do
    read -ra options <<<"$form"
    fxplay first.pack --frames 0 -o "${options[@]}"
    shots+="shot(1s, picture(image(\"${options[0]}\"))),"
done
echo "main = scene(size: (96, 54), fps: 1, shots: [$shots])" >again.fx
fxc again.fx

# samples FILE: as whole numbers, or the bits of an EXR's floats
samples() {
    case $1 in
    *.exr) ffmpeg -v error -i "$1" -f rawvideo - | od -An -v -td4 ;;
    *) convert "$1" -depth 16 rgba:- | od -An -v -tu2 ;;
    esac | tr -s ' ' '\n'
}

for i in "${!forms[@]}"; do
    read -ra options <<<"${forms[i]}"
    name=${options[0]}
    fxplay again.pack --frames "$i" -o "again_$name" "${options[@]:1}"
    # 16 bits of linear light are 12.92 of sRGB's apart in the shadows.
    [[ $name == *16.png ]] && most=7 || most=0
    paste <(samples "$name") <(samples "again_$name") >pairs
    (($(sort -u pairs | wc -l) > 8)) || fail "$name is plain"
    equal "$name $(awk -v most="$most" '($1 - $2) ^ 2 > most ^ 2' pairs | sort -u | head -n 3)" "$name "
done
