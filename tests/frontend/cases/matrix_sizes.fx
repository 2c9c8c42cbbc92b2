a = mat2(1, 2, 3)
b = mat3(mat2(1), 1)
c = mat2(1) * (1, 2, 3)
d = (1, 2, 3) * mat4(1)
e = mat3(1) * #ffffff
f = mat2(1) * mat3(1)
g = mat2(1) + (1, 2)
h = mat2(1) < mat2(2)
i = mat2(1)[2]
j = mat2(1).x
k = inverse((1, 2))
l = time > 1 ? mat2(1) : mat3(1)
m = with(mat2(1), columns: [1, 2, 3])
fn turned(by: mat2) {
    var n = by
    n *= (1, 2)
    n[0] = (1, 2, 3)
    return n
}
n = turned(mat2(1))
o = turned(mat3(1))

main = scene(shots: [shot(duration: 1s)])
