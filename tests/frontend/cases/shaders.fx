photo = image("../../pins/assets/photo.png")
fn own(frame: Image) => sample(frame, pixel.uv)
fn doubled() {
    var x = pixel.uv.x
    for i in range(0, int(time)) {
        x += dFdx(x)
    }
    return x
}
a = shader(pixel.uv)
b = shader(1, opacity: pixel.uv.x)
c = rect(0, 100, color(pixel.uv, 0))
d = shader(doubled())
e = sample("photo.png", 0.5)
f = sample(photo, 0.5, wrap: .border)
g = image_of(map(4, fn(i) => 1.0))
h = image_of(map((4, 4), fn(at) => record(heat: 1)))
i = shot(1s, render(label("a")))
j = render(label("a"), size: (100_000, 64))
k = feedback((8193, 8), fn(before) => picture(before))
l = feedback((8, 8), fn(before) => picture(before), rate: 0)
m = feedback((8, 8), own)
n = feedback((8, 8), fn(before) => shader(scene_time))
o = effect(fn(frame) => pixel.uv)
p = effect(own, reach: -1)
q = effect(own, reach: pixel.uv)
r = effect(own, summary: fn(small) => small)
s = effect(fn(frame, small) => own(small), gather: own, summary: fn(small) => sample(small, 0.5))
t = effect(fn(frame) => own(blurred(frame, 3)), reach: 30)
u = shot(1s, bloom())
v = shot(1s, overlay: mesh(cube))
w = effect(fn(frame) => own(feedback((8, 8), fn(before) => shader(own(frame)))))
x = time > 1 ? bloom() : vignette()

main = scene(shot(1s), sky: color(pixel.uv, 0))
