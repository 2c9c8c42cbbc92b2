# shellcheck shell=bash
# For save.sh: pictures of 70 by 45 in every usual form. Each line of `matrix` is a file, the 16-bit
# RGBA that it should give, and how many of 255 levels it may be off by.

raw=(-depth 16 -endian LSB)

# listed REFERENCE LEVELS FILE...
listed() {
    local file
    for file in "${@:3}"; do
        echo "$file $1.rgba $2" >>matrix
    done
}

# saved SOURCE LEVELS FILE [OPTION]...: by ImageMagick, and to be as its source
saved() {
    convert "$1.miff" "${@:4}" "$3"
    listed "$1" "$2" "${3#*:}"
}

# by_magick FILE [OPTION]...: to be as ImageMagick decodes it
by_magick() {
    convert "$1[0]" -auto-orient "${@:2}" -colorspace sRGB "${raw[@]}" "$1.rgba"
    listed "$1" 2 "$1"
}

# by_ffmpeg FILE [LEVELS]
by_ffmpeg() {
    encode -i "$1" -frames 1 -sws_flags accurate_rnd+full_chroma_int+bilinear -pix_fmt rgba \
        -f rawvideo - | convert -size 70x45 -depth 8 rgba:- "${raw[@]}" "$1.rgba"
    listed "$1" "${2:-2}" "$1"
}

# `few` has 15 colours and one that is clear, and `light` is `deep` as linear floats.
sources() {
    local name
    convert -size 70x45 xc: -sparse-color bilinear '0,0 #e03018 69,0 #20c040 0,44 #1828d0 69,44 #fff8e0' \
        -depth 16 +repage -write deep.miff \( +clone -depth 8 -write color.miff +delete \) \
        \( -size 45x70 gradient:white-gray20 -rotate 90 \) -alpha off -compose CopyOpacity -composite \
        -write deep_veil.miff -depth 8 veil.miff
    convert deep.miff -colorspace Gray -write deep_grey.miff -depth 8 -write grey.miff \
        -threshold 50% bits.miff
    convert veil.miff -colorspace Gray -depth 8 grey_veil.miff
    convert color.miff +dither -colors 15 -depth 8 +antialias -fill magenta \
        -draw 'rectangle 3,3 11,11' -transparent magenta few.miff
    for name in *.miff; do
        convert "$name" "${raw[@]}" "${name%.*}.rgba"
    done
    convert color.miff PNG24:color.png
    convert veil.miff PNG32:veil.png
    convert deep.miff PNG48:deep_color.png
    convert deep_veil.miff PNG64:deep_veil.png
    listed color 0 color.png
    listed veil 0 veil.png
    listed deep 0.1 deep_color.png
    listed deep_veil 0.1 deep_veil.png
    vips colourspace deep_color.png light.v scrgb
}

pngs() {
    saved color 0 PNG24:adam7.png -interlace PNG
    saved few 0 PNG8:few8.png
    saved few 0 key.png -define png:color-type=2
    saved grey 0 grey8.png
    saved deep_grey 0.1 deep_grey.png
    saved grey_veil 0 grey_veil.png
    saved bits 0 bits.png -depth 1
    encode -i veil.png ffmpeg.png -f apng ffmpeg.apng
    vips copy veil.png 'vips.png[interlace]'
    listed veil 0 ffmpeg.png ffmpeg.apng vips.png
    vips copy color.png 'vips_palette.png[palette]'
    vips copy few8.png 'few4.png[palette,bitdepth=4]'
    by_ffmpeg vips_palette.png
    by_magick few4.png
}

jpegs() {
    local turn file
    convert color.miff -quality 95 -sampling-factor 1x1 -write 444.jpg -sampling-factor 2x1 \
        -write 422.jpg -sampling-factor 2x2 -write 420.jpg -interlace plane -write scans.jpg \
        -interlace none -sampling-factor 1x1 \( +clone -colorspace CMYK -write inks.jpg +delete \) \
        -colorspace Gray grey.jpg
    encode -i color.png -q 2 ffmpeg.jpg
    vips copy color.png 'vips.jpg[Q=95]'
    # Decoders may differ by 1 in luma and in chroma, which is 2.8 in blue.
    for file in 444 grey vips; do by_ffmpeg $file.jpg 3; done
    for file in 444 422 420 scans inks ffmpeg; do by_magick $file.jpg; done
    head -c -2 444.jpg >endless.jpg
    { head -c -2 444.jpg && printf 'stray bytes\xff\xd9'; } >stray.jpg
    listed 444.jpg 2 endless.jpg stray.jpg
    encode -i color.png -c:v ljpeg -pix_fmt bgr24 lossless.jpg
    listed color 0 lossless.jpg
    for turn in 2 3 4 5 6 7 8; do
        oriented 444.jpg $turn >exif$turn.jpg
        by_magick exif$turn.jpg
    done
}

