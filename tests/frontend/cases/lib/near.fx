import "deeper.fx"

fn near() => deeper + 1

main = scene(shots: [shot(duration: 5s)])
