// Square matrices of floats, with GLSL's names and meanings.
//
// A matrix is a record of its columns. The compiler calls `columns_from` to make one, and the
// functions under "Operators" once it has checked that their operands fit.

import std.core.trigonometry (cos, sin)
import std.core.vector (cross, dot)

/// A 2 by 2 matrix, whose columns are `m[0]` and `m[1]`. It is made as in GLSL: from its numbers,
/// column by column, alone or in vectors; from one number, for the diagonal; or from a matrix.
///
/// Example: mat2(1, 2, 3, 4) * (1, 0) // is (1, 2)
record mat2(columns: rest)

/// A 3 by 3 matrix, made as a `mat2` is. A smaller matrix is filled out with the identity.
///
/// Example: mat3(mat2(5)) * (1, 2, 3) // is (5, 10, 3)
record mat3(columns: rest)

/// A 4 by 4 matrix, made as a `mat2` is. A smaller matrix is filled out with the identity.
///
/// Example: mat4(2)[3] // is (0, 0, 0, 2)
record mat4(columns: rest)

private fn is_matrix(value) -> bool {
    return type_of(value) == "mat2" || type_of(value) == "mat3" ||
        type_of(value) == "mat4"
}

private fn matrix_of(columns: list) {
    return len(columns) == 2 ? mat2(columns) :
        len(columns) == 3 ? mat3(columns) :
        mat4(columns)
}

private fn vector_of(n: list) {
    return len(n) == 2 ? vec2(n[0], n[1]) :
        len(n) == 3 ? vec3(n[0], n[1], n[2]) :
        vec4(n[0], n[1], n[2], n[3])
}

private fn columns_by(size: int, entry: function) -> list {
    return [for column in 0..size: vector_of([for row in 0..size: entry(column, row)])]
}

private fn columns_from(size: int, parts: [any]) -> list {
    if len(parts) == 1 && is_matrix(parts[0]) {
        let given = len(parts[0].columns)
        return columns_by(
            size,
            fn(c, r) => c < given && r < given ? parts[0][c][r] : float(c == r),
        )
    }
    let numbers = flatten([for part in parts: [for i in 0..len(part): part[i]]])
    if len(numbers) == 1 {
        return columns_by(size, fn(c, r) => c == r ? float(numbers[0]) : 0.0)
    }
    require(
        len(numbers) == size * size,
        "`mat",
        size,
        "` takes ",
        size * size,
        " numbers, but this has ",
        len(numbers),
        help: "list them column by column; one number alone is the diagonal",
    )
    return columns_by(size, fn(c, r) => numbers[c * size + r])
}

// Operators

// Either side may be a scalar.
private fn by_columns(a, b, combine: function) {
    let size = len((is_matrix(a) ? a : b).columns)
    let column = fn(side, c) => is_matrix(side) ? side[c] : side
    return matrix_of([for c in 0..size: combine(column(a, c), column(b, c))])
}

private fn add(a, b) => by_columns(a, b, fn(x, y) => x + y)

private fn subtract(a, b) => by_columns(a, b, fn(x, y) => x - y)

private fn divide(a, b) => by_columns(a, b, fn(x, y) => x / y)

private fn negate(m) => matrix_of([for column in m.columns: -column])

private fn transformed(m, v) {
    var total = m[0] * v[0]
    for c in 1..len(v) {
        total += m[c] * v[c]
    }
    return total
}

private fn multiply(a, b) {
    if is_matrix(a) && is_matrix(b) {
        return matrix_of([for column in b.columns: transformed(a, column)])
    }
    if len(is_matrix(a) ? b : a) == 1 {
        return by_columns(a, b, fn(x, y) => x * y)
    }
    return is_matrix(a) ? transformed(a, b) : vector_of([for column in b.columns: dot(a, column)])
}

private fn equal(a, b) -> bool {
    var is_equal = true
    for c in 0..len(a.columns) {
        is_equal = is_equal && a[c] == b[c]
    }
    return is_equal
}

private fn unequal(a, b) -> bool => !equal(a, b)

// Functions

/// The matrix whose columns are the rows of `m`. Exact.
///
/// Example: transpose(mat2(1, 2, 3, 4))[0] // is (1, 3)
fn transpose(m: mat2 | mat3 | mat4) => matrix_of(columns_by(len(m.columns), fn(c, r) => m[r][c]))

// The matrix of cofactors. That of a mat4 comes from the 2 by 2 minors of its two pairs of columns.
private fn cofactors(m) {
    if type_of(m) == "mat2" {
        return mat2(m[1].y, -m[1].x, -m[0].y, m[0].x)
    }
    if type_of(m) == "mat3" {
        return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))
    }
    let minors = fn(a, b) => record(upper: cross(a.xyz, b.xyz), lower: a.xyz * b.w - b.xyz * a.w)
    let across = fn(v, pair) =>
        (cross(v.xyz, pair.lower) + pair.upper * v.w, -dot(v.xyz, pair.upper))
    let left = minors(m[0], m[1])
    let right = minors(m[2], m[3])
    return mat4(
        across(m[1], right),
        -across(m[0], right),
        across(m[3], left),
        -across(m[2], left),
    )
}

/// The factor by which a matrix scales areas or volumes. It is negative if the matrix mirrors.
///
/// Example: determinant(mat2(1, 2, 3, 4)) // is -2
fn determinant(m: mat2 | mat3 | mat4) -> float => dot(m[0], cofactors(m)[0])

/// The matrix that undoes `m`, or zeros if its determinant is 0. For a rotation, `transpose` is the
/// same and costs nothing.
///
/// Example: inverse(mat2(2, 0, 0, 4)) * (1, 1) // is (0.5, 0.25)
fn inverse(m: mat2 | mat3 | mat4) {
    let volume = determinant(m)
    return transpose(cofactors(m)) * (volume == 0 ? 0 : 1 / volume)
}

/// The matrix that turns the X axis toward the Y axis by an angle, in `m * v`.
/// `v * m` turns the other way.
///
/// Example: rotation2d(90deg) * (1, 0) // is (0, 1)
fn rotation2d(angle: float) -> mat2 => mat2(cos(angle), sin(angle), -sin(angle), cos(angle))

/// The matrix of a column vector times a row vector of the same size.
///
/// Example: outerProduct((1, 2), (3, 4))[1] // is (4, 8)
fn outerProduct(column: number, row: number) {
    require(len(row) > 1 && len(row) == len(column), "`outerProduct` takes two vectors of one size")
    return matrix_of([for c in 0..len(row): column * row[c]])
}

/// Two matrices of one size multiplied entry by entry, as `*` does not.
///
/// Example: matrixCompMult(mat2(1, 2, 3, 4), mat2(2))[1] // is (0, 8)
fn matrixCompMult(a: mat2 | mat3 | mat4, b: mat2 | mat3 | mat4) {
    require(type_of(a) == type_of(b), "`matrixCompMult` takes two matrices of one size")
    return by_columns(a, b, fn(x, y) => x * y)
}
