#!/bin/sh
# usage: manual.sh TITLE SECTION SUMMARY DATED_PAGE PAGE.md...
# Prints pages of docs/ as one manual, with the date of DATED_PAGE, so each is written only once.
set -eu
title=$1 section=$2 summary=$3 date=$(sed -n 's/^\.Dd //p' "$4")
shift 4

printf '%s\n' "'\\\" t" ".TH $(echo "$title" | tr '[:lower:]' '[:upper:]') $section \"$date\"" \
    '.SH NAME' "$title \\- $summary"
for page; do
    # A link to another page would lead nowhere here.
    sed -E 's/\[([^]]*)\]\([a-z-]*\.md[^)]*\)/\1/g' "$page" | lowdown -Tman --out-no-smarty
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
