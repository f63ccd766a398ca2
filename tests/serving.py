"""Starting `serve`, and the client's side of a dump."""

import contextlib
import struct
import subprocess
import uuid
from pathlib import Path

import pymysql
from events import GTID
from harness import PROGRAM


class Served:
    def __init__(self, process, log):
        self.process, self.log = process, log
        line = process.stdout.readline()
        assert line.startswith("ready on "), log.read_text()
        self.port = int(line.rsplit(":", 1)[1])

    def connect(self, **options):
        defaults = {"user": "root", "autocommit": True, "read_timeout": 20, "ssl_disabled": "ssl" not in options}
        return pymysql.connect(host="127.0.0.1", port=self.port, **defaults | options)

    def rows(self, sql, **options):
        with self.connect(**options) as connection:
            return rows(connection, sql)

    def dump(self, file="", position=4, gtids=None, blocking=False, server_id=100, flags=0, before=()):
        """Ask for a dump, by position or by {uuid: last number}, and return an iterator of its events."""
        connection = self.connect()
        for sql in ("SET @master_binlog_checksum = @@global.binlog_checksum", *before):
            connection.query(sql)
        flags |= not blocking
        if gtids is None:
            connection._execute_command(0x12, struct.pack("<IHI", position, flags, server_id) + file.encode())
        else:
            encoded = struct.pack("<Q", len(gtids)) + b"".join(
                uuid.UUID(source).bytes + struct.pack("<QQQ", 1, 1, last + 1) for source, last in gtids.items()
            )
            connection._execute_command(0x1E, struct.pack("<HIIQI", flags, server_id, 0, 4, len(encoded)) + encoded)
        return Stream(connection)


class Stream:
    def __init__(self, connection):
        self.connection = connection

    def __iter__(self):
        return self

    def __next__(self):
        packet = self.connection._read_packet()
        if packet.is_eof_packet():
            raise StopIteration
        return packet.get_all_data()[1:]

    def until_error(self):
        """The events that came, and the error that ended them."""
        events = []
        try:
            for event in self:
                events.append(event)
        except pymysql.MySQLError as error:
            return events, error.args
        raise AssertionError("the stream ended well")


def rows(connection, sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())


def gtid_numbers(events):
    return [struct.unpack_from("<Q", event, 36)[0] for event in events if event[4] == GTID]


@contextlib.contextmanager
def serve(folder, scenario, *args, **options):
    """Serve a scenario's text or a path, and insist on a clean stop at the end."""
    if not isinstance(scenario, Path):
        (folder / "served.yaml").write_text(scenario)
        scenario = folder / "served.yaml"
    log = folder / "serve.log"
    command = [PROGRAM, "serve", scenario, "--port", "0", *map(str, args)]
    with log.open("w") as errors:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, **options)
    try:
        yield Served(process, log)
    finally:
        process.terminate()
        status = process.wait(20)
        process.stdout.close()
        print(log.read_text())
    assert status == 0
