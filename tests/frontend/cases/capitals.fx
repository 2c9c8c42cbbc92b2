small = emiter(count: 1)
large = Emiter(count: 1)

main = scene(shots: [shot(duration: 1s)])
