"""Making logs, beside mysqld, dd, zstd and Vitess."""

import os
import subprocess
from collections.abc import Iterator

from . import baseline, inputs
from .inputs import OWN, STOCK, TEN_STEPS
from .runner import Runner
from .table import Row, Table, Target

TABLE = Table("writing")
MIXED = Target(8, 20)
COMPRESSED = ("--set", "binlog_transaction_compression=ON")


@TABLE.add
def start(runner: Runner) -> Iterator[Row]:
    seconds, _ = baseline.start_up()
    yield Target(500, 1000).times("Ten steps", runner.build(TEN_STEPS).seconds, "mysqld starting", seconds)


def stock_row(runner: Runner, name: str, target: Target) -> Row:
    scenario = STOCK / f"bench-{name}.yaml"
    return target.rates(f"`{scenario.name}`", runner.build(scenario).rate, "mysqld", baseline.server_rate(name))


@TABLE.add
def small(runner: Runner) -> Iterator[Row]:
    yield stock_row(runner, "small", Target(30, 50))


@TABLE.add
def oltp(runner: Runner) -> Iterator[Row]:
    yield stock_row(runner, "oltp", Target(15, 30))


@TABLE.add
def bulk(runner: Runner) -> Iterator[Row]:
    yield stock_row(runner, "bulk", Target())
    ours = runner.build(STOCK / "bench-bulk.yaml")
    zeros = 'mkdir "$0" && dd if=/dev/zero of="$0/mysql-bin.000001" bs=1M count=$1 status=none'
    dd = runner.cost("sh", "-c", zeros, runner.out, ours.written >> 20)
    yield Target(0.5, 0.8).rates("`bench-bulk.yaml`", ours.rate, "dd", dd.rate)


@TABLE.add
def mixed(runner: Runner) -> Iterator[Row]:
    def row(work: str, rate: float) -> Row:
        return MIXED.rates(work, rate, "mysqld on oltp", baseline.server_rate("oltp"))

    scenario = STOCK / "bench-mixed.yaml"
    yield row(f"`{scenario.name}`", runner.build(scenario).rate)
    for setting in ("version=5.7.20", "version=9.6.0", "version=10.11.19-MariaDB", "binlog_row_image=MINIMAL"):
        yield row(f"... `{setting}`", runner.build(scenario, "--set", setting).rate)
    for name in ("mixed-inserts", "string-keys", "generated-column", "partitions", "cascades", "order-lines"):
        yield row(f"`{name}.yaml`", runner.build(OWN / f"{name}.yaml").rate)


@TABLE.add
def answers(runner: Runner) -> Iterator[Row]:
    for scenario, target in (
        (STOCK / "bench-mixed.yaml", Target(1 / 3, 1 / 2)),
        (OWN / "mixed-inserts.yaml", Target(1 / 3, 1 / 2)),
        (OWN / "wide-inserts.yaml", Target(1 / 3, 1 / 2)),
        (OWN / "two-tables.yaml", Target(1 / 3, 1 / 2)),
        (OWN / "integer-keys.yaml", Target(1 / 3, 1 / 2)),
        (STOCK / "bench-bulk.yaml", Target()),
    ):
        for option in ("--expect", "--verify"):
            rate = runner.build(scenario, option).rate
            yield target.rates(f"`{scenario.name} {option}`", rate, "without", runner.build(scenario).rate)


def zstd_rate(runner: Runner, log: bytes, block: int) -> float:
    """By zstd's own benchmark, in memory and on one core."""
    sample = runner.scratch / "sample"
    sample.write_bytes(log)
    command = ["zstd", "-q", "-b3", "-i1", f"-B{block}", str(sample)]
    words = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return float(words[words.index("MB/s") - 1]) * 1e6


@TABLE.add
def compression(runner: Runner) -> Iterator[Row]:
    """Rates are of the plain bytes, and zstd gets them in blocks of a transaction's size."""
    cores = len(os.sched_getaffinity(0))
    for name, transactions in (("mixed", 300_000), ("bulk", 50)):
        scenario = STOCK / f"bench-{name}.yaml"
        size = runner.build(scenario).written
        rate = size / runner.build(scenario, *COMPRESSED).seconds
        with (runner.log_of(inputs.stock(runner, name, 100)) / "mysql-bin.000001").open("rb") as log:
            theirs = zstd_rate(runner, log.read(30_000_000), size // transactions) * cores
        yield Target(0.8).rates(f"Compressed, {name}", rate, f"zstd times {cores} cores", theirs)


@TABLE.add
def memory(runner: Runner) -> Iterator[Row]:
    cost = runner.cost(runner.program, "build", OWN / "five-gigabytes.yaml", "-o", "-", "--quiet")
    yield Target(1, 4).sizes("Memory for one 5 GB transaction", cost.resident, "allowed", 64e6)


@TABLE.add
def sql_dump(runner: Runner) -> Iterator[Row]:
    dump = inputs.dump(runner, 1_000_000)
    ours = runner.build(dump)
    yield Target(10).times("A dump of a million rows", ours.seconds, "mysqld", baseline.load_seconds(dump))
    yield Target(1).sizes("... its memory", ours.resident, "twice the rows", 2 * ours.written)


@TABLE.add
def vitess(runner: Runner) -> Iterator[Row]:
    for name, transactions, rows in (("small", 2_000_000, 1), ("bulk", 50, 100_000)):
        theirs = runner.cost(runner.helpers / "rivals", "write", runner.out, transactions, rows)
        scenario = STOCK / f"bench-{name}.yaml"
        library = runner.cost(runner.helpers / "write_rows", runner.out, transactions, rows)
        yield Target(2).times(f"`{scenario.name}`", runner.build(scenario).seconds, "Vitess", theirs.seconds)
        yield Target(2).times("... row by row, through the library", library.seconds, "Vitess", theirs.seconds)
