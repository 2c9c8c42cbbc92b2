# shellcheck shell=bash
# Bash completion for fxc, fxplay, fxtrack and fxfarm. It knows no option: it asks the program.

# Adds the words that start with $typed, each after $1.
_fx_words() {
    local word words
    read -rd '' -a words <<<"$2"
    for word in "${words[@]}"; do
        [[ $1$word != "$typed"* ]] || COMPREPLY+=("$1$word")
    done
}

# Adds folders, and the files that compgen's options pick.
_fx_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -d -- "$typed"; compgen "$@" -- "$typed")
}

# A value that is refused is told the ones that are not. With no file named, nothing else happens.
_fx_value() {
    local program=$1 option=$2 kind=$3 refusal
    case $kind in
    DIR) _fx_paths -d ;;
    FILE | FRAMES | PROGRAM) _fx_paths -f ;;
    *)
        refusal=$("$program" "$option=?" 2>&1 </dev/null)
        [[ $refusal == *' is not one of '* ]] || return 0
        refusal=${refusal#* is not one of }
        refusal=${refusal%% (*}
        _fx_words "${typed%"${typed##*,}"}" "${refusal//,/}"
        ;;
    esac
}

_fx_operand() {
    local program=$1 usage=$2 extensions commands
    if [[ " ${COMP_WORDS[*]} " == *' --ops '* ]]; then
        _fx_words '' "$("$program" --ops --json | sed -n 's/^    {"name": "\([^"]*\)".*/\1/p')"
        return
    fi
    commands=$(sed -nE 's/^(Usage:| +) [a-z]+ ([a-z|]+) .*/\2/p' <<<"$usage" | tr '|' ' ')
    if [[ $commands && $COMP_CWORD == 1 ]]; then
        _fx_words '' "$commands"
        return
    fi
    extensions=$(grep -oE '[A-Z]\.[a-z]+' <<<"$usage" | cut -c3- | sort -u)
    for extension in $extensions; do
        _fx_paths -f -X "!*.$extension"
    done
}

_fx_complete() {
    local program=$1 typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local help line extension
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return 0
    # Bash makes three words of --option=value.
    if [[ $typed == = ]]; then
        typed=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    [[ $before != -MF ]] || before=--depfile
    while IFS= read -r line; do
        [[ $line =~ ^\ \ (-.|\ \ ).\ (--[a-z-]+)\ ([A-Z][^ ]*) ]] || continue
        if [[ $before == "${BASH_REMATCH[1]}" || $before == "${BASH_REMATCH[2]}" ]]; then
            _fx_value "$program" "${BASH_REMATCH[2]}" "${BASH_REMATCH[3]}"
            return 0
        fi
    done <<<"$help"
    if [[ $typed == -* ]]; then
        _fx_words '' "$(sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' <<<"$help")"
    else
        _fx_operand "$program" "$(grep -E '^(Usage:| {6}) [a-z]' <<<"$help")"
    fi
    return 0
}

complete -F _fx_complete fxc fxplay fxtrack fxfarm
