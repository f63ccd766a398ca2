"""Each command's time and memory on a tiny input, a large one, and one of ten times that."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from . import inputs
from .runner import Cost, Runner, Word
from .table import Row, Table, duration, figure, megabytes

TABLE = Table("commands", ("Command", "Large is", "Tiny", "Large", "Ten times that", "Growth"))
MOST_GROWTH = 13
SIZES = (0, 1, 10)
"""Multiples of the large input. 0 stands for the tiny one."""


def show(cost: Cost) -> str:
    return f"{duration(cost.seconds)}, {megabytes(cost.resident)}"


def growth(runner: Runner, work: str, large: str, commands: Sequence[Sequence[Word]]) -> Row:
    costs = [runner.cost(*command) for command in commands]
    factor = costs[-1].seconds / costs[-2].seconds
    return Row([work, large, *map(show, costs), f"{figure(factor)}x"], factor > MOST_GROWTH)


def scenarios(make: Callable[[int], Path]) -> list[Path]:
    return [make(size) if size else inputs.TEN_STEPS for size in SIZES]


def workloads(runner: Runner) -> list[Path]:
    return scenarios(lambda size: inputs.stock(runner, "mixed", 10 * size))


def on_scenarios(runner: Runner, words: str, large: str, paths: list[Path], *more: Word) -> Row:
    return growth(runner, f"`{words}`", large, [(runner.program, *words.split(), path, *more) for path in paths])


def on_logs(runner: Runner, words: str, *more: Word) -> Row:
    return on_scenarios(runner, words, "10 MB of log", [runner.log_of(path) for path in workloads(runner)], *more)


@TABLE.add
def build(runner: Runner) -> Iterator[Row]:
    output = ("-o", runner.out, "--quiet")
    for words in ("build", "build --verify", "build --expect"):
        yield on_scenarios(runner, words, "10 MB of workload", workloads(runner), *output)
    steps = scenarios(lambda size: inputs.sql_steps(runner, 5000 * size))
    yield on_scenarios(runner, "build", "5000 steps", steps, *output)
    dumps = [inputs.dump(runner, 100_000 * size or 10) for size in SIZES]
    yield on_scenarios(runner, "build", "a 15 MB dump", dumps, *output)


@TABLE.add
def inspect(runner: Runner) -> Iterator[Row]:
    yield on_logs(runner, "verify")
    for form in ("tree", "mysqlbinlog", "hex", "jsonl", "changes"):
        yield on_logs(runner, f"dump -f {form}")
    yield on_logs(runner, "stats")
    logs = [runner.log_of(path) for path in workloads(runner)]
    yield growth(runner, "`diff`", "10 MB of log", [(runner.program, "diff", log, log) for log in logs])


@TABLE.add
def importing(runner: Runner) -> Iterator[Row]:
    for words in ("import", "import --mask"):
        yield on_logs(runner, words, "-o", "-")


@TABLE.add
def fuzzing(runner: Runner) -> Iterator[Row]:
    output = ("-o", runner.out, "--quiet")
    yield on_logs(runner, "damage -f flipped-bit", *output)
    counts = [(runner.program, "corpus", "--count", 200 * size or 1, *output) for size in SIZES]
    yield growth(runner, "`corpus`", "200 logs", counts)


@TABLE.add
def timeline(runner: Runner) -> Iterator[Row]:
    steps = scenarios(lambda size: inputs.sql_steps(runner, 200 * size))
    for form in ("text", "html"):
        yield on_scenarios(runner, f"timeline --format {form}", "200 steps", steps, "--limit", 5000)


@TABLE.add
def catalog(runner: Runner) -> Iterator[Row]:
    one, whole = (
        runner.cost(runner.program, "catalog", "build", name, "-o", runner.out, "--quiet")
        for name in ("charsets", "all")
    )
    yield Row(["`catalog build`", "all entries", show(one), show(whole), "", ""], False)


@TABLE.add
def library(runner: Runner) -> Iterator[Row]:
    logs = [runner.log_of(path) for path in workloads(runner)]
    yield growth(runner, "Library, reading", "10 MB of log", [(runner.helpers / "read_rows", log) for log in logs])
    counts = [(runner.helpers / "write_rows", runner.out, 25_000 * size or 10, 1) for size in SIZES]
    yield growth(runner, "Library, writing", "25000 transactions", counts)
