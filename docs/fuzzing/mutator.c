/*
 * mkbinlog's mutator, under the names that fuzzers look for.
 *
 * libFuzzer:  clang -fsanitize=fuzzer harness.c mutator.c $(pkg-config --cflags --libs mkbinlog)
 * AFL++:      cc -shared -fPIC -o mutator.so mutator.c $(pkg-config --cflags --libs mkbinlog)
 *             AFL_CUSTOM_MUTATOR_LIBRARY=./mutator.so afl-fuzz ...
 */
#include <mkbinlog/fuzz.h>
#include <stdlib.h>
#include <string.h>

/* libFuzzer's own mutator knows the dictionary, and what the program compares its input with. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most) __attribute__((weak));

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed);
void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t most);
void afl_custom_deinit(void *state);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mkb_mutate(data, size, most, seed, LLVMFuzzerMutate);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed)
{
    size_t size = first_size < most ? first_size : most;

    memcpy(out, first, size);
    /* libFuzzer asks for this as often as for a mutation, which finds more. */
    if (seed % 8)
        return LLVMFuzzerCustomMutator(out, size, most, seed);
    return mkb_cross_over(out, size, most, seed, (struct mkb_slice){second, second_size});
}

struct afl_mutator {
    uint64_t seed;
    uint8_t *out;
};

void *afl_custom_init(void *afl, unsigned seed)
{
    struct afl_mutator *mutator = calloc(1, sizeof *mutator);

    (void)afl;
    if (mutator)
        mutator->seed = (uint64_t)seed << 32;
    return mutator;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t most)
{
    struct afl_mutator *mutator = state;
    uint8_t *room = realloc(mutator->out, most);

    *out = room;
    if (!room)
        return 0;
    mutator->out = room;
    return LLVMFuzzerCustomCrossOver(data, size, other, other ? other_size : 0, room, most,
                                     (unsigned)(mutator->seed++ * 0x9e3779b97f4a7c15 >> 32));
}

void afl_custom_deinit(void *state)
{
    struct afl_mutator *mutator = state;

    free(mutator->out);
    free(mutator);
}
