"""Taking a log apart into events and putting it together again, to make faults with good checksums."""

import struct
import zlib

QUERY, STOP, ROTATE, FORMAT, XID, TABLE_MAP, INCIDENT = 2, 3, 4, 15, 16, 19, 26
WRITE_ROWS, GTID, PREVIOUS_GTIDS = 30, 33, 35
BODY = 19


def split(data):
    """The events of a log with checksums, without those."""
    events, at = [], 4
    while at < len(data):
        (size,) = struct.unpack_from("<I", data, at + 9)
        events.append(bytearray(data[at : at + size - 4]))
        at += size
    return events


def seal(event):
    return bytes(event) + struct.pack("<I", zlib.crc32(event))


def join(events, shift=lambda event: 0):
    """A log with true sizes and checksums, and with positions that are off by `shift`."""
    data = b"\xfebin"
    for event in events:
        event = bytearray(event)
        struct.pack_into("<II", event, 9, len(event) + 4, len(data) + len(event) + 4 + shift(event))
        data += seal(event)
    return data


def event_of(kind, body=b"", flags=0):
    return bytearray(struct.pack("<IBIIIH", 1704067200, kind, 1, 0, 0, flags) + body)


def indexes(events, kind):
    return [index for index, event in enumerate(events) if event[4] == kind]
