#include "tools/fxplay/preview/guides.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

enum {
    PIECES = 96, /* a strand */
    MAX_OUTLINES = 128,
    MAX_STRANDS = 48,
};

/* The fields of one. The place is before the division by its depth. */
typedef struct {
    double strands, at[3], role;
} Point;

enum {
    POINT_FIELDS = sizeof(Point) / sizeof(double)
};

/* The picture's four edges bound a pyramid with its tip at the eye, so cutting a line to that
 * leaves nothing that is behind it. */
static void add_line(FxGuides *guides, const Point *a, const Point *b, double aspect) {
    double shares[2] = {0, 1};
    for (int edge = 0; edge < 4; edge++) {
        const double half = edge < 2 ? aspect / 2 : 0.5;
        const double side = edge % 2 ? 1 : -1;
        const double from = half * a->at[2] - side * a->at[edge / 2];
        const double to = half * b->at[2] - side * b->at[edge / 2];
        if (!(from >= 0 || to >= 0))
            return;
        if (from < 0)
            shares[0] = fmax(shares[0], from / (from - to));
        else if (to < 0)
            shares[1] = fmin(shares[1], from / (from - to));
    }
    FxGuideLine line = {.role = (FxGuideRole)fmin(fmax(a->role, 0), FX_GUIDE_ROLE_COUNT - 1)};
    for (int end = 0; end < 2; end++) {
        const double depth = a->at[2] + (b->at[2] - a->at[2]) * shares[end];
        for (int axis = 0; axis < 2; axis++) {
            const double place = (a->at[axis] + (b->at[axis] - a->at[axis]) * shares[end]) / depth;
            if (!(depth > 0 && fabs(place) <= aspect + 1))
                return;
            (end ? line.to : line.from)[axis] = (float)place;
        }
    }
    if (shares[0] < shares[1] && guides->count < FX_MAX_GUIDE_LINES)
        guides->lines[guides->count++] = line;
}

static void read_points(const FxPlayer *player, const FxOutput *output, Point *points,
                        uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double fields[POINT_FIELDS];
        for (uint32_t j = 0; j < POINT_FIELDS; j++)
            fields[j] = fx_player_number(player, fx_output_field(output, i * POINT_FIELDS + j));
        memcpy(&points[i], fields, sizeof fields);
    }
}

/* Each layer that shows a simulation has its outlines, and one of them is enough. */
static bool is_repeat(const Point *before, const Point *now, uint32_t index) {
    for (uint32_t i = 0; i < index; i++)
        if (!memcmp(&now[i], &now[index], sizeof *now) &&
            !memcmp(&before[i], &before[index], sizeof *now))
            return true;
    return false;
}

FxStatus fx_guides_trace(const FxPack *pack, FxPlayer *player, const FxFilm *film, uint32_t frame,
                         FxGuides *guides, FxError *error) {
    const FxOutput *output = fx_pack_find_output(pack, "outlines");
    uint32_t count = output ? fx_output_info(pack, output).field_count / POINT_FIELDS : 0;
    count = count < MAX_OUTLINES ? count : MAX_OUTLINES;
    guides->count = 0;
    double strands = count > 0;
    Point before[MAX_OUTLINES];
    Point now[MAX_OUTLINES];
    for (uint32_t strand = 0; strand < strands && strand < MAX_STRANDS; strand++) {
        fx_player_set_input(player, "outline_strand", strand);
        for (uint32_t piece = 0; piece <= PIECES; piece++) {
            fx_player_set_input(player, "outline_fraction", (double)piece / PIECES);
            FX_TRY(fx_player_run_sample(player, output, film, frame, film->shutter.samples / 2,
                                        NULL, error));
            read_points(player, output, now, count);
            for (uint32_t i = 0; piece > 0 && i < count; i++) {
                strands = fmax(strands, now[i].strands);
                if (strand < now[i].strands && !is_repeat(before, now, i))
                    add_line(guides, &before[i], &now[i], (double)film->width / film->height);
            }
            memcpy(before, now, count * sizeof *now);
        }
    }
    return FX_OK;
}
