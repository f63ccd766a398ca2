#include "dialect/charset_pins.h"

#include <iconv.h>

#include "dialect/charset_codes.h"

_Static_assert(MKB_CHARSET_COUNT <= MKB_COUNT((struct mkb_charset_pins){0}.open), "too few pins");

static void open_module(struct mkb_charset_pins *pins, const struct mkb_charset *charset)
{
    iconv_t *pin = &pins->open[charset - mkb_charsets];

    if (!*pin)
        *pin = iconv_open("UCS-4", charset->iconv_name);
    if ((intptr_t)*pin == -1)
        *pin = NULL;
}

void mkb_charset_pin(struct mkb_charset_pins *pins, const struct mkb_collation *collation)
{
    if (!collation || !*collation->charset->iconv_name)
        return;
    /* One module alone is never unloaded, and may never be needed. */
    if (!pins->first)
        pins->first = collation->charset;
    if (collation->charset != pins->first) {
        open_module(pins, pins->first);
        open_module(pins, collation->charset);
    }
}

void mkb_charset_pins_free(struct mkb_charset_pins *pins)
{
    for (size_t i = 0; i < MKB_CHARSET_COUNT; i++) {
        if (pins->open[i])
            iconv_close(pins->open[i]);
    }
    *pins = (struct mkb_charset_pins){0};
}
