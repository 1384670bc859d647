/* The second part of the prelude: how generated loops move values to and from their buffers. */

/* How far out a launch's data lies. The plugin's `enum reach` has the same order. */
enum yoke_reach {
    YOKE_IN_CORE,
    YOKE_BEYOND_CORE,
    YOKE_BEYOND_CACHE
};

/* The plugin sets this when it loads the kernel, so one binary serves whether stores stream or not.
 */
YOKE_EXPORT int yoke_furthest_reach = YOKE_BEYOND_CACHE;

YOKE_INLINE int yoke_heeded_reach(int reach)
{
    return reach < yoke_furthest_reach ? reach : yoke_furthest_reach;
}

/* Into the second level of cache, since a stencil's rows already crowd the first. */
YOKE_INLINE void yoke_fetch_ahead(const void *at, int size)
{
#ifndef YOKE_NO_PREFETCH
    YOKE_UNROLLED for (int offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)at + 2048 + offset, 0, 2);
#endif
}

/* AMD's cores with AVX-512 follow plain streams better unaided. */
#if defined __SSE4A__ && defined __AVX512F__
#define YOKE_FETCHES_PLAIN_STREAMS 0
#else
#define YOKE_FETCHES_PLAIN_STREAMS 1
#endif

/* Two rows of a wide stencil share more values than 16 registers hold. */
#if defined YOKE_NO_JAM
#define YOKE_JAMS(radius) 0
#elif defined __x86_64__ && !defined __AVX512F__
#define YOKE_JAMS(radius) ((radius) <= 2)
#else
#define YOKE_JAMS(radius) 1
#endif

/* The elements beside a row's chunks would seldom fill a vector as long as a cache line. Clang can
 * mask one. Gcc takes shorter ones if it knows that there are fewer elements than a line has. */
#if defined __AVX512F__ && defined __clang__
#define YOKE_EDGE_BY_LANE \
    _Pragma("clang loop vectorize(enable) vectorize_predicate(enable) unroll(disable)")
#else
#define YOKE_EDGE_BY_LANE YOKE_LANE_BY_LANE
#endif

YOKE_INLINE long yoke_edge_lanes(long count, long line)
{
#if defined __AVX512F__ && !defined __clang__
    return count < line ? count : line / 2;
#else
    return count;
#endif
}

#if defined __AVX512F__
typedef double yoke_bytes __attribute__((__vector_size__(64), __may_alias__));
#define YOKE_STREAM "vmovntpd %1, %0"
#elif defined __AVX__
typedef double yoke_bytes __attribute__((__vector_size__(32), __may_alias__));
#define YOKE_STREAM "vmovntpd %1, %0"
#else
typedef double yoke_bytes __attribute__((__vector_size__(16), __may_alias__));
#define YOKE_STREAM "movntpd %1, %0"
#endif

/* Writes whole cache lines. Streaming them saves reading them first; Arm cores do so unasked. */
YOKE_INLINE void yoke_put(void *to, const void *from, int size, int reach)
{
    const int count = size / (int)sizeof(yoke_bytes);
#ifdef __x86_64__
    if (reach == YOKE_BEYOND_CACHE) {
        YOKE_UNROLLED for (int i = 0; i < count; i++) __asm__(
            YOKE_STREAM : "=m"(((yoke_bytes *)to)[i]) : "x"(((const yoke_bytes *)from)[i]));
        return;
    }
#endif
    YOKE_UNROLLED for (int i = 0; i < count; i++)((yoke_bytes *)to)[i] =
        ((const yoke_bytes *)from)[i];
}

YOKE_INLINE void yoke_finish_stores(int reach)
{
#ifdef __x86_64__
    if (reach == YOKE_BEYOND_CACHE)
        __asm__ volatile("sfence" : : : "memory");
#endif
}
