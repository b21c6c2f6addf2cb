#include "drivers/run/setup.h"

#include <math.h>

#include "base/text.h"
#include "drivers/run/case_flags.h"
#include "formats/dates.h"
#include "runtime/job.h"

enum { MOST_STEPS = 100000000, MOST_CASE_BYTES = 1 << 20 };

/* On rank 0. */
static char *read_case_text(const char *path, GError **error)
{
    if (!strpbrk(path, "./") && !g_file_test(path, G_FILE_TEST_EXISTS))
        hc_fail(error, HC_BAD_INPUT, "'%s' is not a command, an option or a case file; `hetchem --help` lists them",
                path);
    else if (g_str_has_suffix(path, ".nc") || strstr(path, "wrfout_d"))
        hc_fail(error, HC_BAD_INPUT, "%s: a case is a YAML file; for weather, write --met before it", path);
    return *error ? NULL : hc_read_text(path, MOST_CASE_BYTES, HC_NOWHERE, error);
}

bool hc_run_read_case(struct hc_run *run, const char *path, const GPtrArray *flags, GOptionContext *context,
                      GError **error)
{
    g_autofree char *own = path && hc_job.rank == 0 ? read_case_text(path, error) : NULL;
    if (!hc_job_agree(error))
        return false;
    g_autofree char *text = path ? hc_job_share_text(own, 0) : NULL;
    run->case_path = path;
    if (hc_case_read(&run->setting, text, path, flags, error) &&
        hc_case_pass_options(run->setting.tree, context, error) && path)
        hc_session_check_files(&run->session, error);
    return hc_job_agree(error);
}

static bool open_air(struct hc_run *run, GError **error)
{
    struct hc_case *setting = &run->setting;
    struct hc_air *air = &run->air;
    if (!setting->weather)
        hc_air_open_box(air, &setting->box);
    else if (!hc_air_open_weather(air, setting->weather, error))
        return false;
    memcpy(run->session.cells, air->cells, sizeof air->cells);
    const double longitude =
        air->box ? setting->box.place[1] : hc_air_column(air, air->cells[HC_X] / 2, air->cells[HC_Y] / 2).longitude;
    hc_case_settle_times(setting, air->start, air->last, longitude, error);
    air->start = setting->date;
    return !*error;
}

static bool count_steps(struct hc_run *run, GError **error)
{
    run->given_step = run->setting.step;
    run->setting.step = MIN(run->setting.step, run->setting.duration);
    /* A last step that is only rounding joins the one before. */
    const double steps = ceil(run->setting.duration / run->setting.step * (1 - 1e-12));
    run->steps = (int64_t)MIN(steps, MOST_STEPS);
    return steps <= MOST_STEPS ||
           hc_fail(error, HC_BAD_INPUT, "the duration is %.3g times the step, and the limit is %d", steps, MOST_STEPS);
}

static bool choose_ppb(struct hc_run *run, GError **error)
{
    struct hc_yaml *list = hc_tree_find(run->setting.tree, "transport/ppb");
    run->ppb = hc_case_species_list(run->mechanism, list, error);
    if (run->ppb->len > HC_MOST_PPB_TRACERS)
        hc_yaml_refuse(error, list, "PPB takes at most %d species", HC_MOST_PPB_TRACERS);
    return !*error;
}

bool hc_run_resolve_case(struct hc_run *run, GError **error)
{
    struct hc_case *setting = &run->setting;
    const char *output = run->session.output;
    run->fields = hc_fields_new();
    if (open_air(run, error) && count_steps(run, error))
        run->mechanism = hc_case_mechanism(setting, &run->recipe, error);
    if (run->mechanism &&
        hc_composition_init(&run->composition, setting, &run->air, run->mechanism, &run->recipe, run->fields, error) &&
        hc_emissions_read(&run->emissions, setting, &run->air, &run->composition, run->fields, error) &&
        hc_selection_read(&run->selection, setting, run->mechanism, output, error) && choose_ppb(run, error))
        hc_stations_read(&run->stations, setting, &run->air, &run->selection, output, error);
    return hc_job_agree(error);
}

