// Order does not matter.
early = late + 1
late = 2

after_operator = 1 +
    2 * // a comment

    3
in_brackets = (
    1
    - 2,
    [
        3,
        4,
    ][1],
)
one = 1; two = 2

fn branches(x) {
    if x > 0 {
        return 1
    }
    else if x < 0 { return -1 }
    return x == 0 ?
        0 :
        99
}
signs = (branches(5), branches(-5), branches(0))

fn braces_below(x: float in 0. ..9.)
{
    var sum = - -x
    for i in 0..2 // a comment
    {
        if (i > 0)
        {
            sum = sum--1;
        }
    }
    return sum
}
below = braces_below(4)

// A keyword may name an argument or a field.
keywords = record(in: 1, for: 2).for

// A call looks for a function, and the library does not see a scene's names.
length = length((3, 4))
fn min(a, b) => 42
hidden = (min(1, 2), clamp(7, 0, 3))

main = scene(shots: [shot(duration: 1s)])
