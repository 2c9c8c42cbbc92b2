#!/usr/bin/env bash
# fxc --fmt as a command, and --check as CI reads it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq
cases=$FX_SOURCE/tests/frontend/cases

fxc --fmt - <"$cases/untidy.fx" | diff -u "$cases/untidy.formatted" -

install -m 640 "$cases/untidy.fx" untidy.fx
install -m 644 "$cases/untidy.formatted" tidy.fx
ln -s untidy.fx link.fx
printf 'a = 1\nb  = 2\n' >second.fx
printf 'a  = (1\n' >broken.fx
printf 'version 2\na  = 1\n' >newer.fx
: >empty.fx
touch -d 2001-01-01 tidy.fx
cksum ./*.fx >before

exits 0 fxc --fmt --check tidy.fx empty.fx
exits 1 fxc --fmt --check tidy.fx second.fx untidy.fx
equal "$(cat out)" $'second.fx:2: is not in the canonical layout\nuntidy.fx:1: is not in the canonical layout'
cksum ./*.fx | cmp - before

# A file that cannot be formatted is left alone, and does not stop the others.
exits 1 fxc --fmt broken.fx missing.fx newer.fx link.fx tidy.fx empty.fx
contains err '^broken.fx:1:6: error: this .\(. is never closed'
contains err 'cannot read missing.fx'
contains err '^newer.fx:.* version 2'
cksum ./*.fx | grep -v 'untidy\|link' | cmp - <(grep -v 'untidy\|link' before)
cmp untidy.fx tidy.fx
equal "$(stat -c '%a %F' untidy.fx link.fx | xargs) $(date -r tidy.fx +%Y)" '640 regular file 777 symbolic link 2001'
exits 1 fxc --fmt - <broken.fx
equal "$(cat out)" ""
no_temporaries

refuses 2 'takes files' fxc --fmt
refuses 2 'takes no --output' fxc --fmt tidy.fx -o other.fx

# Warnings name what `main` does not reach, even through a function or another unused node.
cat >spare.fx <<'END'
param length = 1s
param knob = 2
größe = 1
END
exits 1 fxc --check --json spare.fx
equal "$(jq -c '[.ok, (.diagnostics[] | .severity, .file, .line, .column, .end_column)]' out)$(cat err)" \
    '[false,"error","spare.fx",3,3,6]'
sed -i '$d' spare.fx
cat >>spare.fx <<'END'
twice = 2 * knob
_probe = time
fn lasting() => length
main = scene(shots: [shot(duration: lasting())])
END
exits 0 fxc --check spare.fx
equal "$(grep -o '^spare.fx.*warning: .[a-z]*' err | tr -d '`' | xargs)" \
    'spare.fx:2:7: warning: knob spare.fx:3:1: warning: twice'
exits 0 fxc --check --json spare.fx
equal "$(jq -c '[.ok, (.diagnostics[] | .severity, .line)]' out)" '[true,"warning",2,"warning",3]'
exits 1 fxc spare.fx --strict --cpu none
[[ ! -e spare.pack ]] || fail "a pack was made in spite of --strict"
exits 0 fxc --check -w spare.fx
equal "$(cat err)" ""

# A failure with no place is in the JSON too, which is UTF-8 though a file's name is not.
exits 1 fxc --check --json $'caf\xe9.fx'
iconv -f UTF-8 -t UTF-8 out >/dev/null
equal "$(jq -c '.diagnostics[] | [.line, (.message | test("cannot read caf"))]' out)" '[null,true]'
