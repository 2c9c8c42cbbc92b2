/* Tables and point clouds. What is read must be finite, under names that a scene can write. */
#include "compiler/assets/data/data.h"
#include "tests/fuzz/targets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_field(const FxRecords *records, const FxDataField *field) {
    if (!*field->name || strchr("0123456789", *field->name) ||
        field->name[strspn(field->name, "abcdefghijklmnopqrstuvwxyz_0123456789")])
        abort();
    for (const FxDataField *other = records->fields.items; other < field; other++)
        if (strcmp(other->name, field->name) == 0)
            abort();
    const bool is_whole = field->type >= FX_FIELD_INT && field->type <= FX_FIELD_CATEGORY;
    for (size_t i = 0; !is_whole && i < FX_COUNT_OF(field->parts) && field->parts[i]; i++)
        for (uint32_t row = 0; row < records->count; row++)
            if (!isfinite(((const float *)field->parts[i])[row]))
                abort();
}

static FxStatus check(FxStatus status, const FxRecords *records, const FxError *error) {
    if (fuzz_expect_refusal(status, error->message) != FX_OK)
        return status;
    if (!records->count || !records->fields.count)
        abort();
    for (uint32_t i = 0; i < records->fields.count; i++)
        check_field(records, &records->fields.items[i]);
    return FX_OK;
}

FxStatus fuzz_table(FxArena *arena, FxBytes input, FxError *error) {
    FxRecords records = {0};
    return check(fx_table_import(arena, input, &(FxTableOptions){0}, &records, error), &records,
                 error);
}

static FxStatus read_cloud(FxArena *arena, const char *path, FxBytes input, FxError *error) {
    const FxCloudPlacing placing = {.is_centered = true, .size = 100, .is_z_up = true};
    FxRecords records = {0};
    return check(
        fx_cloud_import(arena, path, input, &(FxTableOptions){0}, &placing, &records, error),
        &records, error);
}

FxStatus fuzz_xyz(FxArena *arena, FxBytes input, FxError *error) {
    return read_cloud(arena, "a.xyz", input, error);
}

FxStatus fuzz_ply(FxArena *arena, FxBytes input, FxError *error) {
    return read_cloud(arena, "a.ply", input, error);
}

FxStatus fuzz_obj(FxArena *arena, FxBytes input, FxError *error) {
    return read_cloud(arena, "a.obj", input, error);
}
