/*
 * glibc unloads a character set's iconv module once others have been closed a few times, and
 * loading it again takes a thousand times as long as converting a value. Pins keep the modules of
 * columns loaded. A zeroed struct has none.
 */
#ifndef MKB_DIALECT_CHARSET_PINS_H
#define MKB_DIALECT_CHARSET_PINS_H

#include "dialect/charset.h"

struct mkb_charset_pins {
    const struct mkb_charset *first;
    void *open[64]; /* by set */
};

/* `collation` may be NULL. A failure is left for a conversion to report. */
void mkb_charset_pin(struct mkb_charset_pins *pins, const struct mkb_collation *collation);
void mkb_charset_pins_free(struct mkb_charset_pins *pins);

#endif
