#!/usr/bin/env bash
# Fills the current folder with videos in the forms that FFmpeg and ImageMagick write. Each of those
# in the file `forms` is 64 by 48 once upright. FORM.rgba holds its fourth frame as another program
# decodes it, and the line says whether fxc has to code it again with a loss.
set -euo pipefail

encode() {
    ffmpeg -nostdin -v error "$@"
}

# Colours that slope each way and drift, so that a wrong frame, matrix, turn or siting shows.
encode -f lavfi -i "color=s=64x48:r=25:d=0.24,format=gbrap,
    geq=r=30+3*X:g=40+3*Y+10*N:b=220-2*X-Y:a=min(255\,5*X+8*N)" -c:v ffv1 -pix_fmt bgra clear.mkv
encode -i clear.mkv -c:v ffv1 -pix_fmt bgr0 solid.mkv

outputs=() inputs=() answers=() count=0
# form NAME kept|lossy MATRIX OPTION...: MATRIX is zscale's name for the one to write and to read.
form() {
    local name=$1 kind=$2 matrix=$3 source=0 read=format=rgba
    shift 3
    [[ $name == alpha* ]] && source=1
    outputs+=(-map "$source")
    if [[ $matrix != rgb ]]; then
        outputs+=(-vf "scale=out_color_matrix=bt${matrix/170m/601}")
        read="zscale=min=$matrix:m=gbr:r=full:f=bilinear,format=gbrap,format=rgba"
    fi
    outputs+=("$@" "$name")
    [[ $name == alpha_vp9* ]] && inputs+=(-c:v libvpx-vp9)
    [[ $name == alpha_vp8* ]] && inputs+=(-c:v libvpx)
    inputs+=(-i "$name")
    answers+=(-map $((count++)) -vf "select=eq(n\,3),$read" -frames 1 -f rawvideo "$name.rgba")
    echo "$name $kind" >>forms
}

h264=(-c:v libx264 -pix_fmt yuv420p)
hevc=(-c:v libx265 -x265-params log-level=none)
bt709=(-colorspace bt709 -color_primaries bt709 -color_trc bt709)
av1=(-c:v libaom-av1 -cpu-used 8)
form h264.mp4 kept 170m "${h264[@]}"
form h264_709.mov kept 709 "${h264[@]}" -colorspace bt709
form h264_full.mkv kept 170m -c:v libx264 -pix_fmt yuvj420p
form h264_422_10.mp4 kept 170m -c:v libx264 -pix_fmt yuv422p10le
form h264_444.mp4 kept 170m -c:v libx264 -pix_fmt yuv444p
form h264_rgb.mp4 kept rgb -c:v libx264rgb
form h264_fragments.mp4 kept 170m "${h264[@]}" -movflags frag_keyframe+empty_moov
form h264.ts kept 170m "${h264[@]}"
form h264.flv kept 170m "${h264[@]}"
form h264.h264 lossy 170m "${h264[@]}"
form h264.avi lossy 170m "${h264[@]}"
form hevc.mp4 kept 170m "${hevc[@]}" -pix_fmt yuv420p
form hevc_12.mkv kept 170m "${hevc[@]}" -pix_fmt yuv444p12le
form vp8.webm kept 170m -c:v libvpx -pix_fmt yuv420p
form vp9_10.webm kept 170m -c:v libvpx-vp9 -pix_fmt yuv420p10le
form av1.mp4 kept 170m "${av1[@]}" -pix_fmt yuv420p
form ffv1_16.mkv kept 170m -c:v ffv1 -pix_fmt yuv422p16le
form ffv1_grey.mkv kept rgb -c:v ffv1 -pix_fmt gray
form mpeg2.mpg lossy 170m -c:v mpeg2video -bf 2 -q 2
form mpeg4.avi lossy 170m -c:v mpeg4 -q 2
form mjpeg.avi lossy 170m -c:v mjpeg -pix_fmt yuvj422p -q 2
form prores.mov lossy 709 -c:v prores_ks -pix_fmt yuv422p10le "${bt709[@]}"
form theora.ogv lossy 170m -c:v libtheora -pix_fmt yuv420p -q 9
form wmv.wmv lossy 170m -c:v wmv2 -q 2
form raw.y4m kept 170m -pix_fmt yuv420p
form raw_uyvy.avi kept 170m -c:v rawvideo -pix_fmt uyvy422
form v210.mov lossy 170m -c:v v210
form alpha_prores.mov lossy 709 -c:v prores_ks -pix_fmt yuva444p10le "${bt709[@]}"
form alpha_vp8.webm kept 170m -c:v libvpx -pix_fmt yuva420p -auto-alt-ref 0
form alpha_vp9.webm kept 170m -c:v libvpx-vp9 -pix_fmt yuva420p
form alpha_ffv1.mkv kept rgb -c:v ffv1 -pix_fmt bgra
form alpha_ffv1_yuv.mkv kept 170m -c:v ffv1 -pix_fmt yuva444p
form alpha_qtrle.mov kept rgb -c:v qtrle
form alpha_png.mov kept rgb -c:v png -pix_fmt rgba
form alpha_png_16.mov kept rgb -c:v png -pix_fmt rgba64be
form alpha_utvideo.avi kept rgb -c:v utvideo -pix_fmt gbrap
form alpha_hap.mov lossy rgb -c:v hap -format hap_alpha
form alpha_cineform.mov lossy rgb -c:v cfhd -pix_fmt gbrap12le
form alpha.apng kept rgb
encode -i solid.mkv -i clear.mkv "${outputs[@]}"

