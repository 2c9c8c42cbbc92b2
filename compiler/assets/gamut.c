#include "compiler/assets/gamut.h"

#include <math.h>

/* An ICC profile's colorants, and a matrix that is printed to four places, are off by less. */
static const double rounding = 1e-3;

const FxGamut fx_srgb_gamut = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

typedef struct {
    double parts[3];
} Column;

typedef struct {
    Column columns[3];
} Matrix;

static Column times(Matrix matrix, Column column) {
    Column product = {0};
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 3; i++)
            product.parts[row] += matrix.columns[i].parts[row] * column.parts[i];
    return product;
}

static double determinant(Matrix matrix) {
    const double *const second = matrix.columns[1].parts;
    const double *const third = matrix.columns[2].parts;
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += matrix.columns[0].parts[i] * (second[(i + 1) % 3] * third[(i + 2) % 3] -
                                             second[(i + 2) % 3] * third[(i + 1) % 3]);
    return sum;
}

/* By Cramer's rule. */
static Column solve(Matrix matrix, Column product) {
    Column solution;
    for (int i = 0; i < 3; i++) {
        Matrix replaced = matrix;
        replaced.columns[i] = product;
        solution.parts[i] = determinant(replaced) / determinant(matrix);
    }
    return solution;
}

static Column xyz_of(const double xy[2], double scale) {
    return (Column){{xy[0] * scale, xy[1] * scale, (1 - xy[0] - xy[1]) * scale}};
}

/* The response of the cones to each primary, as a share of their response to white. */
static Matrix cones_of(const FxChromaticities *chromaticities) {
    static const Matrix bradford = {
        {{{0.8951, -0.7502, 0.0389}}, {{0.2664, 1.7135, -0.0685}}, {{-0.1614, 0.0367, 1.0296}}}};
    Matrix matrix;
    for (int i = 0; i < 3; i++)
        matrix.columns[i] = xyz_of(chromaticities->xy[i], 1);
    const Column white = xyz_of(chromaticities->xy[3], 1);
    const Column amounts = solve(matrix, white);
    for (int i = 0; i < 3; i++) {
        matrix.columns[i] = times(bradford, xyz_of(chromaticities->xy[i], amounts.parts[i]));
        for (int cone = 0; cone < 3; cone++)
            matrix.columns[i].parts[cone] /= times(bradford, white).parts[cone];
    }
    return matrix;
}

FxGamut fx_gamut_of(const FxChromaticities *chromaticities) {
    static const FxChromaticities srgb = {
        {{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}};
    const Matrix own = cones_of(chromaticities);
    FxGamut gamut = {0};
    for (int i = 0; i < 3; i++) {
        const Column primary = solve(cones_of(&srgb), own.columns[i]);
        for (int c = 0; c < 3; c++) {
            if (!(fabs(primary.parts[c]) < 100))
                return fx_srgb_gamut;
            gamut.primaries[i][c] = (float)primary.parts[c];
        }
    }
    return fx_gamut_is_srgb(&gamut) ? fx_srgb_gamut : gamut;
}

bool fx_gamut_is_srgb(const FxGamut *gamut) {
    for (int i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
            if (fabs((double)gamut->primaries[i][c] - (i == c)) > rounding)
                return false;
    return true;
}
