// Dictionaries: any number of words under constant keys, carried as one.
//
// The compiler turns each entry that is read into a plain value, so no dictionary is left when the
// scene runs.

import std.core.random (to_word)

/// The first of `count` keys in a row that no other call in the scene is given.
fn new_keys(const count: int)

/// One uint that stands for a word under each key.
/// It may be chosen, stored and carried round a loop. 0 is the dictionary that has no entries.
fn dictionary(const keys: [int], words: [uint])

/// A dictionary's word under a key, or 0.
fn lookup(dictionary: uint, const key: int)

/// The dictionary whose word under each key k is another's under k + `by`.
fn shifted(dictionary: uint, const by: int)

/// The words of a number or a vector.
fn words_of(value: number) -> [uint] => [for i in 0..len(value): to_word(value[i])]

private fn from_word(word: uint, like: number) {
    let kind = type_of(like)
    if kind == "float" {
        return uintBitsToFloat(word)
    }
    return kind == "bool" ? word != 0 : kind == "int" ? int(word) : word
}

/// A number of the type of `like`, from its `words_of` under the keys from `key` on.
fn lookup_number(dictionary: uint, const key: int, like: number) {
    var value = like
    for i in 0..len(like) {
        value[i] = from_word(lookup(dictionary, key + i), like[i])
    }
    return value
}
