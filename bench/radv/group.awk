# Makes one line of the kernels whose passes differ only in their numbers, which any edit may change:
# family, scene, name, all their instructions, and the most vector registers that one takes.
BEGIN { FS = OFS = "\t" }

NR == 1 { print; next }

{
    sub(/#[0-9]+$/, "", $3)
    group = $1 FS $2 FS $3
    if (!(group in instructions)) groups[++count] = group
    instructions[group] += $4
    if ($5 > registers[group]) registers[group] = $5
}

END { for (i = 1; i <= count; i++) print groups[i], instructions[groups[i]], registers[groups[i]] }
