/* The second part of the prelude: how generated loops move values to and from their buffers. */

/* How far out a launch's data lies. The plugin's `enum reach` has the same order. */
enum yoke_reach {
    YOKE_IN_CORE,
    YOKE_BEYOND_CORE,
    YOKE_BEYOND_CACHE
};

YOKE_INLINE void yoke_fetch_ahead(const void *at, int size)
{
    YOKE_UNROLLED for (int offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)at + 2048 + offset);
}

#ifdef __AVX__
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
