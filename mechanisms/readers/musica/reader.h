/* What the parts of the MUSICA reader share. As in yaml.h, the first error is kept and later ones are dropped. */
#ifndef MECHANISMS_READERS_MUSICA_READER_H
#define MECHANISMS_READERS_MUSICA_READER_H

#include "base/yaml.h"
#include "mechanisms/model/mechanism.h"

#define HC_GAS_CONSTANT 8.31446261815324       /* J mol-1 K-1 */
#define HC_MOLECULES_PER_MOLE_M3 6.02214076e17 /* molecule cm-3 in 1 mol m-3 */

/* What SURFACE reactions need of a species; 0 where the file gives nothing. */
struct hc_musica_properties {
    double molecular_weight; /* kg mol-1 */
    double diffusion;        /* m2 s-1 */
};

struct hc_musica {
    struct hc_mechanism *mechanism;
    int version; /* 0 or 1 */
    const char *gas_phase;
    GArray *properties;                 /* one for each species */
    hc_node temperature, pressure, air; /* K, Pa, mol m-3 */
    GError **error;
};

/* Adds the reactions in order, and then the nitrate branches of those that have one. */
void hc_musica_add_reactions(struct hc_musica *reader, const GPtrArray *reactions);
/* The value of a C++ lambda of the temperature and the pressure. */
hc_node hc_musica_lambda(struct hc_musica *reader, const struct hc_yaml *source);

/* Types and phases may be in either letter case, unlike keys and species. */
static inline bool hc_musica_is(const char *text, const char *word)
{
    return g_ascii_strcasecmp(text, word) == 0;
}

/* A species' name or a reaction's label. */
const char *hc_musica_name(struct hc_musica *reader, const struct hc_yaml *node);
/* The index of the species that the node names; -1, with an error, if there is none. */
int hc_musica_species(struct hc_musica *reader, const struct hc_yaml *node);
void hc_musica_warn(struct hc_musica *reader, const struct hc_yaml *node, const char *message);

#endif
