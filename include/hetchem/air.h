/* What is known of a column and of a cell of air, whether it comes from formulas or from files. */
#ifndef HETCHEM_AIR_H
#define HETCHEM_AIR_H

#define HC_GRAVITY 9.80665          /* m s-2 */
#define HC_GAS_CONSTANT 8.314462618 /* J mol-1 K-1 */
#define HC_AVOGADRO 6.02214076e23
#define HC_AIR_MOLAR_MASS 0.028965 /* kg mol-1 */
#define HC_WATER_MOLAR_MASS 0.018015
#define HC_EARTH_RADIUS 6.371e6 /* m */
#define HC_DEGREE (3.14159265358979323846 / 180)

struct hc_point {
    double latitude, longitude; /* degrees */
};

struct hc_air_column {
    double area;                /* m2 */
    double latitude, longitude; /* degrees, of the centre; the longitude may lie beyond 180 */
    double ground;              /* m above the sea, where the weather says; else 0 */
    double centre[2];           /* m east and north of the grid's low corner, on its map */
};

struct hc_air_cell {
    double air;                   /* mol of dry air */
    double bottom, height, top;   /* m above the ground; height is where the values below hold */
    double temperature, pressure; /* K and Pa */
    double density;               /* molecule cm-3 of dry air */
    double water;                 /* mol for each mol of dry air */
};

#endif
