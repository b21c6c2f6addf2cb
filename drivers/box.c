/* hetchem box: integrates well-mixed cells. */
#include "base/solver_options.h"
#include "box/run.h"
#include "drivers/commands.h"
#include "drivers/serial.h"

static bool parse(struct hc_box_request *request, int argc, char **argv, GError **error)
{
    const struct hc_serial_usage usage = {"--mechanism M --duration S",
                                          "Integrates a mechanism in one or many well-mixed cells.", &request->solver};
    const struct hc_option_set sets[] = {{NULL, hc_box_options, request},
                                         {NULL, hc_tolerance_options, request},
                                         {NULL, hc_call_option_table, &request->solver},
                                         {NULL, hc_mechanism_spec_options, &request->spec},
                                         {0}};
    return hc_parse_command(usage, sets, &argc, &argv, error) &&
           (argc == 1 ||
            hc_fail(error, HC_BAD_INPUT, "box does not expect '%s'; a mechanism follows --mechanism, and cells --cells",
                    argv[1]));
}

static bool box(int argc, char **argv, GError **error)
{
    struct hc_box_run run = {.request = HC_EMPTY_BOX_REQUEST};
    const bool done =
        parse(&run.request, argc, argv, error) && hc_box_prepare(&run, error) && hc_box_integrate(&run, error);
    hc_box_clear(&run);
    return done;
}

int hc_command_box(int argc, char **argv)
{
    return hc_run_serially(box, argc, argv);
}
