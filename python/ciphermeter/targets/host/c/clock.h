/* The best clock that this machine lets a program read. */
#ifndef CM_CLOCK_H
#define CM_CLOCK_H

#include <stdint.h>
#include <time.h>
#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

enum clock { CORE_CYCLES, TSC, CNTVCT, MONOTONIC };

/* Let no later instruction start before all earlier ones have finished. */
static inline void fence(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("lfence" : : : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("isb" : : : "memory");
#else
    __sync_synchronize();
#endif
}

#if defined(__x86_64__) || defined(__i386__)
#define STEADY_CLOCK TSC
static inline uint64_t steady_ticks(void)
{
    uint32_t low, high;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    return (uint64_t)high << 32 | low;
}
#elif defined(__aarch64__)
#define STEADY_CLOCK CNTVCT
static inline uint64_t steady_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
#define STEADY_CLOCK MONOTONIC
#define steady_ticks nanoseconds
#endif

static inline uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

/* Open a count of the cycles that this process spends outside the kernel, or give -1. */
static inline int open_cycle_counter(void)
{
#ifdef __linux__
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .pinned = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
#else
    return -1;
#endif
}

/* Read the cycle counter if `counter` is one, and else the steady clock. */
static inline uint64_t read_clock(int counter)
{
    uint64_t ticks = 0;
    fence();
    if (counter < 0)
        ticks = steady_ticks();
#ifdef __linux__
    else if (read(counter, &ticks, sizeof ticks) != sizeof ticks)
        ticks = 0;
#endif
    fence();
    return ticks;
}

#endif
