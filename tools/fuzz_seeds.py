#!/usr/bin/env python3
"""Write small seeds for one of tests/fuzz's targets, from the recordings, scenarios and tests."""

import argparse
import ast
import hashlib
import itertools
import re
import struct
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
LARGEST = 4096
VERSIONS = ["8.4.2", "5.7.30", "9.6.0", "10.11.19-MariaDB", "8.0.33"]
GTID_EVENTS = {33, 34, 42, 162}
SEPARATOR = b"\n;\n"


def transactions(log: bytes) -> list[bytes]:
    """The head of a file, and then each of its transactions."""
    starts, at = [0], 4
    while at + 19 <= len(log):
        if log[at + 4] in GTID_EVENTS:
            starts.append(at)
        at += max(19, int.from_bytes(log[at + 9 : at + 13], "little"))
    return [log[start:end] for start, end in itertools.pairwise([*starts, len(log)])]


def decoder_seeds() -> Iterator[bytes]:
    for path in sorted(ROOT.glob("tests/recordings/*/*/*.[0-9]*")):
        head, *rest = transactions(path.read_bytes())
        yield from (head + b"".join(rest[i : i + 2]) for i in range(0, min(len(rest), 24), 6))


def scenario_seeds() -> Iterator[bytes]:
    """Each few steps of each scenario, after those that make and fill the tables that they name."""
    versions = itertools.cycle(VERSIONS)
    for path in sorted([*ROOT.glob("scenarios/**/*.yaml"), *ROOT.glob("tests/*/**/*.yaml")]):
        if path.name.startswith("bench"):
            continue
        yield b"\n" + path.read_bytes()
        scenario = yaml.load(path.read_bytes(), yaml.CBaseLoader)
        steps = [*scenario.pop("setup", []), *scenario.get("steps", [])]
        recorded = [folder.name for folder in path.parent.glob("[0-9]*")]
        for start in range(0, len(steps), 5):
            few = steps[start : start + 5]
            earlier: dict[str, object] = {}
            for step in steps[:start]:
                if (made := re.search(r"(CREATE TABLE|INSERT INTO) (\w+)", str(step))) and made[2] in str(few):
                    earlier.setdefault(made[0], step)
            version = recorded[start % len(recorded)] if recorded else next(versions)
            scenario["steps"] = [*earlier.values(), *few]
            text = yaml.dump(scenario, Dumper=yaml.CDumper, width=LARGEST, allow_unicode=True)
            yield f"{version}\n{text}".encode()
    for path in sorted(ROOT.glob("docs/*.md")):
        yield from re.findall(rb"```yaml(\n.*?)```", path.read_bytes(), re.S)
    for path in sorted([*ROOT.glob("scenarios/*.sql"), *ROOT.glob("tests/recordings/*/*.sql")]):
        yield f"{next(versions)}\n--\n".encode() + path.read_bytes()[: LARGEST - 32]


def packet(sequence: int, payload: bytes) -> bytes:
    return struct.pack("<I", len(payload) | sequence << 24) + payload


def protocol_seeds() -> Iterator[bytes]:
    queries = [
        b"\3" + node.value.encode()
        for path in sorted(ROOT.glob("tests/**/test_serve*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.match("[A-Z]{3,} ", node.value)
    ]
    gtids = struct.pack("<Q16sQQQ", 1, uuid.UUID("3e11fa47-71ca-11e1-9e33-c80aa9429562").bytes, 1, 1, 3)
    aware = b"\3SET @master_binlog_checksum = 'CRC32', @master_heartbeat_period = 1000000000"
    by_position = b"\x12" + struct.pack("<IHI", 4, 0, 7) + b"mysql-bin.000001"
    by_gtids = b"\x1e" + struct.pack("<HIIQI", 4, 7, 0, 4, len(gtids)) + gtids
    by_state = b"\3SET @mariadb_slave_capability = 4, @slave_connect_state = '0-1-2'"
    execute = b"\x17" + struct.pack("<IBIBBHHq", 1, 0, 1, 0, 1, 8, 253, 1) + b"\3one"
    sessions = [
        [aware, by_position, aware, by_position, aware, by_gtids],
        [aware, by_gtids, aware, by_gtids],
        [aware, by_state, by_position, aware, by_state, by_position],
        [b"\2test", b"\x16SELECT * FROM t WHERE id >= ? OR name = ?", execute, b"\x19\1\0\0\0", b"\x1f"],
    ]
    yield from (bytes([i % 4]) + SEPARATOR.join([b"\2test", query]) for i, query in enumerate(queries))
    for choice in range(4):
        yield from (bytes([choice]) + SEPARATOR.join(session) for session in sessions)
    for choice, plugin in itertools.product(range(8, 16), [b"mysql_native_password", b"caching_sha2_password"]):
        login = struct.pack("<IIB23x", 0x388208, 0, 45) + b"root\0\x14" + bytes(20) + b"test\0" + plugin + b"\0"
        yield bytes([choice]) + SEPARATOR.join([packet(1, login), packet(0, b"\x0e"), packet(3, bytes(32))])


TARGETS: dict[str, Callable[[], Iterator[bytes]]] = {
    "decoder": decoder_seeds,
    "scenario": scenario_seeds,
    "protocol": protocol_seeds,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for seed in TARGETS[args.target]():
        if len(seed) <= LARGEST:
            (args.folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
