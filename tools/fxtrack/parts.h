/* The numbers in a recording's values, as text that reads back to the same bits, and as doubles. */
#ifndef FX_TOOLS_FXTRACK_PARTS_H
#define FX_TOOLS_FXTRACK_PARTS_H

#include "api/record.h"
#include "tools/common/print.h"

extern const char *const fx_part_names[FX_PART_TYPE_COUNT];

/* "f32", "f32x3", "u8[]", "string" */
FxValueText fx_component_type_text(const FxComponent *component);
bool fx_component_type_parse(const char *text, FxComponent *component);

/* None of these is for strings. */
FxValueText fx_part_text(FxPartType type, const void *part);
/* False unless the whole text is a number that the type holds. */
bool fx_part_parse(FxPartType type, const char *text, void *part);
double fx_part_number(FxPartType type, const void *part);

#endif
