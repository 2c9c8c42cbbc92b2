// Lists that are written and read at indices that vary. tests/stdlib/local_lists.c does the same.

fn drawn(case: int, k: int) => (37 * case + 11 * k * k + 5 * k * case) % 101

fn sorted(case: int) {
    var xs = [for k in 0..12: drawn(case, k)]
    for i in 1..12 {
        let x = xs[i]
        var j = i
        for _ in 0..i {
            if xs[j - 1] <= x {
                break
            }
            xs[j] = xs[j - 1]
            j -= 1
        }
        xs[j] = x
    }
    return xs
}

record Span(from: int, to: int)

// Halves a span until its pieces are short, depth first.
fn pieces(case: int) {
    var stack = [for _ in 0..8: Span(0, 0)]
    stack[0] = Span(0, drawn(case, 1))
    var top = 1
    var digest = 0
    for _ in 0..200 {
        if top == 0 {
            break
        }
        top -= 1
        let span = stack[top]
        if span.to - span.from <= 3 {
            digest = (digest * 31 + span.to) % 10007
            continue
        }
        stack[top].from = div(span.from + span.to, 2)
        stack[top + 1] = Span(span.from, stack[top].from)
        top += 2
    }
    return digest
}

// Each index strays past both ends.
fn tallies(case: int) {
    var counts = [0.0, 0.0, 0.0, 0.0, 0.0]
    var grid = [for row in 0..3: [for column in 0..2: vec2(row, column)]]
    var parts = vec3(0)
    var matrix = mat2(1)
    var seen = [false, false, false]
    for k in 0..20 {
        let n = drawn(case, k)
        counts[n % 7 - 1] += 0.5
        if n % 2 == 0 {
            grid[n % 5 - 1][k % 4 - 1].y += n
        } else {
            parts[n % 5 - 1] = k
        }
        matrix[n % 4 - 1][k % 3] -= 1
        seen[n - 1] = true
    }
    return [counts, grid, parts, matrix.columns, [for is_seen in seen: float(is_seen)]]
}

fn results(case: int) {
    let vectors = flatten([sorted(case), pieces(case), tallies(case)])
    return flatten([for v in vectors: [for i in 0..len(v): v[i]]])
}

in_kernel = map(40, results)
on_host = table(results(int(time)))

param chosen = 1

fn marked() {
    var marks = vec3(0)
    marks[chosen] = 7
    return marks
}

by_param = marked()

main = scene(shots: [shot(duration: 40s)])
