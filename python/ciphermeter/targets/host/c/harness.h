/* The child process that runs a cipher. protocol.py is its other end. */
#ifndef CM_HARNESS_H
#define CM_HARNESS_H

#include "entry.h"

#define NOINLINE __attribute__((noinline))

/* Memory that starts a page, or the end of the process. */
uint8_t *allocate(size_t bytes);

/* Time set-up, one block and bulk, each for about `microseconds`. */
struct timings {
    double clock; /* an enum clock */
    double cycles_per_tick;
    double ticks[3];
};
struct timings time_operation(const struct cm_operation *operation, uint32_t microseconds, uint32_t seed);

#endif
