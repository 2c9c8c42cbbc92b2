#!/usr/bin/env bash
# Makes the examples' files again, beside this script. It needs ImageMagick, ffmpeg, awk and Python.
set -euo pipefail
cd "$(dirname "$0")"

# The letters are strokes, so they need no font. A gradient colours them.
letters="stroke-linecap round stroke-linejoin round path '
    M 150,420 V 160 A 100,100 0 0 1 250,60 H 270  M 70,200 H 260
    M 380,200 L 580,420  M 580,200 L 380,420
    M 895,232 A 112,112 0 1 0 895,388'"
convert -size 960x480 xc: -sparse-color shepards \
    '60,120 #35e0ff 230,420 #3d8bff 470,240 #a66bff 700,400 #ff5fa8 930,220 #ffb347' \
    \( -size 960x480 xc:black -fill none -stroke white -strokewidth 76 -draw "$letters" \) \
    -alpha off -compose copy-opacity -composite -background black -alpha background \
    -depth 8 -strip logo.png

# Ten seconds at 120 beats a minute in A minor.
beat='mod(t,0.5)' eighth='mod(t,0.25)' backbeat='mod(t+0.5,1)'
drums='between(t,1,8.49)'
root='55*pow(2,if(lt(t,3),0,if(lt(t,5),-4,if(lt(t,7),-2,0)))/12)'
kick="$drums*0.6*exp(-9*$beat)*sin(2*PI*(48*$beat+3.2*(1-exp(-32*$beat))))"
snare="between(t,3,8)*0.3*exp(-16*$backbeat)*(2*random(0)-1)"
hat="between(t,2,8)*0.07*exp(-70*mod(t+0.25,0.5))*(random(1)-random(1))"
step="floor(mod(t*4,4))"
pitch="$root*8*if(eq($step,0),1,if(eq($step,1),1.5,if(eq($step,2),2,3)))"
pluck="lt(t,8.5)*0.14*exp(-11*$eighth)*sin(2*PI*$pitch*$eighth+1.5*exp(-14*$eighth)*sin(4*PI*$pitch*$eighth))"
pad="0.05*min(t,1)*min((10-t)/1.5,1)*(sin(2*PI*$root*4*t)+sin(2*PI*$root*6.01*t))"
ffmpeg -nostdin -v error -y -f lavfi -i "aevalsrc='0.85*($kick+$snare+$hat+$pluck+$pad)':s=44100:d=10" \
    -c:a libvorbis -q:a 3 -fflags +bitexact -flags +bitexact pulse.ogg

# Twenty seconds for the titles: a chord every four, a bell that climbs it, and a slow drum.
bar='mod(t,4)' note='mod(t,0.5)' drum='mod(t,1)'
root='55*pow(2,if(lt(t,4),0,if(lt(t,8),-4,if(lt(t,12),3,if(lt(t,16),-2,0))))/12)'
third='if(between(t,4,16),1.26,1.189)'
step='floor(mod(t*2,4))'
pitch="$root*8*if(eq($step,0),1,if(eq($step,1),$third,if(eq($step,2),1.498,2)))"
bell="between(t,2,18)*0.13*exp(-7*$note)*sin(2*PI*$pitch*$note+exp(-9*$note)*sin(4*PI*$pitch*$note))"
kick="between(t,1,15.99)*0.6*exp(-7*$drum)*sin(2*PI*(46*$drum+3*(1-exp(-30*$drum))))"
chord="sin(4*PI*$root*t)+sin(8*PI*$root*$third*t)+sin(12.01*PI*$root*t)"
pad="0.06*min($bar/0.4,1)*min((4-$bar)/0.4,1)*($chord)"
ffmpeg -nostdin -v error -y -f lavfi -i "aevalsrc='$kick+$bell+$pad':s=32000:d=20" \
    -c:a libvorbis -q:a 2 -fflags +bitexact -flags +bitexact titles.ogg

awk -f trophy.awk > trophy.obj

python3 bonsai.py >bonsai.ply
