/* The copy kernel, for what the copy engine can't express, and one that stores its parameter. */

YOKE_INLINE long yoke_find(const yoke_view &view, long i, long j, long k)
{
    const long position =
        view.list ? ((const long *)view.list)[k]
                  : view.first + i * view.stride[0] + j * view.stride[1] + k * view.stride[2];
    return (position >> view.bits) * view.tile + (position & ((1 << view.bits) - 1));
}

template <class T> YOKE_INLINE void yoke_move_value(const yoke_move &move, long i, long j, long n)
{
    /* Interleaved rows fit a staging slot, and so 32 bits. */
    const long k = move.interleaves ? (unsigned)n / move.dim : n;
    const int first = move.interleaves ? (unsigned)n % move.dim : 0;
    const T *from = (const T *)move.from.address + yoke_find(move.from, i, j, k);
    T *to = (T *)move.to.address + yoke_find(move.to, i, j, k);
#pragma unroll 1
    for (int c = first; c < (move.interleaves ? first + 1 : move.dim); c++)
        to[c * move.to.component] = from[c * move.from.component];
}

template <class T> YOKE_INLINE void yoke_move_all(const yoke_move &move)
{
    typedef long yoke_int;
    const long width = move.count[2] * (move.interleaves ? move.dim : 1);
    YOKE_STRIDE (plane, 0, 1, move.count[0])
        YOKE_STRIDE (row, 1, 1, move.count[1])
            YOKE_STRIDE (column, 2, 1, width) {
                const long i = yoke_first<0, 1>(plane, 0), j = yoke_first<1, 1>(row, 0),
                           n = yoke_first<2, 1>(column, 0);
                if (i < move.count[0] && j < move.count[1] && n < width)
                    yoke_move_value<T>(move, i, j, n);
            }
}

extern "C" __global__ void yoke_move_4(const yoke_move move)
{
    yoke_move_all<int>(move);
}

extern "C" __global__ void yoke_move_8(const yoke_move move)
{
    yoke_move_all<long>(move);
}

extern "C" __global__ void yoke_post(unsigned *to, const yoke_words posted)
{
    to[threadIdx.x] = posted.words[threadIdx.x];
}
