/* The last part of the prelude: gathers and scatters.
 *
 * A batch holds values as [component][lane]. Each lane has a row, where its components lie `pitch`
 * apart. Rows of pitch 1 move in slices of several components: wide loads and stores, with shuffles
 * between. Scatters go lane by lane, so two lanes may share a row. A NaN always wins. */

#ifndef YOKE_BATCHES
#define YOKE_BATCHES 1
#endif

/* Keeps the compiler from vectorising a loop of a few passes, which would only take it time. */
#define YOKE_SCALAR_LOOP __asm__ volatile("")

/* Or clang would carry a gather's first lane into the loop over lanes, which then stays scalar. */
#ifdef __clang__
#define YOKE_GATHERED(batch) __asm__("" : "+m"(batch))
#else
#define YOKE_GATHERED(batch)
#endif

/* Or the compiler would scale a map's entry anew for each field, and run out of registers. */
YOKE_INLINE long yoke_opaque(long value)
{
    YOKE_OPAQUE(value);
    return value;
}

YOKE_INLINE void yoke_fetch_rows(const void *at, int size, int reach)
{
#ifndef YOKE_NO_PREFETCH
    if (reach != YOKE_BEYOND_CACHE)
        return;
    YOKE_UNROLLED for (int offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)at + 2048 + offset);
#endif
}

YOKE_INLINE void yoke_find_rows(char **rows, void *data, const long *places, long scale, int lanes)
{
    YOKE_UNROLLED for (int lane = 0; lane < lanes; lane++) rows[lane] =
        (char *)data + places[lane] * scale;
}

/* A block of `bytes` from each of the first rows. */
YOKE_INLINE yoke_block yoke_load_block(char *const *rows, int offset, int bytes)
{
    if (bytes == 16)
        return *(const yoke_block *)(rows[0] + offset);
    if (bytes == 8)
        return (yoke_block){*(const yoke_wide *)(rows[0] + offset),
                            *(const yoke_wide *)(rows[1] + offset)};
    return (yoke_block)(yoke_narrow_block){
        *(const yoke_narrow *)(rows[0] + offset), *(const yoke_narrow *)(rows[1] + offset),
        *(const yoke_narrow *)(rows[2] + offset), *(const yoke_narrow *)(rows[3] + offset)};
}

/* Each of `v` gets 16 bytes of the slice, from every `step`th row. */
YOKE_INLINE void yoke_load_blocks(yoke_vector *v, char *const *rows, int step, int offset,
                                  int bytes)
{
    if (bytes == YOKE_VECTOR_BYTES)
        YOKE_UNROLLED for (int i = 0; i < YOKE_BLOCKS; i++) v[i] =
            *(const yoke_vector *)(rows[i * step] + offset);
#if YOKE_BLOCKS == 4
    if (bytes == 32)
        YOKE_UNROLLED for (int i = 0; i < 2; i++) v[i] =
            yoke_join_halves(*(const yoke_two_blocks *)(rows[2 * i * step] + offset),
                             *(const yoke_two_blocks *)(rows[(2 * i + 1) * step] + offset));
#endif
    if (bytes > 16) {
        yoke_unzip_blocks(v, bytes / 16);
        return;
    }
    yoke_block blocks[YOKE_BLOCKS];
    YOKE_UNROLLED for (int i = 0; i < YOKE_BLOCKS; i++) blocks[i] =
        yoke_load_block(rows + i * step, offset, bytes);
    v[0] = yoke_join(blocks);
}

/* Within each block, rows become components. For whole blocks it is its own reverse. */
YOKE_INLINE void yoke_turn(yoke_vector *v, int count, int size)
{
    if (size == 8)
        yoke_unzip_wide(v, count);
    else
        yoke_unzip_narrow(v, count);
}

/* A slice of `bytes` at `offset`, for one vector of lanes. Components lie `pitch` vectors apart. */
YOKE_INLINE void yoke_gather_slice(yoke_vector *batch, int pitch, char *const *rows, int size,
                                   int offset, int bytes)
{
    const int step = 16 / size, count = bytes < 16 ? bytes / size : step;
    yoke_vector loaded[4][4];
    YOKE_UNROLLED for (int i = 0; i < count; i++)
        yoke_load_blocks(loaded[i], rows + i * step / count, step, offset, bytes);
    YOKE_UNROLLED for (int block = 0; 16 * block < bytes; block++)
    {
        yoke_vector v[4];
        YOKE_UNROLLED for (int i = 0; i < count; i++) v[i] = loaded[i][block];
        yoke_turn(v, count, size);
        YOKE_UNROLLED for (int i = 0; i < count; i++)
            batch[(offset / size + block * step + i) * pitch] = v[i];
    }
}

