swarm = simulate(from: emitter(count: 10))

fn crowd() {
    var count = 0.0
    for other in neighbors(5) { count += 1 }
    return count
}

a = orbit(distance: particle.age)
b = simulate(from: emitter(), forces: force((scene_time, 0, 0)))
c = shot(duration: 1s, layers: [flock()])
d = shot(duration: 1s, layers: [swarm])
e = points(emitter())
f = keys(0s eas_in: 1, 1s: 2)
g = emitter(shape: sphere, cuont: 3)
h = orbit(fov: 45)
i = shot(duration: time)
j = emitter(where: true)
k = time > 1 ? points(swarm) : vectors(swarm)
l = surface(sphere(), where: point.x > 0)

main = scene(shots: [shot(duration: 1s, layers: [points(swarm, size: crowd())])])
