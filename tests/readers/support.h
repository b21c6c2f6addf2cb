/* Mechanisms from text, for the readers' tests. */
#ifndef TESTS_READERS_SUPPORT_H
#define TESTS_READERS_SUPPORT_H

#include <hetchem/mechanism.h>

#include "mechanisms/readers/kpp/kpp.h"
#include "tests/unit.h"

static inline void expect_words(const char *message, const char *words)
{
    if (!message || !strstr(message, words))
        fail_msg("'%s' lacks '%s'", message ? message : "(nothing)", words);
}

static inline struct hc_mechanism *load_text(const char *text)
{
    g_autoptr(GError) error = NULL;
    struct hc_mechanism *mechanism = hc_read_kpp("m.kpp", text, NULL, &error);
    if (!mechanism)
        fail_msg("%s in:\n%s", error->message, text);
    return mechanism;
}

static inline void expect_refusal(const char *text, const char *words)
{
    g_autoptr(GError) error = NULL;
    if (hc_read_kpp("m.kpp", text, NULL, &error))
        fail_msg("this was not refused with '%s':\n%.500s", words, text);
    expect_words(error->message, words);
}

/* One reaction, whose rate is on line 1; the code starts on line 3. To be freed. */
static inline char *with_code(const char *rate, const char *kind, const char *code)
{
    return g_strdup_printf("#DEFVAR A; B; #DEFFIX F; #INITVALUES A = 7; #EQUATIONS A = B : %s;\n"
                           "#INLINE F90_%s\n%s\n#ENDINLINE\n",
                           rate, kind, code);
}

static inline struct hc_mechanism *load_code(const char *rate, const char *kind, const char *code)
{
    g_autofree char *text = with_code(rate, kind, code);
    return load_text(text);
}

static inline void set(struct hc_mechanism *mechanism, const char *name, double value)
{
    struct hc_error error;
    if (hc_mechanism_set(mechanism, name, value, &error) != HC_OK)
        fail_msg("%s", error.message);
}

static inline double first_rate(const struct hc_mechanism *mechanism)
{
    g_autofree double *rates = g_new(double, hc_mechanism_reaction_count(mechanism));
    hc_mechanism_rate_constants(mechanism, rates);
    return rates[0];
}

/* A list with "|" between its items, to be freed. */
static inline char *joined(const struct hc_mechanism *mechanism, enum hc_list which)
{
    char **list = hc_mechanism_list(mechanism, which), *text = g_strjoinv("|", list);
    hc_list_free(list);
    return text;
}

static inline void expect_list(const struct hc_mechanism *mechanism, enum hc_list which, const char *expected)
{
    g_autofree char *text = joined(mechanism, which);
    assert_string_equal(text, expected);
}

static inline void expect_in_list(const struct hc_mechanism *mechanism, enum hc_list which, const char *words)
{
    g_autofree char *text = joined(mechanism, which);
    expect_words(text, words);
}

#endif
