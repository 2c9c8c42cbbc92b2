# Prints the figures with a column for each family, and fails if a kernel uses scratch memory.
# After the driver's version, a line is: family, scene, kernel, and the FIGURES of driver.h.
BEGIN { FS = "\t" }

NR == 1 {
    print $0 ". Each cell is instructions, vector and scalar registers, and waves a SIMD.\n"
    next
}

{
    if (!($1 in rows_of)) heading = heading sprintf(" %-19s |", $1)
    row = ++rows_of[$1]
    if (!(row in lines)) lines[rows = row] = sprintf("| %-18s | %-32s |", $2, $3)
    lines[row] = lines[row] sprintf(" %6d %4d %4d %2d |", $4, $5, $6, $7)
    if ($8 > 0) spills = spills sprintf("%s, %s: spills %d bytes on %s\n", $2, $3, $8, $1)
}

END {
    heading = sprintf("| %-18s | %-32s |%s", "Scene", "Kernel", heading)
    print heading
    gsub(/[^|]/, "-", heading)
    print heading
    for (row = 1; row <= rows; row++) print lines[row]
    printf "%s", spills >"/dev/stderr"
    exit spills != ""
}
