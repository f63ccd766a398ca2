"""Run statements on the sessions of a real server, one after another, and tell when one blocks."""

import re
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import pymysql
from real_server import Connection, Server


@dataclass
class Step:
    """A statement, and how it ends: `fails` is an error number or 0."""

    sql: str
    session: str = "main"
    fails: int = 0
    waits: bool = False
    message: str = ""


def execute(connection: Connection, step: Step, clock: float) -> None:
    with connection.cursor() as cursor:
        try:
            cursor.execute(f"SET TIMESTAMP={clock:.6f}")
            cursor.execute(step.sql.strip().removesuffix(";").encode(errors="surrogateescape"))  # type: ignore[call-overload]
            while cursor.nextset():
                pass
        except pymysql.MySQLError as error:
            step.fails, step.message = error.args[0], str(error)


class Player:
    def __init__(self, server: Server, database: str, logged: bool = True) -> None:
        self.server, self.database, self.logged = server, database, logged
        self.sessions: dict[str, Connection] = {}
        self.blocked: dict[str, Future[None]] = {}
        self._watcher = server.connect(raw=True)
        self._pool = ThreadPoolExecutor(max_workers=256)
        self._file = b""
        if server.mariadb:
            self._await_checkpoint()

    def run(self, sql: str, session: str, clock: float) -> Step:
        """Returns when each session is idle or blocked. A step that waits gets its `fails` when it ends."""
        if session in self.blocked:
            self.blocked.pop(session).result(timeout=60)
        if session not in self.sessions:
            self.sessions[session] = self.server.connect(self.database, raw=True)
            if not self.logged:
                self.sessions[session].query("SET sql_log_bin=0")
        step = Step(sql, session)
        self.blocked[session] = self._pool.submit(execute, self.sessions[session], step, clock)
        self._settle()
        step.waits = session in self.blocked
        if self.server.mariadb:
            self._await_checkpoint()
        return step

    def _await_checkpoint(self) -> None:
        """Until MariaDB has checkpointed a new file, which takes up to a second, a further one would name the old."""
        deadline = time.monotonic() + 2
        with self._watcher.cursor() as cursor:
            cursor.execute("SHOW MASTER STATUS")
            name = cursor.fetchall()[0][0]
            rotated, self._file = self._file not in (b"", name), name
            while rotated and time.monotonic() < deadline:
                cursor.execute("SHOW BINLOG EVENTS IN %s", name.decode())
                if any(row[2] == b"Binlog_checkpoint" and row[5] == name for row in cursor):
                    return
                time.sleep(0.02)

    def _settle(self) -> None:
        """Two looks in a row must agree, because a waiter takes a moment to wake."""
        looks = 0
        while self.blocked and looks < 2:
            wait(self.blocked.values(), timeout=0.02)
            for name in [name for name, future in self.blocked.items() if future.done()]:
                self.blocked.pop(name).result()
                looks = 0
            looks = looks + 1 if self.blocked and self._count_waiters() >= len(self.blocked) else 0

    def _count_waiters(self) -> int:
        with self._watcher.cursor() as cursor:
            cursor.execute("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'")
            in_engine = int(cursor.fetchall()[0][1])
            # That counter leaves out InnoDB's table locks, such as an ALTER of a foreign key's parent waits for.
            cursor.execute("SHOW ENGINE INNODB STATUS")
            in_engine += len(re.findall(rb"TO BE GRANTED:\nTABLE LOCK ", cursor.fetchall()[0][2]))
            cursor.execute("SHOW PROCESSLIST")
            return in_engine + sum(bool(re.match(rb"Waiting for .*(lock|flush)", row[6] or b"")) for row in cursor)

    def __enter__(self) -> "Player":
        return self

    def __exit__(self, *_: object) -> None:
        if self.server.process.poll() is None:
            for name in self.blocked:
                self._watcher.query(f"KILL {self.sessions[name].thread_id()}")  # type: ignore[no-untyped-call]
        self._pool.shutdown()
        for connection in [self._watcher, *self.sessions.values()]:
            if connection.open:
                connection.close()
