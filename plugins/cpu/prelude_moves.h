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

enum yoke_how {
    YOKE_SET,
    YOKE_ADD,
    YOKE_LEAST,
    YOKE_GREATEST
};

/* A batch holds values as [component][lane]. Each lane has a row, where its components lie `pitch`
 * apart. Scatters go lane by lane, so two lanes may share a row. A NaN always wins. */
#define YOKE_DEFINE_MOVES(T, Sum)                                                                 \
    YOKE_INLINE T yoke_combine_##T(enum yoke_how how, T old, T value)                             \
    {                                                                                             \
        if (how == YOKE_SET || how == YOKE_ADD)                                                   \
            return how == YOKE_SET ? value : (T)((Sum)old + (Sum)value);                          \
        const T best = (how == YOKE_LEAST ? value < old : value > old) ? value : old;             \
        return value != value ? value : best;                                                     \
    }                                                                                             \
    YOKE_INLINE void yoke_gather_each_##T(T *batch, T *const *rows, int lanes, int from, int dim, \
                                          long pitch)                                             \
    {                                                                                             \
        YOKE_UNROLLED for (int c = from; c < dim; c++)                                            \
            YOKE_UNROLLED for (int lane = 0; lane < lanes; lane++) batch[c * lanes + lane] =      \
                rows[lane][c * pitch];                                                            \
    }                                                                                             \
    YOKE_INLINE void yoke_scatter_each_##T(enum yoke_how how, const T *batch, T *const *rows,     \
                                           int lanes, int from, int dim, long pitch)              \
    {                                                                                             \
        YOKE_UNROLLED for (int lane = 0; lane < lanes; lane++)                                    \
            YOKE_UNROLLED for (int c = from; c < dim; c++) rows[lane][c * pitch] =                \
                yoke_combine_##T(how, rows[lane][c * pitch], batch[c * lanes + lane]);            \
    }

YOKE_DEFINE_MOVES(double, double)
YOKE_DEFINE_MOVES(float, float)
YOKE_DEFINE_MOVES(int, unsigned)
YOKE_DEFINE_MOVES(long, unsigned long)

/* Rows of reals move in wide loads and stores, with shuffles between. */
typedef double yoke_d2 __attribute__((__vector_size__(16), __aligned__(8)));
typedef double yoke_d4 __attribute__((__vector_size__(32), __aligned__(8)));
typedef float yoke_f4 __attribute__((__vector_size__(16), __aligned__(4)));
typedef long yoke_l2 __attribute__((__vector_size__(16)));
typedef long yoke_l4 __attribute__((__vector_size__(32)));
typedef int yoke_i4 __attribute__((__vector_size__(16)));

#ifdef __clang__
#define YOKE_SHUFFLE(Mask, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define YOKE_SHUFFLE(Mask, a, b, ...) __builtin_shuffle(a, b, (Mask){__VA_ARGS__})
#endif