tiffs() {
    local kind
    for kind in None RLE LZW Zip LZMA Zstd; do saved veil 0 $kind.tif -compress $kind; done
    for kind in Fax Group4; do saved bits 0 $kind.tif -compress $kind; done
    saved color 0 tiled.tif -define tiff:tile-geometry=32x16
    saved color 0 planar.tif -interlace plane
    saved color 0 TIFF64:big.tif
    saved color 0 pages.tif grey.miff
    saved color 1 inks.tif -colorspace CMYK
    saved veil 1 inks_veil.tif -colorspace CMYK
    saved deep 0.1 motorola.tif -define tiff:endian=msb
    saved deep 0.1 32bit.tif -depth 32
    saved deep_veil 0.1 deep_veil.tif
    saved deep_veil 0.2 associated16.tif -define tiff:alpha=associated
    saved deep_grey 0.1 deep_grey.tif
    saved grey_veil 0 grey_veil.tif
    convert veil.miff -define tiff:alpha=associated associated.tif
    convert few.miff -alpha off -type Palette palette.tif
    convert color.miff -compress JPEG jpeg.tif
    convert color.miff -orient RightTop turned.tif
    convert deep.miff -colorspace Lab lab.tif
    for kind in jpeg webp; do vips copy color.png "vips_$kind.tif[compression=$kind,tile,pyramid]"; done
    encode -i color.png -pix_fmt rgb24 ffmpeg.tif -pix_fmt yuv444p ffmpeg444.tif -pix_fmt yuv420p ffmpeg420.tif
    for kind in associated palette jpeg turned lab vips_jpeg vips_webp ffmpeg; do by_magick $kind.tif; done
    # FFmpeg states a black of 15 for its 16, and halved chroma is not interpolated.
    listed color 4 ffmpeg444.tif
    listed color 12 ffmpeg420.tif
    vips copy light.v float.tif
    listed deep 0.2 float.tif
}

odd_tiffs() {
    local kind
    local floats=(-colorspace RGB -define quantum:format=floating-point -compress Zip)
    for kind in associated unassociated; do
        saved deep_veil 0.5 float_$kind.tif "${floats[@]}" -depth 32 -define tiff:alpha=$kind
    done
    saved deep_veil 0.5 half.tif "${floats[@]}" -depth 16 -define tiff:tile-geometry=32x16
    saved deep 0.3 double.tif "${floats[@]}" -depth 64 -interlace plane
    vips colourspace veil.png light_veil.tif scrgb
    listed veil 0.3 light_veil.tif
    encode -i veil.png untagged_alpha.tif
    listed veil 0 untagged_alpha.tif
    convert veil.miff -define tiff:alpha=unspecified spare.tif
    listed color 0 spare.tif
    convert deep.miff -depth 10 -define tiff:rows-per-strip=7 10bit.tif
    convert 10bit.tif "${raw[@]}" 10bit.rgba
    listed 10bit 0.1 10bit.tif
    saved deep_veil 0.2 12bit.tif -depth 12 -define tiff:endian=msb
    saved deep_grey 0.2 14bit.tif -depth 14
    convert color.miff -depth 4 -type TrueColor -orient RightTop 4bit.tif
    convert p3_16.png -depth 12 p3_12.tif
    by_magick 4bit.tif
    listed deep_veil 1 p3_12.tif
}

# float_psd SOURCE CHANNELS LAYERS: 70 by 45 and uncompressed, on white
float_psd() {
    printf '8BPS\0\1\0\0\0\0\0\0\0%b\0\0\0\55\0\0\0\106\0\40\0\3\0\0\0\0\0\0\0\0%b\0\0' "\\0$2" "$3"
    convert "$1" -colorspace RGB \( +clone -background white -flatten -separate \) \
        \( -clone 0 -alpha extract \) -delete 0 -alpha off -define quantum:format=floating-point \
        -depth 32 -endian MSB gray:-
}

psds() {
    saved color 1 inks.psd -colorspace CMYK -compress RLE
    saved deep 0.2 inks16.psb -colorspace CMYK -compress None
    convert press.tif press.psd
    listed press.tif 2 press.psd
    float_psd deep.miff 4 '\0\0\0\0' >float.psd
    float_psd deep_veil.miff 4 '\0\0\0\24\0\0\0\0\0\0\0\00008BIMMt32\0\0\0\0' >float_veil.psd
    listed deep 0.3 float.psd
    listed deep_veil 1 float_veil.psd
}

