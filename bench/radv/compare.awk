# usage: compare.awk BASELINE NOW, both from group.awk
# Fails if instructions or registers rose by over 5%, in a scene that both have. That is checked for
# each name, for the names that went against those that came, and for the whole scene.
BEGIN { FS = "\t" }

function add(side, item, instructions, registers) {
    sum[side, item] += instructions
    if (registers > most[side, item]) most[side, item] = registers
    if (!(item in is_listed)) items[is_listed[item] = ++count] = item
}

function check(item, what, before, now) {
    if (now <= 1.05 * before) return
    printf "%s: %d %s, against %d\n", item, now, what, before
    has_risen = 1
}

FNR == 1 { version[++side] = $0; next }

{
    lines[side, ++length_of[side]] = $0
    has[side, $1, $2, $3] = 1
}

END {
    if (version[1] != version[2]) {
        print "Nothing is compared: the baseline is from " version[1] ", and this is " version[2]
        exit
    }
    for (side = 1; side <= 2; side++) {
        for (i = 1; i <= length_of[side]; i++) {
            $0 = lines[side, i]
            name = (3 - side, $1, $2, $3) in has ? $3 : "renamed kernels"
            add(side, $2 ", " name ", on " $1, $4, $5)
            add(side, $2 ", all kernels, on " $1, $4, $5)
        }
    }
    for (i = 1; i <= count; i++) {
        item = items[i]
        if (!sum[1, item] || !sum[2, item]) continue
        check(item, "instructions", sum[1, item], sum[2, item])
        check(item, "vector registers", most[1, item], most[2, item])
    }
    if (has_risen) print "That is over 5% more than the baseline. If it is meant: bench/amd --renew"
    exit has_risen
}
