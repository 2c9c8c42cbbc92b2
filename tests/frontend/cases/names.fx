radius = 4
a = raduis + 1
b = tintd(2)
fn scaled(amount: flaot) => amuont * 2
fn tinted(strength: float, mode: .soft | .hard) => mode == .sotf ? strength : 0
c = tinted(strenght: 1)
d = tinted(1, mode: .hrad)
e = record(width: 1).widht
f = (1, 2).z
shimmering = shimmering(3)
radius = 5

main = scene(shots: [shot(duration: 1s)])
