// `time` keeps these from being worked out by the compiler.
n = int(time)

fn triangle(count: int) {
    var total = 0
    for i in 0..count { total += i + 1 }
    return total
}
loops = (triangle(4), triangle(100), triangle(n), triangle(-n))

fn odd_sum_under(limit: int) {
    var total = 0
    for i in 0..1000 {
        if i % 2 == 0 { continue }
        if i >= limit { break }
        total += i
    }
    return total
}
leaving = (odd_sum_under(6), odd_sum_under(n))

fn first_factors(product: int) {
    for a in 2..20 {
        for b in a..20 {
            if a * b == product { return (a, b) }
            if a * b > product { break }
        }
    }
    return (0, 0)
}
returning = first_factors(n)

fn collatz(start: int) {
    var x = start
    for turn in 0..200 {
        yield x
        if x == 1 { return }
        x = x % 2 == 0 ? div(x, 2) : 3 * x + 1
    }
}
fn evens(start: int) {
    for x in collatz(start) {
        if x % 2 == 0 { yield x }
    }
}
fn survey(start: int) {
    var steps = 0
    var peak = 0
    for x in collatz(start) {
        steps += 1
        peak = max(peak, x)
    }
    for x in evens(start) {
        if x > 100 { return (steps, peak, x) }
    }
    return (steps, peak, 0)
}
generated = survey(n)

fn first_over(limit) {
    var found = -1
    for x in [3, 9, 27] {
        if x > limit {
            found = x
            break
        }
    }
    return found
}
over_a_list = (first_over(n), first_over(n * 10))

// This changes what only the compiler can, so it is written out.
fn grown() {
    var items = []
    for i in 0..20 { items = flatten([items, i]) }
    return (len(items), items[19])
}
written_out = grown()

fn stepped() {
    var total = 0
    for i in range(1, n, 3) { total += i }
    return total
}
strides = stepped()

// A bound that varies may pass a million turns on the host.
fn turns(count: int) {
    var made = 0
    for i in -5..count { made += 1 }
    return made
}
long_loop = (turns(n), turns(2_000_000 - n))

main = scene(shots: [shot(duration: 1s)])
