#!/usr/bin/env bash
# Installed fonts that stand in for a scene's, and labels beside those of hb-view and pango-view.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need convert hb-view pango-view
bash "$FX_SOURCE/tests/assets/save.sh" fonts
export FONTCONFIG_FILE=$PWD/fonts.conf

# scene NAME LABEL: in a frame where a screen pixel is half of one of its own
scene() {
    echo "main = scene(size: (1000, 540), shots: shot(1s, $2))" >"$1.fx"
}

scene mixed 'label("a → 漢 😀 ❤")'
exits 0 fxc mixed.fx -MF mixed.d
contains err "^mixed.fx:1:55: warning: '→', '❤' are drawn in .*: \"DejaVu Sans\", in $PWD/installed/DejaVuSans.ttf\$"
contains err "warning: '漢' is drawn in .*: \"WenQuanYi Micro Hei( Mono)?\", face [01], in .*wqy-microhei.ttc\$"
contains err "warning: '😀' is drawn in .*: \"Noto Color Emoji\", in .*NotoColorEmoji.ttf\$"
equal "$(grep -c "^$PWD/installed/.*:\$" mixed.d)" 3

# What the help says to write is drawn the same, and needs no fontconfig.
# shellcheck disable=SC2016 # the backquotes are the message's
pin=$(sed -n 's/.*help: .*`\(.*\)`$/\1/p' err | sort -u)
scene pinned "label(\"a → 漢 😀 ❤\", $pin)"
LD_DEBUG=files LD_DEBUG_OUTPUT=loaded exits 0 fxc --strict -I installed pinned.fx
equal "$(fxplay pinned.pack --frames 0 --digest)" "$(fxplay mixed.pack --frames 0 --digest)"
contains <(cat loaded.*) libharfbuzz
equal "$(cat loaded.* | grep -cE 'libfontconfig|librsvg' || :)" 0
scene plain 'label("a b")'
equal "$(LD_DEBUG=files fxc --check plain.fx 2>&1 | grep -cE 'libfontconfig|libpango' || :)" 0

exits 1 fxc --check --strict mixed.fx
exits 0 fxplay mixed.fx --info
contains err "warning: '😀' is drawn in"
exits 0 fxc --no-warnings mixed.fx -MF quiet.d
equal "$(cat err)$(grep -c "^$PWD/installed/.*:\$" quiet.d)" 3

# A bold font is joined by a bold one.
scene bold 'label("☃", font: font("variable.ttf", weight: 700))'
exits 0 fxc --check bold.fx
contains err 'write .font: \[font\("variable.ttf", weight: 700\), "DejaVuSans-Bold.ttf"\]'

# Many warnings leave room for an error.
{
    for i in $(seq 120); do echo "_$i = label(\"→\")"; done
    echo 'main = scene(shots: 1)'
} >many.fx
exits 1 fxc --check many.fx
contains err '^many.fx:121:.* error: '

# A rule for the locale's language, which fc-match would follow, changes nothing.
rule='<match><test name="lang" compare="contains"><string>ja</string></test>
<edit name="family" mode="prepend" binding="strong"><string>WenQuanYi Micro Hei</string></edit></match>'
usual='<alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>'
echo "<fontconfig><include>$PWD/fonts.conf</include>$usual$rule</fontconfig>" >locale.conf
scene arrow 'label("→")'
FONTCONFIG_FILE=$PWD/locale.conf LANG=ja_JP.UTF-8 FC_LANG=ja exits 0 fxc --check arrow.fx
contains err '"DejaVu Sans"'

# A variable font that is installed is pinned with its style.
mkdir only
ln -s "$PWD/variable.ttf" only
sed s,/installed,/only, fonts.conf >only.conf
scene heavy 'label("🄰", font: "installed/DejaVuSans-Bold.ttf")'
FONTCONFIG_FILE=$PWD/only.conf exits 0 fxc --check heavy.fx
contains err 'font\("variable.ttf", style: "Bold"\)'

# looks_like NAME PICTURE: the label's ink has that picture's size, and its coverage within 2%
looks_like() {
    fxplay "$1.fx" --frames 0 --alpha -o "$1.png"
    convert "$1.png" -alpha extract -trim +repage ours.png
    convert "$2" -colorspace gray -negate -trim +repage theirs.png
    near "$(convert ours.png -format '%w %h' info:)" "$(convert theirs.png -format '%w %h' info:)" 2
    near "$(convert ours.png theirs.png -resize '48x16!' -compose difference -composite \
        -format '%[fx:mean]' info:)" 0 0.02
}

text='AVATAR office&4'
scene axes "label(\"$text\", 20, 200, font: font(\"variable.woff\", weight: 830, slant: -6))"
hb-view variable.ttf "$text" --font-size=100 --variations=wght=830,slnt=-6 -o viewed.png
looks_like axes viewed.png

# Pango rounds up the ascent and the descent, of 59.4 and 15.1 pixels.
text='שלום עולם, זהו משפט ארוך with some English בעברית (12) مرحبا بالعالم שצריך להישבר'
scene wrapped "label(\"$text\", 20, 128, font: \"installed/DejaVuSans.ttf\", width: 1400, line_height: 76 / 64)"
LC_ALL=C.UTF-8 pango-view -q --pixels --font='DejaVu Sans 64' --hinting=none --hint-metrics=off \
    --subpixel-positions --dpi=72 --width=700 --text="$text" -o viewed.png
looks_like wrapped viewed.png
