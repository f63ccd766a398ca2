#include "binlog/diagnosis.h"

bool mkb_diagnose_magic(struct mkb_slice start, struct mkb_error *err)
{
    static const char re_encoded[] = "it was re-encoded as text; copy it again as binary";
    static const struct {
        const char *start, *cause;
    } look_alikes[] = {
        {"\x1f\x8b", "it is compressed with gzip; pipe it through zcat and read -"},
        {"\x28\xb5\x2f\xfd", "it is compressed with zstd; pipe it through zstdcat and read -"},
        {"\xfd\x37zXZ", "it is compressed with xz; pipe it through xzcat and read -"},
        {"BZh", "it is compressed with bzip2; pipe it through bzcat and read -"},
        {"PK\3\4", "it is a zip archive; unpack it first"},
        {"\xc3\xbe\x62in", re_encoded},
        {"\xef\xbf\xbd\x62in", re_encoded},
        {"\xef\xbb\xbf\xc3\xbe\x62in", re_encoded},
        {"?bin", re_encoded},
        {"\xff\xfe", re_encoded},
        {"# The proper term", "it is mysqlbinlog's text; give the file that that was made from"},
        {"/*!50530", "it is mysqlbinlog's text; give the file that that was made from"},
        {"/*M!999999", "it is mysqlbinlog's text; give the file that that was made from"},
    };
    const char *cause = "it does not start with the bytes fe 62 69 6e";

    if (mkb_slice_starts_with(start, MKB_LITERAL("\xfd\x62in")))
        return mkb_refuse(err, "this log is encrypted (binlog_encryption); fetch a plain copy with "
                               "mysqlbinlog --read-from-remote-server --raw");
    if (!start.size)
        cause = "it is empty";
    for (size_t i = 0; i < MKB_COUNT(look_alikes); i++) {
        if (mkb_slice_starts_with(start, mkb_slice_text(look_alikes[i].start)))
            cause = look_alikes[i].cause;
    }
    return mkb_fail(err, MKB_CORRUPT, "this is not a binary log: %s", cause);
}

bool mkb_diagnose_frame(struct mkb_slice bytes, uint64_t bytes_left,
                        const struct mkb_log_file *file, struct mkb_error *err)
{
    static const uint8_t zeros[MKB_HEADER_SIZE];
    const char *why = file->in_use ? " (it is in use: its server is running, or has crashed)" : "";
    struct mkb_header header;

    if (memcmp(bytes.data, zeros, MKB_MIN(bytes.size, sizeof zeros)) == 0)
        return mkb_fail(err, MKB_CORRUPT, "zeros are here in place of an event%s", why);
    if (mkb_slice_starts_with(bytes, MKB_LITERAL(MKB_MAGIC)))
        return mkb_fail(err, MKB_CORRUPT, "another log starts here: two files were joined");
    if (bytes.size < MKB_HEADER_SIZE)
        return mkb_fail(err, MKB_CORRUPT, "the file is cut %zu bytes into an event's header%s",
                        bytes.size, why);
    header = mkb_header_load(bytes.data);
    if (header.size <= bytes_left)
        return mkb_fail(err, MKB_CORRUPT, "%s event: a size of %" PRIu32 " bytes is impossible",
                        mkb_event_type_name(header.type), header.size);
    return mkb_fail(err, MKB_CORRUPT,
                    "%s event of %" PRIu32 " bytes has only %" PRIu64
                    ": its size is wrong, or the file is cut%s",
                    mkb_event_type_name(header.type), header.size, bytes_left, why);
}

bool mkb_diagnose_checksum(struct mkb_slice event, struct mkb_error *err)
{
    struct mkb_header header = mkb_header_load(event.data);
    /* Every format description lists three sizes of 10, which is a line feed. */
    bool is_text_copy = header.type == MKB_EVENT_FORMAT_DESCRIPTION &&
                        memmem(event.data, event.size, "\r\n\r\n\r\n", 6);

    if (mkb_slice_starts_with(event, MKB_LITERAL(MKB_MAGIC)))
        return mkb_fail(err, MKB_CORRUPT, "another log starts here: two files were joined");
    return mkb_fail(err, MKB_CORRUPT,
                    "%s event: its checksum is %08" PRIx64 ", but its bytes give %08" PRIx32 "%s",
                    mkb_event_type_name(header.type),
                    mkb_load_le(event.data + event.size - MKB_CHECKSUM_SIZE, 4),
                    mkb_event_checksum(event.data, event.size),
                    is_text_copy ? "; the file was copied in text mode, so copy it again as binary"
                                 : "");
}
