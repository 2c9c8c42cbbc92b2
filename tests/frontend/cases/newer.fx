version 2

a = @new syntax

main = scene(shots: [shot(duration: 1s)])
