"""A log's events, taken apart and put together again by a few lines that owe nothing to the program."""

import struct
import zlib
from typing import NamedTuple

QUERY, STOP, ROTATE, FORMAT, XID, TABLE_MAP, INCIDENT = 2, 3, 4, 15, 16, 19, 26
WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS, GTID, PREVIOUS_GTIDS = 30, 31, 32, 33, 35
HEARTBEAT, HEARTBEAT_V2 = 27, 41
BODY = 19


class Event(NamedTuple):
    time: int
    type: int
    server_id: int
    size: int
    end: int
    flags: int
    body: bytes
    crc: int

    def number(self, offset, size):
        return int.from_bytes(self.body[offset : offset + size], "little")


def events(path):
    """The whole events of a log that has checksums."""
    data, at, found = path.read_bytes(), 4, []
    while at + 19 <= len(data):
        header = struct.unpack_from("<IBIIIH", data, at)
        end = at + header[3]
        if end > len(data):
            break
        found.append(Event(*header, data[at + 19 : end - 4], int.from_bytes(data[end - 4 : end], "little")))
        at = end
    return found


def of_type(kind, path):
    return [event for event in events(path) if event.type == kind]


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
