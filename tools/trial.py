"""One scenario of the differential tester: played on a server that is used again and again, then judged."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import pymysql
from check_scenario import build
from player import Player, Step
from random_scenario.author import Run
from random_scenario.settings import assignment
from real_server import Server
from record import moment
from same_binlog import Different, compare

# A server that has never committed has another logical clock. After this step a used one is as good as new.
FIRST_STEP = "CREATE DATABASE IF NOT EXISTS test"
# Any other message with which a build stops names something that is not supported.
DISAGREEMENT = re.compile(r"error \d{4}|the step says|waits|--verify")


class Stuck(Exception):
    """No COMMIT releases a statement that waits."""


@dataclass
class Part:
    """`setup` or `steps`."""

    asked: list[Step] = field(default_factory=list)
    played: list[Step] = field(default_factory=list)  # also the commits that released a waiter


@dataclass
class Trial:
    version: str
    startup: dict[str, str]
    settings: dict[str, str]
    start: str
    setup: Part = field(default_factory=Part)
    steps: Part = field(default_factory=Part)

    def text(self) -> str:
        settings = {"version": self.version} | self.startup | self.settings
        lines = ["server:", *(f"  {name}: {json.dumps(value)}" for name, value in settings.items())]
        lines += [f"start: {self.start}", "end: open"]
        for name, part in (("setup", self.setup), ("steps", self.steps)):
            lines += [f"{name}:", *map(step_text, part.played)] if part.played else []
        return "\n".join(lines) + "\n"


def step_text(step: Step) -> str:
    keys = [f"session: {step.session}"] * (step.session != "main")
    keys += [f"fails: {step.fails}"] * bool(step.fails) + ["waits: true"] * step.waits
    if re.search(r'[\\"]', step.sql):
        return "  - " + "\n    ".join([*keys, f"sql: |-\n      {step.sql}"])
    return f'  - {{{", ".join(keys)}, sql: "{step.sql}"}}' if keys else f'  - "{step.sql}"'


@contextmanager
def global_settings_of(server: Server, settings: dict[str, str]) -> Iterator[None]:
    with server.connect() as connection:
        for name, value in settings.items():
            connection.query(f"SET @{name} = @@GLOBAL.{name}, GLOBAL {assignment(name, value)}")
        try:
            yield
        finally:
            for name in settings:
                connection.query(f"SET GLOBAL {name} = @{name}")


def runner(player: Player, part: Part, start: float) -> Run:
    def play(sql: str, session: str) -> Step:
        part.played.append(player.run(sql, session, start + player.logged * (len(part.played) + 1)))
        return part.played[-1]

    def run(sql: str, session: str) -> Step:
        part.asked.append(step := play(sql, session))
        for other in list(player.sessions):
            if player.blocked and other != session:
                play("COMMIT" if len(sql) % 4 else "ROLLBACK", other)
        if player.blocked:
            raise Stuck(sql)
        return step

    return run


def roll_back_prepared(server: Server) -> None:
    with server.connect() as connection, connection.cursor() as cursor:
        cursor.execute("XA RECOVER")
        for format_id, split, _, data in cursor.fetchall():
            xid = data if isinstance(data, bytes) else data.encode()
            with suppress(pymysql.OperationalError):  # MariaDB reports that one without changes is gone
                connection.query(f"XA ROLLBACK x'{xid[:split].hex()}', x'{xid[split:].hex()}', {format_id}")


def play(server: Server, trial: Trial, setup: Callable[[Run], None], steps: Callable[[Run], None], out: Path) -> None:
    """Fills in the trial's parts, and leaves it in `out` as a recording."""
    roll_back_prepared(server)
    with global_settings_of(server, trial.settings):
        server.reset()
        with Player(server, "test", logged=False) as player:
            setup(runner(player, trial.setup, moment(trial.start)))
        with Player(server, "test") as player:
            run = runner(player, trial.steps, moment(trial.start))
            run(FIRST_STEP, "main")
            trial.steps.asked.clear()
            steps(run)
            server.copy_logs(out / trial.version)
    (out / "scenario.yaml").write_text(trial.text())


def judge(program: Path, case: Path, version: str, out: Path) -> tuple[str, str]:
    """The verdict on a recording, `same`, `refused` or `different`, and the reason."""
    built = build(program, case / "scenario.yaml", version, out)
    if built.returncode:
        refused = built.returncode == 1 and not DISAGREEMENT.search(built.stderr)
        return "refused" if refused else "different", built.stderr.strip() or f"status {built.returncode}"
    try:
        compare(case / version, out)
    except Different as difference:
        return "different", str(difference)
    return "same", ""
