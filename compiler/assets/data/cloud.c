#include "compiler/assets/data/cloud.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const position_names[] = {"x y z",
                                             "position_x position_y position_z",
                                             "pos_x pos_y pos_z",
                                             "px py pz",
                                             "points_0 points_1 points_2",
                                             "easting northing elevation",
                                             "easting northing height",
                                             NULL};
static const char *const normal_names[] = {"nx ny nz", "normal_x normal_y normal_z",
                                           "normalx normaly normalz", NULL};

bool fx_columns_find_three(const FxColumns *table, const char *const *sets, FxColumn *found[3]) {
    for (; *sets; sets++) {
        const char *name = *sets;
        for (size_t i = 0; i < 3; i++) {
            const size_t length = strcspn(name, " ");
            found[i] = fx_columns_find(table, fx_arena_string(table->arena, name, length));
            name += length + (name[length] == ' ');
        }
        if (found[0] && found[1] && found[2])
            return true;
    }
    return false;
}

FxColumnRange fx_column_range(const FxColumn *column, uint32_t rows) {
    FxColumnRange range = {INFINITY, -INFINITY, 0};
    for (uint32_t row = 0; row < rows; row++) {
        const double value = column->values[row];
        const double rounding = fabs(value) <= FLT_MAX ? fabs(value - (float)value) : 0;
        range.low = value < range.low ? value : range.low;
        range.high = value > range.high ? value : range.high;
        range.rounding = rounding > range.rounding ? rounding : range.rounding;
    }
    return range;
}

/* The columns of numbers that have no name yet, in order. */
typedef FX_LIST(FxColumn *) Nameless;

static bool are_normals(const FxColumns *table, FxColumn *const *three) {
    bool has_any = false;
    for (uint32_t row = 0; row < table->rows; row++) {
        double square = 0;
        for (size_t i = 0; i < 3; i++)
            square += three[i]->values[row] * three[i]->values[row];
        if (square > 0 && fabs(square - 1) > 0.05)
            return false;
        has_any |= square > 0;
    }
    return has_any;
}

/* 2 for bytes, 1 for fractions or 16 bits, and 0 if they are no colours. */
static int likeness_to_colors(const FxColumns *table, FxColumn *const *three) {
    double most = 0;
    bool are_whole = true;
    for (size_t i = 0; i < 3; i++)
        for (uint32_t row = 0; row < table->rows; row++) {
            const double value = three[i]->values[row];
            if (!(value >= 0 && value <= UINT16_MAX))
                return 0;
            most = value > most ? value : most;
            are_whole &= value == (int32_t)value;
        }
    return are_whole && most <= UINT8_MAX ? 2 : are_whole || most <= 1;
}

static void name_three(Nameless *nameless, uint32_t first, const char *const names[3]) {
    for (size_t i = 0; i < 3; i++)
        nameless->items[first + i]->name = names[i];
    nameless->count -= 3;
    memmove(nameless->items + first, nameless->items + first + 3,
            (nameless->count - first) * sizeof *nameless->items);
}

/* After x, y and z come normals, colours and an intensity in any order, told by their values. */
static void name_by_values(FxColumns *table, Nameless *nameless) {
    enum {
        MOST_TRIED = 8
    };
    uint32_t normal = UINT32_MAX;
    for (uint32_t i = 0; i + 3 <= nameless->count && i < MOST_TRIED; i++)
        if (are_normals(table, nameless->items + i) &&
            (normal == UINT32_MAX || !likeness_to_colors(table, nameless->items + i)))
            normal = i;
    if (normal != UINT32_MAX)
        name_three(nameless, normal, (const char *[]){"nx", "ny", "nz"});
    const int first = nameless->count >= 3 ? likeness_to_colors(table, nameless->items) : 0;
    const int second = nameless->count >= 4 ? likeness_to_colors(table, nameless->items + 1) : 0;
    if (second && first == second && !table->has_count_line)
        fx_columns_warn(table,
                        "it has no header, and column %u is taken as an intensity before the "
                        "colour; if that is wrong, pick columns as in `x: 1, y: 2, z: 3, red: 4`",
                        nameless->items[0]->place + 1);
    if (first || second)
        name_three(nameless, second && (second >= first || table->has_count_line),
                   (const char *[]){"red", "green", "blue"});
    if (nameless->count == 1 || (nameless->count && (first || second)))
        nameless->items[0]->name = "intensity";
}

static void name_by_order(FxColumns *table) {
    Nameless nameless = {0};
    for (uint32_t i = 0; i < table->columns.count; i++) {
        FxColumn *column = &table->columns.items[i];
        column->name = NULL;
        if (column->type == FX_FIELD_FLOAT)
            FX_PUSH(table->arena, nameless, column);
    }
    if (nameless.count < 3) {
        for (uint32_t i = 0; i < nameless.count; i++)
            nameless.items[i]->name = i ? "y" : "x";
        return;
    }
    name_three(&nameless, 0, (const char *[]){"x", "y", "z"});
    name_by_values(table, &nameless);
}

