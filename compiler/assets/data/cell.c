#include "compiler/assets/data/cell.h"

#include "base/hash.h"

#include <string.h>

typedef struct {
    const char *at, *end;
} Rest;

#define NO_BREAK_SPACE "\xc2\xa0"

/* Each list ends with a null. Spaces are also narrow and thin, and minus signs typographic. */
static const char *const spaces[] = {" ", NO_BREAK_SPACE, "\u202f", "\u2009", NULL};
static const char *const apostrophes[] = {"'", "\u2019", NULL};
static const char *const minuses[] = {"-", "\u2212", "\u2013", NULL};
static const char *const currencies[] = {"$",      "\u20ac", "\u00a3", "\u00a5", "\u20b9",
                                         "\u20bd", "\u20a9", "\uffe5", NULL};

static bool take(Rest *rest, const char *word) {
    if (rest->at == rest->end || *rest->at != *word)
        return false;
    const size_t length = strlen(word);
    if ((size_t)(rest->end - rest->at) < length || memcmp(rest->at, word, length) != 0)
        return false;
    rest->at += length;
    return true;
}

static bool take_any(Rest *rest, const char *const *words) {
    while (*words && !take(rest, *words))
        words++;
    return *words != NULL;
}

static bool at_digit(const Rest *rest) {
    return rest->at < rest->end && *rest->at >= '0' && *rest->at <= '9';
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

FxBytes fx_cell_trim(FxBytes text) {
    Rest rest = {text.data, (const char *)text.data + text.size};
    while (rest.at < rest.end) {
        if (is_blank(*rest.at))
            rest.at++;
        else if (is_blank(rest.end[-1]))
            rest.end--;
        else if (rest.end - rest.at >= 2 && memcmp(rest.end - 2, NO_BREAK_SPACE, 2) == 0)
            rest.end -= 2;
        else if (!take(&rest, NO_BREAK_SPACE))
            break;
    }
    return (FxBytes){rest.at, (size_t)(rest.end - rest.at)};
}

/* `digits` times ten to the `exponent`. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
} Decimal;

/* Gives how many there were. Those past the 18th count only for their place. */
static int64_t take_digits(Rest *rest, Decimal *number) {
    const char *const start = rest->at;
    Rest own = *rest;
    uint64_t digits = number->digits;
    for (; at_digit(&own); own.at++) {
        if (digits < UINT64_C(100000000000000000))
            digits = digits * 10 + (uint64_t)(*own.at - '0');
        else
            number->exponent++;
    }
    number->digits = digits;
    rest->at = own.at;
    return own.at - start;
}

/* A point or a comma, or a space for any other mark that a digit follows; or 0. */
static char take_mark(Rest *rest) {
    if (rest->at == rest->end)
        return 0;
    if (*rest->at == '.' || *rest->at == ',')
        return *rest->at++;
    Rest after = *rest;
    if (!(take_any(&after, spaces) || take_any(&after, apostrophes)) || !at_digit(&after))
        return 0;
    *rest = after;
    return ' ';
}

/* Digits and the marks among them. Groups are of three, or in India of two before the last. */
static FxCellKind take_marked_digits(Rest *rest, Decimal *number) {
    const int64_t lead = take_digits(rest, number);
    const bool can_group = lead >= 1 && lead <= 3 && rest->at[-lead] != '0';
    const char first = take_mark(rest);
    if (!first)
        return lead ? FX_CELL_PLAIN : FX_CELL_TEXT;
    int64_t group = take_digits(rest, number);
    char mark = take_mark(rest);
    if (!mark && first != ' ') {
        number->exponent -= group;
        if (can_group && group == 3)
            return first == '.' ? FX_CELL_MAYBE_POINT : FX_CELL_MAYBE_COMMA;
        return !lead && !group ? FX_CELL_TEXT : first == '.' ? FX_CELL_POINT : FX_CELL_COMMA;
    }
    for (; mark == first && (group == 3 || (group == 2 && first == ',')); mark = take_mark(rest))
        group = take_digits(rest, number);
    if (!can_group || group != 3 || mark == ' ')
        return FX_CELL_TEXT;
    if (!mark)
        return first == ',' ? FX_CELL_POINT : first == '.' ? FX_CELL_COMMA : FX_CELL_PLAIN;
    number->exponent -= take_digits(rest, number);
    return mark == '.' ? FX_CELL_POINT : FX_CELL_COMMA;
}

static bool take_exponent(Rest *rest, Decimal *number) {
    Rest after = *rest;
    if (!take(&after, "e") && !take(&after, "E"))
        return false;
    const bool is_negative = !take(&after, "+") && take_any(&after, minuses);
    Decimal power = {0};
    if (!take_digits(&after, &power))
        return false;
    number->exponent += (is_negative ? -1 : 1) * (int64_t)power.digits;
    *rest = after;
    return true;
}

/* strtod would follow the locale, and take several times as long. */
static double value_of(Decimal number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum {
        MOST_EXACT = FX_COUNT_OF(powers) - 1,
        PAST_FLOATS = 3 * MOST_EXACT
    };
    double value = (double)(int64_t)number.digits;
    int64_t left = number.exponent < 0 ? -number.exponent : number.exponent;
    for (left = left < PAST_FLOATS ? left : PAST_FLOATS; left > 0; left -= MOST_EXACT) {
        const double power = powers[left < MOST_EXACT ? left : MOST_EXACT];
        value = number.exponent < 0 ? value / power : value * power;
    }
    return value;
}

/* What may come before the digits: a sign, and a currency on either side of it. */
static bool take_prefix(Rest *rest) {
    const bool is_negative = !take(rest, "+") && take_any(rest, minuses);
    if (at_digit(rest) || !take_any(rest, currencies))
        return is_negative;
    while (take_any(rest, spaces))
        continue;
    return is_negative || take_any(rest, minuses);
}

static FxCellKind read_number(Rest rest, double *value) {
    const bool is_bracketed = *rest.at == '(' && rest.end[-1] == ')';
    rest = (Rest){rest.at + is_bracketed, rest.end - is_bracketed};
    const bool has_minus = !at_digit(&rest) && take_prefix(&rest);
    Decimal number = {0};
    FxCellKind kind = take_marked_digits(&rest, &number);
    if (rest.at < rest.end && kind != FX_CELL_TEXT) {
        if (take_exponent(&rest, &number) && kind >= FX_CELL_MAYBE_POINT)
            kind = kind == FX_CELL_MAYBE_POINT ? FX_CELL_POINT : FX_CELL_COMMA;
        take_any(&rest, spaces);
        if (take(&rest, "%"))
            number.exponent -= 2;
        else if (!take(&rest, "\u00b0"))
            take_any(&rest, currencies);
    }
    if (rest.at < rest.end || (is_bracketed && has_minus))
        return FX_CELL_TEXT;
    *value = has_minus || is_bracketed ? 0 - value_of(number) : value_of(number);
    return kind;
}

/* `words` has a bar before and after each. */
static bool is_among(FxBytes text, const char *words) {
    char word[32] = "|";
    if (text.size > sizeof word - 3 || memchr(text.data, '|', text.size))
        return false;
    for (size_t i = 0; i < text.size; i++) {
        const char byte = ((const char *)text.data)[i];
        word[i + 1] = byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte ? byte : '?';
    }
    word[text.size + 1] = '|';
    return strstr(words, word) != NULL;
}

static bool read_color(FxBytes text, double *value) {
    static const char digits[] = "0123456789abcdefABCDEF";
    const char *bytes = text.data;
    if (*bytes != '#' || (text.size != 7 && text.size != 9))
        return false;
    uint32_t word = 0;
    for (size_t i = 1; i < 9; i++) {
        const char *digit = memchr(digits, i < text.size ? bytes[i] : 'f', sizeof digits - 1);
        if (!digit)
            return false;
        word = word << 4 | (uint32_t)(digit - digits < 16 ? digit - digits : digit - digits - 6);
    }
    *value = word;
    return true;
}

FxCellKind fx_cell_read(FxBytes text, double *value) {
    text = fx_cell_trim(text);
    *value = 0;
    if (!text.size)
        return FX_CELL_EMPTY;
    const char *bytes = text.data;
    const FxCellKind kind = read_number((Rest){bytes, bytes + text.size}, value);
    if (kind != FX_CELL_TEXT)
        return kind;
    if (read_color(text, value))
        return FX_CELL_COLOR;
    if (is_among(text, "|true|false|")) {
        *value = text.size == strlen("true");
        return FX_CELL_BOOL;
    }
    *value = (double)(fx_hash(bytes, text.size).low >> 11);
    if (is_among(text, "|na|n/a|nan|-nan|-nan(ind)|inf|-inf|infinity|-infinity|null|none|-|\u2013|"
                       "\u2014|#n/a|#div/0!|#value!|#ref!|#num!|#name?|#null!|"))
        return FX_CELL_MISSING;
    text.size -= bytes[text.size - 1] == ':';
    return is_among(text, "|total|totals|subtotal|grand total|total result|sum|summe|gesamt|"
                          "gesamtergebnis|ergebnis|totaal|totale|somme|suma|razem|"
                          "\u0418\u0442\u043e\u0433\u043e|\u5408\u8a08|\u5408\u8ba1|")
               ? FX_CELL_TOTAL
               : FX_CELL_TEXT;
}
