/*
 * Seeded, counter-based randomness in integers only, so that every machine draws the same values.
 * Changing a function here changes users' generated logs.
 */
#ifndef MKB_BASE_RANDOM_H
#define MKB_BASE_RANDOM_H

#include <stdint.h>

#define MKB_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* SplitMix64's finaliser: a bijection in which each bit of the result depends on all of `x`. */
static inline uint64_t mkb_mix64(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* The draw at `index` of the stream `seed`; also the seed of an independent stream. */
static inline uint64_t mkb_draw_at(uint64_t seed, uint64_t index)
{
    return mkb_mix64(seed + (index + 1) * MKB_GOLDEN_RATIO);
}

/* Maps a draw onto [0, bound). */
static inline uint64_t mkb_below(uint64_t draw, uint64_t bound)
{
    return (uint64_t)((__uint128_t)draw * bound >> 64);
}

/* One stream, read in order. */
struct mkb_random {
    uint64_t seed, drawn;
};

static inline uint64_t mkb_random_next(struct mkb_random *random)
{
    return mkb_draw_at(random->seed, random->drawn++);
}

static inline uint64_t mkb_random_below(struct mkb_random *random, uint64_t bound)
{
    return mkb_below(mkb_random_next(random), bound);
}

#endif
