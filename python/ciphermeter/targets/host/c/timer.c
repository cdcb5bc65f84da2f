#include "harness.h"
struct timings time_operation(const struct cm_operation *operation, uint32_t microseconds, uint32_t seed)
{
    struct timings t = {0, 0, {0}};
    (void)operation, (void)microseconds, (void)seed;
    return t;
}
