fn fixed(x) {
    let y = 1
    y = 2
    x
    break
}
fn partial(x) {
    if x > time { return 1 }
}
a = partial(1)
fn captures() {
    var count = 0
    return fn() { count += 1 }
}
fn endless() {
    var total = 0
    for i in 0..2_000_000_000 { total += 1 }
    return total
}
b = endless()
fn nested() {
    var total = 0
    for i in 0..2000 {
        for j in 0..2000 { total += 1 }
    }
    return total
}
c = nested()
fn grows() {
    var items = []
    for i in 0..int(time) { items = [items, i] }
    return items
}
d = grows()

main = scene(shots: [shot(duration: 1s)])