/* The reverse, for whole blocks. See YOKE_SLICE for where each row's slice then is. */
YOKE_INLINE void yoke_make_slices(yoke_vector slices[4][4], const yoke_vector *batch, int pitch,
                                  int size, int offset, int bytes)
{
    const int step = 16 / size;
    YOKE_UNROLLED for (int block = 0; 16 * block < bytes; block++)
    {
        yoke_vector v[4];
        YOKE_UNROLLED for (int i = 0; i < step; i++) v[i] =
            batch[(offset / size + block * step + i) * pitch];
        yoke_turn(v, step, size);
        YOKE_UNROLLED for (int i = 0; i < step; i++) slices[i][block] = v[i];
    }
    YOKE_UNROLLED for (int i = 0; i < step; i++) if (bytes == 32) yoke_zip_blocks(slices[i], 2);
    else yoke_unzip_blocks(slices[i], bytes / 16);
}

#define YOKE_SLICE(slices, lane, size, bytes) \
    ((const char *)slices[lane % (16 / size)] + lane / (16 / size) * bytes)

/* Loading blocks takes fewer shuffles, and loading whole vectors fewer instructions. That counts
 * for more in a loop that gathers many values, if there are registers for them. */
#ifdef __AVX512F__
#define YOKE_WIDEST_LOAD(values) (YOKE_BLOCKS == 4 || values >= 24 ? YOKE_VECTOR_BYTES : 16)
#else
#define YOKE_WIDEST_LOAD(values) 16
#endif

/* Cuts a row into slices of `widest` bytes, and what is left into ever shorter ones. MOVE takes the
 * other arguments, then a slice's offset and length. */
#define YOKE_EACH_SLICE(row, widest, shortest, MOVE, ...)                                      \
    YOKE_UNROLLED for (int i = 0; i < row / widest; i++) MOVE(__VA_ARGS__, i *widest, widest); \
    YOKE_UNROLLED for (int i = 1; widest >> i >= shortest; i++) if (row & widest >> i)         \
        MOVE(__VA_ARGS__, row & -(2 * widest >> i), widest >> i);

YOKE_INLINE void yoke_gather_slices(void *batch, char *const *rows, int lanes, int size, int dim,
                                    int widest)
{
    const int width = YOKE_VECTOR_BYTES / size, row = dim * size;
    YOKE_UNROLLED for (int part = 0; part < lanes / width; part++)
    {
        YOKE_EACH_SLICE(row, widest, 4, yoke_gather_slice, (yoke_vector *)batch + part,
                        lanes / width, rows + part * width, size)
    }
}

enum yoke_how {
    YOKE_SET,
    YOKE_ADD,
    YOKE_SUBTRACT,
    YOKE_LEAST,
    YOKE_GREATEST
};

/* The lesser or greater of two vectors, and `old` where either is a NaN. */
#define YOKE_BEST(kind, how, value, old) \
    ((mask)old ^                         \
     (((mask)value ^ (mask)old) & (mask)(how == YOKE_LEAST ? value < old : value > old)))

/* From that, compilers don't find the one instruction that does it for reals. */
#ifdef __AVX__
#define YOKE_BEST_REAL(kind, how, value, old)                 \
    (how == YOKE_LEAST ? __builtin_ia32_min##kind(value, old) \
                       : __builtin_ia32_max##kind(value, old))
#else
#define YOKE_BEST_REAL YOKE_BEST
#endif

/* A NaN's bits make a NaN of any that they are or-ed into. */
#define YOKE_DEFINE_MERGE(T, Sum, Bits, bytes, BEST, kind)                                  \
    YOKE_INLINE void yoke_merge_##T##bytes(enum yoke_how how, char *row, const char *slice) \
    {                                                                                       \
        typedef YOKE_VECTOR(T, bytes) values;                                               \
        typedef YOKE_VECTOR(Sum, bytes) sums;                                               \
        typedef YOKE_VECTOR(Bits, bytes) mask;                                              \
        const values value = *(const values *)slice;                                        \
        if (how == YOKE_SET) {                                                              \
            *(values *)row = value;                                                         \
        } else if (how == YOKE_ADD) {                                                       \
            *(sums *)row += (sums)value;                                                    \
        } else if (how == YOKE_SUBTRACT) {                                                  \
            *(sums *)row -= (sums)value;                                                    \
        } else {                                                                            \
            const values old = *(const values *)row;                                        \
            const mask nans = (mask)(value != value) & (mask)value;                         \
            *(mask *)row = (mask)BEST(kind, how, value, old) | nans;                        \
        }                                                                                   \
    }

#define YOKE_DEFINE_GATHER(T)                                                                \
    YOKE_INLINE void yoke_gather_##T(int widest, T *batch, T *data, const long *places,      \
                                     long scale, int lanes, int dim, long pitch)             \
    {                                                                                        \
        char *rows[YOKE_BATCH_BYTES / 4];                                                    \
        yoke_find_rows(rows, data, places, scale, lanes);                                    \
        if (pitch == 1) {                                                                    \
            yoke_gather_slices(batch, rows, lanes, sizeof(T), dim, widest);                  \
            return;                                                                          \
        }                                                                                    \
        YOKE_UNROLLED for (int c = 0; c < dim; c++)                                          \
            YOKE_UNROLLED for (int lane = 0; lane < lanes; lane++) batch[c * lanes + lane] = \
                ((const T *)rows[lane])[c * pitch];                                          \
    }

