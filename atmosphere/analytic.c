#include "atmosphere/analytic.h"

#include <glib.h>

#include <hetchem/air.h>

#define HC_LANES 1
#include "ppm/briquette.h"

static double ground_moles(const struct hc_analytic_settings *setting)
{
    return setting->air.pressure / (HC_GAS_CONSTANT * setting->air.temperature);
}

double hc_analytic_ground_density(const struct hc_analytic_settings *setting)
{
    return ground_moles(setting) * HC_AVOGADRO * 1e-6;
}

/* Hydrostatic, under a constant lapse rate. */
static double pressure_at(const struct hc_analytic_settings *setting, double height)
{
    if (setting->air.lapse_rate == 0)
        return setting->air.pressure *
               hc_exp(-HC_GRAVITY * HC_AIR_MOLAR_MASS * height / (HC_GAS_CONSTANT * setting->air.temperature));
    const double cooling = 1 - setting->air.lapse_rate * height / setting->air.temperature;
    return setting->air.pressure *
           hc_pow(cooling, HC_GRAVITY * HC_AIR_MOLAR_MASS / (HC_GAS_CONSTANT * setting->air.lapse_rate));
}

static struct hc_layer layer_between(const struct hc_analytic_settings *setting, double bottom, double top)
{
    const double middle = (bottom + top) / 2, up = middle / setting->size[HC_Z];
    const double *speeds = setting->wind.speed, *headings = setting->wind.heading;
    const double speed = speeds[0] + up * (speeds[1] - speeds[0]);
    const double heading = (headings[0] + up * (headings[1] - headings[0])) * G_PI / 180;
    const double air = (pressure_at(setting, bottom) - pressure_at(setting, top)) / (HC_GRAVITY * HC_AIR_MOLAR_MASS);
    return (struct hc_layer){.temperature = setting->air.temperature - setting->air.lapse_rate * middle,
                             .pressure = pressure_at(setting, middle),
                             .air = air,
                             .density = air / (top - bottom) * HC_AVOGADRO * 1e-6,
                             .water = setting->air.water * hc_exp(-middle / setting->air.water_height),
                             .wind = {speed * hc_cos(heading), speed * hc_sin(heading)}};
}

void hc_analytic_init(struct hc_analytic *atmosphere, const struct hc_analytic_settings *setting, const int cells[3])
{
    *atmosphere = (struct hc_analytic){.setting = setting,
                                       .layers = g_new(struct hc_layer, cells[HC_Z]),
                                       .swing = g_new(double, cells[HC_X] + 1),
                                       .roll = g_new(double, cells[HC_X] + 1)};
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        atmosphere->cells[axis] = cells[axis];
        atmosphere->spacing[axis] = setting->size[axis] / cells[axis];
    }
    for (int z = 0; z < cells[HC_Z]; z++)
        atmosphere->layers[z] =
            layer_between(setting, z * atmosphere->spacing[HC_Z], (z + 1) * atmosphere->spacing[HC_Z]);

    const double wavenumber = 2 * G_PI / setting->wind.wavelength;
    for (int x = 0; x <= cells[HC_X]; x++) {
        const double wave = hc_sin(wavenumber * (x * atmosphere->spacing[HC_X] - setting->city.centre[HC_X]));
        atmosphere->swing[x] = setting->wind.meander * wave;
        atmosphere->roll[x] = ground_moles(setting) * setting->wind.updraft / wavenumber * wave;
    }
}

void hc_analytic_clear(struct hc_analytic *atmosphere)
{
    g_clear_pointer(&atmosphere->layers, g_free);
    g_clear_pointer(&atmosphere->swing, g_free);
    g_clear_pointer(&atmosphere->roll, g_free);
}

/* In mol s-1, on the edge where an x face meets a z face. It is 0 on the ground and at the top, so both are walls. */
static double overturning(const struct hc_analytic *atmosphere, int x, int z)
{
    const double up = (double)z / atmosphere->cells[HC_Z];
    return atmosphere->roll[x] * 4 * up * (1 - up) * atmosphere->spacing[HC_Y];
}

/* A layer's own wind, which follows the meander, plus rolls in x and z. No air gathers: the first part of each flux is
 * constant along its own axis, and the rolls are differences of a streamfunction. */
double hc_analytic_flux(const struct hc_analytic *atmosphere, int axis, const int at[3])
{
    const int x = at[HC_X], z = at[HC_Z];
    if (axis == HC_Z)
        return overturning(atmosphere, x + 1, z) - overturning(atmosphere, x, z);
    const struct hc_layer *layer = &atmosphere->layers[z];
    if (axis == HC_X)
        return layer->air * layer->wind[HC_X] * atmosphere->spacing[HC_Y] -
               (overturning(atmosphere, x, z + 1) - overturning(atmosphere, x, z));
    return layer->air * (layer->wind[HC_Y] * atmosphere->spacing[HC_X] +
                         layer->wind[HC_X] * (atmosphere->swing[x + 1] - atmosphere->swing[x]));
}

/* The integral from 0 to s of the bump (1 - s^2)^2, which ends at -1 and 1. */
static double bump_integral(double s)
{
    s = CLAMP(s, -1, 1);
    return s * (1 - s * s * (2. / 3 - s * s / 5));
}

/* The cell's mean of a product of bumps about the city's centre, one along each axis. */
static double city_bump(const struct hc_analytic *atmosphere, const int at[3], double depth)
{
    const struct hc_analytic_settings *setting = atmosphere->setting;
    double mean = 1;
    for (int axis = HC_X; axis <= HC_Z; axis++) {
        const double reach = axis == HC_Z ? depth : setting->city.radius, width = atmosphere->spacing[axis];
        const double low = at[axis] * width - (axis == HC_Z ? 0 : setting->city.centre[axis]);
        mean *= MAX(bump_integral((low + width) / reach) - bump_integral(low / reach), 0) * reach / width;
    }
    return mean;
}

double hc_analytic_source(const struct hc_analytic *atmosphere, const int at[3])
{
    const double half = bump_integral(1), across = 2 * half * atmosphere->setting->city.radius;
    const double depth = atmosphere->setting->city.source_depth, *spacing = atmosphere->spacing;
    return city_bump(atmosphere, at, depth) * spacing[HC_X] * spacing[HC_Y] * spacing[HC_Z] /
           (across * across * half * depth);
}

double hc_analytic_dome(const struct hc_analytic *atmosphere, const int at[3])
{
    return city_bump(atmosphere, at, atmosphere->setting->city.dome_depth);
}
