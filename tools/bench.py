#!/usr/bin/python3 -B
"""Measure mkbinlog against its yardsticks, side by side in one run, and print each ratio as a Markdown table.

    bench.py PROGRAM [NAME...]

A time is the best of a few runs of the whole process, which writes to the temporary directory on all cores.
The exit status is 1 if a row is short of what it must reach.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import baseline

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
MIXED = SCENARIOS / "bench-mixed.yaml"
MIXED_TRANSACTIONS = 300_000
COMPRESSED = ("--set", "binlog_transaction_compression=ON")
TABLE = (
    "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL)"
)
TEN_STEPS = f"""steps:
  - {TABLE}
  - INSERT INTO t VALUES (1, 1, 'a', 'b'), (2, 2, 'c', 'd')
  - {{session: a, sql: BEGIN}}
  - {{session: a, sql: UPDATE t SET k = k + 1 WHERE id = 1}}
  - INSERT INTO t VALUES (3, 3, 'e', 'f')
  - {{session: a, sql: DELETE FROM t WHERE id = 2}}
  - {{session: a, sql: COMMIT}}
  - ALTER TABLE t ADD note TEXT
  - FLUSH LOGS
  - UPDATE t SET note = 'done'
"""
FIVE_GIGABYTES = f"""setup: ["{TABLE}"]
steps: [generate: {{transactions: 1, each: [{{insert: t, rows: 35000000}}]}}]
server: {{max_binlog_size: 1G}}
"""


@dataclass
class Row:
    """Higher ratios are better. `must` and `goal` are ratios too."""

    work: str
    measured: str
    yardstick: str
    ratio: float
    must: float
    goal: float

    def __str__(self) -> str:
        verdict = "goal" if self.ratio >= self.goal else "reached" if self.ratio >= self.must else "**short**"
        ratios = " | ".join(
            f"{ratio:.3g}x" if ratio < 100 else f"{ratio:.0f}x" for ratio in (self.ratio, self.must, self.goal)
        )
        return f"| {self.work} | {self.measured} | {self.yardstick} | {ratios} | {verdict} |"


Benchmark = Callable[[str], Iterator[Row]]
BENCHMARKS: dict[str, Benchmark] = {}


def benchmark(function: Benchmark) -> Benchmark:
    """Add a function, from the program's path to rows of the table, under its own name."""
    BENCHMARKS[function.__name__] = function
    return function


def seconds_of(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mkbinlog-bench-") as folder:
        yield Path(folder)


@cache
def build(program: str, scenario: Path, *options: str, runs: int = 3) -> tuple[float, float]:
    """The best time in seconds, and the megabytes of log."""
    times, size = [], 0
    for _ in range(runs):
        with scratch() as out:
            times.append(seconds_of(program, "build", scenario, "-o", out, "--quiet", *options))
            size = sum(log.stat().st_size for log in out.glob("mysql-bin.0*"))
    return min(times), size / 1e6


def build_rate(program: str, scenario: Path, *options: str) -> float:
    seconds, megabytes = build(program, scenario, *options)
    return megabytes / seconds


server_rate = cache(baseline.server_rate)


def rate_row(work: str, rate: float, other: str, other_rate: float, must: float, goal: float) -> Row:
    return Row(work, f"{rate:.0f} MB/s", f"{other} {other_rate:.0f} MB/s", rate / other_rate, must, goal)


@benchmark
def small(program: str) -> Iterator[Row]:
    rate = build_rate(program, SCENARIOS / "bench-small.yaml")
    yield rate_row("bench-small.yaml", rate, "mysqld", server_rate("small"), 30, 50)


@benchmark
def oltp(program: str) -> Iterator[Row]:
    rate = build_rate(program, SCENARIOS / "bench-oltp.yaml")
    yield rate_row("bench-oltp.yaml", rate, "mysqld", server_rate("oltp"), 15, 30)


@benchmark
def bulk(program: str) -> Iterator[Row]:
    rate = build_rate(program, SCENARIOS / "bench-bulk.yaml")
    yield rate_row("bench-bulk.yaml", rate, "dd", baseline.write_rate(), 0.5, 0.8)
    yield rate_row("bench-bulk.yaml", rate, "mysqld", server_rate("bulk"), 8, 8)


@benchmark
def mixed(program: str) -> Iterator[Row]:
    rate = build_rate(program, MIXED)
    yield rate_row(MIXED.name, rate, "mysqld oltp", server_rate("oltp"), 8, 20)
    for option in ("--expect", "--verify"):
        yield rate_row(f"... {option}", build_rate(program, MIXED, option), "without", rate, 1 / 3, 1 / 2)


@benchmark
def compressed(program: str) -> Iterator[Row]:
    """Against zstd's own benchmark on the plain log, in memory, in blocks of a transaction's size."""
    seconds, _ = build(program, MIXED, *COMPRESSED)
    _, megabytes = build(program, MIXED)
    with scratch() as out:
        seconds_of(program, "build", MIXED, "-o", out, "--quiet")
        log = out / "mysql-bin.000001"
        block = round(megabytes * 1e6 / MIXED_TRANSACTIONS)
        os.truncate(log, 32 << 20)
        command = ["zstd", "-q", "-b3", "-i1", f"-B{block}", str(log)]
        words = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    cores = len(os.sched_getaffinity(0))
    rate = float(words[words.index("MB/s") - 1]) * cores
    yield rate_row("... compressed", megabytes / seconds, f"zstd on {cores} cores", rate, 0.8, 0.8)


@benchmark
def start(program: str) -> Iterator[Row]:
    with scratch() as folder:
        (folder / "ten.yaml").write_text(TEN_STEPS)
        seconds, _ = build(program, folder / "ten.yaml", runs=30)
    server = baseline.start_seconds()
    yield Row("Ten steps", f"{seconds * 1e3:.2f} ms", f"mysqld starts in {server:.2f} s", server / seconds, 500, 1000)


@benchmark
def memory(program: str) -> Iterator[Row]:
    """GNU time, being small, hands down no resident memory of its own as Python would."""
    with scratch() as folder:
        (folder / "large.yaml").write_text(FIVE_GIGABYTES)
        peak = folder / "peak"
        seconds_of("time", "-f%M", "-o", peak, program, "build", folder / "large.yaml", "-o", "-", "--quiet")
        megabytes = int(peak.read_text()) * 1024 / 1e6
    yield Row("One 5 GB transaction to `-o -`", f"{megabytes:.1f} MB resident", "64 MB", 64 / megabytes, 1, 4)


def main(program: str, names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(BENCHMARKS)}")
    print("| Work | Measured | Yardstick | Ratio | Must reach | Goal | |\n|---|---|---|---|---|---|---|", flush=True)
    short = False
    for name in names or BENCHMARKS:
        for row in BENCHMARKS[name](program):
            print(row, flush=True)
            short |= row.ratio < row.must
    return short


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2:]))
