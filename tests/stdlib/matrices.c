/* Matrices against their definitions in double precision, in kernels and on the host. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    CASES = 8
};

/* By column, and then row. */
typedef struct {
    int size;
    double at[4][4];
} Matrix;

#define EACH_ENTRY(size)           \
    for (int c = 0; c < size; c++) \
        for (int r = 0; r < size; r++)

static double entry(int number, int k) {
    return (37 * number + 11 * k * k + 5 * k) % 101 / 50.0 - 1;
}

static Matrix matrix(int size, int number, int first) {
    Matrix m = {.size = size};
    EACH_ENTRY(size) {
        m.at[c][r] = entry(number, first + c * size + r) + 5 * (c == r);
    }
    return m;
}

static Matrix product(Matrix a, Matrix b, double scale) {
    Matrix m = {.size = a.size};
    EACH_ENTRY(a.size) {
        for (int k = 0; k < a.size; k++)
            m.at[c][r] += a.at[k][r] * b.at[c][k] * scale;
    }
    return m;
}

/* By Gauss-Jordan elimination, which a dominant diagonal lets do without pivoting. */
static Matrix inverse(Matrix a, double *determinant) {
    Matrix m = {.size = a.size};
    for (int k = 0; k < a.size; k++)
        m.at[k][k] = 1;
    *determinant = 1;
    for (int k = 0; k < a.size; k++) {
        const Matrix old[] = {a, m};
        const double pivot = a.at[k][k];
        *determinant *= pivot;
        EACH_ENTRY(a.size) {
            const double share = (old[0].at[k][r] - (r == k)) / pivot;
            a.at[c][r] -= share * old[0].at[c][k];
            m.at[c][r] -= share * old[1].at[c][k];
        }
    }
    return m;
}

static Matrix powered(Matrix m, int count) {
    Matrix result = m;
    for (int i = 0; i < count; i++) {
        if (i % 2 == 0)
            result = product(result, m, 0.25);
        else
            result.at[1][0] += 1;
    }
    return result;
}

/* Writes what the scene's `results` gives, and gives the end of that. */
static double *results(double *next, int size, int number) {
    const Matrix a = matrix(size, number, 0);
    const Matrix b = matrix(size, number, 16);
    const double v[] = {entry(number, 32), entry(number, 33), entry(number, 34), 0.5};
    double determinant;
    Matrix all[] = {product(a, b, 1), [4] = inverse(a, &determinant), [7] = powered(a, number % 4),
                    number % 2 ? b : a, product(a, b, 1)};
    double vectors[2][4] = {{0}};
    EACH_ENTRY(size) {
        all[1].at[c][r] = 2 * a.at[c][r] - b.at[c][r] / 4 + 1;
        all[2].at[c][r] = -a.at[c][r] / (b.at[c][r] + 2);
        all[3].at[c][r] = a.at[r][c];
        all[5].at[c][r] = a.at[c][r] * b.at[c][r];
        all[6].at[c][r] = v[r] * a.at[0][c];
        vectors[0][r] += a.at[c][r] * v[c];
        vectors[1][c] += v[r] * a.at[c][r];
    }
    for (size_t i = 0; i < FX_COUNT_OF(all); i++) {
        EACH_ENTRY(size) {
            *next++ = all[i].at[c][r];
        }
    }
    for (int i = 0; i < 2 * size; i++)
        *next++ = vectors[i / size][i % size];
    *next++ = determinant;
    *next++ = 1;
    return next;
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/matrices.fx", NULL);
    return 0;
}

/* The host's results are rounded only once, as they are read. */
static void every_operation_matches_its_definition(void **state) {
    const Table kernel = stage_read(*state, "in_kernel", 0);
    for (int number = 0; number < CASES; number++) {
        double expected[400];
        double *end = expected;
        for (int size = 2; size <= 4; size++)
            end = results(end, size, number);
        const Table host = stage_read(*state, "on_host", number);
        assert_int_equal(kernel.columns, end - expected);
        assert_int_equal(host.rows, end - expected);
        for (uint32_t i = 0; i < host.rows; i++) {
            const double scale = 1 + fabs(expected[i]);
            assert_near(cell_at(kernel, (uint32_t)number, i), expected[i], 4e-6 * scale);
            assert_near(cell_at(host, i, 0), expected[i], 1e-7 * scale);
        }
    }
}

static void a_rotation_turns_x_toward_y(void **state) {
    const Table turned = stage_read(*state, "turned", 0);
    for (uint32_t row = 0; row < CASES; row++) {
        const double on = 0.4 * row;
        const double back = 0.4 * (CASES - 1 - row);
        const double expected[] = {cos(on) - 2 * sin(on), sin(on) + 2 * cos(on),
                                   cos(back) + 3 * sin(back), 2, 3 * cos(back) - sin(back)};
        for (uint32_t i = 0; i < FX_COUNT_OF(expected); i++)
            assert_near(cell_at(turned, row, i), expected[i], 2e-6);
    }
}

static void a_singular_matrix_inverts_to_zeros(void **state) {
    const Table singular = stage_read(*state, "singular", 0);
    assert_int_equal(singular.columns, 9);
    for (uint32_t i = 0; i < singular.columns; i++)
        assert_near(cell_at(singular, 0, i), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_operation_matches_its_definition),
        STAGE_TEST(a_rotation_turns_x_toward_y),
        STAGE_TEST(a_singular_matrix_inverts_to_zeros),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