/* A flat cloud is given a column of zeros for z. */
static FxStatus find_position(FxColumns *table, FxColumn *axes[3]) {
    if (fx_columns_find_three(table, position_names, axes))
        return FX_OK;
    bool has_names = false;
    for (uint32_t i = 0; i < table->columns.count; i++)
        has_names |= table->columns.items[i].heading != NULL;
    if (!table->options->pick_count && !fx_columns_find(table, "x") &&
        (!has_names || table->may_be_titled))
        name_by_order(table);
    if (!fx_columns_find(table, "x") || !fx_columns_find(table, "y"))
        return FX_FAIL(table->error, FX_BAD_INPUT,
                       "it has no columns of numbers for x and y; pick them by heading or by "
                       "number, as in `x: \"East\", y: 2, z: 3`");
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const FxColumn *column = &table->columns.items[i];
        if (column->name && strcmp(column->name, "z") == 0 && !fx_columns_find(table, "z"))
            return FX_FAIL(table->error, FX_BAD_INPUT, "its column for z holds no numbers");
    }
    if (!fx_columns_find(table, "z"))
        FX_PUSH(table->arena, table->columns,
                (FxColumn){.name = "z", .values = FX_NEW(table->arena, double, table->rows)});
    fx_columns_find_three(table, position_names, axes);
    return FX_OK;
}

static bool is_float(double value) {
    return fabs(value) <= FLT_MAX;
}

/* A depth camera writes NaN where it saw nothing. */
static FxStatus drop_unplaced(FxColumns *table, FxColumn *const axes[3]) {
    uint32_t kept = 0;
    for (uint32_t row = 0; row < table->rows; row++) {
        if (!is_float(axes[0]->values[row]) || !is_float(axes[1]->values[row]) ||
            !is_float(axes[2]->values[row]))
            continue;
        for (uint32_t i = 0; kept < row && i < table->columns.count; i++)
            table->columns.items[i].values[kept] = table->columns.items[i].values[row];
        kept++;
    }
    if (!kept)
        return FX_FAIL(table->error, FX_BAD_INPUT, "none of its points has a finite position");
    if (kept < table->rows)
        fx_columns_warn(table, "%u of its points have no finite position, and are left out",
                        table->rows - kept);
    table->rows = kept;
    return FX_OK;
}

static void zero_unknown(FxColumns *table) {
    const char *first = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const FxColumn *column = &table->columns.items[i];
        for (uint32_t row = 0; row < table->rows; row++)
            if (!is_float(column->values[row])) {
                column->values[row] = 0;
                first = first ? first : column->name;
                count++;
            }
    }
    if (count)
        fx_columns_warn(table, "%zu of its values are not finite, the first in `%s`, and are 0",
                        count, first);
}

/* It is done in double precision, before floats round a survey's coordinates. */
static FxStatus place(FxColumns *table, FxColumn *const axes[3], const FxCloudPlacing *placing) {
    double origin[3], middle[3], longest = 0, rounding = 0;
    for (size_t i = 0; i < 3; i++) {
        const FxColumnRange range = fx_column_range(axes[i], table->rows);
        middle[i] = (range.low + range.high) / 2;
        longest = fmax(longest, range.high - range.low);
        origin[i] = placing->is_centered ? middle[i] : placing->origin[i];
    }
    const double scale = placing->size > 0 && longest > 0 ? placing->size / longest : 1;
    for (size_t i = 0; i < 3; i++) {
        for (uint32_t row = 0; row < table->rows; row++)
            axes[i]->values[row] = (axes[i]->values[row] - origin[i]) * scale;
        const FxColumnRange range = fx_column_range(axes[i], table->rows);
        if (!is_float(range.low) || !is_float(range.high))
            return FX_FAIL(table->error, FX_BAD_INPUT, "its points would lie too far for floats");
        rounding = fmax(rounding, range.rounding / scale);
    }
    if (longest > 0 && rounding > 1e-5 * longest)
        fx_columns_warn(table,
                        "it lies so far from the origin that floats move its points by up to %.2g; "
                        "give `origin: .center`, or `origin: (%.0f, %.0f, %.0f)`, or a `size`",
                        rounding, middle[0], middle[1], middle[2]);
    return FX_OK;
}

static void settle_axes(const FxColumns *table, FxColumn *const axes[3], const char *const names[3],
                        bool is_z_up) {
    for (size_t i = 0; i < 3; i++) {
        FxColumn *namesake = NULL;
        for (uint32_t k = 0; k < table->columns.count; k++)
            if (strcmp(table->columns.items[k].name, names[i]) == 0)
                namesake = &table->columns.items[k];
        if (namesake)
            namesake->name = axes[i]->name;
        axes[i]->name = names[i];
        axes[i]->type = FX_FIELD_FLOAT;
    }
    for (uint32_t row = 0; is_z_up && row < table->rows; row++) {
        const double north = axes[1]->values[row];
        axes[1]->values[row] = axes[2]->values[row];
        axes[2]->values[row] = 0 - north;
    }
}

FxStatus fx_cloud_arrange(FxColumns *table, const FxCloudPlacing *placing) {
    FxColumn *axes[3], *normal[3];
    FX_TRY(find_position(table, axes));
    fx_columns_name_rest(table);
    FX_TRY(drop_unplaced(table, axes));
    zero_unknown(table);
    FX_TRY(place(table, axes, placing));
    settle_axes(table, axes, (const char *[]){"x", "y", "z"}, placing->is_z_up);
    if (fx_columns_find_three(table, normal_names, normal))
        settle_axes(table, normal, (const char *[]){"nx", "ny", "nz"}, placing->is_z_up);
    return FX_OK;
}
