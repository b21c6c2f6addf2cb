/* What the checks share: the kinds of finding, and the lists that gather them. */
#ifndef MECHANISMS_CHECKS_FINDINGS_H
#define MECHANISMS_CHECKS_FINDINGS_H

#include "mechanisms/model/mechanism.h"

/* The gravest first. */
enum hc_finding_kind {
    HC_FOUND_UNDEFINED,
    HC_FOUND_IMPOSSIBLE_RATE,
    HC_FOUND_FAST_RATE,
    HC_FOUND_SLOW_RATE,
    HC_FOUND_ATOMS,
    HC_FOUND_DUPLICATE,
    HC_FOUND_NEGATIVE_PRODUCT,
    HC_FOUND_UNUSED,
    HC_FOUND_CONSTANT,
    HC_FOUND_NEVER_MADE,
    HC_FOUND_NEVER_LOST,
    HC_FINDING_KINDS
};

/* Sunlight tells a photolysis from the thermal reaction of the same equation, also in dialects that write no hv. */
enum { HC_READS_LIGHT = 1, HC_READS_CLOCK = 2, HC_READS_SOLUTION = 4 };

struct hc_checker {
    const struct hc_mechanism *mechanism;
    unsigned char *reads; /* for each node, those flags */
    GPtrArray *findings[HC_FINDING_KINDS];
};

struct hc_checker hc_checker_new(const struct hc_mechanism *mechanism);
/* Hands the findings over as hc_check_mechanism does, and frees the rest. */
void hc_checker_finish(struct hc_checker *checker, GPtrArray *messages, GPtrArray *kinds);
/* The format continues a sentence that starts with the reaction. */
void hc_report_reaction(struct hc_checker *checker, enum hc_finding_kind kind, int reaction, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* read is that of hc_find_inputs. */
void hc_check_rate_constants(struct hc_checker *checker, const GArray *read);

#endif
