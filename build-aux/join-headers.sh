#!/bin/sh
# usage: join-headers.sh SOURCE_FOLDER HEADER...
# Prints fx.h: the headers of api/ as one, each after those that it includes.
set -eu
top=$1
shift
cat <<'END'
/* libfx plays the packs that fxc compiles. See fx(3).
 * Build with `pkg-config --cflags --libs fx`. */
#ifndef FX_H
#define FX_H

END
grep -h '^#include <' "$@" | LC_ALL=C sort -u
printf '\n#ifdef __cplusplus\nextern "C" {\n#endif\n'
awk -v top="$top" '
function join(name,    path, line, lines, count, i) {
    if (seen[name]++)
        return
    path = top "/api/" name
    while ((getline line <path) > 0) {
        if (line ~ /^#include "api\//)
            join(substr(line, 15, length(line) - 15))
        else if (line !~ /^#(include|(ifndef|define) FX_API_)/ && (line != "" || lines[count] != ""))
            lines[++count] = line
    }
    print "\n/* == " toupper(substr(name, 1, length(name) - 2)) " == */\n"
    for (i = 1; i < count - 1; i++) # all but the end of its guard
        print lines[i]
}
BEGIN {
    for (at = 1; at < ARGC; at++)
        join(substr(ARGV[at], match(ARGV[at], "[^/]*$")))
}' player.h "$@"
printf '\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n'
