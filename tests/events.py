"""A few lines of decoder that owe nothing to the program, for tests that look at event headers."""

import struct
from typing import NamedTuple

QUERY, STOP, ROTATE, FORMAT, XID, TABLE_MAP, INCIDENT = 2, 3, 4, 15, 16, 19, 26
WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS, GTID, PREVIOUS_GTIDS = 30, 31, 32, 33, 35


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
