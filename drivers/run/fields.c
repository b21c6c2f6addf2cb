#include "drivers/run/fields.h"

#include <math.h>

#include "atmosphere/timeline.h"
#include "base/keys.h"
#include "drivers/checkpoint/settings.h"
#include "formats/dates.h"
#include "runtime/job.h"
#include "runtime/sum.h"

static void free_field(void *data)
{
    struct hc_field *field = data;
    g_hash_table_unref(field->cache);
    hc_gridded_free(field->source);
    g_free(field->name);
    g_free(field);
}

GPtrArray *hc_fields_new(void)
{
    return g_ptr_array_new_with_free_func(free_field);
}

struct hc_field *hc_field_open(GPtrArray *fields, const struct hc_air *air, const struct hc_yaml *map,
                               struct hc_gridded_request request, enum hc_field_use use, GError **error)
{
    const struct hc_yaml *file = hc_yaml_require(map, "file", error), *chosen = hc_yaml_find(map, "record");
    request.path = hc_yaml_text(file, NULL, error);
    request.file_units = hc_yaml_text(hc_yaml_find(map, "units"), NULL, error);
    request.neighbour = fields->len ? ((struct hc_field *)fields->pdata[fields->len - 1])->source : NULL;
    double record = 0;
    hc_read_numbers(chosen, "record", HC_COUNT, 1, 1, &record, error);
    if (*error)
        return NULL;
    g_autoptr(GError) cause = NULL;
    struct hc_gridded *source = hc_gridded_open(air, &request, &cause);
    if (!source) {
        hc_yaml_refuse(error, file, "%s", cause->message);
        return NULL;
    }
    struct hc_field *field = g_new(struct hc_field, 1);
    *field = (struct hc_field){air,
                               source,
                               file->place,
                               g_strconcat(request.path, ": ", request.variable, NULL),
                               use,
                               chosen || source->dates ? (int)record - 1 : 0,
                               .cache = g_hash_table_new_full(NULL, NULL, NULL, g_atomic_rc_box_release)};
    g_ptr_array_add(fields, field);
    if (record > source->records)
        hc_yaml_refuse(error, chosen, "%s has only %d record%s", field->name, source->records,
                       source->records == 1 ? "" : "s");
    return *error ? NULL : field;
}

static double time_of(const struct hc_field *field, int record)
{
    return field->source->dates[record] - field->air->start;
}

int hc_field_record(const struct hc_field *field, double time, double *until)
{
    *until = INFINITY;
    if (field->record >= 0)
        return field->record;
    int first = 0;
    for (int end = field->source->records; end - first > 1;) {
        const int middle = (first + end) / 2;
        *(time_of(field, middle) <= time ? &first : &end) = middle;
    }
    if (first + 1 < field->source->records)
        *until = time_of(field, first + 1);
    return first;
}

static size_t value_count(const struct hc_field *field)
{
    return (size_t)field->source->layers * field->box.cells[HC_X] * field->box.cells[HC_Y];
}

/* The values are counted, since samples share them. */
const double *hc_field_read(struct hc_field *field, int record, GError **error)
{
    double *values = g_hash_table_lookup(field->cache, GINT_TO_POINTER(record));
    if (*error || values)
        return *error ? NULL : values;
    const size_t count = value_count(field);
    values = g_atomic_rc_box_alloc(count * sizeof(double));
    g_hash_table_insert(field->cache, GINT_TO_POINTER(record), values);
    g_autoptr(GError) cause = NULL;
    if (!hc_gridded_read(field->source, record, field->box, values, &cause))
        hc_refuse(error, field->place, "%s", cause->message);
    for (size_t i = 0; i < count && !*error; i++)
        if (!(values[i] >= 0 && isfinite(values[i])))
            hc_refuse(error, field->place, "%s has negative or infinite values in record %d", field->name, record + 1);
    return *error ? NULL : values;
}

static double sampled(const struct hc_sample *sample, size_t i)
{
    return sample->records[0][i] + sample->weight * (sample->records[1][i] - sample->records[0][i]);
}

static struct hc_sample sample_at(struct hc_field *field, double time, GError **error)
{
    double until;
    const int record = hc_field_record(field, time, &until);
    struct hc_sample sample = {.layers = field->source->layers, .box = field->box};
    if (isfinite(until))
        sample.weight = (time - time_of(field, record)) / (until - time_of(field, record));
    for (int i = 0; i < 2; i++) {
        sample.records[i] = hc_field_read(field, record + (i && sample.weight > 0), error);
        if (sample.records[i])
            (void)g_atomic_rc_box_acquire((double *)sample.records[i]);
    }
    return sample;
}

