#include "processes/air/fill.h"

#include "formats/sun.h"

/* What the tiles' tasks share. It is a g_atomic_rc_box. */
struct moment {
    struct hc_filling filling;
    enum hc_precision precision;
    struct hc_air_view view;
    struct hc_direction sun;
    double time, seconds;
    guint files;
    struct hc_sample samples[];
};

struct job {
    struct moment *moment;
    struct hc_shape shape; /* of the store */
    int origin[2];
};

struct sampled_column {
    struct hc_column column;
    const struct hc_sample *samples;
};

double hc_column_sample(const struct hc_column *column, const struct hc_case_field *file, int z)
{
    return hc_sample_at(&((const struct sampled_column *)column)->samples[file->index],
                        (int[]){column->x, column->y, z});
}

static void clear_moment(void *data)
{
    const struct moment *moment = data;
    hc_air_release(&moment->view);
    for (guint i = 0; i < moment->files; i++)
        hc_sample_release(&moment->samples[i]);
}

static void store_column(const struct job *job, int x, int y, const double *values, void *store)
{
    const struct hc_filling *filling = &job->moment->filling;
    const enum hc_precision precision = job->moment->precision;
    const int *cells = job->shape.cells, count = filling->count;
    const size_t stride = filling->for_output ? (size_t)cells[HC_X] * cells[HC_Y] * cells[HC_Z] : HC_BRIQUETTE;
    for (int z = 0; z < cells[HC_Z]; z++) {
        const size_t first =
            filling->first * stride + (filling->for_output ? ((size_t)z * cells[HC_Y] + y) * cells[HC_X] + x
                                                           : hc_cell_offset(job->shape, 0, x, y, z));
        for (int item = 0; item < count; item++)
            hc_value_set(precision, store, first + item * stride, values[(size_t)item * cells[HC_Z] + z]);
    }
}

void hc_fill_on_cpu(void *const buffers[], const void *arguments)
{
    const struct job *job = arguments;
    const struct moment *moment = job->moment;
    const int *cells = job->shape.cells, levels = cells[HC_Z];
    g_autofree struct hc_air_cell *air = g_new(struct hc_air_cell, levels);
    g_autofree double *values = g_new0(double, (size_t)moment->filling.count *levels);
    for (int i = 0; i < cells[HC_X] * cells[HC_Y]; i++) {
        const int x = job->origin[HC_X] + i % cells[HC_X], y = job->origin[HC_Y] + i / cells[HC_X];
        const struct hc_air_column site = hc_air_column(moment->view.air, x, y);
        for (int z = 0; z < levels; z++)
            air[z] = hc_air_cell(&moment->view, (int[]){x, y, z});
        const double cos_zenith = hc_cosine_between(moment->sun, hc_zenith_at(site.latitude, site.longitude));
        const struct sampled_column sampled = {{x, y, levels, site, air, cos_zenith, moment->time, moment->seconds},
                                               moment->samples};
        moment->filling.fill(moment->filling.context, &sampled.column, values);
        store_column(job, i % cells[HC_X], i / cells[HC_X], values, buffers[0]);
    }
    g_atomic_rc_box_release_full(job->moment, clear_moment);
}

bool hc_fill_submit(const struct hc_model *model, struct hc_filling filling, double time, double seconds,
                    GError **error)
{
    if (!model->tiles->count)
        return true;
    const struct hc_atmosphere *atmosphere = hc_atmosphere_of(model);
    const GPtrArray *files = atmosphere->files;
    struct moment *moment = g_atomic_rc_box_alloc0(sizeof *moment + files->len * sizeof *moment->samples);
    *moment = (struct moment){filling,
                              model->build.precision,
                              hc_air_view(&atmosphere->air, time + seconds),
                              hc_sun_at(model->date + time + seconds / 2),
                              time,
                              seconds,
                              files->len};
    for (guint i = 0; i < files->len; i++)
        if (filling.sampled >> ((struct hc_case_field *)files->pdata[i])->use & 1)
            moment->samples[i] = hc_case_field_sample(files->pdata[i], time, seconds, error);

    const bool in_state = filling.target->extent == HC_EXTENT_STATE;
    HC_EACH_TILE (tile, model->tiles) {
        const struct job job = {g_atomic_rc_box_acquire(moment),
                                hc_tile_shape(tile, in_state ? model->state_fields : filling.target->spec.count),
                                {tile->box.origin[HC_X], tile->box.origin[HC_Y]}};
        hc_task_submit(&(struct hc_task){
            .codelet = filling.codelet,
            .arguments = &job,
            .argument_bytes = sizeof job,
            .data = {hc_field_access(filling.target, tile, in_state || filling.first ? STARPU_RW : STARPU_W)},
            .work = (double)hc_box_cells(tile->box),
            .priority = HC_PRIORITY_SWEEP});
    }
    g_atomic_rc_box_release_full(moment, clear_moment);
    return !*error;
}
