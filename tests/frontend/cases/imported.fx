import "lib/faulty.fx"

clash = faulty(1)

main = scene(shots: [shot(duration: 1s)])