/* The mean of each stretch between records is its value at the middle. */
struct hc_sample hc_field_sample(struct hc_field *field, double time, double seconds, GError **error)
{
    const double end = time + seconds;
    double until;
    hc_field_record(field, time, &until);
    if (until >= end)
        return sample_at(field, time + seconds / 2, error);
    const size_t count = value_count(field);
    double *mean = g_atomic_rc_box_alloc0(count * sizeof(double));
    for (double from = time; from < end && !*error; from = until) {
        hc_field_record(field, from, &until);
        until = MIN(until, end);
        const struct hc_sample part = sample_at(field, (from + until) / 2, error);
        for (size_t i = 0; i < count && !*error; i++)
            mean[i] += (until - from) / seconds * sampled(&part, i);
        hc_sample_release(&part);
    }
    return (struct hc_sample){{mean, g_atomic_rc_box_acquire(mean)}, 0, field->source->layers, field->box};
}

void hc_sample_release(const struct hc_sample *sample)
{
    for (int i = 0; i < 2; i++)
        if (sample->records[i])
            g_atomic_rc_box_release((double *)sample->records[i]);
}

double hc_sample_at(const struct hc_sample *sample, const int at[3])
{
    if (!sample->records[1])
        return 0;
    return sampled(sample, hc_field_index(sample->box, at[HC_X], at[HC_Y], MIN(at[HC_Z], sample->layers - 1)));
}

/* Unless the file gives its end, a last record that is held lasts as long as the longest before it. */
static void check_dates(const struct hc_field *field, double duration, GError **error)
{
    const int last = field->source->records - 1;
    double longest = 0;
    for (int record = 0; record < last && field->use == HC_FIELD_HELD; record++)
        longest = MAX(longest, time_of(field, record + 1) - time_of(field, record));
    const double start = field->air->start;
    const double end = isnan(field->source->end) ? time_of(field, last) + longest : field->source->end - start;
    if (time_of(field, 0) > 0 || end < duration)
        hc_refuse(error, field->place,
                  "%s covers %s to %s, and the run needs %s to %s; `record: 1` would hold its first record throughout",
                  field->name, hc_spell_date(field->source->dates[0]).text, hc_spell_date(start + end).text,
                  hc_spell_date(start).text, hc_spell_date(start + duration).text);
}

static void add_tile(const struct hc_field *field, const double *values, struct hc_box box, struct hc_sum *total)
{
    for (int layer = 0; layer < field->source->layers; layer++)
        for (int y = box.origin[HC_Y]; y < box.origin[HC_Y] + box.cells[HC_Y]; y++)
            for (int x = box.origin[HC_X]; x < box.origin[HC_X] + box.cells[HC_X]; x++)
                hc_sum_add(total, values[hc_field_index(field->box, x, y, layer)]);
}

static void check_field(struct hc_field *field, const struct hc_tiles *tiles, double duration, struct hc_sum *total,
                        GError **error)
{
    duration = field->use == HC_FIELD_AT_START ? 0 : duration;
    if (field->record < 0)
        check_dates(field, duration, error);
    double until;
    const int first = hc_field_record(field, 0, &until);
    int last = hc_field_record(field, duration, &until);
    if (field->record < 0 && field->use == HC_FIELD_HELD)
        last -= last > first && time_of(field, last) == duration;
    else if (field->record < 0)
        last += isfinite(until) && time_of(field, last) < duration;
    for (int record = first; record <= last && tiles->count && !*error; record++) {
        const double *values = hc_field_read(field, record, error);
        for (int i = 0; values && record == first && i < tiles->count; i++)
            add_tile(field, values, tiles->own[i].box, total);
        if (record > first + 1)
            g_hash_table_remove(field->cache, GINT_TO_POINTER(record));
    }
}

bool hc_fields_check(const GPtrArray *fields, const struct hc_tiles *tiles, double duration, GError **error)
{
    for (guint i = 0; i < fields->len; i++) {
        struct hc_field *field = fields->pdata[i];
        struct hc_sum total = {0};
        hc_field_follow(field, tiles);
        check_field(field, tiles, duration, &total, error);
        if (!hc_job_agree(error))
            return false;
        hc_sum_over_job(&total, 1);
        field->total = hc_sum_value(&total);
    }
    for (guint i = 0; i < fields->len; i++) {
        struct hc_field *field = fields->pdata[i];
        if (field->record >= 0 || field->use == HC_FIELD_AT_START)
            hc_gridded_rest(field->source);
    }
    return true;
}

void hc_field_follow(struct hc_field *field, const struct hc_tiles *tiles)
{
    g_hash_table_remove_all(field->cache);
    if (tiles->count)
        field->box = hc_box_round(tiles);
}

static gboolean is_before(void *record, void *values G_GNUC_UNUSED, void *first)
{
    return GPOINTER_TO_INT(record) < *(int *)first;
}

void hc_fields_advance(const GPtrArray *fields, double time)
{
    for (guint i = 0; i < fields->len; i++) {
        struct hc_field *field = fields->pdata[i];
        int first = field->use == HC_FIELD_AT_START ? INT_MAX : hc_field_record(field, time, &(double){0});
        g_hash_table_foreach_remove(field->cache, is_before, &first);
    }
}

void hc_fields_digest(const GPtrArray *fields, GChecksum *digest)
{
    for (guint i = 0; i < fields->len; i++) {
        const struct hc_field *field = fields->pdata[i];
        hc_digest_numbers(digest, (double[]){field->use, field->record, field->source->layers, field->total}, 4);
    }
}
