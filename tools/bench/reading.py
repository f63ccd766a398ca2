"""Reading logs, beside mysqlbinlog and go-mysql."""

from collections.abc import Iterator, Sequence

from real_server import program

from . import baseline, inputs
from .runner import Runner, Word
from .table import Row, Table, Target

TABLE = Table("reading")


def compare(
    runner: Runner, target: Target, work: str, ours: Sequence[Word], yardstick: str, theirs: Sequence[Word]
) -> Iterator[Row]:
    for what, log in inputs.large_logs(runner).items():
        our_rate, their_rate = (log.stat().st_size / runner.cost(*words, log).seconds for words in (ours, theirs))
        yield target.rates(f"{work}, {what}", our_rate, yardstick, their_rate)


def mysqlbinlog(*options: str) -> list[str]:
    return [program(baseline.VERSION, "mysqlbinlog"), "--no-defaults", "--verify-binlog-checksum", *options]


@TABLE.add
def verify(runner: Runner) -> Iterator[Row]:
    yield from compare(runner, Target(10, 20), "`verify`", [runner.program, "verify"], "mysqlbinlog", mysqlbinlog())


@TABLE.add
def text(runner: Runner) -> Iterator[Row]:
    ours = (runner.program, "dump", "--format", "mysqlbinlog")
    theirs = mysqlbinlog("-vv", "--base64-output=decode-rows")
    yield from compare(runner, Target(5, 10), "`dump -f mysqlbinlog`", ours, "mysqlbinlog -vv", theirs)


@TABLE.add
def go_mysql(runner: Runner) -> Iterator[Row]:
    theirs = (runner.helpers / "rivals", "parse")
    yield from compare(runner, Target(2), "Library", [runner.helpers / "read_rows"], "go-mysql", theirs)
