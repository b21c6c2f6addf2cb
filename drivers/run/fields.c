#include "drivers/run/fields.h"

#include <math.h>

#include "drivers/checkpoint/settings.h"
#include "drivers/weather/dates.h"
#include "runtime/job.h"
#include "runtime/sum.h"

/* Counted, since samples share it. The values follow the record's number. */
struct cached {
    int64_t record;
    double values[];
};

static struct cached *holder_of(const double *values)
{
    return (struct cached *)((char *)values - offsetof(struct cached, values));
}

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
    request.units_hint = "units:";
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

static size_t value_count(const struct hc_field *field, const struct hc_tile *tile)
{
    return (size_t)field->source->layers * tile->box.cells[HC_X] * tile->box.cells[HC_Y];
}

const double *hc_field_read(struct hc_field *field, const struct hc_tile *tile, int record, GError **error)
{
    void *key = GINT_TO_POINTER(2 * tile->number + record % 2);
    struct cached *cached = g_hash_table_lookup(field->cache, key);
    if (*error || (cached && cached->record == record))
        return *error ? NULL : cached->values;
    const size_t count = value_count(field, tile);
    cached = g_atomic_rc_box_alloc(sizeof *cached + count * sizeof(double));
    cached->record = record;
    g_hash_table_insert(field->cache, key, cached);
    g_autoptr(GError) cause = NULL;
    if (!hc_gridded_read(field->source, record, tile->box, cached->values, &cause))
        hc_refuse(error, field->place, "%s", cause->message);
    for (size_t i = 0; i < count && !*error; i++)
        if (!(cached->values[i] >= 0 && isfinite(cached->values[i])))
            hc_refuse(error, field->place, "%s has negative or infinite values in record %d", field->name, record + 1);
    return *error ? NULL : cached->values;
}

struct hc_sample hc_field_sample(struct hc_field *field, const struct hc_tile *tile, double time, GError **error)
{
    double until;
    const int record = hc_field_record(field, time, &until);
    struct hc_sample sample = {.layers = field->source->layers};
    if (isfinite(until))
        sample.weight = (time - time_of(field, record)) / (until - time_of(field, record));
    for (int i = 0; i < 2; i++) {
        sample.records[i] = hc_field_read(field, tile, record + (i && sample.weight > 0), error);
        if (sample.records[i])
            (void)g_atomic_rc_box_acquire(holder_of(sample.records[i]));
    }
    return sample;
}

void hc_sample_release(const struct hc_sample *sample)
{
    for (int i = 0; i < 2; i++)
        if (sample->records[i])
            g_atomic_rc_box_release(holder_of(sample->records[i]));
}

double hc_sample_at(const struct hc_sample *sample, const int cells[3], int x, int y, int z)
{
    if (!sample->records[1])
        return 0;
    const size_t at = ((size_t)MIN(z, sample->layers - 1) * cells[HC_Y] + y) * cells[HC_X] + x;
    return sample->records[0][at] + sample->weight * (sample->records[1][at] - sample->records[0][at]);
}

/* A last record that is held lasts as long as the longest before it. */
static void check_dates(const struct hc_field *field, double duration, GError **error)
{
    const int last = field->source->records - 1;
    double longest = 0;
    for (int record = 0; record < last && field->use == HC_FIELD_HELD; record++)
        longest = MAX(longest, time_of(field, record + 1) - time_of(field, record));
    const double start = field->air->start, end = time_of(field, last) + longest;
    if (time_of(field, 0) > 0 || end < duration)
        hc_refuse(error, field->place,
                  "%s covers %s to %s, and the run needs %s to %s; `record: 1` would hold its first record throughout",
                  field->name, hc_spell_date(field->source->dates[0]).text, hc_spell_date(start + end).text,
                  hc_spell_date(start).text, hc_spell_date(start + duration).text);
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
    /* Backwards, so that the first records stay at hand. */
    for (int record = last; record >= first && !*error; record--) {
        for (const struct hc_tile *tile = tiles->own; tile < tiles->own + tiles->count; tile++) {
            const double *values = hc_field_read(field, tile, record, error);
            for (size_t i = 0; values && record == first && i < value_count(field, tile); i++)
                hc_sum_add(total, values[i]);
        }
    }
}

bool hc_fields_check(const GPtrArray *fields, const struct hc_tiles *tiles, double duration, GError **error)
{
    for (guint i = 0; i < fields->len; i++) {
        struct hc_field *field = fields->pdata[i];
        struct hc_sum total = {0};
        hc_field_forget(field);
        check_field(field, tiles, duration, &total, error);
        if (!hc_job_agree(error))
            return false;
        hc_sum_over_job(&total, 1);
        field->total = hc_sum_value(&total);
    }
    return true;
}

void hc_field_forget(struct hc_field *field)
{
    g_hash_table_remove_all(field->cache);
}

void hc_fields_digest(const GPtrArray *fields, GChecksum *digest)
{
    for (guint i = 0; i < fields->len; i++) {
        const struct hc_field *field = fields->pdata[i];
        hc_digest_numbers(digest, (double[]){field->use, field->record, field->source->layers, field->total}, 4);
    }
}
