#!/bin/sh
# usage: manual.sh NAME.SECTION SUMMARY PAGE.md...
# Writes pages of docs/ as one manual, dated like fxc(1), so that each text is written only once.
set -eu
output=$1 file=${1##*/} summary=$2
shift 2
date=$(sed -n 's/^\.Dd //p' "$(dirname "$0")/../man/fxc.1")
title=$(echo "${file%.*}" | tr '[:lower:]' '[:upper:]')

exec >"$output.part"
printf '%s\n' "'\\\" t" ".TH $title ${file##*.} \"$date\"" '.SH NAME' "${file%.*} \\- $summary"
for page; do
    # A link to another page would lead nowhere here.
    sed -zE 's/\[([^]]*)\]\([a-z-]*\.md[^)]*\)/\1/g' "$page" | lowdown -Tman --out-no-smarty
done | awk '
    # lowdown names a font that only some formatters have, and neither folds nor drops idle breaks.
    { gsub(/\\fC/, "\\fB"); gsub(/\\f\[CB\]/, "\\fB") }
    /^\.S[HS]$/ { macro = $0; getline; print macro, macro == ".SH" ? toupper($0) : $0; top = 1; next }
    /^\.[LP]P$/ { if (!top) print ".PP"; top = 1; next }
    /^tab\(/ { print "tab(|);"; next }
    /^l( l)*\.$/ { sub(/\.$/, "x.") }
    /^\.EX/ { literal = 1 }
    /^\.EE/ { literal = 0 }
    {
        top = 0
        while (!literal && !/^\./ && length > 78 && match(substr($0, 1, 78), /.*[^ \\] /)) {
            print substr($0, 1, RLENGTH - 1)
            $0 = "\\&" substr($0, RLENGTH + 1)
        }
        print
    }'
printf '%s\n' '.SH SEE ALSO' '.BR fxc (1),' '.BR fxplay (1),' '.BR fx\-ops (7)'
mv "$output.part" "$output"
