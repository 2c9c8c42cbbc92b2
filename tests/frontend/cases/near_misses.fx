swarm = simulate(emitter(count: 10))
curly = image(“a – b.png”)
half_curly = image("logo.png”)
guillemets = image(«logo.png»)
fine = "it’s “quoted” text"
comma = drag(amount: 0,5)
quiet_comma = flock(0,6)
in_vector = emitter(center: (0,5, 1))
in_key = keys(0,5s: 1)
no_comma = [max(0,1), (1,2,3), keys(0:1,2:3)]
thousands = emitter(count: 4 000)
upper = Flock()
british = points(swarm, colour: #ff0000)
no_dot = points(swarm, blend: Add)
not_none = simulate(emitter(), plane: none)
Param loud = 1
Fn shout() => 1
fn quiet(x) { If x { return 1 } }
spaced_unit = 90 deg
times = 2 × 3
wide = emitter(size：2)
cyrillic = flоck()
file_case = image("Near_Misses.fx")
conflict = flock(
<<<<<<< HEAD
    radius: 1,
=======
    radius: 2,
>>>>>>> other
)
