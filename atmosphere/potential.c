/* Poisson's equation on the grid's own faces: Fourier modes along each row, and a tridiagonal system for each mode. */
#define HC_LANES 1
#include "atmosphere/potential.h"

#include <glib.h>
#include <hetchem/vector.h>

/* The length of a row's faces over the distance between the centres beside them. */
static double conductance(const struct hc_map *map, int axis, int y)
{
    const struct hc_row *row = &map->rows[y];
    if (axis == 0)
        return row->height * row->height / row->area;
    return row->width == 0 ? 0 : 2 * row->width / (row[-1].height + row->height);
}

double hc_potential_flow(const struct hc_map *map, const double *potential, int axis, int x, int y)
{
    const int count = map->cells[0];
    const double *row = potential + (size_t)y * count;
    if (axis == 0)
        return conductance(map, 0, y) * (row[(x + count - 1) % count] - row[x % count]);
    return y == 0 || y == map->cells[1] ? 0 : conductance(map, 1, y) * (row[x - count] - row[x]);
}

/* Hartley's transform is Fourier's for real numbers, with cos + sin as its waves, and is its own inverse but for a
 * factor of count. It is written out here because a library's bits would depend on the processor. */
struct waves {
    int count;
    double *cosines, *sines;
    double *scratch;
};

/* Of so many values a stride apart, by the transforms of every p-th one, for the least factor p of count. */
static void transform(const struct waves *waves, const double *from, int stride, int count, double *to)
{
    if (count == 1) {
        *to = *from;
        return;
    }
    int factor = 2;
    while (count % factor)
        factor++;
    const int part = count / factor;
    for (int i = 0; i < factor; i++)
        transform(waves, from + i * stride, stride * factor, part, to + i * part);
    for (int k = 0; k < count; k++) {
        const int same = k % part, mirrored = (part - same) % part;
        double sum = 0;
        for (int i = 0, turn = 0; i < factor; i++, turn = (turn + k) % count)
            sum += to[i * part + same] * waves->cosines[turn * stride] +
                   to[i * part + mirrored] * waves->sines[turn * stride];
        waves->scratch[k] = sum;
    }
    memcpy(to, waves->scratch, count * sizeof *to);
}

static void transform_rows(const struct waves *waves, double *values, int rows, double factor)
{
    g_autofree double *modes = g_new(double, waves->count);
    for (double *row = values; row < values + (size_t)rows * waves->count; row += waves->count) {
        transform(waves, row, 1, waves->count, modes);
        for (int k = 0; k < waves->count; k++)
            row[k] = factor * modes[k];
    }
}

/* Rows' sums: what the rows to the south lack must cross each face. */
static void solve_mean(const struct hc_map *map, double *mode)
{
    const size_t stride = map->cells[0];
    double total = 0, area = 0, lack = 0, potential = 0;
    for (int y = 0; y < map->cells[1]; y++) {
        total += mode[y * stride];
        area += map->rows[y].area;
    }
    for (int y = 0; y < map->cells[1]; y++) {
        potential += y ? lack / conductance(map, 1, y) : 0;
        lack += mode[y * stride] - total * map->rows[y].area / area;
        mode[y * stride] = potential;
    }
}

static void solve_mode(const struct hc_map *map, double curvature, double *mode, double *ratios)
{
    const size_t stride = map->cells[0];
    for (int y = 0; y < map->cells[1]; y++) {
        const double south = conductance(map, 1, y), north = conductance(map, 1, y + 1);
        const double pivot = curvature * conductance(map, 0, y) + north + (y ? south * (1 - ratios[y - 1]) : 0);
        ratios[y] = north / pivot;
        mode[y * stride] = ((y ? south * mode[(y - 1) * stride] : 0) - mode[y * stride]) / pivot;
    }
    for (int y = map->cells[1] - 2; y >= 0; y--)
        mode[y * stride] += ratios[y] * mode[(y + 1) * stride];
}

void hc_potential_solve(const struct hc_map *map, double *values)
{
    const int count = map->cells[0];
    g_autofree double *room = g_new(double, 3 * count + map->cells[1]);
    const struct waves waves = {count, room, room + count, room + 2 * count};
    for (int k = 0; k < count; k++) {
        waves.cosines[k] = hc_cos(2 * G_PI * k / count);
        waves.sines[k] = hc_sin(2 * G_PI * k / count);
    }
    transform_rows(&waves, values, map->cells[1], 1);
    solve_mean(map, values);
    for (int k = 1; k < count; k++) {
        const double sine = hc_sin(G_PI * MIN(k, count - k) / count);
        solve_mode(map, 4 * sine * sine, values + k, room + 3 * count);
    }
    transform_rows(&waves, values, map->cells[1], 1. / count);
}