web_forms() {
    saved veil 0 lossless_veil.webp -define webp:lossless=true
    saved few 0 few.gif
    saved few 0 interlaced.gif -interlace GIF
    saved few 0 animated.gif grey.miff
    saved color 0 animated.webp grey.miff -define webp:lossless=true
    convert veil.miff -write lossy_veil.webp -quality 95 -write magick.avif magick.heic
    vips copy color.png 'vips.webp[Q=90]'
    vips copy veil.png 'vips.heic[lossless,bitdepth=8]'
    vips copy veil.png 'vips.avif[lossless,bitdepth=8]'
    vips copy deep_veil.png 'ten.heic[lossless,bitdepth=10]'
    vips copy veil.png 'vips.jxl[lossless]'
    encode -i color.png -pix_fmt yuv444p -crf 4 -cpu-used 8 ffmpeg.avif \
        -pix_fmt yuv444p10le -crf 0 -cpu-used 8 ten.avif
    by_magick lossy_veil.webp
    by_magick vips.webp
    by_magick magick.avif
    by_magick magick.heic
    listed veil 6 vips.heic vips.avif # chroma is halved
    listed deep_veil 6 ten.heic
    listed color 3 ten.avif
    listed color 4 ffmpeg.avif
    listed veil 0 vips.jxl
    # The link to its Exif becomes one that says that it is premultiplied.
    vips premultiply veil.png premultiplied.v
    vips copy premultiplied.v 'dark.avif[lossless,bitdepth=8]'
    LC_ALL=C sed 's/cdsc....../prem\x00\x01\x00\x01\x00\x02/' dark.avif >premultiplied.avif
    listed veil 20 premultiplied.avif # 4 levels, at an alpha of a fifth
}

older_forms() {
    local kind
    for kind in bmp tga pam sgi jp2 ico; do saved veil 0 veil.$kind -orient TopLeft; done
    for kind in ppm pcx ras j2k; do saved color 0 color.$kind; done
    for kind in ppm psd dpx jp2; do saved deep 0.1 deep.$kind; done
    saved color 0 BMP3:old.bmp
    saved few 0 few.psd
    saved color 0 plain.ppm -compress None
    saved veil 0 veil.dds -define dds:compression=none
    convert deep.miff -depth 10 -write ten.ppm -write ten.dpx -depth 12 twelve.jp2
    convert color.miff -compress RLE -orient BottomLeft upward.tga
    for kind in ten.ppm ten.dpx twelve.jp2 upward.tga; do by_ffmpeg $kind; done
    encode -i veil.png veil.qoi -c:v qtrle veil.mov
    encode -i color.png color.xwd -c:v jpegls -f image2 ls.jpg -c:v libx264rgb -qp 0 color.mp4 \
        -c:v libx264 -pix_fmt yuv444p10le yuv.mkv -c:v mjpeg -pix_fmt yuvj444p full.avi
    listed veil 0 veil.qoi veil.mov
    listed color 0 color.xwd ls.jpg color.mp4
    for kind in yuv.mkv full.avi; do by_ffmpeg $kind; done
    encode -i color.png -pix_fmt yuv444p -pred 1 -c:v jpeg2000 yuv.jp2
    convert deep.miff -set colorspace Log -depth 10 log.dpx
    by_ffmpeg yuv.jp2
    listed deep 1 log.dpx
    saved grey 0 grey.pgm
    saved bits 0 bits.pbm
    encode -i color.png ffmpeg.bmp ffmpeg.tga ffmpeg.dpx ffmpeg.sgi ffmpeg.pcx ffmpeg.ppm \
        -pix_fmt gbrp10le ffmpeg10.dpx -pred 1 -c:v jpeg2000 ffmpeg.jp2
    listed color 0 ffmpeg.{bmp,tga,dpx,sgi,pcx,ppm}
    listed color 1 ffmpeg10.dpx ffmpeg.jp2
    vips copy light.v vips.hdr
    convert deep.miff -colorspace RGB -endian MSB -write motorola.pfm -endian LSB intel.pfm
    listed deep 3.5 vips.hdr # a dark channel has half a step of the brightest one
    listed deep 0.2 motorola.pfm intel.pfm
}

