// Transitions: morphs, which blend the values of two shots, and those that blend their pictures.

// True in a morph between shots whose code differs only because each was made for its own values.
// Such code should then be the kind that serves any value.
private is_morphing = signal(false, .fixed, optional: true)

// What is `blend` of the way between two things, or none if they differ in structure.
private fn morph_between(from, to, blend: float) {
    let tried = fn(is_general) {
        let ends = bind([from, to], is_morphing, is_general)
        return morphed(ends[0], ends[1], blend)
    }
    let special = tried(false)
    return special != none ? special : tried(true)
}

// The share of the frame's width over which a light sweep fades.
private sweep_feather = 0.35

private pictures_per_pass = 12

// The pixel at `pixel_index` of the picture with this number. Only that picture is drawn.
private fn picked_pixel(pictures: list, number: int) {
    var choices = pictures
    var index = number
    for level in 0..3 {
        if len(choices) > pictures_per_pass {
            choices = picked_by_groups(choices, index % pictures_per_pass)
            index = div(index, pictures_per_pass)
        }
    }
    return pixel_among(choices, index, pixel_index)
}

private fn pixel_among(pictures: list, index: int, at: ivec2) {
    var word = pictures[0][at]
    for i in 1..len(pictures) {
        word = index == i ? pictures[i][at] : word
    }
    return word
}

// A pass can read only so many arrays.
private fn picked_by_groups(pictures: list, index: int) {
    let size = pictures_per_pass
    let groups = [
        for g in 0..div(len(pictures) + size - 1, size):
            [for i in g * size..min((g + 1) * size, len(pictures)): pictures[i]]
    ]
    return [for group in groups: map(resolution, fn(at) => pixel_among(group, index, at))]
}

private fn sweep_weight(blend: float, u: float) {
    return clamp(((1 + sweep_feather) * blend - u) * (1 / sweep_feather))
}

// The picture with the number `shown`, which fades or sweeps in from that of the cue's outgoing
// shot.
private fn edited(pictures: list, shown: int, cue: Cue, is_blended: bool, is_sweep: bool) {
    if len(pictures) == 1 {
        return pictures[0]
    }
    let incoming = picked_pixel(pictures, shown)
    let outgoing = picked_pixel(pictures, cue.from)
    let u = (pixel_index.x + 0.5) * (1 / resolution.x)
    let weight = is_sweep ? sweep_weight(cue.blend, u) : cue.blend
    let blend = mix(light_of_word(outgoing), light_of_word(incoming), weight)
    let word = is_blended ? srgb_word(blend, is_sweep ? grain_at(pixel_index) : 0) : incoming
    let pixels = map(resolution, fn(at) => bind(word, pixel_index, at))
    return pixels
}
