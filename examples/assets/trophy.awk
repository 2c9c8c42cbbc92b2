# Prints a trophy as an OBJ file: a cup turned on a lathe, two handles and a plinth, each closed.

function vertex(x, y, z) {
    printf "v %.4f %.4f %.4f %s\n", x, y, z, colour
    vertices++
}

# Joins the last `rings` rings of `sides` vertices.
function skin(rings, sides,    i, k, here, next_one) {
    for (i = 0; i < rings - 1; i++)
        for (k = 0; k < sides; k++) {
            here = vertices - (rings - i) * sides + k + 1
            next_one = here - k + (k + 1) % sides
            print "f", here, here + sides, next_one + sides, next_one
        }
}

function add(x, y) {
    xs[count] = x
    ys[count++] = y
}

# Adds a cubic Bezier curve to the outline, from its last point.
function curve(steps, x1, y1, x2, y2, x3, y3,    x0, y0, i, t, s) {
    x0 = xs[count - 1]
    y0 = ys[count - 1]
    for (i = 1; i <= steps; i++) {
        t = i / steps
        s = 1 - t
        add(s * s * (s * x0 + 3 * t * x1) + t * t * (3 * s * x2 + t * x3),
            s * s * (s * y0 + 3 * t * y1) + t * t * (3 * s * y2 + t * y3))
    }
}

# Turns the outline about Y.
function lathe(sides,    i, k, angle) {
    for (i = 0; i < count; i++)
        for (k = 0; k < sides; k++) {
            angle = 2 * pi * (k + 0.5) / sides
            vertex(xs[i] * cos(angle), ys[i], xs[i] * sin(angle))
        }
    skin(count, sides)
}

# A tube along the outline, which is mirrored if `hand` is -1. It tapers, and its ends are shut.
function tube(sides, hand,    i, k, dx, dy, radius, out) {
    for (i = 0; i < count; i++) {
        dx = xs[i + (i < count - 1)] - xs[i - (i > 0)]
        dy = ys[i + (i < count - 1)] - ys[i - (i > 0)]
        radius = i == 0 || i == count - 1 ? 0 : 0.16 + 0.15 * sin(pi * (i / count) ^ 0.7)
        for (k = 0; k < sides; k++) {
            out = radius * cos(2 * pi * k / sides) / sqrt(dx * dx + dy * dy)
            vertex(hand * (xs[i] + out * dy), ys[i] - out * dx,
                hand * 1.5 * radius * sin(2 * pi * k / sides))
        }
    }
    skin(count, sides)
}

BEGIN {
    pi = atan2(0, -1)

    colour = "0.2 0.2 0.23"
    count = 0
    add(0, 0); add(4.1, 0); add(4.1, 0.5); add(3.6, 0.5); add(3.6, 2); add(3.9, 2); add(3.9, 2.3)
    add(0, 2.3)
    lathe(4)

    colour = "1 0.8 0.36"
    count = 0
    add(0, 2.2); add(2.2, 2.2); add(2.2, 2.55)
    curve(3, 2.05, 2.6, 1.95, 2.7, 1.9, 2.85)
    curve(7, 0.9, 3, 0.45, 3.5, 0.42, 4.5)
    curve(6, 1.05, 4.55, 1.05, 5.15, 0.42, 5.2)
    curve(4, 0.42, 5.6, 0.6, 5.9, 1, 6.1)
    curve(9, 2.7, 6.8, 3.2, 8.3, 3.3, 10.2)
    curve(4, 3.33, 10.9, 3.45, 11.4, 3.8, 11.7)
    curve(5, 4.05, 11.95, 3.75, 12.2, 3.55, 11.95)
    curve(3, 3.25, 11.5, 3.13, 10.9, 3.1, 10.2)
    curve(9, 3, 8, 2.2, 6.6, 0, 6.5)
    lathe(56)

    count = 0
    add(3.2, 10.3)
    curve(16, 4.4, 12.4, 6.5, 11.6, 5.8, 9.6)
    curve(14, 5.3, 8.2, 3.9, 8.3, 3.3, 7.4)
    curve(6, 3, 6.95, 2.5, 6.95, 2.02, 7.05)
    tube(10, 1)
    tube(10, -1)
}
