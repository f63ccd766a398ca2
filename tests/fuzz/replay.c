/* Gives each named file to a fuzz target once, without libFuzzer. */
#include "scenario/source.h"
#include "target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct mkb_buf input = {0};
        struct mkb_error err = {0};

        fprintf(stderr, "%s\n", argv[i]);
        insist(mkb_source_load(argv[i], 1 << 24, &input, &err), err.message);

        /* Of the exact size, so that a sanitizer sees a read past its end. */
        uint8_t *exact = realloc(input.data, MKB_MAX(input.size, 1));

        insist(exact, "out of memory");
        LLVMFuzzerTestOneInput(exact, input.size);
        free(exact);
    }
    return 0;
}
