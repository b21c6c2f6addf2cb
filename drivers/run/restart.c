#include "drivers/run/restart.h"

#include "base/number.h"
#include "drivers/checkpoint/chemistry.h"
#include "formats/dates.h"

static int in_order(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

/* Takes the items, whose order does not matter. */
static void require_items(GKeyFile *record, const char *name, GPtrArray *items)
{
    g_ptr_array_sort(items, in_order);
    g_ptr_array_add(items, NULL);
    g_auto(GStrv) sorted = (char **)g_ptr_array_free(items, FALSE);
    g_autofree char *text = g_strjoinv(",", sorted);
    hc_setting_text(record, name, text);
}

static void require_recipe(GKeyFile *record, const struct hc_recipe *recipe)
{
    GPtrArray *items = g_ptr_array_new();
    for (char **setting = recipe->settings; setting && *setting; setting++) {
        const char *text;
        double value;
        g_autofree char *name = hc_split_assignment("--set", *setting, &text, NULL);
        if (name && hc_parse_number("--set", text, &value, NULL))
            g_ptr_array_add(items, g_strconcat(name, "=", hc_spell_number(value).text, NULL));
    }
    require_items(record, "--set", items);
    g_autofree char *definitions = recipe->definitions ? g_strjoinv("; ", recipe->definitions) : g_strdup("");
    hc_setting_text(record, "--define", definitions);
}

static void require_case(GKeyFile *record, const struct hc_case *c, const struct hc_composition *composition)
{
    GChecksum *digest = hc_digest_new();
    const double numbers[] = {c->start,
                              c->box.air.temperature,
                              c->box.air.lapse_rate,
                              c->box.air.pressure,
                              c->box.air.water,
                              c->box.air.water_height,
                              c->box.wind.meander,
                              c->box.wind.wavelength,
                              c->box.wind.updraft,
                              c->box.city.radius,
                              c->box.city.source_depth,
                              c->box.city.dome_depth};
    hc_digest_numbers(digest, numbers, G_N_ELEMENTS(numbers));
    hc_digest_numbers(digest, c->box.size, 3);
    hc_digest_numbers(digest, c->box.wind.speed, 2);
    hc_digest_numbers(digest, c->box.wind.heading, 2);
    hc_digest_numbers(digest, c->box.city.centre, 2);
    hc_setting_digest(record, "case's air, wind and city", digest);

    digest = hc_digest_new();
    hc_digest_numbers(digest, composition->background, composition->species);
    hc_digest_numbers(digest, composition->city, composition->species);
    hc_digest_numbers(digest, composition->emission, composition->species);
    hc_setting_digest(record, "initial values, inflow and emissions", digest);
}

/* Settings that the main job lacks are left out, so that its first checkpoints still open. */
static void require_study(const struct hc_run *run, GKeyFile *record)
{
    const struct hc_composition *composition = &run->composition;
    const struct hc_mixing *mixing = &run->setting.mixing;
    const int species = composition->species;
    if (run->setting.weather) {
        GChecksum *digest = hc_digest_new();
        hc_air_digest(&run->air, digest);
        hc_setting_digest(record, "weather", digest);
    }
    if (run->simulation.columns.needed || run->setting.weather) {
        hc_setting_text(record, "the start", hc_spell_date(run->setting.date).text);
        GChecksum *digest = hc_digest_new();
        hc_emissions_digest(&run->emissions, digest);
        hc_setting_digest(record, "emissions", digest);
        digest = hc_digest_new();
        hc_digest_numbers(digest, composition->deposition, species);
        hc_digest_numbers(digest, (double[]){mixing->on, mixing->free}, 2);
        hc_digest_numbers(digest, mixing->peak, 2);
        hc_digest_numbers(digest, mixing->depth, 2);
        hc_digest_numbers(digest, run->setting.box.place, 2);
        hc_setting_digest(record, "mixing, deposition or place", digest);
    }
    if (run->fields->len) {
        GChecksum *digest = hc_digest_new();
        hc_fields_digest(run->fields, digest);
        hc_setting_digest(record, "fields from files", digest);
    }
    if (memcmp(composition->inflow, composition->background, species * sizeof(double)) != 0) {
        GChecksum *digest = hc_digest_new();
        hc_digest_numbers(digest, composition->inflow, species);
        hc_setting_digest(record, "boundary values", digest);
    }
    GPtrArray *means = g_ptr_array_new();
    for (guint i = 0; i < run->selection.means->len; i++) {
        const struct hc_output_variable mean =
            hc_selection_variable(&run->selection, (int)(run->selection.species->len + i));
        g_ptr_array_add(means, g_strdup_printf("%s in %s", mean.name, mean.units));
    }
    if (means->len)
        require_items(record, "the means", means);
    else
        g_ptr_array_unref(means);
}

static const char *ppb_name(const struct hc_run *run, guint index)
{
    return hc_mechanism_species_name(run->mechanism, g_array_index(run->ppb, int, index));
}

/* Options come first, so that a refusal names the cause and not what follows from it. */
static void require_settings(const struct hc_run *run, struct hc_checkpoint *checkpoint)
{
    GKeyFile *record = checkpoint->record;
    hc_require_grid(record, run->session.cells, run->solving.precision);
    hc_setting_number(record, "--step", run->given_step);
    require_recipe(record, &run->recipe);
    GPtrArray *ppb = g_ptr_array_new();
    for (guint i = 0; i < run->ppb->len; i++)
        g_ptr_array_add(ppb, g_strdup(ppb_name(run, i)));
    require_items(record, "--ppb", ppb);

    require_study(run, record);

    const struct hc_supplies *supplies = &run->composition.supplies;
    const struct hc_air_column column = {.latitude = 40, .longitude = 10, .centre = {1, 2}};
    const struct hc_air_cell cell = {
        .height = 3, .temperature = 288, .pressure = 1e5, .density = 2.5e19, .water = 0.01};
    g_autofree double *inputs = g_new(double, supplies->each->len);
    for (int i = 0; i < (int)supplies->each->len; i++)
        inputs[i] = hc_supply_value(hc_supply_at(supplies, i), &column, &cell, 0.7);
    hc_require_chemistry(checkpoint, &run->simulation.chemistry, run->mechanism, &run->solving, inputs);
    require_case(record, &run->setting, &run->composition);
}

static const struct hc_store *crossed_of(const struct hc_kept *kept, const struct hc_tile *tile)
{
    return &((const struct hc_advector *)kept->owner)->each[tile->index].crossed[kept->axis][kept->side];
}

static const struct hc_store *accounts_of(const struct hc_kept *kept, const struct hc_tile *tile)
{
    return &((const struct hc_columns *)kept->owner)->each[tile->index].accounts;
}

static void keep_arrays(const struct hc_run *run, struct hc_checkpoint *checkpoint)
{
    static const char *const ends[3][2] = {
        {"crossed_west", "crossed_east"}, {"crossed_south", "crossed_north"}, {"crossed_ground", "crossed_top"}};
    const struct hc_advector *advector = &run->simulation.advector;
    struct hc_kept kept = {
        "air", HC_IN_CELLS, advector->precision, advector->fields, HC_AIR, .store_of = hc_kept_state};
    hc_checkpoint_keep(checkpoint, kept);
    for (int species = 0; species < run->composition.species; species++) {
        kept.name = hc_mechanism_species_name(run->mechanism, species);
        kept.field = HC_FIRST_TRACER + species;
        hc_checkpoint_keep(checkpoint, kept);
    }
    for (guint i = 0; i < run->ppb->len; i++) {
        kept.field = hc_ppb_field(advector->tracers, (int)i);
        hc_keep_moments(checkpoint, kept, ppb_name(run, i));
    }
    hc_keep_chemistry(checkpoint, &run->simulation.chemistry,
                      (const char *const *)run->composition.supplies.names->pdata);
    for (int i = 0; i < run->simulation.means; i++) {
        kept.name = hc_selection_variable(&run->selection, (int)run->selection.species->len + i).name;
        kept.field = hc_simulation_mean_field(&run->simulation, i);
        hc_checkpoint_keep(checkpoint, kept);
    }
    const struct hc_columns *columns = &run->simulation.columns;
    if (columns->step.slots)
        hc_checkpoint_keep(checkpoint, (struct hc_kept){"accounts", HC_IN_COLUMNS, HC_DOUBLE,
                                                        columns->step.slots * HC_PLANE * HC_SLOT_ENTRIES,
                                                        .store_of = accounts_of, .owner = columns});
    for (int axis = HC_X; axis <= HC_Z; axis++)
        for (int side = HC_LOW; side <= HC_HIGH; side++)
            if (!run->air.periodic[axis] && run->air.ends[axis][side] == HC_OPEN)
                hc_checkpoint_keep(checkpoint,
                                   (struct hc_kept){ends[axis][side], HC_AT_END, HC_DOUBLE,
                                                    HC_FIRST_TRACER + run->composition.species, .axis = axis,
                                                    .side = side, .store_of = crossed_of, .owner = advector});
}

/* If the checkpoint followed a short last step, the next is short too, and the steps are back on their multiples. */
static bool move_to_saved_time(struct hc_run *run, const struct hc_checkpoint *checkpoint, GError **error)
{
    const double duration = run->setting.duration, slack = 1 + 1e-12;
    if (!hc_checkpoint_get(checkpoint, "time", &run->time_before, 1, error) ||
        !hc_checkpoint_get(checkpoint, "means_begin", &run->recorder.means_begin, run->simulation.means > 0, error))
        return false;
    if (run->time_before > duration * slack)
        return hc_fail(error, HC_BAD_INPUT,
                       "%s: the checkpoint is at %.15g s, past the --duration of %.15g s, which counts from the "
                       "case's start",
                       checkpoint->restart, run->time_before, duration);
    run->steps_before = (int64_t)floor(run->time_before * slack / run->setting.step);
    run->steps = run->time_before * slack >= duration ? 0 : MAX(run->steps - run->steps_before, 1);
    return true;
}

bool hc_run_start_checkpoints(struct hc_run *run, struct hc_checkpoint *checkpoint, GError **error)
{
    if (!checkpoint->path && !checkpoint->restart)
        return true;
    require_settings(run, checkpoint);
    keep_arrays(run, checkpoint);
    return hc_checkpoint_start(checkpoint, run->simulation.tiles, error) &&
           (!checkpoint->restart || move_to_saved_time(run, checkpoint, error));
}

bool hc_run_save(struct hc_run *run, struct hc_checkpoint *checkpoint, int64_t steps, GError **error)
{
    hc_checkpoint_put(checkpoint, "time", (double[]){hc_run_time(run, steps)}, 1);
    hc_checkpoint_put(checkpoint, "means_begin", &run->recorder.means_begin, run->simulation.means > 0);
    return hc_run_check(run, steps, error) && hc_recorder_flush(&run->recorder, error) &&
           hc_stations_save(&run->stations, checkpoint, error) &&
           hc_checkpoint_write(checkpoint, run->simulation.tiles, run->recorder.output, error);
}
