/* Bytes as YAML scalars that mkb_yaml_bytes reads back, inside [ ] and { } too. */
#ifndef MKB_IMPORT_YAML_OUT_H
#define MKB_IMPORT_YAML_OUT_H

#include "base/buf.h"

/* x'00ff' */
void mkb_put_yaml_hex(struct mkb_buf *out, struct mkb_slice bytes);

/* In quotes. `text` is UTF-8. */
void mkb_put_yaml_string(struct mkb_buf *out, struct mkb_slice text);

/* Whether bytes are UTF-8 with no control character other than white space. */
bool mkb_reads_as_text(struct mkb_slice bytes);

/* Bare if it is plain words, else in quotes if it reads as text, else in hex. */
void mkb_put_yaml_bytes(struct mkb_buf *out, struct mkb_slice bytes);

/* Any UTF-8, bare if it is plain words. */
void mkb_put_yaml_name(struct mkb_buf *out, struct mkb_slice text);

/* ", name: " */
void mkb_put_yaml_key(struct mkb_buf *out, const char *name);

#endif
