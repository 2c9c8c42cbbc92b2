/* The built-in function that indexes a mesh's triangles, for distances to them. */
#include "compiler/assets/model/distance_index.h"
#include "compiler/frontend/builtins/asset_parts.h"
#include "compiler/ir/graph/interpret.h"

#include <string.h>

static const FxValue *import_vector(const FxImport *import, FxVector v) {
    return fx_import_numbers(import, FX_AS_FLOAT, (const double[]){v.x, v.y, v.z}, 3);
}

static FxStatus import_index(FxImport *import, const FxValue **value) {
    FxDistanceIndex index;
    FX_TRY(fx_distance_index_make(import->expander->arena, import->content.data,
                                  import->content.size / (9 * sizeof(float)), &index,
                                  &import->error));
    const FxOctree *octree = &index.octree;
    static const char *const names[] = {"cells", "triangles", "center", "extent",
                                        "unit",  "radius",    NULL};
    const FxValue *fields[6];
    fields[0] =
        fx_import_array(import, "cells", FX_AS_UINT, octree->cells.items, octree->cells.count);
    fields[1] = fx_import_array(import, "triangles", FX_AS_UINT, octree->triangles.items,
                                octree->triangles.count);
    fields[2] = import_vector(import, index.place.center);
    fields[3] = import_vector(import, index.place.extent);
    fields[4] = fx_import_float(import, index.place.unit);
    fields[5] = fx_import_float(import, index.place.radius);
    *value = fx_plain_record(import->expander, names, fields);
    return FX_OK;
}

static bool holds_vectors(const FxValue *array, FxNotation notation) {
    const FxValue *element = array->array.element;
    return element->kind == FX_VALUE_NUMBER && element->number.type.width == 3 &&
           element->number.type.notation == notation;
}

static uint32_t element_of(FxColumnWords column, size_t index) {
    return index < column.length ? column.words[index] : 0;
}

/* The corners of the first `count` triangles, as a kernel would read them. */
static FxStatus read_corners(FxImport *import, const FxWalk *walk, uint32_t count) {
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        FxScalar baked;
        if (fx_visited(walk, at)->kind == FX_NODE_SLOT)
            fx_bake(import->expander, walk->visits.items[at].ref, &baked);
    }
    FxColumnWords columns[6];
    FX_TRY(fx_interpret_columns(walk, columns, &import->error));
    uint32_t *words = FX_NEW(import->expander->arena, uint32_t, 9 * (size_t)count);
    for (size_t i = 0; i < 9 * (size_t)count; i++)
        words[i] = element_of(columns[i % 3], element_of(columns[3 + i / 3 % 3], i / 9));
    import->content = (FxBytes){words, 9 * (size_t)count * sizeof *words};
    return FX_OK;
}

static FxStatus index_mesh(FxImport *import, FxArena *scratch, const FxValue *const *arguments,
                           const FxValue **value) {
    FxError *error = &import->error;
    if (!holds_vectors(arguments[0], FX_AS_FLOAT) || !holds_vectors(arguments[1], FX_AS_INT))
        return FX_FAIL(error, FX_BAD_INPUT, "its positions must be vec3, and its triangles ivec3");
    const double count = fx_import_number(import->expander, arguments[2]);
    if (count > FX_MAX_INDEXED_TRIANGLES)
        return FX_FAIL(error, FX_BAD_INPUT, "it has %.0f triangles, and the limit is %d", count,
                       FX_MAX_INDEXED_TRIANGLES);
    FxRef roots[6];
    for (uint32_t i = 0; i < FX_COUNT_OF(roots); i++)
        roots[i] = arguments[i / 3]->array.element->number.parts[i % 3];
    FxWalk walk = {.graph = import->expander->graph, .arena = scratch};
    fx_walk(&walk, roots, FX_COUNT_OF(roots));
    if (!fx_walk_is_constant(&walk))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its triangles change as the scene plays; only `place` can move them");
    FX_TRY(read_corners(import, &walk, count > 0 ? (uint32_t)count : 0));
    return fx_import_once(import, import_index, value);
}

static const FxValue *index_triangles(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander, .name = "mesh"};
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    const FxValue *value = NULL;
    const FxStatus status = index_mesh(&import, &scratch, call->arguments, &value);
    fx_arena_free(&scratch);
    return status == FX_OK ? value
                           : fx_fail(expander, call->span, "cannot find distances to this mesh: %s",
                                     import.error.message);
}

const FxBuiltin fx_mesh_index_builtins[] = {
    {"index_triangles", index_triangles},
    {0},
};
