#!/usr/bin/env python3
"""Check that includes point one way, and that only src/dialect looks at a server's version or flavor."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each folder of src/ may include those named here, and all that they may.
USES = {
    "base": [],
    "dialect": ["base"],
    "types": ["dialect"],
    "binlog": ["types"],
    "log": ["binlog"],
    "store": ["types"],
    "sql": ["types"],
    "engine": ["log", "store", "sql"],
    "workload": ["engine"],
    "scenario": ["workload"],
    "changes": ["binlog"],
    "inspect": ["changes"],
    "build": ["scenario", "inspect"],
    "import": ["build"],
    "serve": ["build"],
    "fuzz": ["build"],
    "timeline": ["build"],
    "catalog": ["build"],
    "cli": [],
}
INCLUDE = re.compile(r'#include "(\w+)/')
VERSION_TEST = re.compile(r"(->|\.)flavor\b|dialect(->|\.)version *[<>=!]=?[^>]|version_range\.h")


def reachable(folder: str) -> set[str]:
    return {folder}.union(*(reachable(used) for used in USES[folder]))


def faults(path: Path, folder: str) -> Iterator[str]:
    allowed = reachable(folder) | {"mkbinlog", "generated"}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        place = f"{path.relative_to(ROOT)}:{number}"
        if (include := INCLUDE.match(line)) and include[1] not in allowed:
            yield f"{place}: {folder} may not include {include[1]}"
        if folder != "dialect" and VERSION_TEST.search(line):
            yield f"{place}: ask for a trait by name, not for the version"


def main() -> int:
    found = [
        fault
        for path in sorted((ROOT / "src").rglob("*.[ch]"))
        for fault in faults(path, path.relative_to(ROOT / "src").parts[0])
    ]
    print(*found, sep="\n", end="\n" if found else "")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
