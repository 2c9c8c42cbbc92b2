/* What makes columns a point cloud: which of them are what, and where the points go. */
#ifndef FX_COMPILER_ASSETS_DATA_CLOUD_H
#define FX_COMPILER_ASSETS_DATA_CLOUD_H

#include "compiler/assets/data/columns.h"

/* Afterward there are columns of floats named x, y and z, and perhaps nx, ny and nz. Points with no
 * place are gone, and all numbers are finite. */
FxStatus fx_cloud_arrange(FxColumns *table, const FxCloudPlacing *placing);

/* Finds three columns by one of some sets of names, each set written "a b c". */
bool fx_columns_find_three(const FxColumns *table, const char *const *sets, FxColumn *found[3]);

/* The most that floats would move a column's values, and how far apart those lie. */
typedef struct {
    double low, high, rounding;
} FxColumnRange;

FxColumnRange fx_column_range(const FxColumn *column, uint32_t rows);

#endif
