#!/usr/bin/env bash
# PNG and MP4, as ffmpeg and ffprobe read them.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg ffprobe xxh128sum
fxc "$here/small.fx" -o scene.pack

probe() {
    ffprobe -v error -count_frames -select_streams v -show_entries "stream=$2" -of csv=p=0 "file:$1"
}

decode() {
    ffmpeg -nostdin -v error -i "file:$1" -f rawvideo -pix_fmt "$2" -
}

# A PNG holds exactly the pixels that --digest hashes.
image_hash() {
    decode "$1" rgba | xxh128sum | cut -d' ' -f1
}
fxplay scene.pack -o 'frame ####.png' --frames 20,0-10:5,5 --digest >listing
equal "$(echo frame*)" "frame 0000.png frame 0005.png frame 0010.png frame 0020.png"
equal "$(image_hash 'frame 0020.png')" "$(awk '$1 == 20 { print $3 }' listing)"
equal "$(probe 'frame 0005.png' codec_name,width,height)" png,96,54
different "$(cksum <'frame 0000.png')" "$(cksum <'frame 0020.png')"

mkdir '#1'
fxplay scene.pack -o '#1/100%s_%03d.PNG' --frames 5
cmp '#1/100%s_005.PNG' 'frame 0005.png'
fxplay scene.pack -o '#1/first.png'
cmp '#1/first.png' 'frame 0000.png'
fxplay scene.pack -o later.png --at 340ms
cmp later.png 'frame 0010.png'
fxplay scene.pack -o odd.png --size 33x17 --frames 7 --digest >listing
equal "$(image_hash odd.png)" "$(cut -d' ' -f3 listing)"

fxplay scene.pack -o 'a:b ##.mp4'
equal "$(probe 'a:b ##.mp4' codec_name,width,height,pix_fmt,r_frame_rate,duration,nb_read_frames)" \
    h264,96,54,yuv420p,30/1,2.000000,60
equal "$(probe 'a:b ##.mp4' color_range,color_space,color_transfer,color_primaries)" \
    tv,bt709,bt709,bt709
taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" fxplay scene.pack -o again.mp4 --threads 3
cmp 'a:b ##.mp4' again.mp4
fxplay scene.pack -o ntsc.mp4 --fps 30000/1001 --frames 0-29 --size 64x64
equal "$(probe ntsc.mp4 width,height,r_frame_rate,avg_frame_rate,duration,nb_read_frames)" \
    64,64,30000/1001,30000/1001,1.001000,30

# Each frame of the video is nearer to its own picture than to those beside it.
fxplay scene.pack -o 'all%d.png'
likeness() {
    ffmpeg -nostdin -i again.mp4 -framerate 30 -start_number "$1" -i 'all%d.png' -lavfi \
        '[0]format=gray[a];[1]format=gray[b];[a][b]psnr=shortest=1' -f null - 2>&1 |
        sed -nE 's/.*PSNR.* average:([0-9]+).*/\1/p'
}
(($(likeness 0) >= 35 && $(likeness 0) > $(likeness 1) + 3)) ||
    fail "the video is not the pictures: $(likeness 0) dB, and $(likeness 1) dB a frame later"

# The colour bars' values in BT.709. BT.601 would make red 81 90 240.
for bar in 'ff0000 63 102 240' '00ff00 173 42 26' '0000ff 32 240 118' 'ffffff 235 128 128'; do
    fxplay scene.pack --set active=0 --set "backdrop=#${bar%% *}" --size 16x16 --frames 0 -o bar.mp4
    yuv=$(decode bar.mp4 yuv420p | od -An -v -tu1 -w1 | sed -n '1p; 257p; 321p' | xargs)
    near "$yuv" "${bar#* }" 1
done
fxplay scene.pack --set active=0 --set 'backdrop=#b4e2ff' --size 1x1 -o dot.png
equal "$(decode dot.png rgb24 | od -An -tx1 | xargs)" "b4 e2 ff"

refuses 2 'even width and height.*--size 34x18' fxplay scene.pack -o no.mp4 --size 33x17
refuses 2 'at most 16384 pixels' fxplay scene.pack -o no.mp4 --size 20000x2
refuses 2 'holds one frame.*####' fxplay scene.pack -o no.png --frames 0-1
refuses 2 '\.mp4, \.mov.* or \.exr' fxplay scene.pack -o no.avi
refuses 2 'no frame 60' fxplay scene.pack -o no.mp4 --frames 0-60
refuses 2 'past the end' fxplay scene.pack -o no.png --at 3s
equal "$(find . -name 'no.*')" ""
no_temporaries
