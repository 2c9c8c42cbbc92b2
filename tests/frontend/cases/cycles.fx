a = b + 1
b = [c][0]
c = a * 2

fn odd(n) => !even(n)
fn even(n) => odd(n - 1)

fn apply() => looped
looped = apply()

fn sin(x) => sin(x * 2)

main = scene(shots: [shot(duration: 1s)])
