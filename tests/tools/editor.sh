#!/usr/bin/env bash
# The language server under Neovim and under rude clients, the syntax files, and bash completion.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need nvim jq
editors=$FX_SOURCE/editors

echo 'a = ["é😀", flok()]' >scene.fx
HOME=$PWD XDG_CACHE_HOME=$PWD/cache nvim --headless --clean -n --cmd "set runtimepath+=$editors/vim" \
    scene.fx -c "luafile $here/editor.lua" </dev/null

send() {
    local LC_ALL=C message
    for message; do
        printf 'Content-Length: %d\r\n\r\n%s' ${#message} "$message"
    done
}
replies() {
    grep -v '^Content-Length' out | tr -d '\r' | jq -c "$1" | xargs -d '\n'
}
at='"params": {"textDocument": {"uri": "untitled:1"}, "position": {"line": 1e99, "character": -1}}'
send '{"id": 1, "method": "shutdown"}' '{"id": "two", "method": "initialize"}' '{' '[]' \
    '{"id": 3, "method": "textDocument/rename"}' '{"id": 4, "method": "textDocument/hover"}' \
    '{"method": "textDocument/didChange", "params": {"contentChanges": 7}}' \
    '{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:1", "text": "\r\n)]."}}}' \
    "{\"id\": 5, \"method\": \"textDocument/completion\", $at}" \
    '{"id": 6, "method": "shutdown"}' '{"method": "exit"}' >messages
exits 0 fxc --lsp <messages
equal "$(replies '[.id, .error.code]')" \
    '[1,-32002] ["two",null] [null,-32700] [null,-32600] [3,-32601] [4,null] [5,null] [null,null] [6,null]'
equal "$(replies '.params.diagnostics[0].range.start // empty')" '{"line":1,"character":0}'
exits 1 fxc --lsp </dev/null
refuses 1 'needs a Content-Length' fxc --lsp <<<$'Content-Length: 99999999999\r\n\r'
refuses 1 'ended inside' fxc --lsp <<<$'Content-Length: 9\r\n\r\n{'

# Both grammars know each of the lexer's keywords, and TextMate's patterns find what they are for.
scope() {
    jq -r --arg name "$1.fx" '.patterns[] | select(.name == $name) | .match' "$editors/textmate/fx.tmLanguage.json"
}
sed -n 's/^"\([a-z]*\)" *KEYWORD.*/\1/p' "$FX_SOURCE/compiler/frontend/syntax/lexer.l" >keywords
equal "$(grep -oP "$(scope keyword.control)|$(scope storage.type)|$(scope constant.language)" keywords)" "$(cat keywords)"
while read -r keyword; do
    contains "$editors/vim/syntax/fx.vim" "[(|]$keyword\\\\"
done <keywords
sample='a = f(in: .box, b.c, 0..2.5ms, x1, #ff8040)'
equal "$(for name in constant.{numeric,other.enum,other.color} variable.parameter; do
    grep -oP "$(scope "$name")" <<<"$sample"
done | xargs)" '0 2.5ms .box #ff8040 in'
equal "$(grep -oP "$(scope meta.import)" <<<'import std.a.if as b; import "as" (c); as = std.d' | xargs -d '\n')" \
    'import std.a.if as import "as"'
jq empty "$editors"/textmate/*.json

# shellcheck source=editors/bash/completion.sh
source "$editors/bash/completion.sh"
completes() {
    local expected=$1
    shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    set +e && trap - ERR # as in a user's shell
    _fx_complete "$1"
    set -e
    equal "$(printf '%s\n' "${COMPREPLY[@]}" | sort -u | xargs -d '\n')" "$expected"
}
mkdir shots
touch 'shots/a b.fx' shots/a.pack shots/a.fxt shots/a.txt
completes '--define --depfile' fxc --de
completes 'passes' fxc --emit p
completes 'modules' fxc --emit m
completes 'spirv' fxc --emit = s
completes 'scalar,arm64' fxc --cpu scalar,a
completes 'shots/a b.fx shots/a.pack' fxplay shots/
completes 'shots' fxc -I s
completes 'shots/a.txt' fxplay a.pack --expect shots/a.t
completes 'turbulence' fxc --ops turb
completes '--chunks' fxfarm --chu
completes 'dump' fxtrack d
completes 'shots/a.fxt' fxtrack info shots/a.f
