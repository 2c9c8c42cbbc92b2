#!/usr/bin/env bash
# A scene gives the same pack and the same layout however it was saved, wherever it lies.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need iconv localedef jq

cat >'часть 部品.fx' <<'END'
/// Скорость, 速度, 🐟.
param speed = 1.5e-1 in 0..2.5
END
cat >plain.fx <<'END'
// مشهد
import "часть 部品.fx"

param title = "Ünï ✓ 😀"
_titled = title

main = scene(
    // One shot.
    shots: [shot(duration: 1.25s, camera: orbit(azimuth: speed * time))],
)
END
fxc --fmt --check plain.fx
fxc plain.fx --cpu none
equal "$(fxplay plain.pack --info | jq -r '.params | .speed.doc + .title.value')" 'Скорость, 速度, 🐟.Ünï ✓ 😀'

mark() { printf '\xef\xbb\xbf' && cat; }
crlf() { sed 's/$/\r/'; }
cr() { tr '\n' '\r'; }
tabs() { sed 's/    /\t/'; }
padded() { sed 's/$/ \t/'; }
unended() { head -c -1; }
pasted() { sed 's/ = /\xc2\xa0=\xe2\x80\xaf/; s/^main/\xef\xbb\xbf&/'; }
notepad() { mark | crlf | iconv -f UTF-8 -t UTF-16LE; }
big_endian() { mark | iconv -f UTF-8 -t UTF-16BE; }
for form in mark crlf cr tabs padded unended pasted notepad big_endian; do
    mkdir "$form é"
    $form <plain.fx >"$form é/сцена.fx"
    $form <'часть 部品.fx' >"$form é/часть 部品.fx"
    fxc "$form é/сцена.fx" --cpu none -o /dev/stdout | cmp - plain.pack
    exits 1 fxc --fmt --check "$form é/сцена.fx"
    cat out >>reasons
    fxc --fmt "$form é/сцена.fx"
    cmp "$form é/сцена.fx" plain.fx
done
contains reasons '^mark .*byte-order mark'
contains reasons '^crlf .*CR in its line ends'
contains reasons '^notepad .*UTF-16'

# Turkish has a decimal comma, and an i whose capital is not I.
localedef -i tr_TR -f ISO-8859-9 ./tr_TR
equal "$(LOCPATH=$PWD LC_ALL=tr_TR env printf %.1f 1)" 1,0
LOCPATH=$PWD LC_ALL=tr_TR fxc plain.fx --cpu none -o /dev/stdout | cmp - plain.pack

# A legacy code page does no harm in a plain comment, and cannot be guessed at in what is kept.
{ printf '// caf\xe9\n' && cat plain.fx; } >legacy.fx
fxc legacy.fx --cpu none -o /dev/stdout 2>err | cmp - plain.pack
contains err '^legacy.fx:1:7: warning: this comment is not UTF-8'
fxc --fmt --check legacy.fx
printf '_name = "caf\xe9"\n' >>legacy.fx
exits 1 fxc --check legacy.fx
contains err '^legacy.fx:12:9: error: this text is not UTF-8'
printf '/// caf\xe9\nparam a = 1\n' >doc.fx
exits 1 fxc --check doc.fx
contains err '^doc.fx:1:1: error: this comment is not UTF-8'

# Only a mark says UTF-16. What cannot be read is neither compiled nor rewritten in part.
# unreadable MESSAGE
unreadable() {
    cat >bad.fx
    cp bad.fx kept.fx
    exits 1 fxc --check bad.fx
    contains err "^bad.fx:1:1: error: .*$1"
    exits 1 fxc --fmt bad.fx
    cmp bad.fx kept.fx
}
for encoding in UTF-16LE UTF-16BE UTF-32; do
    iconv -f UTF-8 -t $encoding plain.fx | unreadable 'UTF-16 with no byte-order mark, UTF-32'
done
notepad <plain.fx | head -c -1 | unreadable 'marked as UTF-16, but .* from line 11$'
{ notepad <plain.fx && printf '/\0/\0\x3d\xd8\n\0'; } | unreadable 'marked as UTF-16, but .* line 11$'

echo 'version https://git-lfs.github.com/spec/v1' >logo.png
mkfifo pipe.png
printf '%s\n' 'a = image("logo.png")' 'b = image("pipe.png")' >stubs.fx
exits 1 fxc --check stubs.fx
contains err 'logo.png is only a Git LFS pointer'
contains err 'pipe.png: it is not a plain file'