# A picture in a wider gamut comes back to its source, but for its rounding.
profiles() {
    local kind
    vips icc_transform deep_veil.png p3.v p3 --input-profile srgb --depth 16
    for kind in png tif; do vips copy p3.v p3_16.$kind; done
    listed deep_veil 0.5 p3_16.{png,tif}
    vips icc_transform color.png p3.v p3 --input-profile srgb
    vips icc_transform color.png inks.v cmyk --input-profile srgb
    vips copy color.png 'srgb.png[profile=srgb]'
    listed color 0 srgb.png
    convert srgb.png srgb.icc
    for kind in png jpg webp tif; do
        vips copy p3.v p3.$kind
        by_magick p3.$kind -profile srgb.icc
    done
    # ImageMagick does not find the profile in these.
    for kind in heic avif; do
        vips copy p3.v p3.$kind
        vips icc_transform p3.$kind decoded.png srgb --embedded
        convert decoded.png "${raw[@]}" p3_$kind.rgba
        listed p3_$kind 2 p3.$kind
    done
    for kind in jpg tif; do
        vips copy inks.v press.$kind
        by_magick press.$kind -intent Relative -profile srgb.icc -depth 8
    done
    local from=format=gbrpf32le,zscale=tin=iec61966-2-1:pin=bt709:min=gbr:rin=full:r=full:npl=203
    local avif=(-pix_fmt yuv444p12le -color_range pc -colorspace bt709 -crf 0 -cpu-used 8)
    encode -i deep_color.png \
        -vf $from:m=bt709:p=smpte432:t=iec61966-2-1 "${avif[@]}" -color_primaries smpte432 \
        -color_trc iec61966-2-1 coded_p3.avif \
        -vf $from:m=bt709:p=bt2020:t=smpte2084 "${avif[@]}" -color_primaries bt2020 \
        -color_trc smpte2084 coded_pq.avif \
        -vf $from:m=bt709:p=bt2020:t=arib-std-b67 "${avif[@]}" -color_primaries bt2020 \
        -color_trc arib-std-b67 coded_hlg.avif
    listed deep 5 coded_{p3,pq,hlg}.avif
    for kind in smpte2084 arib-std-b67; do
        encode -i deep_color.png -vf $from:m=gbr:p=bt2020:t=$kind -pix_fmt rgb48le -distance 0 $kind.jxl
        listed deep 5 $kind.jxl
    done
}

exrs() {
    local kind
    encode -i deep_color.png -vf format=gbrpf32le,zscale=tin=iec61966-2-1:t=linear light.exr
    for kind in none rle zip1 zip16; do
        encode -i light.exr -compression $kind float_$kind.exr -compression $kind -format half half_$kind.exr
        listed deep 0.3 {float,half}_$kind.exr
    done
    for kind in none rle zip piz pxr24 b44 b44a dwaa dwab; do
        exrmaketiled -z $kind -t 32 16 -m half_none.exr tiled_$kind.exr >/dev/null
        exrmultiview -z $kind left half_none.exr right float_none.exr views_$kind.exr >/dev/null
        convert tiled_$kind.exr -set colorspace RGB -colorspace sRGB "${raw[@]}" tiled_$kind.rgba
        convert views_$kind.exr -set colorspace RGB -colorspace sRGB "${raw[@]}" views_$kind.rgba
        listed tiled_$kind 0.3 tiled_$kind.exr
        listed views_$kind 0.3 views_$kind.exr
    done
    convert deep_veil.miff -colorspace RGB \( +clone -alpha extract \) \( -clone 0 -alpha off \
        -clone 1 -compose Multiply -composite \) -delete 0 +swap -alpha off -compose CopyOpacity \
        -composite -compress Piz premultiplied.exr
    listed deep_veil 0.5 premultiplied.exr
    convert deep.miff -extent 70x46 -colorspace RGB -define exr:color-type=YC chroma.exr
    encode -i grey8.png -pix_fmt grayf32le luminance.exr
    by_magick chroma.exr
    by_magick luminance.exr
}

# Each is 70 by 45 in another way, and is drawn at that size.
drawings() {
    local size
    convert -size 70x45 xc:'#20a0ff80' -fill '#e03018' +antialias -draw 'rectangle 0,0 23,44' \
        "${raw[@]}" drawing.rgba
    for size in "px:width='70' height='45'" "pt:width='52.5pt' height='33.75pt'" \
        "box:viewBox='0 0 70 45'" "share:width='100%' height='100%' viewBox='0 0 70 45'" ink:; do
        echo "<svg xmlns='http://www.w3.org/2000/svg' ${size#*:}><rect width='70' height='45'" \
            "fill='#20a0ff' opacity='0.502'/><rect width='0.25in' height='45' fill='#e03018'/></svg>" \
            >"${size%%:*}.svg"
        listed drawing 1 "${size%%:*}.svg"
    done
}

