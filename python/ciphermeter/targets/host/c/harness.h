/* The child process that runs a cipher. protocol.py is its other end. */
#ifndef CM_HARNESS_H
#define CM_HARNESS_H

#include "entry.h"

#define NOINLINE __attribute__((noinline))

/* Memory that starts a page, or the end of the process. */
uint8_t *allocate(size_t bytes);

struct reading {
    double ticks, cycles_per_tick;
    double crowding; /* how slow the probes around the sample were; it rises when the core is shared */
};

struct timings {
    double clock; /* an enum clock */
    struct reading setup, block, byte;
};

/* Time an operation, preferring samples whose crowding is below `calm_below`. */
struct timings time_operation(const struct cm_operation *operation, uint32_t seed, double calm_below);

#endif
