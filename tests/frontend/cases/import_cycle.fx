import "import_cycle.fx"
import "modules/first.fx" as first
import "modules/back.fx"

a = first.unchecked

main = scene(shots: [shot(duration: 1s)])