# drawn FILE CONTENT
drawn() {
    echo "<svg xmlns='http://www.w3.org/2000/svg' width='70' height='45'>$2</svg>" >"$1"
}

rich_drawings() {
    local file whole="width='70' height='45'"
    vips copy color.png 'exact.webp[lossless]'
    for file in exact.webp vips.jxl color.png old.bmp ffmpeg.avif; do
        drawn "embeds_$file.svg" "<image $whole href='data:;base64,$(base64 $file | sed 's/$/\&#10;/')'/>"
    done
    mkdir parts
    drawn parts/inner.svg "<image $whole href='../None.tif'/><image $whole href='../color.png'/>"
    drawn nested.svg "<image $whole href='parts/inner.svg'/>"
    listed color 0 embeds_{exact.webp,color.png,old.bmp}.svg nested.svg
    listed color 4 embeds_ffmpeg.avif.svg
    listed veil 3 embeds_vips.jxl.svg
    drawn variables.svg "<style>svg { --red: #e03018; --ink: var(--none, var(--red)) }</style>
        <defs><rect id='veil' $whole fill='var(--fill-0, rgb(32, 160, 255))' opacity='0.502'/></defs>
        <use href='variables.svg#veil'/><rect width='24' height='45' style='fill:var(--ink, blue)'/>
        <foreignObject><html xmlns='http://www.w3.org/1999/xhtml'/></foreignObject>"
    { echo "<?xml version='1.0' encoding='UTF-16'?>" && cat px.svg; } | iconv -t UTF-16 >utf16.svg
    listed drawing 1 variables.svg utf16.svg
}

# words NUMBER...: as 32 bits each, low byte first
words() {
    local word
    for word; do
        printf '%b' "$(printf '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) \
            $((word >> 24 & 255)))"
    done
}

# plain_exr LEFT TOP CHANNEL=BITS...: 8 by 8 floats of each, in a display window of 12 by 12 from 0
plain_exr() {
    local left=$1 top=$2 channel y
    shift 2
    {
        for channel; do printf '%s\0' "${channel%=*}" && words 2 0 1 1; done
        printf '\0'
    } >channels
    {
        printf 'v/1\1\2\0\0\0channels\0chlist\0' && words "$(wc -c <channels)" && cat channels
        printf 'compression\0compression\0\1\0\0\0\0lineOrder\0lineOrder\0\1\0\0\0\0'
        printf 'dataWindow\0box2i\0' && words 16 "$left" "$top" $((left + 7)) $((top + 7))
        printf 'displayWindow\0box2i\0' && words 16 0 0 11 11
        printf '\0'
    } >header
    for channel; do words "${channel#*=}"{,,,,,,,}; done >row
    cat header
    for y in {0..7}; do words $(($(wc -c <header) + 64 + y * (8 + 32 * $#))) 0; done
    for y in {0..7}; do words $((top + y)) $((32 * $#)) && cat row; done
}

# Files that stills.c knows the light of.
odd_exrs() {
    local one=0x3f800000 half=0x3f000000 quarter=0x3e800000 million=0x49742400
    plain_exr -2 7 A=$half B=$quarter G=$one R=$million >window.exr
    plain_exr 0 0 B=0xff800000 G=0x7f800000 R=0x7fc00000 >not_finite.exr
    plain_exr 0 0 B=$quarter G=$half R=$one >primaries.exr
    exrstdattr -chromaticities 0.713 0.293 0.165 0.83 0.128 0.044 0.32168 0.33767 primaries.exr acescg.exr
    plain_exr 0 0 View.AO.{B,G,R}=$one View.Combined.{A=$half,B=0,G=$quarter,R=$half} \
        View.Depth.Z=$million View.Normal.{X,Y,Z}=$one >layers.exr
    exrmaketiled -z dwaa layers.exr layers_dwa.exr >/dev/null
    plain_exr 0 0 ao.{blue,green,red}=$one beauty.{alpha=$half,blue=0,green=$quarter,red=$half} >nuke.exr
    plain_exr 0 0 Albedo.{B,G,R}=$one C.{A=$half,B=0,G=$quarter,R=$half} N.{X=$one,Y=0,Z=$half} >karma.exr
    plain_exr 0 0 fill.{B,G,R}=$half key.{B,G,R}=$one >lights.exr
    plain_exr 0 0 Z=$million >depth.exr
    exrmultipart -combine -i depth.exr::depth primaries.exr::color -o parts.exr >/dev/null
}

stills() {
    sources
    pngs
    jpegs
    tiffs
    web_forms
    older_forms
    profiles
    odd_tiffs
    psds
    drawings
    rich_drawings
    exrs
    odd_exrs
}