# answer NAME kept|lossy: for a file that is there.
answer() {
    inputs+=(-i "$1")
    answers+=(-map $((count++)) -vf "select=eq(n\,3),${3:-format=rgba}" -frames 1 -f rawvideo "$1.rgba")
    echo "$1 $2" >>forms
}
yuv=zscale=min=170m:m=gbr:r=full:f=bilinear,format=gbrap,format=rgba

encode -i clear.mkv frame%d.png -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' alpha.gif
answer alpha.gif kept
convert -dispose background -delay 4 frame?.png -define webp:lossless=true alpha.webp
convert frame4.png -depth 8 rgba:alpha.webp.rgba
echo alpha.webp kept >>forms

encode -i clear.mkv -filter_complex '[0]split[a][b];[a]format=yuv444p[c];[b]alphaextract[d]' \
    -map '[c]' -map '[d]' "${av1[@]}" -crf 0 -color_range:v:1 pc alpha.avif
cp alpha.webp.rgba alpha.avif.rgba
echo alpha.avif lossy >>forms

encode -i solid.mkv -vf transpose=1 -c:v libx264 -pix_fmt yuv444p tall.mp4
for angle in 90 180 270; do
    source=tall.mp4
    ((angle != 180)) || source=h264_444.mp4
    encode -display_rotation $angle -i $source -c copy turned_$angle.mp4 2>/dev/null ||
        encode -i $source -c copy -metadata:s:v rotate=$angle turned_$angle.mp4
    answer turned_$angle.mp4 kept $yuv
done
encode "${inputs[@]}" "${answers[@]}"

# Green of (30, 180, 70), as HD and HDR footage hold it. Its right half is 4 times as bright as white.
green=color=c=0x1eb446:d=0.08
hdr() {
    encode -f lavfi -i "$green:s=32x48,format=gbrpf32le,zscale=tin=iec61966-2-1:t=linear:pin=709:p=709" \
        -f lavfi -i "color=c=white:d=0.08:s=32x48,format=gbrpf32le,exposure=2" -filter_complex "hstack,
        zscale=tin=linear:pin=709:min=gbr:rin=full:t=$1:p=2020:m=2020_ncl:r=tv:npl=203,format=yuv420p10le" \
        -c:v libx265 -x265-params log-level=none:lossless=1 -color_trc "$1" -color_primaries bt2020 -colorspace bt2020nc "$2"
}
hdr arib-std-b67 hlg.mov
hdr smpte2084 pq.mp4
encode -f lavfi -i "$green:s=1280x720,format=rgb24" -vf scale=out_color_matrix=bt709 "${h264[@]}" hd.mp4 \
    -vf scale=out_color_matrix=bt709 -c:v mpeg2video -q 2 hd.mpg \
    -vf "scale=64:48,format=gbrp,zscale=tin=iec61966-2-1:t=iec61966-2-1:pin=709:p=smpte432:m=709:r=tv" \
    -c:v libx264 -pix_fmt yuv444p -color_primaries smpte432 -colorspace bt709 p3.mp4 \
    -vf scale=63:47 -pix_fmt yuv420p odd.y4m
encode -i h264.mp4 -c copy -aspect 8:3 wide.mkv -c copy -aspect 8:3 wide.mp4
encode -f lavfi -i 'color=s=16x16:d=0.04,format=gbrap,geq=r=128:g=0:b=0:a=128' -c:v png premultiplied.mov

# x265 4.1 coded this with --alpha --keyint 10 --bframes 0 --qp 12, from a second at 25 frames of
# color=s=64x64,format=gbrap,geq=r=30+3*X:g=40+2*Y+3*N:b=220-2*X-Y:a=min(255\,3*X+4*N)
cp "$(dirname "${BASH_SOURCE[0]}")/alpha_hevc.mov" .
encode -i alpha_hevc.mov -c copy alpha_hevc.mkv

# Frame n is the grey 20 n.
encode -f lavfi -i 'color=s=64x32:r=25:d=0.4,format=gbrp,geq=r=20*N:g=20*N:b=20*N' \
    -c:v ffv1 -pix_fmt bgr0 count.mkv
