/* Measuring and setting text in the default font. */
#include "base/utf8.h"
#include "format/builtin.h"
#include "runtime/flat/list.h"

#include <stdlib.h>

/* A place in a line. Lengths are in the font's units. */
typedef struct {
    const char *next;
    const FxCharacter *character; /* the last that was passed, or null */
    double start, end;            /* of that character */
} Pen;

static int compare_codes(const void *code, const void *character) {
    return (int)*(const uint32_t *)code - ((const FxCharacter *)character)->code;
}

/* False at the end of the line. */
static bool advance(Pen *pen) {
    const FxBuiltinPack *font = &fx_builtin_pack;
    if (!*pen->next || *pen->next == '\n')
        return false;
    uint32_t code = 0;
    const uint32_t size = fx_utf8_decode(pen->next, &code);
    pen->next += size ? size : 1;
    const int repeats = code == '\t' ? 4 : code == '\r' ? 0 : 1;
    code = repeats == 1 ? code : ' ';
    const FxCharacter *character =
        bsearch(&code, font->characters, font->character_count, sizeof *character, compare_codes);
    character = character ? character : &font->characters[0];
    pen->start = pen->end;
    if (pen->character)
        pen->start +=
            font->kerning[pen->character->row * font->kerning_columns + character->column];
    pen->end = pen->start + character->advance * repeats;
    pen->character = character;
    return true;
}

static Pen end_of_line(const char *line) {
    Pen pen = {.next = line};
    while (advance(&pen)) {
    }
    return pen;
}

void fx_text_measure(const char *text, float size, float *width, float *height) {
    double widest = 0;
    float lines = 0;
    do {
        const Pen pen = end_of_line(text);
        widest = pen.end > widest ? pen.end : widest;
        lines++;
        text = pen.next;
    } while (*text++);
    *width = (float)(widest * size / FX_EM);
    *height = lines * FX_LINE_HEIGHT * size;
}

size_t fx_text_fit(const char *text, float size, float width) {
    const char *end = text;
    for (Pen pen = {.next = text}; advance(&pen) && (float)(pen.end * size / FX_EM) <= width;)
        end = pen.next;
    return (size_t)(end - text);
}

static bool add_glyph(FxFlatList *list, const FxFlatItem *item, const FxCharacter *character,
                      const float origin[2], float drop) {
    if (character->low[1] == character->high[1])
        return true;
    FxListedDrawItem *listed = fx_flat_list_append(list, item, FX_DRAW_ITEM_TEXT);
    if (!listed)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        listed->draw_item.origin[axis] = origin[axis];
        listed->draw_item.low[axis] = (float)character->low[axis] * item->size / FX_EM;
        listed->draw_item.high[axis] = (float)character->high[axis] * item->size / FX_EM;
        listed->draw_item.grain[axis] = FX_EM / item->size;
    }
    listed->draw_item.content = character->outline;
    listed->drop = drop;
    return true;
}

bool fx_flat_list_add_label(FxFlatList *list, const FxFlatItem *item) {
    if (item->size <= 0)
        return true;
    const double scale = (double)item->size / FX_EM;
    float width;
    float height;
    fx_text_measure(item->text, item->size, &width, &height);
    double middle = FX_LINE_HEIGHT / 2 * item->size - height * item->anchor_y;
    const char *line = item->text;
    do {
        const double indent = (width - end_of_line(line).end * scale) * item->align;
        const double left = item->x - width * item->anchor_x + indent;
        Pen pen = {.next = line};
        while (advance(&pen))
            if (!add_glyph(list, item, pen.character,
                           (float[]){(float)(left + pen.start * scale), item->y},
                           (float)(middle + fx_builtin_pack.baseline * scale)))
                return false;
        middle += FX_LINE_HEIGHT * item->size;
        line = pen.next;
    } while (*line++);
    return true;
}
