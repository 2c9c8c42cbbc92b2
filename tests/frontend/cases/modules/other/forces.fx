param strength = 7
private param gain = 100
record Spring(length: float = 4)

fn swirl() => strength * gain
// A module has the prelude's `abs`, whatever the scene calls so.
fn size() => abs(-6)
