#ifndef CORE_BASE_PREFETCH_H
#define CORE_BASE_PREFETCH_H

/* For a function that only prefetches. Unless it is inlined first, gcc finds that it has no effect
 * and drops the call. */
#define PREFETCHER static inline __attribute__((always_inline)) void

#endif
