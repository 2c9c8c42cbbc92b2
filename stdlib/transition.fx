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

// The element at `pixel_index` of the picture with this number. Only that picture is drawn.
// `kept(element)` is how one is stored.
private fn picked_pixel(pictures: list, number: int, kept: function) {
    var choices = pictures
    var index = number
    for level in 0..3 {
        if len(choices) > pictures_per_pass {
            choices = picked_by_groups(choices, index % pictures_per_pass, kept)
            index = div(index, pictures_per_pass)
        }
    }
    return pixel_among(choices, index)
}

private fn pixel_among(pictures: list, index: int) {
    var element = pictures[0][pixel_index]
    for i in 1..len(pictures) {
        element = index == i ? pictures[i][pixel_index] : element
    }
    return element
}

// A pass can read only so many arrays.
private fn picked_by_groups(pictures: list, index: int, kept: function) {
    let size = pictures_per_pass
    let groups = [
        for g in 0..div(len(pictures) + size - 1, size):
            [for i in g * size..min((g + 1) * size, len(pictures)): pictures[i]]
    ]
    return [for group in groups: map(region_size, by_pixel(kept(pixel_among(group, index))))]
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
    let place = frame_pixel(pixel_index)
    let u = (place.x + 0.5) * (1 / resolution.x)
    let weight = is_sweep ? sweep_weight(cue.blend, u) : cue.blend
    let word = fn(number) => picked_pixel([for each in pictures: each.word], number, kept_word)
    let own_word = word(shown)
    let faded = mix(light_of_word(word(cue.from)), light_of_word(own_word), weight)
    let mixed = is_blended ? word_of_levels(srgb_level(faded), second_dither_at(place)) : own_word
    let words = map(region_size, by_pixel(Pixel(kept_word(mixed))))
    // Light that will be clipped is clipped before it is mixed, as words are.
    let light = fn(number) {
        let own = picked_pixel([for each in pictures: each.light], number, kept_light)
        return straight_levels() > 0 ? clamp(own) : own
    }
    let own_light = light(shown)
    let mixed_light = is_blended ? mix(light(cue.from), own_light, weight) : own_light
    let lights = map(region_size, by_pixel(kept_light(mixed_light)))
    let kept_passes = fn(passes) => has_passes() ? passes : Passes()
    let own = picked_pixel([for each in pictures: each.passes], shown, kept_passes)
    let passes = map(region_size, by_pixel(kept_passes(own)))
    return with(words, light: lights, passes: passes)
}
