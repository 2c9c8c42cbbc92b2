#!/usr/bin/env bash
# save.sh KIND...: fills the current folder with images, videos, sound, models or fonts from other programs.
set -euo pipefail

samples=/usr/share/assimp/models
for needed in assimp convert exrmaketiled ffmpeg jq sox vips $samples; do
    [[ -d $needed ]] || command -v "$needed" >/dev/null && continue
    echo "$needed is missing" >&2
    [[ -n ${CI:-} ]] && exit 1 || exit 77
done

encode() {
    ffmpeg -nostdin -v error "$@"
}

# A JPEG with an EXIF segment that holds just an orientation, as a camera held askew saves it.
oriented() {
    head -c 2 "$1"
    printf '\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01'
    printf '\x01\x12\x00\x03\x00\x00\x00\x01\x00%b\x00\x00\x00\x00\x00\x00' "\\x0$2"
    tail -c +3 "$1"
}

# The card is 64 by 32, in quarters: red and green above, blue and mid grey below.
card() {
    convert \( xc:red xc:lime +append \) \( xc:blue xc:'#808080' +append \) -append +repage \
        -scale '64x32!' -depth 8 "$@"
}

# shellcheck source=tests/assets/save_stills.sh
source "$(dirname "$0")/save_stills.sh"

images() {
    card -write PNG24:rgb.png -write PNG8:palette.png -write PNG48:deep.png \
        -write card.bmp -write card.gif -write card.tiff -write card.ppm \
        -quality 98 -sampling-factor 4:4:4 -write full.jpg -sampling-factor 4:2:0 -write card.jpg \
        -write lossy.webp -interlace plane -write progressive.jpg -write PNG24:interlaced.png \
        -interlace none -define webp:lossless=true -write lossless.webp -colorspace CMYK cmyk.jpg
    encode -i rgb.png -c:v ffv1 video.mkv card.tga
    cp rgb.png misnamed.jpg
    for turn in 1 2 3 4 5 6 7 8; do
        oriented full.jpg $turn >turned$turn.jpg
        convert turned$turn.jpg -auto-orient PNG24:upright$turn.png
    done
    convert xc:black xc:white +append +repage -write grey.png -monochrome bits.pbm
    convert xc:'#123412341234' xc:white +append +repage -depth 16 -type Grayscale grey16.png
    convert xc:'#ff000080' xc:none +append +repage -write PNG32:alpha.png -write PNG64:alpha16.png \
        -define webp:lossless=true alpha.webp
    convert xc:red xc:none +append +repage PNG8:keyed.png
    convert xc:'#ffffff80' xc:none +append +repage -define png:color-type=4 grey_alpha.png
    convert -size 1x1 xc:black xc:white +append +repage -write mpr:pair +delete \
        -size 4096x6 tile:mpr:pair PNG24:stripes.png
    convert -size 3x5000 xc:'#808080' PNG24:tall.png
}

# Ten frames of the card, 25 a second. The last quarter of frame n is the grey 20 n.
streams() {
    bash "$(dirname "${BASH_SOURCE[0]}")/save_streams.sh"
}

videos() {
    bash "$(dirname "${BASH_SOURCE[0]}")/save_videos.sh"
}

# One second each: 200 Hz at 0.8, silence, and 4 kHz at 0.2. The clicks are 0.5 s apart from 0.25 s.
sound() {
    sox -R -n -r 44100 -b 16 tones.wav synth 1 sine 200 vol 0.8 : synth 1 sine 200 vol 0 : \
        synth 1 sine 4000 vol 0.2
    sox -R -n -r 44100 -b 16 clicks.wav synth 0.005 noise vol 0.5 pad 0.25 0.245 repeat 5
    sox -R tones.wav -b 8 -e unsigned -r 11025 8bit.wav
    sox -R tones.wav -b 24 -r 96000 -c 2 24bit.wav
    sox -R tones.wav -b 32 -r 22050 32bit.wav
    sox -R tones.wav -b 32 -e float float.wav
    sox -R tones.wav -b 64 -e float double.wav
    sox -R tones.wav -r 48000 surround.wav remix 0 0 0 0 1 0
    sox -R tones.wav opposed.wav remix 1 1v-1
    sox -R tones.wav tones.flac
    sox -R tones.wav tones.aiff
    sox -R -n -r 8000 -b 16 silence.wav trim 0 0.5
    sox -R -n -r 8000 -b 16 instant.wav synth 0.001 square 1000
    card PNG24:cover.png
    encode -i tones.wav -f wav - >piped.wav
    encode -i tones.wav -i clicks.wav -i cover.png \
        -map 0 -ac 2 tones.mp3 -map 0 -map 2 -c:v copy -disposition:v attached_pic cover.mp3 \
        -map 0 -c:a libvorbis tones.ogg -map 0 tones.opus -map 0 tones.m4a \
        -map 1 clicks.mp3 -map 1 clicks.m4a
}

# box LIBRARY: 4 by 2 by 1, far from the origin, with quads and negative indices.
box() {
    echo "mtllib $1"
    printf 'v %s\n' {10,14}' '{20,22}' '{30,31}
    printf '%s\n' 'usemtl red' 'f -8 -7 -5 -6' 'f -4 -2 -1 -3' 'usemtl blue' \
        'f -8 -4 -3 -7' 'f -6 -5 -1 -2' 'f -8 -6 -2 -4' 'f -7 -3 -1 -5' 'l 1 8'
}

