#!/usr/bin/python3 -B
"""Run seeded random scenarios on real servers and on mkbinlog, and compare the logs.

Each statement's error number, and whether it blocks, is learnt from the server. A scenario that
differs is shrunk and kept as a recording. The exit status is 1 if any differs.
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import pymysql
from check_scenario import add_program_option
from player import Step
from random_scenario.author import Author, Run
from random_scenario.dice import Dice
from random_scenario.settings import global_settings, startup_settings
from real_server import VERSIONS, Server
from trial import Part, Stuck, Trial, judge, play

T = TypeVar("T")
SEEDS_PER_SERVER = 50
VERDICTS = ("same", "refused", "unsteady", "different")


def fewer(items: list[T], still_differs: Callable[[list[T]], bool]) -> list[T]:
    """Drops runs of items, ever shorter ones, while the difference stays."""
    size = len(items)
    while size:
        for at in reversed(range(0, len(items), size)):
            if still_differs(rest := items[:at] + items[at + size :]):
                items = rest
        size //= 2
    return items


def replaying(steps: list[Step]) -> Callable[[Run], None]:
    def replay(run: Run) -> None:
        for step in steps:
            run(step.sql, step.session)

    return replay


@dataclass
class Tester:
    server: Server
    program: Path
    scratch: Path

    def judge(self, trial: Trial, setup: Callable[[Run], None], steps: Callable[[Run], None]) -> tuple[str, str]:
        shutil.rmtree(self.scratch / "case", ignore_errors=True)
        try:
            play(self.server, trial, setup, steps, self.scratch / "case")
        except pymysql.MySQLError:
            self.server.stop(crash=True)
            self.server.start_empty()  # recovery may trip over the same data
            return "unsteady", "the server crashed"
        except Stuck as stuck:
            return "unsteady", f"no COMMIT released {stuck}"
        return judge(self.program, self.scratch / "case", trial.version, self.scratch / "built")

    def try_seed(self, seed: int, startup: dict[str, str]) -> tuple[Trial, str, str]:
        dice = Dice(f"{self.server.version} {seed}", self.server.version)
        start = dice.one("2024-01-01 00:00:00", "2024-06-30 23:59:45.654321")
        trial = Trial(self.server.version, startup, global_settings(dice), start)
        author = Author(dice)
        if dice.chance(50):
            return trial, *self.judge(trial, author.write_setup, author.write_steps)
        return trial, *self.judge(trial, replaying([]), author.write_steps)

    def shrink(self, trial: Trial) -> tuple[str, str]:
        """Leaves the smallest scenario that still differs in the scratch folder, and judges that."""
        settings, setup, steps = list(trial.settings.items()), trial.setup.asked, trial.steps.asked

        def retry(settings: list[tuple[str, str]], setup: list[Step], steps: list[Step]) -> tuple[str, str]:
            smaller = replace(trial, settings=dict(settings), setup=Part(), steps=Part())
            return self.judge(smaller, replaying(setup), replaying(steps))

        if retry(settings, setup, steps)[0] != "different":
            return "unsteady", "the server wrote another log the second time"
        steps = fewer(steps, lambda rest: retry(settings, setup, rest)[0] == "different")
        setup = fewer(setup, lambda rest: retry(settings, rest, steps)[0] == "different")
        settings = fewer(settings, lambda rest: retry(rest, setup, steps)[0] == "different")
        return "different", retry(settings, setup, steps)[1]


def verdicts(version: str, options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    for batch, seeds in groupby(range(options.seed, options.seed + options.count), lambda s: s // SEEDS_PER_SERVER):
        startup = startup_settings(Dice(f"{version} server {batch}", version))
        with Server(version, startup | {"sync_binlog": "0", "innodb_lock_wait_timeout": "5"}) as server:
            tester = Tester(server, options.program, scratch)
            for seed in seeds:
                trial, verdict, reason = tester.try_seed(seed, startup)
                if verdict == "different" and not options.no_shrink:
                    verdict, reason = tester.shrink(trial)
                if verdict != "same":
                    print(f"{version} seed {seed} {verdict}: {reason.replace(f'{scratch}/case/', '')}", flush=True)
                if verdict == "different" or (options.keep_all and verdict != "unsteady"):
                    shutil.rmtree(kept := options.keep / f"{version}-{seed}", ignore_errors=True)
                    shutil.copytree(scratch / "case", kept)
                yield verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--version", choices=VERSIONS, action="append", help="may be repeated; default: all")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="scenarios for each version")
    parser.add_argument("--keep", type=Path, default=Path("build/differential"), metavar="DIR", help="for recordings")
    parser.add_argument("--keep-all", action="store_true", help="also keep the scenarios that do not differ")
    parser.add_argument("--no-shrink", action="store_true")
    add_program_option(parser)
    options = parser.parse_args()
    differs = False
    for version in options.version or VERSIONS:
        with tempfile.TemporaryDirectory() as scratch:
            totals = Counter(verdicts(version, options, Path(scratch)))
        print(f"{version}: {', '.join(f'{totals[verdict]} {verdict}' for verdict in VERDICTS)}")
        differs |= totals["different"] > 0
    return differs


if __name__ == "__main__":
    sys.exit(main())
