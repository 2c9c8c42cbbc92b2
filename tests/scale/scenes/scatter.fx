// Entry i goes to (i * stride / crowd) % span, and to the place after it.
param stride = 1
param crowd = 1
param span = 1

fn entries(i: int) {
    let at = int(uint(div(i, crowd)) * uint(stride) % uint(span))
    // Three columns, so that each has less of a thread's window than its length.
    let entry = fn(at, value) => record(at: at, value: (value, value, value))
    return [entry(at, i * 40_503 - 1_000_000), entry(at + 1, 7 - i)]
}

sums = scatter(300_000, .add, 300_000, entries)
minima = scatter(300_000, .min, 300_000, entries)
maxima = scatter(300_000, .max, 300_000, entries)

growing = scatter(2, .add, int(time), fn(i) => record(at: i % 2, value: i))

main = scene(shots: [shot(duration: 1s)])