#define YOKE_DEFINE_SCATTER(T, Sum)                                                              \
    YOKE_INLINE T yoke_combine_##T(enum yoke_how how, T old, T value)                            \
    {                                                                                            \
        if (how == YOKE_SET)                                                                     \
            return value;                                                                        \
        if (how == YOKE_ADD || how == YOKE_SUBTRACT)                                             \
            return (T)(how == YOKE_ADD ? (Sum)old + (Sum)value : (Sum)old - (Sum)value);         \
        const T best = (how == YOKE_LEAST ? value < old : value > old) ? value : old;            \
        return value != value ? value : best;                                                    \
    }                                                                                            \
    YOKE_INLINE void yoke_scatter_slice_##T(enum yoke_how how, const yoke_vector *batch,         \
                                            int pitch, char *const *rows, int offset, int bytes) \
    {                                                                                            \
        const int size = sizeof(T);                                                              \
        yoke_vector slices[4][4];                                                                \
        yoke_make_slices(slices, batch, pitch, size, offset, bytes);                             \
        YOKE_UNROLLED for (int lane = 0; lane < YOKE_VECTOR_BYTES / size; lane++)                \
        {                                                                                        \
            const char *slice = YOKE_SLICE(slices, lane, size, bytes);                           \
            if (bytes == 16)                                                                     \
                yoke_merge_##T##16(how, rows[lane] + offset, slice);                             \
            else if (YOKE_BLOCKS >= 2 && bytes == 32)                                            \
                yoke_merge_##T##32(how, rows[lane] + offset, slice);                             \
            else if (YOKE_BLOCKS == 4)                                                           \
                yoke_merge_##T##64(how, rows[lane] + offset, slice);                             \
        }                                                                                        \
    }                                                                                            \
    YOKE_INLINE void yoke_scatter_##T(enum yoke_how how, const T *batch, T *data,                \
                                      const long *places, long scale, int lanes, int dim,        \
                                      long pitch)                                                \
    {                                                                                            \
        const int size = sizeof(T), width = YOKE_VECTOR_BYTES / size;                            \
        const int sliced = pitch == 1 ? dim * size / 16 * 16 : 0;                                \
        char *rows[YOKE_BATCH_BYTES / 4];                                                        \
        yoke_find_rows(rows, data, places, scale, lanes);                                        \
        YOKE_UNROLLED for (int part = 0; part < lanes / width; part++){YOKE_EACH_SLICE(          \
            sliced, YOKE_VECTOR_BYTES, 16, yoke_scatter_slice_##T, how,                          \
            (const yoke_vector *)batch + part, lanes / width,                                    \
            rows + part * width)} YOKE_UNROLLED for (int lane = 0; lane < lanes; lane++)         \
            YOKE_UNROLLED for (int c = sliced / size; c < dim; c++)                              \
        {                                                                                        \
            T *to = (T *)rows[lane] + c * pitch;                                                 \
            *to = yoke_combine_##T(how, *to, batch[c * lanes + lane]);                           \
        }                                                                                        \
    }

#define YOKE_DEFINE_MOVES(T, Sum, Bits, BEST, kind)      \
    YOKE_DEFINE_MERGE(T, Sum, Bits, 16, BEST, kind)      \
    YOKE_DEFINE_MERGE(T, Sum, Bits, 32, BEST, kind##256) \
    YOKE_DEFINE_MERGE(T, Sum, Bits, 64, YOKE_BEST, kind) \
    YOKE_DEFINE_GATHER(T)                                \
    YOKE_DEFINE_SCATTER(T, Sum)

YOKE_DEFINE_MOVES(double, double, long, YOKE_BEST_REAL, pd)
YOKE_DEFINE_MOVES(float, float, int, YOKE_BEST_REAL, ps)
YOKE_DEFINE_MOVES(int, unsigned, int, YOKE_BEST, none)
YOKE_DEFINE_MOVES(long, unsigned long, long, YOKE_BEST, none)

/* Whether the compiler can prove that one row is the other with its signs changed. Then one set of
 * shuffles serves both. */
#define YOKE_DEFINE_OPPOSED(T, Bits)                                        \
    YOKE_INLINE int yoke_known_opposed_##T(const T *a, const T *b, int dim) \
    {                                                                       \
        Bits difference = 0;                                                \
        YOKE_UNROLLED for (int c = 0; c < dim; c++)                         \
        {                                                                   \
            const union {                                                   \
                T value;                                                    \
                Bits bits;                                                  \
            } x = {a[c]}, y = {-b[c]};                                      \
            difference |= x.bits ^ y.bits;                                  \
        }                                                                   \
        return __builtin_constant_p(difference) && !difference;             \
    }

YOKE_DEFINE_OPPOSED(double, long)
YOKE_DEFINE_OPPOSED(float, int)
