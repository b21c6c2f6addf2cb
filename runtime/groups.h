/* The limits that batch systems and containers set on control groups, of version 1 or 2. */
#ifndef RUNTIME_GROUPS_H
#define RUNTIME_GROUPS_H

enum hc_resource {
    HC_PROCESSOR_TIME, /* in cores */
    HC_FREE_MEMORY     /* in bytes: the limit, less what is in use and cannot be reclaimed */
};

struct hc_demand {
    double wanted; /* by the group's ranks together */
    double room;
};

/* Collective on the node. Of the groups that hold this rank, the one with least room for what its ranks want. Where
 * there is no limit, room is infinite. */
struct hc_demand hc_groups_tightest(enum hc_resource resource, double wanted);

/* The number after the key in one of the kernel's files, or NaN. */
double hc_kernel_number(const char *path, const char *key);

#endif
