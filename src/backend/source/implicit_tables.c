/* Writes the tables of kernel/steppers/stiff/stages.h. */
#include <assert.h>
#include <math.h>

#include "backend/source/writer.h"

enum { MOST_STAGES = 3 };

/* The inverse of a method's matrix is basis * diag(shifts[0], shifts[1] + i shifts[2]) / basis.
 * `into_basis` is that product without its first factor. */
typedef struct {
    double shifts[MOST_STAGES];
    double basis[MOST_STAGES][MOST_STAGES], into_basis[MOST_STAGES][MOST_STAGES];
} Eigenbasis;

static void multiply(double out[3], const Wide *a, const double x[3])
{
    for (size_t i = 0; i < 3; i++)
        out[i] = a[3 * i].hi * x[0] + a[3 * i + 1].hi * x[1] + a[3 * i + 2].hi * x[2];
}

static void cross(double out[3], const double a[3], const double b[3])
{
    for (size_t i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* The shifts are the poles of Radau IIA's stability function, the roots of x^3 - 9x^2 + 36x - 60.
 * A factor of that polynomial, applied to any vector, leaves the other roots' eigenvectors. */
static Eigenbasis radau_eigenbasis(const Wide *a)
{
    const double gamma = 3 + cbrt(9) - cbrt(3), alpha = (9 - gamma) / 2, modulus = 60 / gamma,
                 beta = sqrt(modulus - alpha * alpha), any[3] = {0, 0, 1};
    double once[3], twice[3], columns[3][3], rows[3][3];
    multiply(once, a, any);
    multiply(twice, a, once);
    for (size_t i = 0; i < 3; i++) {
        columns[0][i] = any[i] - 2 * alpha * once[i] + modulus * twice[i];
        columns[1][i] = any[i] - gamma * once[i];
        columns[2][i] = (alpha * columns[1][i] - modulus * (once[i] - gamma * twice[i])) / beta;
    }
    for (size_t i = 0; i < 3; i++)
        cross(rows[i], columns[(i + 1) % 3], columns[(i + 2) % 3]);
    double determinant =
        rows[0][0] * columns[0][0] + rows[0][1] * columns[0][1] + rows[0][2] * columns[0][2];

    Eigenbasis result = {.shifts = {gamma, alpha, beta}};
    for (size_t j = 0; j < 3; j++) {
        for (size_t i = 0; i < 3; i++)
            result.basis[i][j] = columns[j][i];
        result.into_basis[0][j] = gamma * rows[0][j] / determinant;
        result.into_basis[1][j] = (alpha * rows[1][j] - beta * rows[2][j]) / determinant;
        result.into_basis[2][j] = (beta * rows[1][j] + alpha * rows[2][j]) / determinant;
    }
    return result;
}

void write_implicit_tableau(SourceWriter *writer, const Coefficients *table)
{
    size_t first = table->c[0].hi == 0; /* a stage at the step's start needs no solving */
    size_t n = table->stages - first;
    assert(n == 1 || (n == MOST_STAGES && !first));
    const Wide *a = table->a + first * (table->stages + 1);
    Eigenbasis eigen =
        n == 1 ? (Eigenbasis){{1 / a->hi}, {{1}}, {{1 / a->hi}}} : radau_eigenbasis(a);

    Wide a0[MOST_STAGES], shifts[MOST_STAGES];
    Wide basis[MOST_STAGES * MOST_STAGES], into_basis[MOST_STAGES * MOST_STAGES];
    for (size_t i = 0; i < n; i++) {
        a0[i] = first ? table->a[(i + 1) * table->stages] : wide_of(0);
        shifts[i] = wide_of(eigen.shifts[i]);
        for (size_t j = 0; j < n; j++) {
            basis[i * n + j] = wide_of(eigen.basis[i][j]);
            into_basis[i * n + j] = wide_of(eigen.into_basis[i][j]);
        }
    }
    source_define(writer, "STAGES", n);
    source_define(writer, "EXPLICIT_FIRST", first);
    write_table(writer, "rk_a", a, n * n, n);
    write_table(writer, "rk_a0", a0, n, 0);
    write_table(writer, "rk_c", table->c + first, n, 0);
    write_table(writer, "shifts", shifts, n, 0);
    write_table(writer, "basis", basis, n * n, n);
    write_table(writer, "into_basis", into_basis, n * n, n);
}
