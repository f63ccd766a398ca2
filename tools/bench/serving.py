"""`serve` beside a real server. Both listen on loopback, and the same client drains both."""

import shutil
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pymysql
from real_server import Server, on_loopback

from . import baseline, inputs
from .runner import Runner, best_of, log_bytes
from .table import Row, Table, Target

TABLE = Table("serving")
HOST = "127.0.0.1"
COM_BINLOG_DUMP = 0x12
STOP_AT_END = 1


@contextmanager
def serve(runner: Runner, source: Path) -> Iterator[tuple[int, int]]:
    """Gives the port and the process id."""
    command = [str(runner.program), "serve", str(source), "--port", "0", "--no-password"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield int(process.stdout.readline().rpartition(":")[2]), process.pid
        finally:
            process.terminate()


@contextmanager
def real_source(log: Path) -> Iterator[int]:
    """Gives the port of a real server that has the log as its own."""
    with Server(baseline.VERSION, on_loopback() | {"max_connections": "300"}) as server:
        server.stop()
        shutil.copytree(log, server.data, dirs_exist_ok=True)
        server.start()
        yield int(server.settings["port"])


def log_in(port: int) -> pymysql.Connection:
    return pymysql.connect(host=HOST, port=port, user="root")


def drain_seconds(runner: Runner, port: int, size: int, clients: int) -> float:
    """Clients log in here, and then `drain` asks for the log on each of their sockets."""
    request = struct.pack("<BIHI", COM_BINLOG_DUMP, 4, STOP_AT_END, 0) + b"mysql-bin.000001"
    with ExitStack() as stack:
        sockets = []
        for _ in range(clients):
            connection = stack.enter_context(log_in(port))
            connection.query("SET @source_binlog_checksum = 'CRC32'")
            sockets.append(vars(connection)["_sock"])
        numbers = [each.fileno() for each in sockets]
        command = [str(runner.helpers / "drain"), *map(str, numbers)]
        start = time.perf_counter()
        for each in sockets:
            each.sendall(struct.pack("<I", len(request)) + request)
        received = int(subprocess.run(command, pass_fds=numbers, check=True, stdout=subprocess.PIPE).stdout)
        seconds = time.perf_counter() - start
    if received < size * clients:
        raise RuntimeError(f"{clients} clients got {received} bytes of a log of {size}")
    return seconds


def drain_rate(runner: Runner, port: int, log: Path, clients: int = 1) -> float:
    return log_bytes(log) * clients / best_of(lambda: drain_seconds(runner, port, log_bytes(log), clients))


@TABLE.add
def ready(runner: Runner) -> Iterator[Row]:
    residents = []

    def once() -> float:
        start = time.perf_counter()
        with serve(runner, inputs.TEN_STEPS) as (port, pid), log_in(port):
            seconds = time.perf_counter() - start
            residents.append(baseline.peak_resident(pid))
        return seconds

    seconds, resident = baseline.start_up()
    yield Target(100).times("From launch to a login", best_of(once), "mysqld", seconds)
    yield Target(30).sizes("... its memory", max(residents), "mysqld", resident)


@TABLE.add
def streaming(runner: Runner) -> Iterator[Row]:
    for work, name, size, clients in (
        ("Small events", "small", 100, 1),
        ("8 KB events", "bulk", 100, 1),
        ("200 clients", "mixed", 10, 200),
    ):
        log = runner.log_of(inputs.stock(runner, name, size))
        with real_source(log) as port:
            theirs = drain_rate(runner, port, log, clients)
        with serve(runner, log) as (port, _):
            ours = drain_rate(runner, port, log, clients)
        yield Target(2).rates(work, ours, "mysqld", theirs)
