# shellcheck shell=bash
# The scenes in the README and docs/.

empty_main='main = scene(shots: [shot(duration: 1s)])'

# extract_scenes SOURCE-TREE: each to PAGE-LINE.fx, with a `main` if it has none
extract_scenes() {
    local page scene
    for page in "$1/README.md" "$1"/docs/*.md; do
        awk -v page="$(basename "$page" .md)" '
            /^ *```/ { scene = /```fx$/ ? page "-" NR ".fx" : ""; next }
            scene { print > scene }' "$page"
    done
    for scene in ./*-[0-9]*.fx; do
        grep -q '^main =' "$scene" || echo "$empty_main" >>"$scene"
    done
}
