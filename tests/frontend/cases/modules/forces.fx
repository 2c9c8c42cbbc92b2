import "shared.fx"

param strength = 2
private param gain = 10
private fn helper() => 1
record Spring(stiffness: float = 3)

fn swirl(x = 1) => x * strength * gain + helper()
fn stiffness_of(spring: Spring) => spring.stiffness
drift = 5
fn drift(x) => x + drift
modifier fn times(subject: int, times: int) => subject * times

main = scene(shots: [shot(duration: 5s)])
