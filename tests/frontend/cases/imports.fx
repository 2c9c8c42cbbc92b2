// fxc -I elsewhere -D deeper=20
import "lib/near.fx"
import "lib/../lib/near.fx"
import "far.fx"

found = (near(), far)
own_main = main.duration

main = scene(shots: [shot(duration: 1s)])