#define YOKE_DEFINE_MERGE(V, Mask)                                                            \
    YOKE_INLINE void yoke_merge_##V(enum yoke_how how, void *row, yoke_##V value)             \
    {                                                                                         \
        const yoke_##V old = *(yoke_##V *)row;                                                \
        const Mask wins = (how == YOKE_LEAST ? value < old : value > old) | (value != value); \
        *(yoke_##V *)row = how == YOKE_SET ? value                                            \
                           : how == YOKE_ADD                                                  \
                               ? old + value                                                  \
                               : (yoke_##V)(((Mask)value & wins) | ((Mask)old & ~wins));      \
    }

YOKE_DEFINE_MERGE(d2, yoke_l2)
YOKE_DEFINE_MERGE(f4, yoke_i4)

#ifdef __AVX__

YOKE_DEFINE_MERGE(d4, yoke_l4)

YOKE_INLINE yoke_d4 yoke_load_halves(const double *low, const double *high)
{
    const yoke_d2 first = *(const yoke_d2 *)low, second = *(const yoke_d2 *)high;
#ifdef __clang__
    return __builtin_shufflevector(first, second, 0, 1, 2, 3);
#else
    return __builtin_ia32_vinsertf128_pd256(__builtin_ia32_pd256_pd(first), second, 1);
#endif
}

/* Two components of four lanes. */
YOKE_INLINE void yoke_gather_pair(double *batch, double *const *rows, int lanes, int c)
{
    const yoke_d4 even = yoke_load_halves(rows[0] + c, rows[2] + c);
    const yoke_d4 odd = yoke_load_halves(rows[1] + c, rows[3] + c);
    *(yoke_d4 *)(batch + c * lanes) = YOKE_SHUFFLE(yoke_l4, even, odd, 0, 4, 2, 6);
    *(yoke_d4 *)(batch + (c + 1) * lanes) = YOKE_SHUFFLE(yoke_l4, even, odd, 1, 5, 3, 7);
}

/* Four components of four lanes. */
YOKE_INLINE void yoke_scatter_quad(enum yoke_how how, const double *batch, double *const *rows,
                                   int lanes, int c)
{
    yoke_d4 low[2], high[2];
    YOKE_UNROLLED for (int pair = 0; pair < 2; pair++)
    {
        const yoke_d4 a = *(const yoke_d4 *)(batch + (c + 2 * pair) * lanes);
        const yoke_d4 b = *(const yoke_d4 *)(batch + (c + 2 * pair + 1) * lanes);
        low[pair] = YOKE_SHUFFLE(yoke_l4, a, b, 0, 4, 2, 6);
        high[pair] = YOKE_SHUFFLE(yoke_l4, a, b, 1, 5, 3, 7);
    }
    yoke_merge_d4(how, rows[0] + c, YOKE_SHUFFLE(yoke_l4, low[0], low[1], 0, 1, 4, 5));
    yoke_merge_d4(how, rows[1] + c, YOKE_SHUFFLE(yoke_l4, high[0], high[1], 0, 1, 4, 5));
    yoke_merge_d4(how, rows[2] + c, YOKE_SHUFFLE(yoke_l4, low[0], low[1], 2, 3, 6, 7));
    yoke_merge_d4(how, rows[3] + c, YOKE_SHUFFLE(yoke_l4, high[0], high[1], 2, 3, 6, 7));
}

#else

YOKE_INLINE void yoke_gather_pair(double *batch, double *const *rows, int lanes, int c)
{
    YOKE_UNROLLED for (int lane = 0; lane < 4; lane += 2)
    {
        const yoke_d2 a = *(const yoke_d2 *)(rows[lane] + c),
                      b = *(const yoke_d2 *)(rows[lane + 1] + c);
        *(yoke_d2 *)(batch + c * lanes + lane) = YOKE_SHUFFLE(yoke_l2, a, b, 0, 2);
        *(yoke_d2 *)(batch + (c + 1) * lanes + lane) = YOKE_SHUFFLE(yoke_l2, a, b, 1, 3);
    }
}

#endif

YOKE_INLINE void yoke_scatter_pair(enum yoke_how how, const double *batch, double *const *rows,
                                   int lanes, int c)
{
    YOKE_UNROLLED for (int lane = 0; lane < 4; lane += 2)
    {
        const yoke_d2 a = *(const yoke_d2 *)(batch + c * lanes + lane);
        const yoke_d2 b = *(const yoke_d2 *)(batch + (c + 1) * lanes + lane);
        yoke_merge_d2(how, rows[lane] + c, YOKE_SHUFFLE(yoke_l2, a, b, 0, 2));
        yoke_merge_d2(how, rows[lane + 1] + c, YOKE_SHUFFLE(yoke_l2, a, b, 1, 3));
    }
}

YOKE_INLINE void yoke_gather_double(double *batch, double *const *rows, int lanes, int dim)
{
    YOKE_UNROLLED for (int lane = 0; lane < lanes; lane += 4)
        YOKE_UNROLLED for (int c = 0; c + 2 <= dim; c += 2)
            yoke_gather_pair(batch + lane, rows + lane, lanes, c);
    yoke_gather_each_double(batch, rows, lanes, dim - dim % 2, dim, 1);
}

YOKE_INLINE void yoke_scatter_double(enum yoke_how how, const double *batch, double *const *rows,
                                     int lanes, int dim)
{
    YOKE_UNROLLED for (int lane = 0; lane < lanes; lane += 4)
    {
        int c = 0;
#ifdef __AVX__
        YOKE_UNROLLED for (; c + 4 <= dim; c += 4)
            yoke_scatter_quad(how, batch + lane, rows + lane, lanes, c);
#endif
        YOKE_UNROLLED for (; c + 2 <= dim; c += 2)
            yoke_scatter_pair(how, batch + lane, rows + lane, lanes, c);
    }
    yoke_scatter_each_double(how, batch, rows, lanes, dim - dim % 2, dim, 1);
}

YOKE_INLINE void yoke_transpose(yoke_f4 m[4])
{
    const yoke_f4 a = YOKE_SHUFFLE(yoke_i4, m[0], m[1], 0, 4, 1, 5);
    const yoke_f4 b = YOKE_SHUFFLE(yoke_i4, m[0], m[1], 2, 6, 3, 7);
    const yoke_f4 c = YOKE_SHUFFLE(yoke_i4, m[2], m[3], 0, 4, 1, 5);
    const yoke_f4 d = YOKE_SHUFFLE(yoke_i4, m[2], m[3], 2, 6, 3, 7);
    m[0] = YOKE_SHUFFLE(yoke_i4, a, c, 0, 1, 4, 5);
    m[1] = YOKE_SHUFFLE(yoke_i4, a, c, 2, 3, 6, 7);
    m[2] = YOKE_SHUFFLE(yoke_i4, b, d, 0, 1, 4, 5);
    m[3] = YOKE_SHUFFLE(yoke_i4, b, d, 2, 3, 6, 7);
}

YOKE_INLINE void yoke_gather_float(float *batch, float *const *rows, int lanes, int dim)
{
    YOKE_UNROLLED for (int lane = 0; lane < lanes; lane += 4)
        YOKE_UNROLLED for (int c = 0; c + 4 <= dim; c += 4)
    {
        yoke_f4 m[4];
        YOKE_UNROLLED for (int i = 0; i < 4; i++) m[i] = *(const yoke_f4 *)(rows[lane + i] + c);
        yoke_transpose(m);
        YOKE_UNROLLED for (int i = 0; i < 4; i++) * (yoke_f4 *)(batch + (c + i) * lanes + lane) =
            m[i];
    }
    yoke_gather_each_float(batch, rows, lanes, dim - dim % 4, dim, 1);
}

YOKE_INLINE void yoke_scatter_float(enum yoke_how how, const float *batch, float *const *rows,
                                    int lanes, int dim)
{
    YOKE_UNROLLED for (int lane = 0; lane < lanes; lane += 4)
        YOKE_UNROLLED for (int c = 0; c + 4 <= dim; c += 4)
    {
        yoke_f4 m[4];
        YOKE_UNROLLED for (int i = 0; i < 4; i++) m[i] =
            *(const yoke_f4 *)(batch + (c + i) * lanes + lane);
        yoke_transpose(m);
        YOKE_UNROLLED for (int i = 0; i < 4; i++) yoke_merge_f4(how, rows[lane + i] + c, m[i]);
    }
    yoke_scatter_each_float(how, batch, rows, lanes, dim - dim % 4, dim, 1);
}
