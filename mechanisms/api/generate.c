#include <hetchem/generate.h>

#include "mechanisms/generate/kpp/kpp.h"
#include "mechanisms/generate/standalone/standalone.h"

enum hc_status hc_generate_check_name(const char *name, struct hc_error *error)
{
    GError *cause = NULL;
    hc_standalone_check_name(name ? name : "", &cause);
    return hc_error_export(cause, error);
}

enum hc_status hc_generate_source(const struct hc_mechanism *mechanism, const struct hc_solver *solver,
                                  const char *name, const char *origin, char ***texts, struct hc_error *error)
{
    GError *cause = NULL;
    if (!mechanism || !solver || !texts)
        hc_fail(&cause, HC_BAD_INPUT, "hc_generate_source needs a mechanism, its solver and a place for the texts");
    else if (hc_standalone_check_name(name ? name : "", &cause))
        *texts = hc_standalone_write(mechanism, solver, name, origin ? origin : "");
    return hc_error_export(cause, error);
}

enum hc_status hc_generate_kpp(const struct hc_mechanism *mechanism, const struct hc_solver_options *options,
                               const char *name, const char *origin, char ***files, struct hc_error *report)
{
    GError *cause = NULL;
    g_autoptr(GString) remark = g_string_new(NULL);
    if (!mechanism || !options || !files)
        hc_fail(&cause, HC_BAD_INPUT, "hc_generate_kpp needs a mechanism, options and a place for the files");
    else if (hc_standalone_check_name(name ? name : "", &cause))
        *files = hc_kpp_write(mechanism, *options, name, origin ? origin : "", remark, &cause);
    if (report)
        g_strlcpy(report->message, remark->str, sizeof report->message);
    return hc_error_export(cause, report);
}

enum hc_status hc_generate_kernel(const struct hc_solver *solver, enum hc_isa isa, struct hc_error *report)
{
    GError *cause = NULL;
    if (!solver || (unsigned)isa >= HC_BUILT_ISAS) {
        hc_fail(&cause, HC_BAD_INPUT, "hc_generate_kernel needs a solver, and an instruction set of this architecture");
        return hc_error_export(cause, report);
    }
    struct hc_generated kernel = hc_generated_find(solver->core->plan, isa, solver->core->precision, true);
    g_autofree char *folder = kernel.module ? hc_cache_folder() : NULL;
    if (!kernel.calls)
        hc_fail(&cause, HC_FAILED, "the cache was not filled: %s", kernel.notice);
    else if (report)
        g_snprintf(report->message, sizeof report->message, "%s%s%s", kernel.origin, folder ? " in " : "",
                   folder ? folder : "");
    hc_generated_clear(&kernel);
    return hc_error_export(cause, report);
}
