import "nowhere.fx"

a = from_there

main = scene(shots: [shot(duration: 1s)])
