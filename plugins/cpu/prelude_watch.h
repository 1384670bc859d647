/* The prelude of a watched kernel, after hooks.h: the functions that the compiler's sanitizers
 * call, which pass all on to the plugin. */

extern const char __ehdr_start[] __attribute__((__visibility__("hidden")));
extern const char _end[] __attribute__((__visibility__("hidden")));

YOKE_EXPORT struct yoke_hooks yoke_hooks = {.image = __ehdr_start, .image_end = _end};

#define YOKE_UNWATCHED __attribute__((__no_sanitize__("kernel-address", "undefined")))

/* Gcc can optimise the hooks alone. The plugin counts on each still having a frame. */
#ifdef __clang__
#define YOKE_HOOK YOKE_UNWATCHED
#else
#define YOKE_QUICK __optimize__("O2", "omit-frame-pointer", "no-optimize-sibling-calls")
#define YOKE_HOOK YOKE_UNWATCHED __attribute__((__externally_visible__, YOKE_QUICK))
#endif

#define YOKE_TOUCH(address, size, writes)                                       \
    if (yoke_hooks.context && (size))                                           \
    yoke_hooks.touch(yoke_hooks.context, (const char *)(address), size, writes, \
                     __builtin_return_address(0))

#define YOKE_DEFINE_ACCESS(name, size, writes, ...)                      \
    YOKE_HOOK void __asan_##name##_noabort(void *yoke_at, ##__VA_ARGS__) \
    {                                                                    \
        YOKE_TOUCH(yoke_at, size, writes);                               \
    }

#define YOKE_DEFINE_ACCESSES(verb, writes)   \
    YOKE_DEFINE_ACCESS(verb##1, 1, writes)   \
    YOKE_DEFINE_ACCESS(verb##2, 2, writes)   \
    YOKE_DEFINE_ACCESS(verb##4, 4, writes)   \
    YOKE_DEFINE_ACCESS(verb##8, 8, writes)   \
    YOKE_DEFINE_ACCESS(verb##16, 16, writes) \
    YOKE_DEFINE_ACCESS(verb##N, yoke_size, writes, long yoke_size)

YOKE_DEFINE_ACCESSES(load, 0)
YOKE_DEFINE_ACCESSES(store, 1)

YOKE_HOOK void __asan_handle_no_return(void)
{
}

/* The linker sends calls of memcpy to __wrap_memcpy. Later compilers call __asan_memcpy. */
#define YOKE_DEFINE_MOVE(prefix, name)                                           \
    void *__real_##name(void *, const void *, unsigned long);                    \
    YOKE_HOOK void *prefix##name(void *to, const void *from, unsigned long size) \
    {                                                                            \
        YOKE_TOUCH(from, size, 0);                                               \
        YOKE_TOUCH(to, size, 1);                                                 \
        return __real_##name(to, from, size);                                    \
    }

#define YOKE_DEFINE_MOVES(prefix)                                          \
    YOKE_DEFINE_MOVE(prefix, memcpy)                                       \
    YOKE_DEFINE_MOVE(prefix, memmove)                                      \
    void *__real_memset(void *, int, unsigned long);                       \
    YOKE_HOOK void *prefix##memset(void *to, int byte, unsigned long size) \
    {                                                                      \
        YOKE_TOUCH(to, size, 1);                                           \
        return __real_memset(to, byte, size);                              \
    }

YOKE_DEFINE_MOVES(__wrap_)
YOKE_DEFINE_MOVES(__asan_)

/* As both compilers describe an index that is out of bounds. */
struct yoke_overrun {
    const char *file;
    unsigned line, column;
    const struct yoke_type_name {
        unsigned short kind, width; /* the logarithm of its bits, doubled, and 1 if it is signed */
        char name[1];
    } * array, *index;
};

YOKE_HOOK void __ubsan_handle_out_of_bounds(void *facts, void *given)
{
    const struct yoke_overrun *overrun = facts;
    const int spare = 64 - (1 << (overrun->index->width >> 1));
    const long index = overrun->index->width & 1 && spare > 0
                           ? (long)((unsigned long)given << spare) >> spare
                           : (long)given;
    if (yoke_hooks.context)
        yoke_hooks.overrun(yoke_hooks.context, index, overrun->array->name);
}

YOKE_HOOK void __ubsan_handle_divrem_overflow(void *facts, void *dividend, void *divisor)
{
    if (yoke_hooks.context)
        yoke_hooks.bad_division(yoke_hooks.context);
}
