/* The third part of the prelude: the vectors that batches are made of, and their shuffles. */

/* The first processors with AVX-512, which lack VBMI, lose more clock to its full width than
 * gathers and divisions gain from it. */
#ifndef YOKE_BATCH_BITS
#ifdef __AVX512VBMI__
#define YOKE_BATCH_BITS 512
#else
#define YOKE_BATCH_BITS 256
#endif
#endif

/* A vector is made of blocks of 16 bytes. Shuffles within blocks are the cheapest. */
#if defined __AVX512F__ && YOKE_BATCH_BITS >= 512
#define YOKE_BLOCKS 4
#define YOKE_EACH_BLOCK(F, x) F(0, x), F(1, x), F(2, x), F(3, x)
#elif defined __AVX__ && YOKE_BATCH_BITS >= 256
#define YOKE_BLOCKS 2
#define YOKE_EACH_BLOCK(F, x) F(0, x), F(1, x)
#else
#define YOKE_BLOCKS 1
#define YOKE_EACH_BLOCK(F, x) F(0, x)
#endif

#define YOKE_VECTOR_BYTES (16 * YOKE_BLOCKS)

/* Of one component in a batch: a vector, or two of the shortest. */
#define YOKE_BATCH_BYTES (YOKE_BLOCKS == 1 && YOKE_BATCH_BITS > 128 ? 32 : YOKE_VECTOR_BYTES)

#define YOKE_VECTOR(T, bytes) \
    T __attribute__((__vector_size__(bytes), __aligned__(4), __may_alias__))

/* Values of every type move as these. */
typedef YOKE_VECTOR(double, YOKE_VECTOR_BYTES) yoke_vector;
typedef YOKE_VECTOR(float, YOKE_VECTOR_BYTES) yoke_narrows;
typedef YOKE_VECTOR(long, YOKE_VECTOR_BYTES) yoke_vector_order;
typedef YOKE_VECTOR(int, YOKE_VECTOR_BYTES) yoke_narrows_order;
typedef YOKE_VECTOR(double, 32) yoke_two_blocks;
typedef YOKE_VECTOR(double, 16) yoke_block;
typedef YOKE_VECTOR(float, 16) yoke_narrow_block;
typedef double __attribute__((__aligned__(4), __may_alias__)) yoke_wide;
typedef float __attribute__((__may_alias__)) yoke_narrow;

#ifdef __clang__
#define YOKE_SHUFFLE(V, a, b, F, x) \
    (yoke_vector) __builtin_shufflevector((V)(a), (V)(b), YOKE_EACH_BLOCK(F, x))
#else
#define YOKE_SHUFFLE(V, a, b, F, x) \
    (yoke_vector) __builtin_shuffle((V)(a), (V)(b), (V##_order){YOKE_EACH_BLOCK(F, x)})
#endif

/* Where block `i` of a shuffle's first or second result comes from. To unzip two lists is to take
 * their even items and their odd ones, and to zip is the reverse. */
#define YOKE_UNZIP_WIDE(i, half) 2 * i + half, 2 * (i + YOKE_BLOCKS) + half
#define YOKE_UNZIP_NARROW(i, half) \
    4 * i + half, 4 * i + half + 2, 4 * (i + YOKE_BLOCKS) + half, 4 * (i + YOKE_BLOCKS) + half + 2
#define YOKE_BLOCK(i) 2 * (i), 2 * (i) + 1
#define YOKE_UNZIP_BLOCKS(i, half) YOKE_BLOCK(2 * i + half)
#define YOKE_ZIP_BLOCKS(i, half) YOKE_BLOCK(i % 2 * YOKE_BLOCKS + (i + half * YOKE_BLOCKS) / 2)

/* Shuffles 1, 2 or 4 vectors. To unzip four twice over is to transpose them. */
#define YOKE_DEFINE_SHUFFLE(name, V, F)                          \
    YOKE_INLINE void yoke_##name(yoke_vector *v, int count)      \
    {                                                            \
        if (count == 1)                                          \
            return;                                              \
        const yoke_vector a = YOKE_SHUFFLE(V, v[0], v[1], F, 0); \
        const yoke_vector b = YOKE_SHUFFLE(V, v[0], v[1], F, 1); \
        v[0] = a, v[1] = b;                                      \
        if (count == 2)                                          \
            return;                                              \
        const yoke_vector c = YOKE_SHUFFLE(V, v[2], v[3], F, 0); \
        const yoke_vector d = YOKE_SHUFFLE(V, v[2], v[3], F, 1); \
        v[0] = YOKE_SHUFFLE(V, a, c, F, 0);                      \
        v[1] = YOKE_SHUFFLE(V, b, d, F, 0);                      \
        v[2] = YOKE_SHUFFLE(V, a, c, F, 1);                      \
        v[3] = YOKE_SHUFFLE(V, b, d, F, 1);                      \
    }

YOKE_DEFINE_SHUFFLE(unzip_wide, yoke_vector, YOKE_UNZIP_WIDE)
YOKE_DEFINE_SHUFFLE(unzip_narrow, yoke_narrows, YOKE_UNZIP_NARROW)
YOKE_DEFINE_SHUFFLE(unzip_blocks, yoke_vector, YOKE_UNZIP_BLOCKS)
YOKE_DEFINE_SHUFFLE(zip_blocks, yoke_vector, YOKE_ZIP_BLOCKS)

/* Inserting from memory leaves the shuffle unit free, but gcc must be told to. */
#if YOKE_BLOCKS > 1
YOKE_INLINE yoke_two_blocks yoke_join_blocks(yoke_block low, yoke_block high)
{
#ifdef __clang__
    return __builtin_shufflevector(low, high, 0, 1, 2, 3);
#else
    return __builtin_ia32_vinsertf128_pd256(__builtin_ia32_pd256_pd(low), high, 1);
#endif
}
#endif

#if YOKE_BLOCKS > 2
YOKE_INLINE yoke_vector yoke_join_halves(yoke_two_blocks low, yoke_two_blocks high)
{
#ifdef __clang__
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    const yoke_vector wide = __builtin_ia32_pd512_256pd(low);
    return __builtin_ia32_insertf64x4_mask(wide, high, 1, wide, (unsigned char)-1);
#endif
}
#endif

YOKE_INLINE yoke_vector yoke_join(const yoke_block *b)
{
#if YOKE_BLOCKS == 1
    return b[0];
#elif YOKE_BLOCKS == 2
    return yoke_join_blocks(b[0], b[1]);
#else
    return yoke_join_halves(yoke_join_blocks(b[0], b[1]), yoke_join_blocks(b[2], b[3]));
#endif
}
