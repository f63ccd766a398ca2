"""Benchmarks, and the Markdown tables that they fill."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .runner import Runner

RATIO_COLUMNS = ("Work", "mkbinlog", "Yardstick", "Ratio", "Must reach", "Goal")


@dataclass
class Row:
    cells: list[str]
    short: bool


Benchmark = Callable[[Runner], Iterator[Row]]


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def megabytes(size: float) -> str:
    return f"{figure(size / 1e6)} MB"


@dataclass
class Target:
    """Ratios to a yardstick. Higher is better."""

    must: float | None = None
    goal: float | None = None

    def row(self, work: str, ours: str, theirs: str, ratio: float) -> Row:
        ratios = [f"{figure(value)}x" if value else "" for value in (ratio, self.must, self.goal)]
        return Row([work, ours, theirs, *ratios], ratio < (self.must or 0))

    def rates(self, work: str, ours: float, yardstick: str, theirs: float) -> Row:
        return self.row(work, f"{megabytes(ours)}/s", f"{yardstick}: {megabytes(theirs)}/s", ours / theirs)

    def times(self, work: str, ours: float, yardstick: str, theirs: float) -> Row:
        return self.row(work, duration(ours), f"{yardstick}: {duration(theirs)}", theirs / ours)

    def sizes(self, work: str, ours: float, yardstick: str, theirs: float) -> Row:
        return self.row(work, megabytes(ours), f"{yardstick}: {megabytes(theirs)}", theirs / ours)


def print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


@dataclass
class Table:
    name: str
    columns: tuple[str, ...] = RATIO_COLUMNS
    benchmarks: dict[str, Benchmark] = field(default_factory=dict)

    def add(self, benchmark: Benchmark) -> Benchmark:
        self.benchmarks[benchmark.__name__] = benchmark
        return benchmark

    def print(self, runner: Runner, names: set[str]) -> bool:
        """Runs the named benchmarks, or with no names all. True if any row is short."""
        chosen = [run for name, run in self.benchmarks.items() if not names or names & {name, self.name}]
        if not chosen:
            return False
        print(f"### {self.name.capitalize()}\n")
        print_cells(*self.columns, "")
        print("|---" * (len(self.columns) + 1) + "|")
        short = False
        for row in (row for run in chosen for row in run(runner)):
            print_cells(*row.cells, "**short**" if row.short else "")
            short |= row.short
        print()
        return short
