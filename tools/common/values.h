/* Values on a command line. Each parser takes the whole text or fails with FX_BAD_USAGE. */
#ifndef FX_TOOLS_COMMON_VALUES_H
#define FX_TOOLS_COMMON_VALUES_H

#include "api/player.h"
#include "base/text.h"

/* Inclusive. */
typedef struct {
    uint32_t first, last, stride;
} FxFrameRange;

typedef FX_LIST(FxFrameRange) FxFrameRanges;

typedef FX_LIST(const char *) FxNameList;

/* Appends the words between commas. */
void fx_parse_names(FxArena *arena, const char *text, FxNameList *names);

/* Reads digits and moves past them. False if there are none, or the number passes INT32_MAX. */
bool fx_scan_whole(const char **cursor, uint32_t *whole);

FxStatus fx_parse_whole(const char *text, uint32_t low, uint32_t high, uint32_t *whole,
                        FxError *error);
/* 0 to 1 */
FxStatus fx_parse_fraction(const char *text, double *fraction, FxError *error);
/* 2.5, 2.5s or 500ms */
FxStatus fx_parse_time(const char *text, double *seconds, FxError *error);
/* 1920x1080 */
FxStatus fx_parse_size(const char *text, uint32_t *width, uint32_t *height, FxError *error);
/* 60, 29.97 or 30000/1001 */
FxStatus fx_parse_rate(const char *text, FxRatio *rate, FxError *error);
/* 0-59,70,80-99:2, appended to `ranges` */
FxStatus fx_parse_frames(FxArena *arena, const char *text, FxFrameRanges *ranges, FxError *error);
/* 3/8 */
FxStatus fx_parse_chunk(const char *text, uint32_t *index, uint32_t *count, FxError *error);
/* A literal of the param's type, as the language writes it, into as many values as it is wide. */
FxStatus fx_parse_param(const char *text, const FxParamInfo *param, double values[4],
                        FxError *error);

#endif
