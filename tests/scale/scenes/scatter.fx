// Entry i goes to (i * stride / crowd) % span, and to the place after it.
param stride = 1
param crowd = 1
param span = 1

fn entries(i: int) {
    let at = int(uint(div(i, crowd)) * uint(stride) % uint(span))
    return [record(at: at, value: i * 40_503 - 1_000_000), record(at: at + 1, value: 7 - i)]
}

sums = scatter(300_000, .add, 300_000, entries)
minima = scatter(300_000, .min, 300_000, entries)
maxima = scatter(300_000, .max, 300_000, entries)

main = scene(shots: [shot(duration: 1s)])
