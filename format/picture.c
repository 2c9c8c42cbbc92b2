#include "format/plan.h"

#include <string.h>

const FxPicturePlane *fx_picture_plane(const FxPicture *picture, const char *name) {
    for (uint32_t i = 0; i < picture->planes.count; i++)
        if (strcmp(picture->planes.items[i].name, name) == 0)
            return &picture->planes.items[i];
    return NULL;
}

static bool has_field(const FxOutput *output, bool is_array, const char *name) {
    const FxField *field =
        output && output->is_array == is_array ? fx_plan_field(output, name) : NULL;
    return field && (!is_array || field->column.buffer != FX_NONE);
}

FxStatus fx_plan_check_picture(const FxPlan *plan, FxError *error) {
    const FxPicture *picture = &plan->picture;
    const FxOutput *image = fx_plan_output(plan, "image");
    for (uint32_t i = 0; i < picture->planes.count; i++) {
        const FxFieldNames fields = picture->planes.items[i].fields;
        bool is_whole = fields.count > 0;
        for (uint32_t j = 0; j < fields.count; j++)
            is_whole &= has_field(image, true, fields.items[j]);
        if (!is_whole)
            return FX_FAIL(error, FX_BAD_INPUT, "plane %u is not columns of the image", i);
    }
    const char *name = picture->margin.output;
    const FxOutput *margin = name ? fx_plan_output(plan, name) : NULL;
    for (uint32_t axis = 0; name && axis < 2; axis++)
        if (!has_field(margin, false, picture->margin.fields[axis]))
            return FX_FAIL(error, FX_BAD_INPUT, "the margin names a value that does not exist");
    for (uint32_t i = 0; i < picture->prepasses.count; i++)
        if (!has_field(margin, false, picture->prepasses.items[i].is_needed))
            return FX_FAIL(error, FX_BAD_INPUT, "prepass %u names a value that does not exist", i);
    return FX_OK;
}
