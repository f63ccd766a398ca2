"""Timing whole processes."""

import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Word = str | int | Path
ENOUGH_SECONDS = 1.0
MOST_RUNS = 50


def best_of(once: Callable[[], float]) -> float:
    """The least time of two runs, or of as many as fit in a second."""
    times = [once(), once()]
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_RUNS:
        times.append(once())
    return min(times)


def seconds_of(*command: Word) -> float:
    words = [str(word) for word in command]
    start = time.perf_counter()
    result = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if result.returncode:
        raise RuntimeError(f"{' '.join(words)} failed: {result.stderr.decode()}")
    return seconds


def log_bytes(folder: Path) -> int:
    return sum(log.stat().st_size for log in folder.glob("mysql-bin.0*"))


@dataclass
class Cost:
    seconds: float
    resident: int
    written: int
    """Bytes of log in the runner's `out`."""

    @property
    def rate(self) -> float:
        return self.written / self.seconds


class Runner:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.program = build / "mkbinlog"
        self.helpers = build / "bench"
        self.scratch = scratch
        self.out = scratch / "out"
        self.costs: dict[tuple[Word, ...], Cost] = {}

    def _once(self, *command: Word) -> float:
        shutil.rmtree(self.out, ignore_errors=True)
        return seconds_of(*command)

    def cost(self, *command: Word) -> Cost:
        """The first run is under GNU time, which hands down no resident memory of its own as Python would."""
        if command not in self.costs:
            peak = self.scratch / "peak"
            first = self._once("time", "-f%M", "-o", peak, *command)
            seconds = min(first, best_of(lambda: self._once(*command)))
            self.costs[command] = Cost(seconds, int(peak.read_text()) * 1024, log_bytes(self.out))
            shutil.rmtree(self.out, ignore_errors=True)
        return self.costs[command]

    def build(self, scenario: Path, *options: str) -> Cost:
        return self.cost(self.program, "build", scenario, "-o", self.out, "--quiet", *options)

    def log_of(self, scenario: Path) -> Path:
        """The folder of a scenario's log, which is built once."""
        folder = self.scratch / f"{scenario.stem}.log"
        if not folder.exists():
            seconds_of(self.program, "build", scenario, "-o", folder, "--quiet")
        return folder
