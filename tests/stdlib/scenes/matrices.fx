// Matrices of each size, in a kernel with a row for each case, and on the host with `time` for the
// case. tests/stdlib/matrices.c has the same formulas.

fn entry(case: int, k: int) => (37 * case + 11 * k * k + 5 * k) % 101 / 50 - 1

fn vector(size: int, case: int, first: int) {
    let all = vec4(entry(case, first), entry(case, first + 1), entry(case, first + 2), 0.5)
    return size == 2 ? all.xy : size == 3 ? all.xyz : all
}

// The diagonal keeps it far from singular.
fn matrix(make: function, size: int, case: int, first: int) {
    return make([for k in 0..size * size: entry(case, first + k)]) + make(5)
}

fn powered(m: mat2 | mat3 | mat4, count: int) {
    var result = m
    for i in 0..count {
        if i % 2 == 0 {
            result *= m / 4
        } else {
            result[1][0] += 1
        }
    }
    return result
}

fn results(make: function, const size: int, case: int) {
    let a = matrix(make, size, case, 0)
    let b = matrix(make, size, case, 16)
    let v = vector(size, case, 32)
    let unknown = signal(make(1))
    var turned = v
    turned *= a
    let matrices = [
        a * b,
        2 * a - b / 4 + 1,
        -a / (b + 2),
        transpose(a),
        inverse(a),
        matrixCompMult(a, b),
        outerProduct(v, a[0]),
        powered(a, case % 4),
        case % 2 == 0 ? a : b,
        bind(unknown * b, unknown, a),
    ]
    return [matrices, a * v, turned, determinant(a), float(a == a && a != b)]
}

fn all_results(case: int) =>
    [results(mat2, 2, case), results(mat3, 3, case), results(mat4, 4, case)]

fn numbers(value) => flatten([for item in flatten(value): parts_of(item)])

fn parts_of(item) {
    let vectors = type_of(item) == "mat2" || type_of(item) == "mat3" ||
                type_of(item) == "mat4" ?
            item.columns :
        [item]
    return [for v in vectors: [for i in 0..len(v): v[i]]]
}

in_kernel = map(8, fn(i) => all_results(i))
on_host = table(numbers(all_results(int(time))))

turns = map(8, fn(i) => rotation2d(0.4 * i))
turned = map(8, fn(i) {
    var p = vec3(1, 2, 3)
    p.xz *= turns[7 - i]
    return [turns[i] * (1, 2), p]
})

singular = map(1, fn(i) => inverse(mat3(i + 1, 2, 3, 2, 4, 6, 0, 1, 0)))

main = scene(shots: [shot(duration: 10s)])
