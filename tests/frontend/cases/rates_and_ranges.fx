fn takes(const count: int = 1 in 1..9, uniform gain: float = 1, angle: float = 0 in 0..90deg) => gain
a = takes(count: int(time))
b = takes(gain: particle.age)
c = takes(count: 10)
d = takes(angle: 45)
e = takes(angle: 100deg)
f = takes(angle: 0.0 / 0.0)
param moving = time
param outside = 300 in 0..200
g = [for i in 0..int(time): i]
h = map(int(time), fn(i) => i)
param backward = 45.0 in 100..0

too_large = sphere(radius: 1e300)
main = scene(shots: [shot(duration: 1s)])
