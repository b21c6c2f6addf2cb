/* An atmospheric case as plain data: a box of air, a steady wind, a city, and what the air holds. */
#ifndef DRIVERS_RUN_CASE_H
#define DRIVERS_RUN_CASE_H

struct hc_case_species {
    const char *name;
    double background; /* ppb, everywhere at the start and in air that flows in */
    double city;       /* ppb more at the start, on the ground at the city's centre */
    double emission;   /* mol s-1 from the whole city */
    int nitrogen;      /* atoms, for mechanisms that do not declare them */
};

struct hc_case {
    const char *title, *mechanism;
    double size[3]; /* m; x runs east and y north */

    const char *day;
    double start, duration; /* s; the start is after that day's midnight, in local solar time */
    double step, every;     /* s between calls of the chemistry, and between records */

    struct {
        double temperature, lapse_rate; /* K on the ground, and K m-1 */
        double pressure;                /* Pa on the ground */
        double water, water_height;     /* mol mol-1 on the ground, and the m over which it falls by e */
    } air;
    struct {
        double speed[2], heading[2]; /* on the ground and at the top: m s-1, and degrees to the left of east */
        double meander, wavelength;  /* the streamlines swing north and south: m each way, and m from crest to crest */
        double updraft;              /* m s-1 at half height over the city; the air sinks half a wavelength away */
    } wind;
    struct {
        double centre[2], radius; /* m */
        double source_depth;      /* m: emissions are spread below this height, for want of vertical mixing */
        double dome_depth;        /* m: the morning's pollution lies below this height */
    } city;

    const struct hc_case_species *species; /* up to a NULL name; a mechanism takes those that it has */
    const char *const *outputs;            /* likewise */
};

/* The main job. It is fixed, so that timings compare. */
extern const struct hc_case hc_default_case;

#endif
