#!/bin/sh
# usage: reference.sh fx.h
# Prints the header as Markdown for fx(3): its comments as text, and its declarations as code.
set -eu
awk '
function close_code() {
    if (is_code)
        print "```"
    is_code = 0
}
/^#ifdef __cplusplus/ { is_skipped = 1 }
is_skipped { is_skipped = !/^#endif/; next }
/^\/\* == .* == \*\/$/ { close_code(); print "\n# " $3; has_begun = 1; next }
!has_begun || /^#endif/ { next }
/^\/\*/ { close_code(); is_text = 1; print "" }
is_text {
    is_text = !sub(/ ?\*\/$/, "")
    sub(/^(\/\*| \*) ?/, "")
    count = split($0, spans, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2) # outside code
            gsub(/[\\*_<#]/, "\\\\&", spans[i])
        printf "%s%s", spans[i], i < count ? "`" : ""
    }
    print ""
    next
}
/^$/ { close_code(); next }
!is_code { print "\n```"; is_code = 1 }
{ print }
END { close_code() }' "$1"
