/* Where the weather's columns lie, and how large they are. */
#ifndef ATMOSPHERE_MAP_H
#define ATMOSPHERE_MAP_H

#include <stdbool.h>

#include <hetchem/air.h>

/* A column of a projected grid. */
struct hc_map_site {
    double latitude, longitude, ground;
    double size[2]; /* m on the ground, along x and y */
};

/* A row of a sphere's grid. */
struct hc_row {
    double area, height; /* of a cell, in m2 and m */
    double width;        /* m along a cell's south face; a last row holds only this */
};

struct hc_map {
    int cells[2];
    bool periodic; /* along x */

    /* A sphere's, in degrees of longitude and latitude: */
    double *centres[2], *edges[2];
    struct hc_row *rows;

    /* Or a projected grid's, which is at least two cells across: */
    struct hc_map_site *sites;
    double spacing[2];       /* m on its map */
    int origin[2], whole[2]; /* where it lies in the file's grid, and that grid's size */
};

/* Fills in a sphere's rows from its edges. */
void hc_map_measure_rows(struct hc_map *map);
void hc_map_clear(struct hc_map *map);

double hc_map_area(const struct hc_map *map, int x, int y);
struct hc_air_column hc_map_column(const struct hc_map *map, int x, int y);
/* The length of a column's low face along an axis. Its index along that axis may be one past the last. */
double hc_map_face(const struct hc_map *map, int axis, int x, int y);
/* The south-west corner of a column, which may be one past the last. */
struct hc_point hc_map_corner(const struct hc_map *map, int x, int y);
bool hc_map_locate(const struct hc_map *map, struct hc_point point, int column[2]);

#endif
