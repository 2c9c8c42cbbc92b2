# usage: awk -v seed=N -f expand.awk GRAMMAR
# Prints a random expansion of a grammar's first rule, the same for one seed on every machine.
#
# A rule is "name:" and then its alternatives, one an indented line. "-" is the empty one, a line
# that ends in \ goes on, and \n is a new line. In an alternative:
#
#   <name>   is one of that rule's alternatives. They are dealt as from a deck, so none comes again
#            until all have. Seeds 3k, 3k + 1 and 3k + 2 cut one deck in thirds.
#   <^name>  is what that rule last gave, and <=name> one of the last four things that it gave.
#   {a..b}   is a number from a to b, whole if both are. It is chosen last, so what is repeated
#            keeps its form and gets other numbers.

# Park and Miller's generator, whose products a double holds exactly.
function below(stream, limit) {
    state[stream] = state[stream] * 48271 % 2147483647
    return state[stream] % limit
}

function start(stream, from,    i) {
    state[stream] = from % 2147483646 + 1
    for (i = 0; i < 8; i++)
        below(stream, 1)
}

function shuffle(rule, stream,    i, k) {
    for (i = 0; i < size[rule]; i++) {
        k = below(stream, i + 1)
        deck[rule, i] = deck[rule, k]
        deck[rule, k] = i
    }
}

function deal(rule,    cut) {
    if (!size[rule]) {
        print "no rule '" rule "'" >"/dev/stderr"
        exit 1
    }
    if (dealt[rule] && dealt[rule] % size[rule] == 0)
        shuffle(rule, "own")
    cut = int(seed % 3 * size[rule] / 3)
    return alternative[rule, deck[rule, (cut + dealt[rule]++) % size[rule]]]
}

function expand_rule(name,    rule, count, text) {
    rule = substr(name, 2)
    count = given[rule]
    if (name ~ /^\^/)
        return past[rule, count - 1]
    if (name ~ /^=/)
        return past[rule, count - 1 - below("own", count < 4 ? count : 4)]
    text = expand(deal(name))
    return past[name, given[name]++] = text
}

function expand(text,    done, name) {
    while (match(text, /<[=^]?[a-z_]+>/)) {
        done = done substr(text, 1, RSTART - 1)
        name = substr(text, RSTART + 1, RLENGTH - 2)
        text = substr(text, RSTART + RLENGTH)
        done = done expand_rule(name)
    }
    return done text
}

function choose_numbers(text,    done, range, ends) {
    while (match(text, /[{][-0-9.]+[}]/)) {
        done = done substr(text, 1, RSTART - 1)
        range = substr(text, RSTART + 1, RLENGTH - 2)
        text = substr(text, RSTART + RLENGTH)
        split(range, ends, /\.\./)
        if ((ends[1] ends[2]) ~ /\./)
            done = done sprintf("%.3f", ends[1] + (ends[2] - ends[1]) * below("own", 101) / 100)
        else
            done = done (ends[1] + below("own", ends[2] - ends[1] + 1))
    }
    return done text
}

/^(#|$)/ { next }

/^[a-z_]+:$/ {
    rule = rules[rule_count++] = substr($0, 1, length($0) - 1)
    next
}

{
    sub(/^ +/, "")
    line = line $0
    if (sub(/\\$/, "", line))
        next
    gsub(/\\n/, "\n", line)
    alternative[rule, size[rule]++] = line == "-" ? "" : line
    line = ""
}

END {
    start("shared", int(seed / 3))
    start("own", seed + 1000003)
    for (i = 0; i < rule_count; i++)
        shuffle(rules[i], "shared")
    print choose_numbers(expand_rule(rules[0]))
}