static bool check_files(const struct hc_run *run, const struct hc_checkpoint *checkpoint, const char *tuning,
                        GError **error)
{
    g_autoptr(GPtrArray) inputs = hc_tree_inputs(run->setting.tree);
    g_ptr_array_add(inputs, (char *)run->case_path);
    g_ptr_array_add(inputs, (char *)tuning);
    for (char **file = run->air.files; file && *file; file++)
        g_ptr_array_add(inputs, *file);
    g_auto(GStrv) sources = hc_mechanism_list(run->mechanism, HC_LIST_FILES);
    for (char **file = sources; *file; file++)
        g_ptr_array_add(inputs, *file);
    /* The session and the checkpoint have compared theirs. */
    enum { TABLES = 2 };
    const char *const outputs[] = {run->selection.budget, run->stations.path, run->session.output,
                                   run->session.report,   run->session.trace, checkpoint->path};
    for (size_t o = 0; o < G_N_ELEMENTS(outputs); o++) {
        for (guint i = 0; i < inputs->len; i++)
            if (hc_same_file(outputs[o], inputs->pdata[i]) && g_file_test(outputs[o], G_FILE_TEST_EXISTS))
                return hc_fail(error, HC_BAD_INPUT, "%s: the run reads this file, and so will not write over it",
                               (char *)inputs->pdata[i]);
        if (o >= TABLES || !outputs[o])
            continue;
        for (size_t other = o + 1; other < G_N_ELEMENTS(outputs); other++)
            if (hc_same_file(outputs[o], outputs[other]) || hc_same_file(outputs[o], checkpoint->restart))
                return hc_fail(error, HC_BAD_INPUT, "%s: this table needs a file of its own", outputs[o]);
        if (!hc_staged_check(outputs[o], 0, error))
            return false;
    }
    return true;
}

static bool lacks_inputs(const struct hc_run *run)
{
    char **missing = hc_mechanism_list(run->mechanism, HC_LIST_MISSING);
    bool lacks = false;
    for (char **name = missing; *name; name++)
        lacks = lacks || !g_ptr_array_find_with_equal_func(run->composition.supplies.names, *name, g_str_equal, NULL);
    hc_list_free(missing);
    return lacks;
}

static bool create_solver(struct hc_run *run, GError **error)
{
    const int *cells = run->session.cells;
    run->solving.inputs = (const char *const *)run->composition.supplies.names->pdata;
    run->solving.input_count = (int)run->composition.supplies.names->len;
    run->solving.concentration_unit = run->solving.inputs[0];
    run->solving.hold_time = run->solving.follow_switches = true;
    run->solving.expected_solves = (double)run->steps * cells[0] * cells[1] * cells[2] / hc_job.ranks;
    struct hc_error cause;
    const enum hc_status status = hc_solver_create(run->mechanism, &run->solving, &run->solver, &cause);
    if (status == HC_OK)
        return true;
    if (lacks_inputs(run))
        return hc_fail(error, status, "%s (the case does not: use --set, --define or its `photolysis`)", cause.message);
    const char *const named[][2] = {{"solver/method", run->solving.method},
                                    {"solver/controller", run->solving.controller},
                                    {"solver/norm", run->solving.norm}};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        g_autofree char *quoted = named[i][1] ? g_strdup_printf("'%s'", named[i][1]) : NULL;
        if (quoted && strstr(cause.message, quoted))
            return hc_yaml_refuse(error, hc_tree_find(run->setting.tree, named[i][0]), "%s", cause.message);
    }
    return hc_fail(error, status, "%s", cause.message);
}

bool hc_run_set_up(struct hc_run *run, const struct hc_checkpoint *checkpoint, const char *tuning, GError **error)
{
    if (hc_job.rank == 0)
        check_files(run, checkpoint, tuning, error);
    if (hc_job_agree(error))
        create_solver(run, error);
    return hc_job_agree(error);
}

static void note(const struct hc_run *run, const char *text)
{
    if (text)
        hc_session_note(&run->session, "note: %s", text);
}

void hc_run_show_notes(const struct hc_run *run)
{
    for (char **remark = run->air.remarks; remark && *remark; remark++)
        note(run, *remark);
    if (run->setting.undated)
        hc_session_note(&run->session,
                        "note: the weather has no date, so the run starts at %s; a case's `time: "
                        "{start: DATE}` gives another",
                        hc_spell_date(run->setting.date).text);
    /* Ranks on different nodes may meet different faults, and the lowest rank's is shown. */
    g_autoptr(GError) notice = NULL;
    if (hc_solver_notice(run->solver))
        hc_fail(&notice, HC_OK, "%s", hc_solver_notice(run->solver));
    if (!hc_job_agree(&notice))
        note(run, notice->message);
    note(run, run->composition.remark);
    for (guint i = 0; i < run->emissions.remarks->len; i++)
        note(run, run->emissions.remarks->pdata[i]);
    note(run, run->stations.sites.remark);
}

void hc_run_clear(struct hc_run *run)
{
    hc_stations_clear(&run->stations);
    hc_simulation_destroy(&run->simulation);
    g_clear_pointer(&run->fields, g_ptr_array_unref);
    hc_air_close(&run->air);
    g_clear_pointer(&run->solver, hc_solver_free);
    hc_selection_clear(&run->selection);
    hc_emissions_clear(&run->emissions);
    hc_composition_clear(&run->composition);
    g_clear_pointer(&run->mechanism, hc_mechanism_free);
    g_clear_pointer(&run->ppb, g_array_unref);
    hc_recipe_clear(&run->recipe);
    hc_case_clear(&run->setting);
}
