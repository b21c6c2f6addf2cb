/* Ros2 is from Verwer, Spee, Blom and Hundsdorfer (1999); Ros3 and Rodas3 from Sandu et al. (1997); Ros4 and Rodas4
 * from Hairer and Wanner (1996). The figures are those that KPP 3.5 uses. */
#include "mechanisms/plan/methods.h"

#define ROS2_GAMMA (1 + 1 / G_SQRT2)
#define ROS3_GAMMA 0.43586652150845900
#define ROS4_A3 1.867943637803922, 0.2344449711399156
#define RODAS4_A5 1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950

/* clang-format off */
static const struct {
    const char *name;
    struct hc_method method;
} methods[] = {
    {"ros2", {
        .stages = 2, .order = 2, .new_forcing = {1, 1},
        .a = {{0}, {1 / ROS2_GAMMA}},
        .c = {{0}, {-2 / ROS2_GAMMA}},
        .m = {1.5 / ROS2_GAMMA, 0.5 / ROS2_GAMMA},
        .e = {0.5 / ROS2_GAMMA, 0.5 / ROS2_GAMMA},
        .alpha = {0, 1},
        .gamma = {ROS2_GAMMA, -ROS2_GAMMA}}},
    {"ros3", {
        .stages = 3, .order = 3, .new_forcing = {1, 1, 0},
        .a = {{0}, {1}, {1, 0}},
        .c = {{0}, {-1.0156171083877702}, {4.0759956452537700, 9.2076794298330791}},
        .m = {1, 6.1697947043828246, -0.42772256543218573},
        .e = {0.5, -2.9079558716805470, 0.22354069897811570},
        .alpha = {0, ROS3_GAMMA, ROS3_GAMMA},
        .gamma = {ROS3_GAMMA, 0.24291996454816804, 2.1851380027664059}}},
    {"ros4", {
        .stages = 4, .order = 4, .new_forcing = {1, 1, 1, 0},
        .a = {{0}, {2}, {ROS4_A3}, {ROS4_A3, 0}},
        .c = {{0}, {-7.137615036412310}, {2.580708087951457, 0.6515950076447975},
              {-2.137148994382534, -0.3214669691237626, -0.6949742501781779}},
        .m = {2.255570073418735, 0.2870493262186792, 0.4353179431840180, 1.093502252409163},
        .e = {-0.2815431932141155, -0.07276199124938920, -0.1082196201495311, -1.093502252409163},
        .alpha = {0, 1.14564, 0.6552168638155900, 0.6552168638155900},
        .gamma = {0.57282, -1.769193891319233, 0.7592633437920482, -0.1049021087100450}}},
    {"rodas3", {
        .stages = 4, .order = 3, .new_forcing = {1, 0, 1, 1},
        .a = {{0}, {0}, {2, 0}, {2, 0, 1}},
        .c = {{0}, {4}, {1, -1}, {1, -1, -8.0 / 3}},
        .m = {2, 0, 1, 1},
        .e = {0, 0, 0, 1},
        .alpha = {0, 0, 1, 1},
        .gamma = {0.5, 1.5, 0, 0}}},
    {"rodas4", {
        .stages = 6, .order = 4, .new_forcing = {1, 1, 1, 1, 1, 1},
        .a = {{0}, {1.544}, {0.9466785280815826, 0.2557011698983284},
              {3.314825187068521, 2.896124015972201, 0.9986419139977817}, {RODAS4_A5}, {RODAS4_A5, 1}},
        .c = {{0}, {-5.6688}, {-2.430093356833875, -0.2063599157091915},
              {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
              {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
              {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054}},
        .m = {RODAS4_A5, 1, 1},
        .e = {0, 0, 0, 0, 0, 1},
        .alpha = {0, 0.386, 0.21, 0.63, 1, 1},
        .gamma = {0.25, -0.1043, 0.1035, -0.0362, 0, 0}}},
};
/* clang-format on */

const struct hc_method *hc_method_find(const char *name, GError **error)
{
    g_autoptr(GString) offered = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (g_ascii_strcasecmp(name ? name : "rodas3", methods[i].name) == 0)
            return &methods[i].method;
        g_string_append_printf(offered, "%s%s", i ? ", " : "", methods[i].name);
    }
    hc_refuse(error, HC_NOWHERE, "the method is one of %s; not '%s'", offered->str, name);
    return NULL;
}
