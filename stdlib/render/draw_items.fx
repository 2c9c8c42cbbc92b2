// 2D draw items: boxes, text and pictures as they lie among a picture's pixels.
//
// A scene's flat layers, and those that a host adds, both become tables of them.

/// A box, a text or a picture, placed in picture pixels. It has pixels of its own, which `across`
/// and `down` measure from `origin`.
record DrawItem(
    low: vec2, // it touches no pixel whose centre is outside these
    high: vec2,
    kind: float, // one of `item_kinds`
    origin: vec2 = 0,
    across: vec2 = (1, 0),
    down: vec2 = (0, 1),
    color: vec4 = 0, // premultiplied
    reach: vec2 = 0, // half the size of a box or a picture
    radius: float = 0, // of its corners
    stroke: float = 0, // the width of its border; 0 fills it
    grain: vec2 = 1, // texels, or units of text, in a pixel
    texels: vec2 = 0, // a picture's size, or a shader's
    content: float = 0, // which picture, text or shader
)

/// The number of each kind of draw item.
item_kinds = record(
    box: 0,
    text: 1,
    picture: 2,
    blit: 3,
    opening: 4,
    closing: 5,
    shader: -1,
)

/// How many floats a packed draw item takes.
item_length = 24

/// A draw item as a list of `item_length` floats.
fn pack_item(item: DrawItem) {
    let parts = [
        item.low,
        item.high,
        item.origin,
        item.across,
        item.down,
        item.color,
        item.reach,
        item.grain,
        item.texels,
    ]
    let spread = [for part in parts: [for k in 0..len(part): part[k]]]
    return flatten([spread, item.kind, item.radius, item.stroke, item.content])
}

/// The draw item that is packed in an array of floats, from index `first` on.
fn unpack_item(numbers: array, first: int) -> DrawItem {
    let pair = fn(k) => vec2(numbers[first + k], numbers[first + k + 1])
    return DrawItem(
        low: pair(0),
        high: pair(2),
        origin: pair(4),
        across: pair(6),
        down: pair(8),
        color: vec4(pair(10), pair(12)),
        reach: pair(14),
        grain: pair(16),
        texels: pair(18),
        kind: numbers[first + 20],
        radius: numbers[first + 21],
        stroke: numbers[first + 22],
        content: numbers[first + 23],
    )
}

/// Whether a place is strictly between two corners.
fn is_in_box(at: vec2, low: vec2, high: vec2) -> bool {
    return at.y > low.y && at.y < high.y && at.x > low.x && at.x < high.x
}

/// A place in the picture, in a draw item's own pixels.
fn to_item_space(item: DrawItem, at: vec2) -> vec2 {
    return vec2(dot(at - item.origin, item.across), dot(at - item.origin, item.down))
}

/// How much of the pixel at `at` a rounded box about the origin covers. It is exact along the
/// sides, however thin the box is.
fn box_coverage(
    at: vec2,
    reach: vec2, // half its size
    radius: float, // of its corners
) -> float {
    let outside = abs(at) - reach
    let overlap = clamp(0.5 - outside, 0, clamp(2 * reach))
    let bend = min(radius, min(reach.x, reach.y))
    let corner = outside + bend
    if bend > 0 && corner.x > 0 && corner.y > 0 {
        return min(overlap.x * overlap.y, clamp(bend + 0.5 - length(corner)))
    }
    return overlap.x * overlap.y
}

private fn bordered_coverage(item: DrawItem, at: vec2) {
    var coverage = 0.0
    // As a loop, the box and the hole in it share their code.
    for hole in range(0, item.stroke > 0 ? 2 : 1) {
        let inset = hole * item.stroke
        coverage = abs(coverage - box_coverage(at, item.reach - inset, item.radius - inset))
    }
    return coverage
}

/// What a draw item puts at the pixel centred on `at`, premultiplied. Either function may be none
/// if no draw item is of its kind.
fn shade_item(
    item: DrawItem,
    at: vec2,
    ink: function | none, // fn(content, at, pixel): the coverage of some text
    picture: function | none, // fn(item, at): the mean of a picture under a pixel
) -> vec4 {
    let own = to_item_space(item, at)
    if ink != none && item.kind == item_kinds.text {
        return item.color * ink(int(item.content), own * item.grain, item.grain)
    }
    let light = item.color * bordered_coverage(item, own)
    if picture != none && item.kind == item_kinds.picture {
        return light * picture(item, own)
    }
    return light
}
