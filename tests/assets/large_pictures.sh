#!/usr/bin/env bash
# Pictures as large and as many as people bring, on both devices and under caps on memory.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need vips ffmpeg /usr/bin/time "$lavapipe"
export VK_DRIVER_FILES=$lavapipe

# ramps WIDTH HEIGHT FILE: red rises by 1 a column, green by 1 a row, and blue is their product
ramps() {
    ffmpeg -v error -f lavfi -i "color=s=256x256,format=gbrp,geq=r=X:g=Y:b=X*Y" -frames 1 -y tile.png
    vips embed tile.png "$3" 0 0 "$1" "$2" --extend repeat
}

same_on_both() {
    equal "$(fxplay "$@" --device vulkan --digest | sed '/^#/d')" \
        "$(fxplay "$@" --device cpu --digest | sed '/^#/d')"
}

# A 4K picture in a 4K frame is pixel for pixel, whether it comes first or not.
ramps 3840 2160 'uhd.png[compression=1]'
cat >uhd.fx <<'END'
plate = picture(image("uhd.png"))
main = scene(size: (3840, 2160), fps: 1, shots: [shot(1s, plate), shot(1s, [rect(), plate])])
END
fxplay uhd.fx --device cpu -o 'uhd#.png' 2>err
for frame in 0 1; do
    equal "$(ffmpeg -v error -i uhd$frame.png -pix_fmt rgb24 -f md5 -)" \
        "$(ffmpeg -v error -i uhd.png -pix_fmt rgb24 -f md5 -)"
done

# 48 megapixels take two pages, and 244 MiB. The second shot shows the corner, which is in the second.
ramps 8000 6000 'photo.tif[compression=deflate,predictor=horizontal]'
cat >photo.fx <<'END'
photo = image("photo.tif")
main = scene(size: (64, 36), fps: 1, shots: [
    shot(1s, picture(photo)),
    shot(1s, picture(photo, frame_size, (240_000, 0), .bottom_right)),
])
END
/usr/bin/time -f %M -o peak fxc photo.fx
is_sanitized || (($(cat peak) < 450 * 1024)) || fail "it took $(cat peak) KiB"
same_on_both photo.pack
fxplay photo.pack --device vulkan --frames 1 -o corner.png
equal "$(vips getpoint corner.png 63 35)" "$(vips getpoint photo.tif 7999 5999)"

# However little memory there is, fxc says so or succeeds.
for mib in {300..900..20}; do
    ! is_sanitized || break
    status=0
    (ulimit -v $((mib * 1024)) && fxc --check photo.fx) 2>err || status=$?
    ((status == 0 || status == 3)) || fail "under $mib MiB: status $status: $(cat err)"
done

# An 8K sky takes two pages of two columns.
ramps 8192 4096 sky.v
vips colourspace sky.v sky.hdr scrgb
rm sky.v
echo 'main = scene(size: (64, 36), sky: image("sky.hdr"), shots: shot(0.03s, mesh(cube, size: 90)))' >sky.fx
fxc sky.fx
same_on_both sky.pack

# More pictures than a kernel has buffers. Each is a column of the frame, of its own grey.
layers=
for i in {0..47}; do
    kinds=(png exr tif)
    depths=(rgb24 gbrpf32le rgb48le)
    ffmpeg -v error -f lavfi -i "color=c=black:s=$((20 + 2 * i))x30,format=gbrp,lutrgb=r=$((i * 5))" -frames 1 \
        -pix_fmt "${depths[i % 3]}" "$i.${kinds[i % 3]}"
    layers+="picture(image(\"$i.${kinds[i % 3]}\"), ($((i * 40)), 0), (40, 1080)),"
done
echo "main = scene(size: (48, 27), shots: shot(0.03s, [$layers]))" >many.fx
fxc many.fx
same_on_both many.pack
fxplay many.pack --device cpu -o many.png
for i in 0 15 17 45 47; do
    near "$(vips getpoint many.png $i 9)" "$((i * 5)) 0 0" 1
done
