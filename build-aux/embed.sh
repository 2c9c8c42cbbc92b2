#!/bin/sh
# usage: embed.sh OUTPUT.c SYMBOL FILE...
# Writes C that defines `const FxEmbedded SYMBOL[]` (base/file.h): one entry a file, then a null one.
# An entry is named by the file's path from the folder $EMBED_FROM, or else without any folder.
set -eu
output=$1
symbol=$2
shift 2
{
    echo '#include "base/file.h"'
    index=0
    for file; do
        echo "static const _Alignas(4) unsigned char file${index}[] = {"
        od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
        echo '0};'
        index=$((index + 1))
    done
    echo "const FxEmbedded ${symbol}[] = {"
    index=0
    for file; do
        name=${file##*"${EMBED_FROM:-}"/}
        echo "{\"$name\", {file$index, sizeof file$index - 1}},"
        index=$((index + 1))
    done
    echo '{0, {0, 0}}};'
} >"$output.part"
mv "$output.part" "$output"
