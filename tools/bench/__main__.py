"""Print each benchmark's rows as Markdown tables, and exit with 1 if any is short of what it must reach.

usage: python3 -m bench BUILD_FOLDER [NAME...]

A NAME is that of a table or of a benchmark.
"""

import sys
import tempfile
from pathlib import Path

from . import commands, reading, serving, writing
from .runner import Runner

TABLES = (writing.TABLE, reading.TABLE, serving.TABLE, commands.TABLE)


def main(build: Path, names: set[str]) -> bool:
    known = [name for table in TABLES for name in (table.name, *table.benchmarks)]
    if unknown := names - set(known):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    short = False
    with tempfile.TemporaryDirectory(prefix="mkbinlog-bench-") as scratch:
        runner = Runner(build, Path(scratch))
        for table in TABLES:
            short |= table.print(runner, names)
    return short


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), set(sys.argv[2:])))
