#include "base/base64.h"

#include <openssl/evp.h>

enum {
    BYTES_PER_LINE = 57
};

void mkb_put_base64(struct mkb_buf *out, struct mkb_slice bytes, const char *line_break)
{
    uint8_t line[BYTES_PER_LINE / 3 * 4 + 1];

    for (size_t done = 0; done < bytes.size; done += BYTES_PER_LINE) {
        int size = EVP_EncodeBlock(line, bytes.data + done,
                                   (int)MKB_MIN(bytes.size - done, BYTES_PER_LINE));

        mkb_put_text(out, done ? line_break : "");
        mkb_put_bytes(out, line, (size_t)size);
    }
}