# ball ROWS COLUMNS: a unit sphere of quads, each with a normal of its own.
ball() {
    awk -v rows="$1" -v columns="$2" 'function place(kind, row, column) {
            theta = 3.14159265358979 * row / rows
            phi = 6.28318530717959 * column / columns
            ring = row % rows ? sin(theta) : 0
            print kind, ring * cos(phi), cos(theta), ring * sin(phi)
        }
        BEGIN {
            for (i = 0; i <= rows; i++) for (j = 0; j < columns; j++) place("v", i, j)
            for (i = 0; i < rows; i++) for (j = 0; j < columns; j++) {
                place("vn", i + 0.5, j + 0.5)
                a = i * columns + j + 1
                b = i * columns + (j + 1) % columns + 1
                print "f", a "//-1", b "//-1", b + columns "//-1", a + columns "//-1"
            }
        }'
}

models() {
    box none | sed '1d; s/$/\r/' >bare.obj
    box box.mtl >box.obj
    printf '%s\n' 'newmtl red' 'Kd 1 0 0' 'newmtl blue' 'Kd 0 0 0.5' >box.mtl
    for target in fbxa:box.fbx gltf2:box.gltf glb2:box.glb; do
        assimp export box.obj "${target#*:}" "-f${target%:*}" -tri >/dev/null
    done
    sed -E '/"UpAxis"/s/1$/2/' box.fbx >z_up.fbx
    # Assimp 5.2 writes binary FBX that it cannot read, so this cube is one from Autodesk's SDK.
    cp $samples/FBX/phong_cube.fbx binary.fbx
    grep -v '^l' box.obj >faces.obj
    assimp export faces.obj box.stl -fstlb -tri >/dev/null
    # Two copies, 8 apart along X. The second is mirrored, and both stand on end in their parent.
    jq '[range(.meshes | length)] as $all | ($all | length) as $count | .scenes = [{nodes: [0]}] |
        .nodes = [{rotation: [0, 0, 0.70710678, 0.70710678], children: [1, 2]},
            {children: ($all | map(3 + .))},
            {translation: [0, 50, 0], scale: [1, -1, 1], children: ($all | map(3 + $count + .))}] +
            ($all + $all | map({mesh: .}))' box.gltf >pair.gltf
    printf '%s\n' 'v 0 0 0 1 0 0' 'v 1 0 0 0 1 0' 'v 0 1 0 0 0 1' 'vn 0 3 4' 'f 1//1 2//1 3//1' >painted.obj
    # As other machines and editors leave them.
    mkdir 'my parts'
    sed '1s/^/\xef\xbb\xbf/; 2,$s/^/\t/; s/$/ \r/' box.mtl >'my parts/two tones.mtl'
    box '.\my parts\two tones.mtl' | sed '1{h;d}; 2s/^/\xef\xbb\xbf/; 3s/^/  /; 9G' | sed 's/$/   \r/' >windows.obj
    box 'C:\Users\me\box.mtl' | iconv -t UTF-16 >wide.obj
    box 'old name.mtl' >renamed.obj
    cp box.mtl renamed.mtl
    head -n 2 box.mtl >red.mtl
    tail -n 2 box.mtl >blue.mtl
    box 'red.mtl blue.mtl' >two.obj
    cp box.bin 'my parts/café 1.bin'
    jq '.buffers[0].uri = "my%20parts/caf%C3%A9%201.bin"' box.gltf | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >escaped.gltf
    box grey.mtl >grey.obj
    printf '%s\n' 'newmtl red' 'Kd 0.6 0.6 0.6' 'newmtl blue' 'Ns 10' >grey.mtl
    printf '%s\n' ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} \
        'property uchar '{red,green,blue} 'element face 1' 'property list uchar int vertex_indices' \
        end_header {'0 0','1 0','0 1'}' 0 255 128 0' '3 0 1 2' >scan.ply
    # The same in binary, where the first number, about 0, starts with the byte of a line feed.
    { sed '2s/ascii/binary_little_endian/; /end_header/q' scan.ply &&
        printf '%b\0\0\0\0\xff\x80\0' '\n\0\0\0\0\0\0\0' '\0\0\x80\x3f\0\0\0\0' '\0\0\0\0\0\0\x80\x3f' &&
        printf '\3\0\0\0\0\1\0\0\0\2\0\0\0'; } >feed.ply
    ball 120 200 >fine.obj
    ball 16 32 | sed '/^vn/d; s,//-1,,g' >smooth.obj
}

# For a test that writes its own files, and packs them.
packing() {
    command -v gltfpack >/dev/null && return
    echo "gltfpack is missing" >&2
    [[ -n ${CI:-} ]] && exit 1 || exit 77
}

# With fonts.conf, fontconfig knows only the fonts in installed/.
fonts() {
    local all=/usr/share/fonts
    mkdir installed
    ln -s $all/truetype/{dejavu/DejaVuSans{,-Bold}.ttf,noto/NotoColorEmoji.ttf} installed
    ln -s $all/truetype/wqy/wqy-microhei.ttc installed
    echo "<fontconfig><dir>$PWD/installed</dir><cachedir>$PWD/cache</cachedir></fontconfig>" >fonts.conf
    ln -s $all/truetype/inter-vf/Inter.var.ttf variable.ttf
    ln -s $all/opentype/cantarell/Cantarell-Regular.otf cubic.otf
    ls -L installed/* variable.ttf cubic.otf "$(command -v sfnt2woff)" \
        "$(command -v woff2_compress)" >/dev/null || { [[ -n ${CI:-} ]] && exit 1 || exit 77; }
    sfnt2woff variable.ttf
    sfnt2woff cubic.otf
    woff2_compress cubic.otf >/dev/null 2>&1
}

for kind; do
    "$kind"
done
