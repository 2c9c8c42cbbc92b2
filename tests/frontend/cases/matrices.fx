m = mat3(1,2,3, 4,5,6, 7,8,10)

column = m[1]
entry = (m[2][0], m[0].z)
diagonal = mat3(2)[1]
from_columns = mat2((1, 2), (3, 4))[1]
from_vector = mat2(vec4(1, 2, 3, 4))[1]
straddling = mat3((1, 2), (3, 4), 5, (6, 7, 8, 9))[1]
shrunk = mat2(m)[1]
grown = (mat4(m)[2].zw, mat4(m)[3].zw)
sides = (mat2(1, 2, 3, 4) * (1, 10), (1, 10) * mat2(1, 2, 3, 4))
scalars = ((12 / mat2(1, 2, 3, 4))[1], (1 - mat2(1, 2, 3, 4))[1])
volume = determinant(m)
moving = m[int(time)]

fn changed() {
    var n = mat2(1)
    n[0] = (5, 6)
    n[1][0] = 7
    n[1].y *= 8
    return (n[0], n[1])
}
written = changed()

main = scene(shots: [shot(duration: 1s)])
