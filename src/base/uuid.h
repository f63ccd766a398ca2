/* UUIDs as text. */
#ifndef MKB_BASE_UUID_H
#define MKB_BASE_UUID_H

#include "base/buf.h"

enum {
    MKB_UUID_SIZE = 16
};

/* 32 hex digits in any letter case, with the usual four dashes or with none. */
bool mkb_parse_uuid(struct mkb_slice text, uint8_t uuid[MKB_UUID_SIZE]);
void mkb_put_uuid(struct mkb_buf *out, const uint8_t uuid[MKB_UUID_SIZE]);

#endif
