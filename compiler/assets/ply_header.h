/* The header of a Stanford PLY file, and the extent of the rows that it describes. */
#ifndef FX_COMPILER_ASSETS_PLY_HEADER_H
#define FX_COMPILER_ASSETS_PLY_HEADER_H

#include "base/text.h"

#include <stdbool.h>

typedef struct {
    size_t size; /* in bytes; 4 if it is not known */
    bool is_known, is_signed, is_float;
} FxPlyType;

typedef struct {
    const char *name;
    FxPlyType type;
    size_t count_size; /* the bytes of the count before its numbers, if it is a list; else 0 */
} FxPlyProperty;

typedef struct {
    const char *name;
    uint64_t rows;
    FX_LIST(FxPlyProperty) properties;
} FxPlyElement;

typedef struct {
    bool is_text, is_big_endian, has_known_format;
    FX_LIST(FxPlyElement) elements;
    uint32_t lines;
    FxBytes body; /* null if the header does not end */
} FxPlyHeader;

FxPlyHeader fx_ply_header_read(FxArena *arena, FxBytes content);

/* The bytes of the binary property that `rest` starts with, or 0 if it does not hold it. */
size_t fx_ply_property_size(const FxPlyHeader *header, const FxPlyProperty *property, FxBytes rest);
/* Moves past all of an element's rows. False if they are not all there. */
bool fx_ply_skip(const FxPlyHeader *header, const FxPlyElement *element, FxBytes *rest);

#endif
